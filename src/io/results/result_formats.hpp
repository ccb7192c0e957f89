#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <gpusssp/results.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {

template <Weight W>
using OpenWriter = std::unique_ptr<ResultWriter<W>>;

template <Weight W>
OpenWriter<W> open_csv(const std::filesystem::path& path, const Graph<W>& graph,
                       const ResultLayout& layout);
template <Weight W>
OpenWriter<W> open_npy(const std::filesystem::path& path, const Graph<W>& graph,
                       const ResultLayout& layout);
template <Weight W>
OpenWriter<W> open_chk(const std::filesystem::path& path, const Graph<W>& graph,
                       const ResultLayout& layout);

template <Weight W>
void append_distance(std::string& text, Distance<W> distance) {
  if (distance == unreached<W>) {
    text += "inf";
  } else {
    append(text, distance);
  }
}

}  // namespace gpusssp::detail::io
