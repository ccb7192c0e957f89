#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "answers.hpp"
#include "arrays.hpp"
#include "bindings.hpp"
#include "interruptible.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;
using Vertices = nb::ndarray<const Vertex, nb::c_contig, nb::device::cpu>;
using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
/// Distances, predecessors and nearest sources.
using Into =
    std::tuple<std::optional<OutputArray>, std::optional<OutputArray>, std::optional<OutputArray>>;
using AnySolver =
    std::variant<Solver<std::uint32_t>, Solver<std::uint64_t>, Solver<float>, Solver<double>>;

template <Weight W>
AnySolver make_solver(const InputArray& offsets, const InputArray& heads, const InputArray& weights,
                      bool on_device, const SolverOptions& options) {
  const DeviceGraphView<W> csr{elements<const ArcIndex>(offsets), elements<const Vertex>(heads),
                               elements<const W>(weights)};
  const nb::gil_scoped_release released;
  return on_device ? Solver(csr, options)
                   : Solver(Graph<W>::view(csr.offsets, csr.heads, csr.weights), options);
}

CUstream_st* as_stream(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes streams as integers
  return reinterpret_cast<CUstream_st*>(address);
}

auto solver_maker(const InputArray& weights) {
  if (holds<std::uint32_t>(weights)) {
    return &make_solver<std::uint32_t>;
  }
  if (holds<std::uint64_t>(weights)) {
    return &make_solver<std::uint64_t>;
  }
  return holds<float>(weights) ? &make_solver<float> : &make_solver<double>;
}

template <Weight W>
TreeArrays<W> tree_arrays(const Into& into) {
  const auto& [distances, predecessors, nearest_sources] = into;
  return {elements<Distance<W>>(distances.value_or(OutputArray())),
          elements<Vertex>(predecessors.value_or(OutputArray())),
          elements<Vertex>(nearest_sources.value_or(OutputArray()))};
}

/// A solver of any weight type, at which Python's threads take turns.
class SharedSolver {
 public:
  SharedSolver(const InputArray& offsets, const InputArray& heads, const InputArray& weights,
               bool on_device, Backend backend, int device, bool reverse, std::uintptr_t stream,
               Hierarchy hierarchy, bool keep_arcs, const Vertices& no_through,
               std::optional<std::size_t> device_memory)
      : solver_(solver_maker(weights)(offsets, heads, weights, on_device,
                                      {backend,
                                       device,
                                       reverse,
                                       as_stream(stream),
                                       {},
                                       hierarchy,
                                       keep_arcs,
                                       {no_through.data(), no_through.data() + no_through.size()},
                                       device_memory})) {}

  [[nodiscard]] SolverInfo info() const {
    return std::visit([](const auto& solver) { return solver.info(); }, solver_);
  }

  [[nodiscard]] HierarchyInfo hierarchy() {
    const nb::gil_scoped_release released;
    const std::scoped_lock turn(turns_);
    return std::visit([](const auto& solver) { return solver.hierarchy(); }, solver_);
  }

  [[nodiscard]] std::string memory_notice() {
    const nb::gil_scoped_release released;
    const std::scoped_lock turn(turns_);
    return std::visit([](const auto& solver) { return solver.memory_notice(); }, solver_);
  }

  /// The arguments are those of `Query`, `SolveOptions` and `TreeArrays`.
  nb::dict ask(const Vertices& sources, const Vertices& targets, Pairing pairing, bool distances,
               bool predecessors, bool nearest_sources, bool paths, bool arcs,
               const std::vector<Numbers>& sums, bool reached_only, const Numbers& vertex_values,
               const Numbers& demand, std::uint32_t k_nearest, const std::optional<Into>& into,
               nb::handle cutoff, nb::handle listener) {
    Query query{elements<const Vertex>(sources),
                elements<const Vertex>(targets),
                pairing,
                nearest_sources,
                paths,
                arcs,
                {},
                reached_only,
                elements<const double>(vertex_values),
                elements<const double>(demand),
                k_nearest};
    for (const Numbers& column : sums) {
      query.sums.push_back(elements<const double>(column));
    }
    const auto ask_typed = [&]<Weight W>(Solver<W>& solver) {
      SolveOptions<W> options{distances, predecessors,
                              nb::cast<std::optional<Distance<W>>>(cutoff)};
      const std::optional arrays = into ? std::optional(tree_arrays<W>(*into)) : std::nullopt;
      const std::size_t cell_count =
          query.targets.empty() && pairing != Pairing::pairs
              ? std::size_t{solver.vertex_count()} * std::max(k_nearest, 1U)
              : query.targets.size();
      FlatAnswers<W> answers;
      Loads loads;
      const auto keep = [&](Answer<W>&& answer) { answers.add(std::move(answer), cell_count); };
      const auto work = [&](const std::stop_token& stop, const Progress& progress) {
        const std::unique_lock turn = wait_for_turn(stop);
        options.stop = stop;
        options.progress = progress;
        if (arrays) {
          solver.ask_into(query, *arrays, keep, options);
        } else {
          loads = solver.ask(query, keep, options);
        }
      };
      run_interruptibly(work, listener);
      return std::move(answers).to_dict(std::move(loads));
    };
    return std::visit(ask_typed, solver_);
  }

  void set_weights(const InputArray& weights, const InputArray& closed,
                   const InputArray& /*positions*/) {
    const std::span mask =
        closed.dtype() == nb::dtype<bool>()
            ? std::span(static_cast<const std::uint8_t*>(closed.data()), closed.size())
            : elements<const std::uint8_t>(closed);
    const auto set_typed = [&]<Weight W>(Solver<W>& solver) {
      const NewWeights<W> update{elements<const W>(weights), mask};
      run_interruptibly([&](const std::stop_token& stop) {
        const std::unique_lock turn = wait_for_turn(stop);
        solver.set_weights(update);
      });
    };
    std::visit(set_typed, solver_);
  }

 private:
  std::unique_lock<std::timed_mutex> wait_for_turn(const std::stop_token& stop) {
    std::unique_lock turn(turns_, std::defer_lock);
    while (!turn.try_lock_for(std::chrono::milliseconds(20))) {
      if (stop.stop_requested()) {
        throw Interrupted();
      }
    }
    return turn;
  }

  AnySolver solver_;
  std::timed_mutex turns_;
};

void bind_reports(nb::module_& module) {
  nb::class_<SolverInfo>(module, "SolverInfo")
      .def_ro("backend", &SolverInfo::backend)
      .def_ro("device_name", &SolverInfo::device_name)
      .def_ro("fallback_reason", &SolverInfo::fallback_reason);
  nb::class_<HierarchyInfo>(module, "HierarchyInfo", "What has become of a solver's hierarchy.")
      .def_ro("build_ms", &HierarchyInfo::build_ms)
      .def_ro("in_use", &HierarchyInfo::in_use)
      .def_ro("levels", &HierarchyInfo::levels)
      .def_ro("core_vertices", &HierarchyInfo::core_vertices)
      .def_ro("core_arcs", &HierarchyInfo::core_arcs)
      .def_ro("rounds_reals", &HierarchyInfo::rounds_reals)
      .def_ro("withheld_for_exactness", &HierarchyInfo::withheld_for_exactness);
}

}  // namespace

void bind_solver(nb::module_& module) {
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("gpu", Backend::gpu)
      .value("cpu", Backend::cpu);
  nb::enum_<Hierarchy>(module, "Hierarchy")
      .value("auto", Hierarchy::automatic)
      .value("on", Hierarchy::on)
      .value("off", Hierarchy::off);
  nb::enum_<Pairing>(module, "Pairing")
      .value("each", Pairing::each)
      .value("nearest", Pairing::nearest)
      .value("pairs", Pairing::pairs);
  bind_reports(module);
  nb::class_<SharedSolver>(module, "Solver")
      .def(nb::init<const InputArray&, const InputArray&, const InputArray&, bool, Backend, int,
                    bool, std::uintptr_t, Hierarchy, bool, const Vertices&,
                    std::optional<std::size_t>>(),
           "offsets"_a.noconvert(), "heads"_a.noconvert(), "weights"_a.noconvert(), "on_device"_a,
           "backend"_a, "device"_a, "reverse"_a, "stream"_a, "hierarchy"_a = Hierarchy::automatic,
           "keep_arcs"_a = false, "no_through"_a = nb::none(), "device_memory"_a = nb::none())
      .def("ask", &SharedSolver::ask, "sources"_a, "targets"_a = nb::none(),
           "pairing"_a = Pairing::each, "distances"_a = true, "predecessors"_a = false,
           "nearest_sources"_a = false, "paths"_a = false, "arcs"_a = false, "sums"_a = nb::list(),
           "reached_only"_a = false, "vertex_values"_a = nb::none(), "demand"_a = nb::none(),
           "k_nearest"_a = 0, "into"_a.noconvert() = nb::none(), "cutoff"_a = nb::none(),
           "progress"_a = nb::none())
      .def("set_weights", &SharedSolver::set_weights, "weights"_a.noconvert().none(),
           "closed"_a.noconvert().none(), "positions"_a.noconvert().none())
      .def_prop_ro("hierarchy", &SharedSolver::hierarchy)
      .def_prop_ro("memory_notice", &SharedSolver::memory_notice)
      .def_prop_ro("info", &SharedSolver::info);
}

}  // namespace gpusssp::python
