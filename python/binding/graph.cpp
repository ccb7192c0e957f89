#include "graph.hpp"

#include <memory>
#include <span>
#include <utility>
#include <variant>

#include <nanobind/nanobind.h>

#include "bindings.hpp"
#include "interruptible.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;

template <class Make>
GraphHandle made_without_gil(const Make& make) {
  std::unique_ptr<AnyGraph> graph;
  run_interruptibly([&](const std::stop_token&) { graph = std::make_unique<AnyGraph>(make()); });
  return {std::move(*graph)};
}

GraphHandle view(const InputArray& offsets, const InputArray& heads, const InputArray& weights) {
  return with_weight_type(weights, [&]<Weight W>(W) {
    const auto make = [&] {
      return Graph<W>::view(elements<const ArcIndex>(offsets), elements<const Vertex>(heads),
                            elements<const W>(weights));
    };
    return offsets.size() + heads.size() < brief_size ? GraphHandle{make()}
                                                      : made_without_gil(make);
  });
}

GraphHandle from_edges(Vertex vertex_count, const InputArray& tails, const InputArray& heads,
                       const InputArray& weights, const InputArray& ways,
                       const InputArray& infinite) {
  return with_weight_type(weights, [&]<Weight W>(W) {
    const EdgeView<W> edges{elements<const Vertex>(tails), elements<const Vertex>(heads),
                            elements<const W>(weights), elements<const Ways>(ways),
                            elements<const std::uint8_t>(infinite)};
    return made_without_gil([&] { return Graph<W>::from_edges(vertex_count, edges); });
  });
}

/// The members of `Edges`.
nb::tuple edges_of(const GraphHandle& handle) {
  const auto list = [](const auto& graph) {
    auto edges = graph.edges();
    return nb::make_tuple(
        move_to_numpy(std::move(edges.tails)), move_to_numpy(std::move(edges.heads)),
        move_to_numpy(std::move(edges.weights)), move_to_numpy(std::move(edges.ways)),
        move_to_numpy(std::move(edges.infinite)));
  };
  return std::visit(list, handle.graph);
}

nb::tuple csr_of(nb::pointer_and_handle<GraphHandle> self) {
  const auto share = [&](const auto& graph) {
    return nb::make_tuple(to_numpy(graph.offsets(), self.h), to_numpy(graph.heads(), self.h),
                          to_numpy(graph.weights(), self.h));
  };
  return std::visit(share, self.p->graph);
}

}  // namespace

void bind_graph(nb::module_& module) {
  nb::class_<GraphHandle>(module, "Graph")
      .def_static("view", &view, "offsets"_a.noconvert(), "heads"_a.noconvert(),
                  "weights"_a.noconvert(), nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>(),
                  nb::keep_alive<0, 3>())
      .def_static("from_edges", &from_edges, "vertex_count"_a, "tails"_a, "heads"_a, "weights"_a,
                  "ways"_a.none(), "infinite"_a.none())
      .def("__len__",
           [](const GraphHandle& handle) {
             return std::visit([](const auto& graph) { return graph.edge_count(); }, handle.graph);
           })
      .def("edges", &edges_of)
      .def("csr", &csr_of);
}

}  // namespace gpusssp::python
