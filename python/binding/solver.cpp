#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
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
#include <gpusssp/raster.hpp>
#include <gpusssp/solver.hpp>

#include "answers.hpp"
#include "arrays.hpp"
#include "bindings.hpp"
#include "graph.hpp"
#include "interruptible.hpp"
#include "streets.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;
using Vertices = nb::ndarray<const Vertex, nb::c_contig, nb::device::cpu>;
/// Offsets, heads and weights.
using DeviceArrays = std::tuple<InputArray, InputArray, InputArray>;
/// Distances, predecessors, nearest sources and, for a raster, directions.
using Into = std::vector<std::optional<OutputArray>>;
using AnySolver =
    std::variant<Solver<std::uint32_t>, Solver<std::uint64_t>, Solver<float>, Solver<double>>;

template <class T>
void assign(T& member, nb::handle value) {
  member = nb::cast<T>(value);
}

/// It refers to the array, which is therefore never converted.
template <class T>
void assign(std::span<T>& member, nb::handle array) {
  member = elements<T>(nb::cast<nb::ndarray<T, nb::c_contig, nb::device::cpu>>(array, false));
}

void assign(Numbers& member, nb::handle given) {
  const auto array = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(given, false);
  const auto take = [&]<class T>(T) {
    member = array.dtype() == nb::dtype<T>() ? Numbers(elements<const T>(array)) : member;
    return array.dtype() == nb::dtype<T>();
  };
  if (!take(float{}) && !take(std::int32_t{}) && !take(std::uint32_t{}) && !take(std::int64_t{}) &&
      !take(std::uint64_t{})) {
    member = elements<const double>(array);
  }
}

template <class T>
void assign(std::vector<T>& member, nb::handle list) {
  for (const nb::handle each : nb::cast<nb::list>(list, false)) {
    assign(member.emplace_back(), each);
  }
}

void set_parameters(Query& query, const nb::kwargs& given) {
  std::size_t known = 0;
  for_each_parameter(query, [&](const char* name, auto& member) {
    if (given.contains(name)) {
      assign(member, given[name]);
      ++known;
    }
  });
  if (known != given.size()) {
    throw nb::type_error("a keyword is no member of a query");
  }
}

template <Weight W>
TreeArrays<W> tree_arrays(const Into& into) {
  const auto at = [&](std::size_t index) {
    return index < into.size() ? into[index].value_or(OutputArray()) : OutputArray();
  };
  return {elements<Distance<W>>(at(0)), elements<Vertex>(at(1)), elements<Vertex>(at(2)),
          elements<std::uint8_t>(at(3))};
}

/// A forked process must not hand its parent's memory back to CUDA.
struct DeleteUnlessForked {
  pid_t process = getpid();

  void operator()(const AnySolver* solver) const {
    if (getpid() == process) {
      delete solver;
    }
  }
};

/// A solver of any weight type, at which Python's threads take turns.
class SharedSolver {
 public:
  /// As of the last call's end, so that reading it waits for no other thread's.
  struct State {
    SolverInfo info;
    HierarchyInfo hierarchy;
    std::string memory_notice;
  };

  SharedSolver(const GraphHandle& handle, const SolverOptions& options) {
    std::visit(
        [&](const auto& graph) {
          graph_in_use_ = graph.turns() || graph.geometry() ? nb::find(handle) : nb::object();
          if (!graph_in_use_.is_valid() && options.backend == Backend::cpu) {
            size_on_cpu_ = std::min(graph.vertex_count() + graph.arc_count(), brief_size);
          }
          prepare(graph, options);
        },
        handle.graph);
  }

  SharedSolver(const Raster& raster, const SolverOptions& options) { prepare(raster, options); }

  SharedSolver(const DeviceArrays& arrays, const SolverOptions& options) {
    const InputArray& weights = std::get<2>(arrays);
    with_weight_type(weights, [&]<Weight W>(W) {
      prepare(DeviceGraphView<W>{elements<const ArcIndex>(std::get<0>(arrays)),
                                 elements<const Vertex>(std::get<1>(arrays)),
                                 elements<const W>(weights)},
              options);
    });
  }

  [[nodiscard]] const State& state() const { return state_; }

  /// The arguments are the members of `Query`, `SolveOptions` and `TreeArrays`.
  nb::dict ask(const Vertices& sources, const Vertices& targets, Pairing pairing, bool distances,
               bool predecessors, const std::optional<Into>& into, nb::handle cutoff,
               nb::handle listener, const InputArray& places, const nb::kwargs& parameters) {
    Query query{elements<const Vertex>(sources), elements<const Vertex>(targets), pairing};
    set_parameters(query, parameters);
    const std::vector landings = landings_of(places);
    query.places = landings;
    const auto ask_typed = [&]<Weight W>(Solver<W>& solver) {
      SolveOptions<W> options{distances, predecessors,
                              nb::cast<std::optional<Distance<W>>>(cutoff)};
      const std::optional arrays = into ? std::optional(tree_arrays<W>(*into)) : std::nullopt;
      FlatAnswers<W> answers(pairing == Pairing::each && !query.reached_only ? sources.size() : 1);
      answers.foresee(distances ? targets.size() : 0, targets.size() * query.sums.size());
      Loads loads;
      const auto keep = [&](Answer<W>&& answer) { answers.add(std::move(answer)); };
      const auto work = [&](const std::stop_token& stop, const Progress& progress) {
        options.stop = stop;
        options.progress = progress;
        if (arrays) {
          solver.ask_into(query, *arrays, keep, options);
        } else {
          loads = solver.ask(query, keep, options);
        }
      };
      // Betweenness takes no sources for all.
      take_turn(listener, work, sources.size() == 0 ? brief_size : sources.size() + targets.size());
      return std::move(answers).to_dict(std::move(loads));
    };
    return std::visit(ask_typed, *solver_);
  }

  void set_weights(const InputArray& weights, const InputArray& closed,
                   const InputArray& infinite) {
    const auto set_typed = [&]<Weight W>(Solver<W>& solver) {
      const NewWeights<W> update{elements<const W>(weights), elements<const std::uint8_t>(closed),
                                 elements<const std::uint8_t>(infinite)};
      take_turn(nb::none(),
                [&](const std::stop_token&, const Progress&) { solver.set_weights(update); });
    };
    std::visit(set_typed, *solver_);
  }

 private:
  template <class Network>
  void prepare(const Network& graph, const SolverOptions& options) {
    take_turn(nb::none(), [&](const std::stop_token&, const Progress&) {
      solver_.reset(new AnySolver(Solver(graph, options)));
    });
  }

  /// The work goes over the graph about `passes` times.
  void take_turn(nb::handle listener, const Work& work, std::uint64_t passes = 1) {
    State state;
    const auto state_of = [](const auto& solver) {
      return State{solver.info(), solver.hierarchy(), solver.memory_notice()};
    };
    const auto in_turn = [&](const std::stop_token& stop, const Progress& progress) {
      std::unique_lock turn(turns_, std::defer_lock);
      while (!turn.try_lock_for(std::chrono::milliseconds(20))) {
        if (stop.stop_requested()) {
          throw Interrupted();
        }
      }
      work(stop, progress);
      state = std::visit(state_of, *solver_);
    };
    // Waiting for another thread's turn would not be brief.
    const std::shared_ptr call = calls_;
    run_interruptibly(in_turn, listener,
                      passes * size_on_cpu_ < brief_size && call.use_count() == 2);
    state_ = std::move(state);
  }

  /// A solver of a graph with turns or a geometry goes on referring to its arrays.
  nb::object graph_in_use_;
  std::unique_ptr<AnySolver, DeleteUnlessForked> solver_;
  /// In vertices and arcs, and at most `brief_size`. It is that for any other solver.
  std::uint64_t size_on_cpu_ = brief_size;
  /// Each call under way holds a copy.
  std::shared_ptr<int> calls_ = std::make_shared<int>();
  std::timed_mutex turns_;
  State state_;
};

void bind_options(nb::module_& module) {
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("gpu", Backend::gpu)
      .value("cpu", Backend::cpu);
  nb::enum_<Hierarchy>(module, "Hierarchy")
      .value("auto", Hierarchy::automatic)
      .value("on", Hierarchy::on)
      .value("off", Hierarchy::off);
  nb::enum_<Decay>(module, "Decay")
      .value("none", Decay::none)
      .value("linear", Decay::linear)
      .value("exponential", Decay::exponential)
      .value("inverse", Decay::inverse)
      .value("distance", Decay::distance);
  nb::enum_<Pairing>(module, "Pairing")
      .value("each", Pairing::each)
      .value("nearest", Pairing::nearest)
      .value("pairs", Pairing::pairs);
  const auto set_stream = [](SolverOptions& options, std::uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes streams as integers
    options.stream = reinterpret_cast<CUstream_st*>(address);
  };
  nb::class_<SolverOptions>(module, "SolverOptions")
      .def(nb::init())
      .def_rw("backend", &SolverOptions::backend)
      .def_rw("device", &SolverOptions::device)
      .def_rw("reverse", &SolverOptions::reverse)
      .def_rw("hierarchy", &SolverOptions::hierarchy)
      .def_rw("keep_arcs", &SolverOptions::keep_arcs)
      .def_rw("no_through", &SolverOptions::no_through)
      .def_rw("device_memory", &SolverOptions::device_memory, nb::for_setter(nb::arg().none()))
      .def("set_stream", set_stream);
}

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
      .def_ro("rounds_reals", &HierarchyInfo::rounds_reals);
}

}  // namespace

void bind_solver(nb::module_& module) {
  bind_options(module);
  bind_reports(module);
  nb::class_<SharedSolver>(module, "Solver")
      .def(nb::init<const GraphHandle&, const SolverOptions&>())
      .def(nb::init<const Raster&, const SolverOptions&>())
      .def(nb::init<const DeviceArrays&, const SolverOptions&>(), "arrays"_a.noconvert(),
           "options"_a)
      .def("ask", &SharedSolver::ask, "sources"_a, "targets"_a = nb::none(),
           "pairing"_a = Pairing::each, "distances"_a = true, "predecessors"_a = false,
           "into"_a.noconvert() = nb::none(), "cutoff"_a = nb::none(), "progress"_a = nb::none(),
           "places"_a = nb::none(), "parameters"_a)
      .def("set_weights", &SharedSolver::set_weights, "weights"_a.noconvert().none(),
           "closed"_a.noconvert().none(), "infinite"_a.noconvert().none())
      .def_prop_ro("info", [](const SharedSolver& self) { return self.state().info; })
      .def_prop_ro("hierarchy", [](const SharedSolver& self) { return self.state().hierarchy; })
      .def_prop_ro("memory_notice",
                   [](const SharedSolver& self) { return self.state().memory_notice; });
}

}  // namespace gpusssp::python
