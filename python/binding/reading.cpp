#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/read.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "interruptible.hpp"
#include "wording.hpp"

namespace gpusssp::python {
namespace {

/// The three arrays, the labels or None, and the notices.
template <Weight W>
nb::tuple to_python(const Graph<W>& graph, const std::vector<std::string>& notices) {
  const nb::capsule owner(new Graph<W>(graph),
                          [](void* copy) noexcept { delete static_cast<Graph<W>*>(copy); });
  const std::optional labels = graph.labels() ? std::optional(VertexIds(graph)) : std::nullopt;
  return nb::make_tuple(to_numpy(graph.offsets(), owner), to_numpy(graph.heads(), owner),
                        to_numpy(graph.weights(), owner), labels, notices);
}

nb::tuple read(const std::filesystem::path& path, ReadOptions options) {
  options.wording = as_keyword;
  std::unique_ptr<GraphFile> file;
  run_interruptibly([&](std::stop_token stop) {
    options.stop = std::move(stop);
    file = std::make_unique<GraphFile>(read_graph_file(path, options));
  });
  return std::visit([&](const auto& graph) { return to_python(graph, file->notices); },
                    file->graph);
}

}  // namespace

void bind_reading(nb::module_& module) {
  nb::enum_<Format>(module, "Format")
      .value("dimacs", Format::dimacs)
      .value("galois", Format::galois)
      .value("pace", Format::pace)
      .value("mtx", Format::mtx)
      .value("metis", Format::metis)
      .value("edges", Format::edges);
  nb::enum_<Direction>(module, "Direction")
      .value("directed", Direction::directed)
      .value("undirected", Direction::undirected);
  nb::enum_<WeightType>(module, "WeightType")
      .value("uint32", WeightType::u32)
      .value("uint64", WeightType::u64)
      .value("float32", WeightType::f32)
      .value("float64", WeightType::f64);

  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init())
      .def_rw("format", &ReadOptions::format)
      .def_rw("direction", &ReadOptions::direction)
      .def_rw("unweighted", &ReadOptions::unweighted)
      .def_rw("weight_type", &ReadOptions::weight_type)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("header", &ReadOptions::header)
      .def_rw("labels", &ReadOptions::labels);
  nb::class_<VertexIds>(module, "Labels")
      .def_prop_ro("all_integers", &VertexIds::all_integers)
      .def("label", &VertexIds::id_of)
      .def("index_of", &VertexIds::index_of);
  module.def("read", &read);
}

}  // namespace gpusssp::python
