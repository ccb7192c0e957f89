#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/results.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace gpusssp::python {
namespace {

/// Named properties, arrays of the vertices to draw and of the arcs between them, and the offsets
/// that cut those into paths.
using Features = std::tuple<std::vector<std::pair<std::string, InputArray>>,
                            std::vector<InputArray>, InputArray>;

/// Only vertices come as 32-bit integers.
Column column_of(std::string heading, const InputArray& array) {
  if (holds<Vertex>(array)) {
    return {std::move(heading), Meaning::vertex, elements<const Vertex>(array)};
  }
  if (holds<std::uint64_t>(array)) {
    return {std::move(heading), Meaning::number, elements<const std::uint64_t>(array)};
  }
  return {std::move(heading), Meaning::number, elements<const double>(array)};
}

Table table_of(const Features& features) {
  const auto& [properties, geometry, offsets] = features;
  Table table{properties.at(0).second.size()};
  for (const auto& [name, array] : properties) {
    table.columns.push_back(column_of(name, array));
  }
  for (const InputArray& vertices : geometry) {
    Column& column = table.geometry.emplace_back(column_of("", vertices));
    column.meaning = column.meaning == Meaning::vertex ? column.meaning : Meaning::arc;
    column.offsets = elements<const std::uint64_t>(offsets);
  }
  return table;
}

std::string geojson(const Features& features, const Shapes& shapes,
                    const nb::callable& json_of_vertex) {
  const Table table = table_of(features);
  return to_geojson({&table, 1}, shapes, [&](std::string& text, Vertex vertex) {
    text += nb::cast<std::string>(json_of_vertex(vertex));
  });
}

}  // namespace

void bind_geojson(nb::module_& module) {
  module.def("geojson", &geojson, nb::arg("features"), nb::arg("shapes"),
             nb::arg("json_of_vertex"));
}

}  // namespace gpusssp::python
