// A libFuzzer target for files of vertices, pairs, places and turns: what it takes is in the graph.

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <variant>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "io/bytes/descriptor.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpusssp;
  static const auto numbered = Graph<float>::from_arcs(4, {});
  static const auto named = numbered.with_labels(Labels::from_texts({"1", "#", "a b", "to"}));

  const detail::io::Descriptor file(::memfd_create("list", 0));
  if (::write(file.get(), data, size) != static_cast<ssize_t>(size)) {
    std::abort();
  }
  const std::string path = "/proc/self/fd/" + std::to_string(file.get());
  const VertexIds ids(size % 2 == 0 ? numbered : named);
  const auto check = [&](Vertex vertex) {
    if (vertex >= ids.vertex_count()) {
      std::abort();
    }
  };
  try {
    if (const std::size_t kind = size / 2 % 4; kind == 0) {
      for (const VertexTurn& turn : read_turns(path, ids).entries) {
        check(std::max({turn.from, turn.via, turn.to}));
      }
    } else if (kind == 1) {
      const std::vector<Place> coordinates(ids.vertex_count(), {1, 1});
      for (const VertexOrPlace& entry : read_vertices_or_places(path, ids, coordinates).entries) {
        check(std::holds_alternative<Vertex>(entry) ? std::get<Vertex>(entry) : 0);
      }
    } else if (kind == 2) {
      for (const Vertex vertex : read_vertices(path, ids).entries) {
        check(vertex);
      }
    } else {
      for (const auto [source, target] : read_pairs(path, ids).entries) {
        check(source);
        check(target);
      }
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
