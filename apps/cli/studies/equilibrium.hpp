#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <gpusssp/equilibrium.hpp>

#include "cli/commands.hpp"
#include "cli/studies/formula.hpp"
#include "cli/studies/study.hpp"

namespace gpusssp::cli {

class EquilibriumRun {
 public:
  EquilibriumRun(const Study& study, const Graph<double>& graph)
      : study_(study), asked_(study.arguments.study), graph_(graph) {
    for (std::size_t index = 0; index < asked_.classes.size(); ++index) {
      add_class(asked_.classes[index], study.question.trips[index]);
    }
  }

  /// Short of the gap, it still writes what it has.
  void run() {
    const Clock::time_point start = Clock::now();
    try {
      const Equilibrium found = solve();
      deliver(found, true, milliseconds_since(start));
    } catch (const GapNotReached& failure) {
      deliver(failure.last(), false, milliseconds_since(start));
      throw WrongAnswer(std::string(failure.what()) + "; raise --max-iterations");
    }
  }

 private:
  [[nodiscard]] Equilibrium solve() {
    const Congestion congestion{parameter(asked_.capacity, "capacity"),
                                parameter(asked_.alpha, "b"), parameter(asked_.beta, "power"),
                                values_of(asked_.fixed_cost)};
    if (congestion.capacities.empty()) {
      throw InputError(
          "the graph has no column of capacities, or one that may be for each lane; say what they "
          "are, as in --capacity 1800*lanes");
    }
    Progress progress("Iteration", Progress::Unit::iterations);
    AssignOptions options{asked_.gap, asked_.max_iterations, asked_.pairs_output.has_value()};
    options.solver = study_.solver;
    options.stop = study_.stop;
    options.progress = [&](std::size_t iteration, double gap) {
      progress.update(iteration, 0, ", gap " + exact(static_cast<float>(gap)));
    };
    if (!asked_.selected_arcs.empty()) {
      std::vector<std::uint8_t>& mask = masks_.emplace_back(graph_.edge_count());
      for (const ArcIndex arc : asked_.selected_arcs) {
        if (arc >= mask.size()) {
          throw InputError("--select-link: the arcs count from 0 to " + grouped(mask.size() - 1));
        }
        mask[arc] = 1;
      }
      options.selections = {mask};
    }
    return assign(graph_, congestion, classes_, options);
  }

  std::span<const double> values_of(const std::optional<Formula>& formula) {
    return numbers_.emplace_back(formula ? evaluate(*formula, graph_.edge_count(),
                                                    study_.arguments.graph.options.kept_columns,
                                                    study_.loaded.file.kept_columns)
                                         : std::vector<double>());
  }

  std::span<const double> parameter(const std::optional<Formula>& formula, const char* column) {
    const std::vector<ArcColumn>& own = study_.loaded.file.congestion;
    const auto found = std::ranges::find(own, column, &ArcColumn::name);
    return formula || found == own.end() ? values_of(formula) : found->values;
  }

  void add_class(const ClassArguments& given, const std::vector<Trip>& trips) {
    std::vector<Vertex>& origins = vertices_.emplace_back();
    std::vector<Vertex>& destinations = vertices_.emplace_back();
    std::vector<double>& demand = numbers_.emplace_back();
    for (const Trip& trip : trips) {
      origins.push_back(trip.origin);
      destinations.push_back(trip.destination);
      demand.push_back(trip.amount);
    }
    std::vector<std::uint8_t>& closed = masks_.emplace_back();
    std::ranges::transform(values_of(given.closed), std::back_inserter(closed),
                           [](double value) { return value != 0; });
    classes_.push_back({origins, destinations, demand, Pairing::pairs, given.car_equivalent, closed,
                        values_of(given.fixed_cost)});
    if (asked_.start_file) {
      read_start(*asked_.start_file, given.name, classes_.back());
    }
  }

  /// The rows of --start go to the arcs between the same vertices, and parallel ones in order.
  void read_start(const std::string& path, const std::string& name, TrafficClass& own) {
    const Edges<double> edges = graph_.edges();
    std::map<std::pair<Vertex, Vertex>, std::deque<std::size_t>> sides;
    for (std::size_t edge = 0; edge < edges.tails.size(); ++edge) {
      if (edges.ways[edge] != Ways::backward) {
        sides[{edges.tails[edge], edges.heads[edge]}].push_back(2 * edge);
      }
      if (edges.ways[edge] != Ways::forward) {
        sides[{edges.heads[edge], edges.tails[edge]}].push_back((2 * edge) + 1);
      }
    }
    std::vector<double>& loads = numbers_.emplace_back(2 * edges.tails.size());
    const auto rows_of = [&](const char* column) {
      try {
        return read_demand(path, study_.question.ids, {.columns = {"from", "to", column + name}});
      } catch (const InputError& error) {
        throw InputError(std::string(error.what()) + "; --start takes what --save wrote");
      }
    };
    for (const Trip& row : rows_of("load_").entries) {
      if (auto& free = sides[{row.origin, row.destination}]; !free.empty()) {
        loads[free.front()] = row.amount;
        free.pop_front();
      }
    }
    own.start = loads;
    own.start_key =
        static_cast<std::uint64_t>(std::min(rows_of("key_").entries.at(0).amount, 1e18));
  }

  void save(const Equilibrium& found, const std::string& path) const {
    std::deque<std::vector<double>> keys;
    std::vector<ArcNumbers> columns;
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      const Equilibrium::Class& own = found.classes[index];
      const std::string& name = asked_.classes[index].name;
      columns.push_back({"load_" + name, own.loads});
      columns.push_back(
          {"key_" + name, keys.emplace_back(own.loads.size(), static_cast<double>(own.key))});
    }
    write_arcs(path, graph_, columns, study_.arguments.layout);
  }

  /// Whether the loads in cars do not say all.
  [[nodiscard]] bool names_classes() const {
    const ClassArguments& first = asked_.classes.front();
    return asked_.classes.size() > 1 || first.car_equivalent != 1 || first.fixed_cost;
  }

  [[nodiscard]] std::string heading(const std::string& what, const ClassArguments& own) const {
    return names_classes() ? what + '_' + own.name : what;
  }

  void deliver(const Equilibrium& found, bool is_reached, double solve_ms) const {
    double demand = 0;
    double unserved = 0;
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      const TrafficClass& own = classes_[index];
      demand = std::accumulate(own.demand.begin(), own.demand.end(), demand);
      for (const std::size_t pair : found.classes[index].unserved) {
        if (std::exchange(unserved, unserved + own.demand[pair]) == 0) {
          notice("some demand has no path and loads no arc, such as that from " +
                 study_.question.ids.id_of(own.origins[pair]) + " to " +
                 study_.question.ids.id_of(own.destinations[pair]));
        }
      }
    }
    study_.report({{"gap", found.gaps.back()},
                   {"iterations", found.gaps.size()},
                   {"objective", found.objective},
                   {"converged", is_reached},
                   {"demand", demand},
                   {"unserved_demand", unserved},
                   {"gaps", found.gaps}},
                  {{"Demand", exact(demand)},
                   {"Unserved", unserved == 0 ? "none" : exact(unserved)},
                   {"Gap", exact(found.gaps.back()) + " after " + grouped(found.gaps.size()) +
                               " iterations" + (is_reached ? "" : ", which is NOT an equilibrium")},
                   {"Objective", exact(found.objective)}},
                  found.solver, solve_ms);
    if (study_.arguments.output) {
      write_links(found, *study_.arguments.output);
    }
    if (asked_.save_file) {
      save(found, *asked_.save_file);
    }
    if (asked_.pairs_output) {
      write_pairs(found, *asked_.pairs_output);
    }
  }

  void write_links(const Equilibrium& found, const std::string& path) const {
    std::vector<ArcNumbers> columns{{"load", found.loads}, {"cost", found.costs}};
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      const Equilibrium::Class& own = found.classes[index];
      if (names_classes()) {
        columns.push_back({heading("load", asked_.classes[index]), own.loads});
        columns.push_back({heading("cost", asked_.classes[index]), own.costs});
      }
      for (const Equilibrium::Selected& selected : own.selected) {
        columns.push_back({heading("selected", asked_.classes[index]), selected.loads});
      }
    }
    write_arcs(path, graph_, columns, study_.layout);
  }

  void write_pairs(const Equilibrium& found, const std::string& path) const {
    ResultWriter writer(path, graph_, study_.arguments.layout);
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      const TrafficClass& given = classes_[index];
      const Equilibrium::Class& own = found.classes[index];
      Table table{given.demand.size(),
                  {{"origin", Meaning::vertex, given.origins},
                   {"destination", Meaning::vertex, given.destinations},
                   {"trips", Meaning::number, given.demand},
                   {"cost", Meaning::number, std::span(own.pair_costs)},
                   {"time", Meaning::number, std::span(own.pair_times)}}};
      for (const Equilibrium::Selected& selected : own.selected) {
        table.columns.push_back({"selected", Meaning::number, std::span(selected.trips)});
      }
      if (classes_.size() > 1) {
        table.columns.insert(table.columns.begin(),
                             {.heading = "class", .first = index, .period = 1});
      }
      writer.add(table);
    }
    writer.commit();
  }

  const Study& study_;
  const StudyArguments& asked_;
  const Graph<double>& graph_;
  /// What the classes and the curves refer to.
  std::deque<std::vector<double>> numbers_;
  std::deque<std::vector<Vertex>> vertices_;
  std::deque<std::vector<std::uint8_t>> masks_;
  std::vector<TrafficClass> classes_;
};

}  // namespace gpusssp::cli
