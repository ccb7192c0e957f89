#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "arguments.hpp"

namespace gpusssp::cli {

/// The question that the arguments ask of one graph, in vertex indices.
struct Query {
  enum class Kind : std::uint8_t { trees, routes, matrix, pairs };

  Kind kind = Kind::trees;
  /// One search from all sources, and not one from each.
  bool nearest = false;
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  std::vector<VertexPair> pairs;
  /// Some ids came from a plain list, which does not say where it counts from.
  bool has_plain_list = false;
  /// From reading the files.
  std::vector<std::string> notices;

  /// The ends of the distance at `index` in one answer. `answered` is the answer's source, or for
  /// a nearest query the one for each target.
  [[nodiscard]] VertexPair pair_at(std::span<const Vertex> answered, std::size_t index) const {
    return kind == Kind::pairs ? pairs[index]
                               : VertexPair{answered[nearest ? index : 0], targets[index]};
  }
};

[[nodiscard]] Query resolve_query(const SolveArguments& arguments, const VertexIds& ids);

/// For integer distances, 2.5 cuts off where 2 does.
template <Weight W>
[[nodiscard]] std::optional<Distance<W>> parse_cutoff(const std::optional<std::string>& text);

}  // namespace gpusssp::cli
