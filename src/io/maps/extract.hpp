#pragma once

// What one traveller needs of an OpenStreetMap file.

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input.hpp"
#include "io/maps/traveller.hpp"

namespace gpusssp::detail::io {

using OsmId = std::int64_t;

struct Extract {
  /// A position in `node_ids`.
  using Node = std::uint32_t;

  struct Way {
    OsmId id;
    Street street;
    /// Of its nodes in `way_nodes`.
    std::size_t begin;
    std::size_t end;
  };

  struct Relation {
    Rule rule;
    std::vector<OsmId> from{};
    std::vector<OsmId> via_nodes{};
    std::vector<OsmId> via_ways{};
    std::vector<OsmId> to{};
  };

  /// These two rise by id.
  std::vector<Way> ways{};
  std::vector<OsmId> node_ids{};
  std::vector<Node> way_nodes{};
  /// One for each node; NaN if the file lacks it.
  std::vector<Place> places{};
  std::unordered_map<Node, Obstacle> obstacles{};
  std::vector<Relation> restrictions{};
};

/// Whether an unread input is OpenStreetMap's PBF or XML.
[[nodiscard]] bool is_map(Input& input);

/// Reads the ways first and then their nodes, so that the file may be in any order, and its other
/// nodes take no memory. Throws InputError if it is damaged.
[[nodiscard]] Extract read_extract(Input& input, const Traveller& traveller,
                                   const ReadOptions& options);

}  // namespace gpusssp::detail::io
