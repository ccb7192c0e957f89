#include <bit>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/nanobind.h>

#include <gpusssp/equilibrium.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "graph.hpp"
#include "interruptible.hpp"

namespace gpusssp::python {
namespace {

/// It refers to the array, which is therefore never converted.
template <class T>
std::span<const T> span_of(nb::handle array) {
  return elements<const T>(
      nb::cast<nb::ndarray<const T, nb::c_contig, nb::device::cpu>>(array, false));
}

TrafficClass to_class(nb::handle given) {
  return {span_of<Vertex>(given["origins"]),          span_of<Vertex>(given["destinations"]),
          span_of<double>(given["demand"]),           nb::cast<Pairing>(given["pairing"]),
          nb::cast<double>(given["car_equivalent"]),  span_of<std::uint8_t>(given["closed"]),
          span_of<double>(given["fixed_costs"]),      span_of<double>(given["start"]),
          nb::cast<std::uint64_t>(given["start_key"])};
}

nb::dict to_dict(Equilibrium::Class& own) {
  nb::list selected;
  for (Equilibrium::Selected& each : own.selected) {
    selected.append(
        nb::make_tuple(move_to_numpy(std::move(each.trips)), move_to_numpy(std::move(each.loads))));
  }
  nb::dict parts;
  parts["loads"] = move_to_numpy(std::move(own.loads));
  parts["key"] = own.key;
  parts["costs"] = move_to_numpy(std::move(own.costs));
  parts["pair_costs"] = move_to_numpy(std::move(own.pair_costs));
  parts["pair_times"] = move_to_numpy(std::move(own.pair_times));
  parts["unserved"] = move_to_numpy(std::move(own.unserved));
  parts["selected"] = selected;
  return parts;
}

nb::dict to_dict(Equilibrium& found) {
  nb::list classes;
  for (Equilibrium::Class& own : found.classes) {
    classes.append(to_dict(own));
  }
  nb::dict parts;
  parts["loads"] = move_to_numpy(std::move(found.loads));
  parts["times"] = move_to_numpy(std::move(found.times));
  parts["costs"] = move_to_numpy(std::move(found.costs));
  parts["gaps"] = move_to_numpy(std::move(found.gaps));
  parts["objective"] = found.objective;
  parts["classes"] = classes;
  return parts;
}

/// The dictionaries have the members of the library's structures. Short of the gap, this returns
/// what there is. The listener hears the iteration and the bits of its gap.
nb::dict find_equilibrium(const GraphHandle& graph, const SolverOptions& solver,
                          const nb::dict& curves, const nb::list& given_classes,
                          const nb::list& selections, double gap, std::size_t max_iterations,
                          nb::handle listener) {
  const Congestion congestion{span_of<double>(curves["capacities"]),
                              span_of<double>(curves["alphas"]), span_of<double>(curves["betas"]),
                              span_of<double>(curves["fixed_costs"]),
                              span_of<double>(curves["free_flow_times"])};
  std::vector<TrafficClass> classes;
  for (const nb::handle given : given_classes) {
    classes.push_back(to_class(given));
  }
  AssignOptions options{.gap = gap, .max_iterations = max_iterations, .solver = solver};
  for (const nb::handle mask : selections) {
    options.selections.push_back(span_of<std::uint8_t>(mask));
  }
  Equilibrium found;
  const auto work = [&](std::stop_token stop, const Progress& progress) {
    options.stop = std::move(stop);
    options.progress = [&](std::size_t iteration, double reached) {
      progress(iteration, std::bit_cast<std::uint64_t>(reached));
    };
    try {
      found = assign(std::get<Graph<double>>(graph.graph), congestion, classes, options);
    } catch (const GapNotReached& failure) {
      found = failure.last();
    }
  };
  run_interruptibly(work, listener);
  return to_dict(found);
}

}  // namespace

void bind_equilibrium(nb::module_& module) {
  const nb::arg any;
  module.def("assign", &find_equilibrium, any, any, any, any, any, any, any, nb::arg().none());
}

}  // namespace gpusssp::python
