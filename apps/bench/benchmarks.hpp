#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "table.hpp"

namespace gpusssp::bench {

/// As `--help` describes them.
struct Arguments {
  std::vector<std::string> graphs;
  std::size_t sources = 8;
  std::size_t repeats = 5;
  std::uint64_t seed = 0;
  bool no_boost = false;
  bool mechanisms = false;
  bool types = false;
  bool weights = false;
  std::size_t mode_trees = 0;
  std::uint32_t zones = 0;
  double cutoff = 0;
  bool hierarchy = false;
};

void time_searches(const Arguments& arguments, Table& table);
void time_modes(const Arguments& arguments, Table& table);
void time_planning(const Arguments& arguments);
void time_loading(const Arguments& arguments);
/// These two exist only in a build with CUDA.
void time_uploads(const Arguments& arguments);
void time_collectives(Table& table);

}  // namespace gpusssp::bench
