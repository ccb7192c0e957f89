#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include <gpusssp/graph.hpp>

#include "io/bytes/output_file.hpp"

namespace gpusssp::detail::io {

/// Writes what `append_arc(text, arc)` makes of each arc, in order.
template <Weight W, class AppendArc>
void write_arcs(OutputFile& file, const Graph<W>& graph, const AppendArc& append_arc) {
  const std::span offsets = graph.offsets();
  file.write_rows(graph.arc_count(), [&](std::string& text, std::size_t begin, std::size_t end) {
    auto tail = static_cast<Vertex>(std::ranges::upper_bound(offsets, begin) - offsets.begin() - 1);
    for (std::size_t arc = begin; arc < end; ++arc) {
      while (offsets[tail + 1] <= arc) {
        ++tail;
      }
      append_arc(text, Arc<W>{tail, graph.heads()[arc], graph.weights()[arc]});
    }
  });
}

}  // namespace gpusssp::detail::io
