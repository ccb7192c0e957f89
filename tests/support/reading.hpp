#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <gpusssp/error.hpp>
#include <gpusssp/read.hpp>

#include "graph/build.hpp"
#include "io/formats/formats.hpp"
#include "support/text.hpp"

namespace gpusssp::test {

/// Reads `bytes` as a file called `name` would be read.
inline GraphFile read_bytes(std::string_view name, std::string_view bytes,
                            const ReadOptions& options = {},
                            std::size_t chunk_bytes = detail::io::default_chunk_bytes) {
  detail::io::Descriptor file(::memfd_create("bytes", MFD_CLOEXEC));
  if (::pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::runtime_error("cannot make a file in memory");
  }
  detail::io::Input input(std::move(file));
  return detail::io::read_graph_from(input, name, options, chunk_bytes);
}

/// The vertex count, the weight type and every arc: "3 u32 0>1:5 1>2:7".
inline std::string spell(const AnyGraph& graph) {
  return std::visit(
      []<Weight W>(const Graph<W>& typed) {
        std::string text = detail::concat(typed.vertex_count(), ' ', name_of(weight_type_of<W>));
        detail::for_each_arc(typed, [&](const Arc<W>& arc) {
          detail::append(text, ' ', typed.label(arc.tail), '>', typed.label(arc.head), ':',
                         arc.weight);
        });
        return text;
      },
      graph);
}

/// The graph as `spell` has it, or "refused: " and the reason.
template <class Read>
std::string outcome_of(const Read& read) {
  try {
    return spell(read().graph);
  } catch (const InputError& error) {
    return detail::concat("refused: ", error.what());
  }
}

inline std::string outcome(std::string_view name, std::string_view bytes,
                           const ReadOptions& options = {},
                           std::size_t chunk_bytes = detail::io::default_chunk_bytes) {
  return outcome_of([&] { return read_bytes(name, bytes, options, chunk_bytes); });
}

}  // namespace gpusssp::test
