#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::bench {

struct Workload {
  std::string name;
  AnyGraph graph;
  std::vector<Vertex> sources;
};

/// Its arcs go by the order of `heads()`. Zero threads are as many as there are cores.
[[nodiscard]] AnyGraph read(const std::filesystem::path& path, unsigned threads = 0);

/// A file or `KIND:VERTICES`, with the sources of a `.ss` file beside it or else random ones.
[[nodiscard]] Workload load(const std::string& argument, std::size_t source_count,
                            std::uint64_t seed);

/// The tails of random arcs, since a vertex without arcs would make an empty search.
[[nodiscard]] std::vector<Vertex> random_sources(const AnyGraph& graph, std::size_t count,
                                                 std::uint64_t seed);

/// Writes KIND-VERTICES.gr and its sources in KIND-VERTICES.ss, for other programs to time.
void save(const std::string& recipe, std::size_t source_count, std::uint64_t seed,
          const std::filesystem::path& folder);

}  // namespace gpusssp::bench
