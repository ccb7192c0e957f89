#pragma once

// The files that give a query its demand, vertex values, coordinates, places and turns.

#include <filesystem>
#include <span>
#include <string>
#include <variant>

#include <gpusssp/geometry.hpp>
#include <gpusssp/turns.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

struct Trip {
  Vertex origin;
  Vertex destination;
  double amount;
};

/// Reads a TNTP trip table, or a table with an origin, a destination and an amount in each row.
[[nodiscard]] QueryFile<Trip> read_demand(const std::filesystem::path& path, const VertexIds& ids,
                                          const QueryFileOptions& options = {});

/// Reads a table with a vertex and a value in each row, and gives one entry for each vertex of the
/// graph: the sum of its rows, or zero. Several columns of values, if named, come end to end.
/// With the graph's `coordinates`, it refuses a table of places whose ids only resemble vertices.
[[nodiscard]] QueryFile<double> read_vertex_values(const std::filesystem::path& path,
                                                   const VertexIds& ids,
                                                   const QueryFileOptions& options = {},
                                                   std::span<const Place> coordinates = {});

/// Reads a DIMACS `.co` file, a TNTP node file, or a table with a vertex, a longitude and a
/// latitude in each row, and gives one entry for each vertex of the graph.
[[nodiscard]] QueryFile<Place> read_coordinates(const std::filesystem::path& path,
                                                const VertexIds& ids,
                                                const QueryFileOptions& options = {});

/// Reads a table with a from, a via and a to vertex and a cost in each row; `inf` is a ban.
[[nodiscard]] QueryFile<VertexTurn> read_turns(const std::filesystem::path& path,
                                               const VertexIds& ids,
                                               const QueryFileOptions& options = {});

struct NamedPlace {
  std::string id;
  Place place;
};

/// Reads a table with an id, a longitude and a latitude in each row. Without ids, its rows count
/// from 1.
[[nodiscard]] QueryFile<NamedPlace> read_places(const std::filesystem::path& path,
                                                const QueryFileOptions& options = {});

using VertexOrPlace = std::variant<Vertex, NamedPlace>;

/// As `read_places` if the file's header names coordinates and the graph's vertices have some, and
/// otherwise as `read_vertices`. It has vertices too if `options` gives their column, if that is
/// called `vertex`, `node` or `osmid`, or if each id is that of a vertex that lies there.
[[nodiscard]] QueryFile<VertexOrPlace> read_vertices_or_places(
    const std::filesystem::path& path, const VertexIds& ids, std::span<const Place> coordinates,
    const QueryFileOptions& options = {});

}  // namespace gpusssp
