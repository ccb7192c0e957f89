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
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/labels.hpp>
#include <gpusssp/read.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "interruptible.hpp"
#include "wording.hpp"

namespace gpusssp::python {
namespace {

template <Weight W>
nb::dict to_python(const Graph<W>& graph) {
  const nb::capsule owner(new Graph<W>(graph),
                          [](void* copy) noexcept { delete static_cast<Graph<W>*>(copy); });
  nb::dict parts;
  parts["offsets"] = to_numpy(graph.offsets(), owner);
  parts["heads"] = to_numpy(graph.heads(), owner);
  parts["weights"] = to_numpy(graph.weights(), owner);
  parts["arc_positions"] = to_numpy(graph.arc_positions(), owner);
  parts["position_count"] = graph.position_count();
  parts["labels"] = graph.labels();
  return parts;
}

/// The members of a `GraphFile` and its graph, by name.
nb::dict read(const std::filesystem::path& path, ReadOptions options, nb::handle listener) {
  options.wording = as_keyword;
  std::unique_ptr<GraphFile> file;
  const auto work = [&](std::stop_token stop, const Progress& progress) {
    options.stop = std::move(stop);
    options.progress = progress;
    file = std::make_unique<GraphFile>(read_graph_file(path, options));
  };
  run_interruptibly(work, listener);
  nb::dict parts = std::visit([](const auto& graph) { return to_python(graph); }, file->graph);
  parts["notices"] = file->notices;
  return parts;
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

}  // namespace

void bind_reading(nb::module_& module) {
  nb::enum_<Format>(module, "Format")
      .value("dimacs", Format::dimacs)
      .value("galois", Format::galois)
      .value("pace", Format::pace)
      .value("mtx", Format::mtx)
      .value("metis", Format::metis)
      .value("edges", Format::edges)
      .value("tntp", Format::tntp);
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

  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init())
      .def_rw("format", &ReadOptions::format)
      .def_rw("direction", &ReadOptions::direction)
      .def_rw("unweighted", &ReadOptions::unweighted)
      .def_rw("weight_type", &ReadOptions::weight_type)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("arc_positions", &ReadOptions::arc_positions)
      .def_rw("header", &ReadOptions::header)
      .def_rw("labels", &ReadOptions::labels);
  bind_labels(module);
  module.def("read", &read, nb::arg("path"), nb::arg("options"), nb::arg("progress").none());
}

}  // namespace gpusssp::python
