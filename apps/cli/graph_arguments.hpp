#pragma once

#include <string>

#include <gpusssp/read.hpp>
#include <gpusssp/write.hpp>

namespace gpusssp::cli {

struct GraphArguments {
  std::string path;
  ReadOptions options;
};

struct InfoArguments {
  GraphArguments graph;
  bool json = false;
};

struct OutputArguments {
  std::string path;
  WriteOptions options;
};

struct ConvertArguments {
  GraphArguments graph;
  OutputArguments output;
};

}  // namespace gpusssp::cli
