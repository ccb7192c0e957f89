#pragma once

// The files that give a query its demand, its vertex values and its coordinates.

#include <filesystem>

#include <gpusssp/geometry.hpp>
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
[[nodiscard]] QueryFile<double> read_vertex_values(const std::filesystem::path& path,
                                                   const VertexIds& ids,
                                                   const QueryFileOptions& options = {});

/// Reads a DIMACS `.co` file, a TNTP node file, or a table with a vertex, a longitude and a
/// latitude in each row, and gives one entry for each vertex of the graph.
[[nodiscard]] QueryFile<Place> read_coordinates(const std::filesystem::path& path,
                                                const VertexIds& ids,
                                                const QueryFileOptions& options = {});

}  // namespace gpusssp
