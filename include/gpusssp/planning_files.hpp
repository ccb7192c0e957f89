#pragma once

// The files that give a query its demand, its vertex values and its coordinates.

#include <filesystem>
#include <limits>

#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

struct Trip {
  Vertex origin;
  Vertex destination;
  double amount;
};

/// In degrees, or as the x and y of whatever plane the file uses; NaN where unknown.
struct Place {
  double longitude = std::numeric_limits<double>::quiet_NaN();
  double latitude = std::numeric_limits<double>::quiet_NaN();
};

/// Reads a TNTP trip table, or a table with an origin, a destination and an amount in each row.
[[nodiscard]] QueryFile<Trip> read_demand(const std::filesystem::path& path, const VertexIds& ids,
                                          const QueryFileOptions& options = {});

/// Reads a table with a vertex and a value in each row, and gives one entry for each vertex of the
/// graph: the sum of its rows, or zero.
[[nodiscard]] QueryFile<double> read_vertex_values(const std::filesystem::path& path,
                                                   const VertexIds& ids,
                                                   const QueryFileOptions& options = {});

/// Reads a DIMACS `.co` file, a TNTP node file, or a table with a vertex, a longitude and a
/// latitude in each row, and gives one entry for each vertex of the graph.
[[nodiscard]] QueryFile<Place> read_coordinates(const std::filesystem::path& path,
                                                const VertexIds& ids,
                                                const QueryFileOptions& options = {});

}  // namespace gpusssp
