#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/labels.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/read.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "graph.hpp"
#include "interruptible.hpp"
#include "streets.hpp"
#include "wording.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;

template <Weight W>
nb::dict to_python(const Graph<W>& graph) {
  nb::dict parts;
  parts["graph"] = GraphHandle{
      graph.geometry() ? Graph<W>::from_edges(graph.vertex_count(), graph.edges().view())
                       : graph.with_zones(0)};
  parts["turns"] = turns_to_numpy(graph.turns().get());
  parts["geometry"] = graph.geometry() ? geometry_to_numpy(*graph.geometry()) : nb::none();
  parts["zone_count"] = graph.zone_count();
  parts["labels"] = graph.labels();
  return parts;
}

/// Outside TNTP, "b" may be anything.
std::string usual_curve_name(const std::string& name) {
  if (name == "b") {
    return "alpha";
  }
  return name == "power" ? "beta" : name;
}

/// The members of a `GraphFile` and its graph, by name.
nb::dict read(const std::filesystem::path& path, ReadOptions options, nb::handle listener) {
  options.wording = as_keyword;
  std::unique_ptr<GraphFile> file;
  const auto work = [&](std::stop_token stop, const Progress& progress) {
    options.stop = std::move(stop);
    options.progress = progress;
    options.congestion = true;
    file = std::make_unique<GraphFile>(read_graph_file(path, options));
  };
  run_interruptibly(work, listener);
  nb::dict parts = std::visit([](const auto& graph) { return to_python(graph); }, file->graph);
  parts["node_file"] = file->node_file;
  parts["tntp_zones"] = file->tntp_zones;
  parts["notices"] = file->notices;
  nb::dict kept_columns;
  for (ArcColumn& column : file->kept_columns) {
    kept_columns[column.name.c_str()] = move_to_numpy(std::move(column.values));
  }
  // An equilibrium would otherwise take the usual curves in place of the file's.
  for (ArcColumn& column : file->congestion) {
    const std::string name =
        file->format == Format::tntp ? column.name : usual_curve_name(column.name);
    const auto is_number = [](double value) { return !std::isnan(value); };
    if (!kept_columns.contains(name.c_str()) && std::ranges::any_of(column.values, is_number)) {
      kept_columns[name.c_str()] = move_to_numpy(std::move(column.values));
    }
  }
  nb::dict left_out;
  if (std::optional<MapFacts>& map = file->map) {
    kept_columns["metres"] = move_to_numpy(std::move(map->metres));
    for_each_count(map->left_out, [&](const char* name, auto count) { left_out[name] = count; });
  }
  parts["kept_columns"] = kept_columns;
  parts["left_out"] = left_out;
  return parts;
}

/// A graph without arcs is enough to name the vertices.
VertexIds ids_of(Vertex vertex_count, const Labels* labels) {
  const auto graph = Graph<std::uint32_t>::from_arcs(vertex_count, {});
  return VertexIds(labels != nullptr ? graph.with_labels(*labels) : graph);
}

/// The origins, destinations, amounts and notices.
nb::tuple demand_in(const std::filesystem::path& path, Vertex vertex_count, const Labels* labels,
                    QueryFileOptions options) {
  options.wording = as_keyword;
  QueryFile<Trip> file;
  run_interruptibly([&](const std::stop_token&) {
    file = read_demand(path, ids_of(vertex_count, labels), options);
  });
  return nb::make_tuple(member_to_numpy(file.entries, &Trip::origin),
                        member_to_numpy(file.entries, &Trip::destination),
                        member_to_numpy(file.entries, &Trip::amount), file.notices);
}

/// The longitudes, latitudes and notices.
nb::tuple coordinates_in(const std::filesystem::path& path, Vertex vertex_count,
                         const Labels* labels, QueryFileOptions options) {
  options.wording = as_keyword;
  QueryFile<Place> file;
  run_interruptibly([&](const std::stop_token&) {
    file = read_coordinates(path, ids_of(vertex_count, labels), options);
  });
  return nb::make_tuple(member_to_numpy(file.entries, &Place::longitude),
                        member_to_numpy(file.entries, &Place::latitude), file.notices);
}

/// The from, via and to vertices, the costs and the notices.
nb::tuple turns_in(const std::filesystem::path& path, Vertex vertex_count, const Labels* labels,
                   QueryFileOptions options) {
  options.wording = as_keyword;
  QueryFile<VertexTurn> file;
  run_interruptibly([&](const std::stop_token&) {
    file = read_turns(path, ids_of(vertex_count, labels), options);
  });
  return nb::make_tuple(member_to_numpy(file.entries, &VertexTurn::from),
                        member_to_numpy(file.entries, &VertexTurn::via),
                        member_to_numpy(file.entries, &VertexTurn::to),
                        member_to_numpy(file.entries, &VertexTurn::cost), file.notices);
}

/// An id, a longitude and a latitude for each place, and the notices.
nb::tuple places_in(const std::filesystem::path& path, QueryFileOptions options) {
  options.wording = as_keyword;
  QueryFile<NamedPlace> file;
  run_interruptibly([&](const std::stop_token&) { file = read_places(path, options); });
  nb::list rows;
  for (const auto& [id, place] : file.entries) {
    rows.append(nb::make_tuple(id, place.longitude, place.latitude));
  }
  return nb::make_tuple(rows, file.notices);
}

/// Labels cross as bytes, since a file's need not be UTF-8.
void bind_labels(nb::module_& module) {
  const auto make = [](Labels* labels, const std::vector<nb::bytes>& texts) {
    std::vector<std::string> copies;
    copies.reserve(texts.size());
    for (const nb::bytes& text : texts) {
      copies.emplace_back(text.c_str(), text.size());
    }
    new (labels) Labels(Labels::from_texts(std::move(copies)));
  };
  const auto take = [](const Labels& labels, const InputArray& vertices) {
    nb::list texts;
    for (const Vertex vertex : elements<const Vertex>(vertices)) {
      const std::string text = labels[vertex];
      texts.append(nb::bytes(text.data(), text.size()));
    }
    return texts;
  };
  const auto find = [](const Labels& labels, const std::vector<nb::bytes>& texts) {
    nb::list vertices;
    for (const nb::bytes& text : texts) {
      vertices.append(labels.find({text.c_str(), text.size()}).value_or(no_vertex));
    }
    return vertices;
  };
  nb::class_<Labels>(module, "Labels")
      .def("__init__", make)
      .def("__len__", &Labels::size)
      .def_prop_ro("all_integers", &Labels::all_integers)
      .def("take", take)
      .def("find", find);
}

void bind_choices(nb::module_& module) {
  nb::enum_<Format>(module, "Format")
      .value("dimacs", Format::dimacs)
      .value("galois", Format::galois)
      .value("pace", Format::pace)
      .value("mtx", Format::mtx)
      .value("metis", Format::metis)
      .value("edges", Format::edges)
      .value("tntp", Format::tntp)
      .value("osm", Format::osm);
  nb::enum_<Profile>(module, "Profile")
      .value("car", Profile::car)
      .value("bicycle", Profile::bicycle)
      .value("foot", Profile::foot);
  nb::enum_<Direction>(module, "Direction")
      .value("directed", Direction::directed)
      .value("undirected", Direction::undirected);
  nb::enum_<WeightType>(module, "WeightType")
      .value("uint32", WeightType::u32)
      .value("uint64", WeightType::u64)
      .value("float32", WeightType::f32)
      .value("float64", WeightType::f64);
  nb::enum_<ArcPositions>(module, "ArcPositions")
      .value("drop", ArcPositions::drop)
      .value("keep", ArcPositions::keep);
  nb::enum_<DecimalMark>(module, "DecimalMark")
      .value("point", DecimalMark::point)
      .value("comma", DecimalMark::comma);
}

}  // namespace

void bind_reading(nb::module_& module) {
  bind_choices(module);
  nb::class_<QueryFileOptions>(module, "QueryFileOptions")
      .def(nb::init())
      .def_rw("columns", &QueryFileOptions::columns)
      .def_rw("comments", &QueryFileOptions::comments)
      .def_rw("encoding", &QueryFileOptions::encoding)
      .def_rw("decimal_mark", &QueryFileOptions::decimal_mark)
      .def_rw("node_file", &QueryFileOptions::node_file)
      .def_rw("tntp_zones", &QueryFileOptions::tntp_zones);
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init())
      .def_rw("format", &ReadOptions::format)
      .def_rw("direction", &ReadOptions::direction)
      .def_rw("unweighted", &ReadOptions::unweighted)
      .def_rw("weight_type", &ReadOptions::weight_type)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("arc_positions", &ReadOptions::arc_positions)
      .def_rw("reverse_weight", &ReadOptions::reverse_weight)
      .def_rw("comments", &ReadOptions::comments)
      .def_rw("encoding", &ReadOptions::encoding)
      .def_rw("decimal_mark", &ReadOptions::decimal_mark)
      .def_rw("keep_na", &ReadOptions::keep_na)
      .def_rw("kept_columns", &ReadOptions::kept_columns)
      .def_rw("profile", &ReadOptions::profile)
      .def_rw("speeds", &ReadOptions::speeds)
      .def_rw("header", &ReadOptions::header)
      .def_rw("labels", &ReadOptions::labels);
  bind_labels(module);
  bind_tables(module);
  module.def("read", &read, "path"_a, "options"_a, "progress"_a.none());
  module.def("read_demand", &demand_in, "path"_a, "vertex_count"_a, "labels"_a.none(), "options"_a);
  module.def("read_turns", &turns_in, "path"_a, "vertex_count"_a, "labels"_a.none(), "options"_a);
  module.def("read_places", &places_in, "path"_a, "options"_a);
  module.def("read_coordinates", &coordinates_in, "path"_a, "vertex_count"_a, "labels"_a.none(),
             "options"_a);
}

}  // namespace gpusssp::python
