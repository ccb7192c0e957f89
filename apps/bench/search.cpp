// Times the plain search in one configuration after another, and checks each.

#include <algorithm>
#include <limits>
#include <optional>
#include <sstream>
#include <type_traits>
#include <utility>
#include <variant>

#include <gpusssp/gpusssp.hpp>

#include "benchmarks.hpp"
#include "timing.hpp"
#include "variants.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

using Sources = std::vector<Vertex>;
using U32 = std::uint32_t;
constexpr U32 u32_max = std::numeric_limits<U32>::max();

struct Trial {
  std::string name;
  Mechanisms mechanisms{};
  bool predecessors = false;
  bool beside_boost = false;
};

double share(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// The rows of one graph. Their ratios refer to the first.
struct Trials {
  Table* table;
  std::string graph_name;
  std::size_t repeats;
  std::optional<double> first_ms = std::nullopt;

  /// Returns the totals from the first source.
  template <Weight W>
  Summary<W> add(const Graph<W>& graph, const Sources& sources, const Trial& trial) {
    Solver<W> solver(
        graph,
        {.backend = Backend::gpu, .mechanisms = trial.mechanisms, .hierarchy = Hierarchy::off});
    const Tree<W> tree = solver.solve(sources[0], {.predecessors = trial.predecessors});
    const SolveOptions<W> options{.distances = false, .predecessors = trial.predecessors};
    double ms = 0;
    for (const Vertex source : sources) {
      ms += median_of(repeats, [&] { return solver.solve(source, options).statistics.solve_ms; });
    }
    ms /= static_cast<double>(sources.size());
    first_ms = first_ms.value_or(ms);

    std::optional<std::string> fault;
    std::ostringstream boost_ms("-");
    if (trial.beside_boost) {
      const Tree<W> boost = Solver<W>(graph, {.backend = Backend::cpu}).solve(sources[0]);
      boost_ms << std::fixed << std::setprecision(1) << boost.statistics.solve_ms;
      if (boost.distances != tree.distances) {
        fault = "the distances differ from Boost's";
      }
    }
    if (const auto difference = check_optimality(graph, tree)) {
      fault = difference->cause;
    }
    const Statistics& work = tree.statistics;
    table->checked_row(fault, graph_name, trial.name, ms, ms / *first_ms, work.rounds,
                       share(work.relaxations, graph.arc_count()),
                       share(work.extracted_from_levels, work.extracted), solver.info().upload_ms,
                       solver.info().prepare_ms, solver.peak_device_bytes() / 1'000'000,
                       boost_ms.str());
    return tree.summary;
  }
};

template <Weight W>
void switch_off_mechanisms(Trials& trials, const Graph<W>& graph, const Sources& sources,
                           const std::string& prefix = "") {
  for (const auto& [name, mechanism] :
       {std::pair("no heap levels", &Mechanisms::heap_levels),
        std::pair("no local hops", &Mechanisms::local_hops),
        std::pair("fixed window", &Mechanisms::adaptive_window),
        std::pair("no pulling", &Mechanisms::pulling),
        std::pair("no deferral", &Mechanisms::heavy_arc_deferral)}) {
    Trial trial{prefix + name};
    trial.mechanisms.*mechanism = false;
    trials.add(graph, sources, trial);
  }
}

/// The same shortest paths, in other types and under other ids.
void vary_types(Trials& trials, const Graph<U32>& graph, Sources sources,
                std::uint64_t max_distance, std::uint64_t seed) {
  const auto scaled = [&]<Weight W>(const char* name, W factor) {
    const auto weigh = [factor](U32 weight, auto /*hash*/) {
      return static_cast<W>(weight) * factor;
    };
    trials.add(Reweighted<W>(graph, weigh).graph(), sources, {name});
  };
  trials.add(graph, sources, {.name = "predecessors", .predecessors = true});
  const U32 max_factor = u32_max / std::max(std::ranges::max(graph.weights()), 1U);
  if (max_factor >= 100) {
    scaled("times 100", U32{100});
  }
  const std::uint64_t outgrowing = 1 + ((std::uint64_t{u32_max} * 3 / 2) / (max_distance + 1));
  if (outgrowing <= max_factor) {
    scaled("past 32 bits", static_cast<U32>(outgrowing));
  }
  scaled("u64", outgrowing);
  scaled("float", 1.0F);
  scaled("double", 1.0);
  const Graph<U32> renamed = shuffled(graph, sources, seed);
  trials.add(renamed, sources, {"shuffled ids"});
}

/// Other shortest paths over the same arcs.
void vary_weights(Trials& trials, const Graph<U32>& graph, const Sources& sources,
                  const Arguments& arguments) {
  const auto add = [&](const std::string& name, auto weigh) {
    const Reweighted<U32> other(graph, weigh);
    trials.add(other.graph(), sources, {.name = name, .beside_boost = !arguments.no_boost});
    if (arguments.mechanisms) {
      switch_off_mechanisms(trials, other.graph(), sources, name + ", ");
    }
  };
  add("unit", [](U32 /*weight*/, auto /*hash*/) { return 1; });
  add("mostly zero", [](U32 weight, auto hash) { return hash % 10 == 0 ? weight : 0; });
  add("outliers", [](U32 weight, auto hash) { return hash % 1000 == 0 ? u32_max : weight; });
  add("24 orders", [](U32 /*weight*/, auto hash) {
    const U32 floor = 1U << (hash % 24);
    return floor + ((hash / 24) % floor);
  });
}

template <Weight W>
void run(Trials& trials, const Graph<W>& graph, const Sources& sources,
         const Arguments& arguments) {
  const Summary<W> summary =
      trials.add(graph, sources, {.name = "default", .beside_boost = !arguments.no_boost});
  if (arguments.mechanisms) {
    switch_off_mechanisms(trials, graph, sources);
  }
  if constexpr (std::is_same_v<W, U32>) {
    if (arguments.types) {
      vary_types(trials, graph, sources, summary.max_distance, arguments.seed);
    }
    if (arguments.weights) {
      vary_weights(trials, graph, sources, arguments);
    }
  } else if (arguments.types || arguments.weights) {
    throw InputError("--types and --weights need a graph with 32-bit integer weights");
  }
}

}  // namespace

void time_searches(const Arguments& arguments, Table& table) {
  Table::row("graph", "trial", "ms", "ratio", "rounds", "relaxed/arc", "from_levels", "upload_ms",
             "prepare_ms", "device_MB", "boost_ms", "check");
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, arguments.sources, arguments.seed);
    Trials trials{&table, workload.name, arguments.repeats};
    std::visit([&](const auto& graph) { run(trials, graph, workload.sources, arguments); },
               workload.graph);
  }
}

}  // namespace gpusssp::bench
