#include "analysis/assignment.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>

#include "graph/arc_order.hpp"
#include "outputs/output.hpp"

namespace gpusssp::detail::traffic {
namespace {

SolverOptions keeping_arcs(SolverOptions options) {
  options.keep_arcs = true;
  return options;
}

const std::vector<double>& by_link(const Loads& loads) {
  return loads.each_way.empty() ? loads.arcs : loads.each_way;
}

std::vector<double> part_of(const Flows& flows, std::size_t first, std::size_t count) {
  const std::span part = std::span(flows).subspan(first, count);
  return {part.begin(), part.end()};
}

/// Of 48 bits, so that a table of doubles can hold it.
template <class... Arrays>
std::uint64_t checksum_of(const Arrays&... arrays) {
  const auto hash = []<class T>(std::span<const T> array) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(array.data()), array.size_bytes()});
  };
  const std::array parts{hash(std::span(arrays))...};
  return hash(std::span<const std::size_t>(parts)) >> 16;
}

}  // namespace

Assignment::Assignment(const Graph<double>& graph, const Congestion& congestion,
                       std::span<const TrafficClass> classes, const AssignOptions& options)
    : graph_(graph),
      options_(options),
      links_(graph, congestion),
      fixed_costs_(links_.numbers(congestion.fixed_costs, 0, "fixed cost")),
      flow_count_(links_.size() + 1),
      times_(links_.size()),
      solver_(graph, keeping_arcs(options.solver)) {
  require(!classes.empty() && links_.size() > 0, "an equilibrium needs arcs, and a class of trips");
  for (const std::span mask : options.selections) {
    const std::vector chosen = links_.spread<std::uint8_t>(mask, 0, "selection");
    selections_.emplace_back(chosen.begin(), chosen.end());
  }
  for (const TrafficClass& given : classes) {
    add_class(given);
  }
}

void Assignment::add_class(const TrafficClass& given) {
  require(std::isfinite(given.car_equivalent) && given.car_equivalent > 0,
          "a car equivalent must be finite and above zero");
  const std::vector closed = links_.spread<std::uint8_t>(given.closed, 0, "closed arcs");
  std::vector costs = links_.numbers(given.fixed_costs, 0, "fixed cost");
  for (std::size_t link = 0; link < links_.size(); ++link) {
    costs[link] += links_.is_open(link) && closed[link] == 0 ? fixed_costs_[link] : infinity;
  }
  classes_.push_back(
      {given, TripTable(given, graph_.vertex_count()), std::move(costs), flow_count_});
  if (solver_.info().backend == Backend::gpu) {
    classes_.back().trips.pin_for(options_.solver.device);
  }
  flow_count_ = first_of(classes_.back(), selections_.size());
}

std::size_t Assignment::first_of(const Class& own, std::size_t selection) const {
  return own.first + links_.size() + (selection * (own.trips.cells().size() + links_.size()));
}

void Assignment::add_loads(const Class& own, std::span<const double> loads, Flows& flows) const {
  double paid = 0;
  for (std::size_t link = 0; link < links_.size(); ++link) {
    flows[own.first + link] = loads[link];
    flows[link] += own.given.car_equivalent * loads[link];
    paid += loads[link] > 0 ? loads[link] * own.fixed_costs[link] : 0;
  }
  flows[links_.size()] += own.given.car_equivalent * paid;
}

Flows Assignment::start() const {
  Flows flows(flow_count_);
  for (const Class& own : classes_) {
    add_loads(own, links_.numbers(own.given.start, 0, "starting load"), flows);
  }
  return flows;
}

std::uint64_t Assignment::key_of(const Class& own, const Flows& flows) const {
  const Query query = own.trips.query();
  const std::vector<Vertex> rules{graph_.zone_count(), options_.solver.reverse ? 1U : 0U,
                                  graph_.turns() ? 1U : 0U};
  return checksum_of(std::span(flows).subspan(own.first, links_.size()), query.sources,
                     query.targets, own.trips.cells(), own.unserved, links_.edges().tails,
                     links_.edges().heads, options_.solver.no_through, rules);
}

bool Assignment::may_resume(const Flows& start) const {
  // Loads do not tell which turns were taken, nor whose trips they are. And they cost infinity if
  // some lie on an arc that is now closed to their class.
  return !graph_.turns() && selections_.empty() && std::isfinite(start[links_.size()]) &&
         std::ranges::all_of(classes_, [&](const Class& own) {
           return !own.given.start.empty() && own.given.start_key == key_of(own, start);
         });
}

Flows Assignment::all_or_nothing(const Flows& flows) {
  for (std::size_t link = 0; link < links_.size(); ++link) {
    times_[link] = links_.curve(link).time(flows[link]).value;
    if (!std::isfinite(times_[link])) {
      throw InputError(concat("a load of ", flows[link], " makes an arc's time overflow; its ",
                              "capacity is too small, or its beta too large"));
    }
  }
  Flows cheapest(flow_count_);
  for (Class& own : classes_) {
    load(own, cheapest);
  }
  return cheapest;
}

std::vector<double> Assignment::set_costs(const Class& own) {
  std::vector costs = own.fixed_costs;
  std::ranges::transform(costs, times_, costs.begin(), std::plus());
  std::vector<double> twice;
  if (graph_.arc_order()->has_two_weights && !graph_.is_two_way()) {
    std::ranges::for_each(costs, [&](double cost) { twice.insert(twice.end(), 2, cost); });
  }
  solver_.set_weights({.weights = twice.empty() ? costs : twice});
  return costs;
}

void Assignment::load(Class& own, Flows& flows) {
  set_costs(own);
  const SolveOptions<double> options{.distances = false, .stop = options_.stop};
  const std::span demand = own.trips.cells();
  Query query = own.trips.query();
  query.demand = demand;
  query.sums.assign(selections_.begin(), selections_.end());
  std::size_t cell = 0;
  const Solver<double>::Callback<Answer<double>> note_users = [&](const Answer<double>& answer) {
    for (auto uses = answer.sums.begin(); uses != answer.sums.end(); ++cell) {
      for (std::size_t selection = 0; selection < selections_.size(); ++selection, ++uses) {
        flows[first_of(own, selection) + cell] = *uses > 0 && *uses < infinity ? 1 : 0;
      }
    }
  };
  if (selections_.empty() && !own.planned) {
    own.planned = solver_.plan(query, options);
  }
  Loads loads = own.planned ? solver_.load(*own.planned) : solver_.ask(query, note_users, options);
  add_loads(own, by_link(loads), flows);
  flows[links_.size()] += own.given.car_equivalent * loads.turn_cost;
  own.unserved = std::move(loads.unserved);

  for (std::size_t selection = 0; selection < selections_.size(); ++selection) {
    const std::span part = std::span(flows).subspan(first_of(own, selection));
    std::vector<double> users(demand.size());
    std::ranges::transform(demand, part, users.begin(), std::multiplies());
    query.demand = users;
    query.sums.clear();
    std::ranges::copy(by_link(solver_.ask(query, nullptr, options)), &part[demand.size()]);
  }
}

double Assignment::cost_of(const Flows& paths) const {
  return std::transform_reduce(times_.begin(), times_.end(), paths.begin(), paths[links_.size()]);
}

void Assignment::find_matrices(const Class& own, Equilibrium::Class& result) {
  std::vector fixed_costs = own.fixed_costs;
  std::ranges::replace(fixed_costs, infinity, 0);
  Query query = own.trips.query();
  if (std::ranges::max(fixed_costs) > 0) {
    query.sums = {fixed_costs};
  }
  result.pair_costs.reserve(own.trips.cells().size());
  result.pair_times.reserve(own.trips.cells().size());
  const auto take = [&](const Answer<double>& answer) {
    for (std::size_t row = 0; row < answer.row_count; ++row) {
      const double cost = answer.distances[row];
      const bool is_all_time = answer.sums.empty() || cost == infinity;
      result.pair_costs.push_back(cost);
      result.pair_times.push_back(is_all_time ? cost : std::max(cost - answer.sums[row], 0.0));
    }
  };
  solver_.ask(query, take, {.stop = options_.stop});
  result.pair_costs = own.trips.by_pair(result.pair_costs);
  result.pair_times = own.trips.by_pair(result.pair_times);
}

Equilibrium::Selected Assignment::users_of(const Class& own, std::size_t selection,
                                           const Flows& flows) const {
  const std::size_t first = first_of(own, selection);
  std::vector trips = own.trips.by_pair(std::span(flows).subspan(first));
  std::ranges::transform(trips, own.given.demand, trips.begin(), std::multiplies());
  return {std::move(trips), part_of(flows, first + own.trips.cells().size(), links_.size())};
}

Equilibrium Assignment::conclude(const Flows& flows) {
  Equilibrium result;
  result.loads = part_of(flows, 0, links_.size());
  result.objective = flows[links_.size()];
  for (std::size_t link = 0; link < links_.size(); ++link) {
    result.times.push_back(links_.is_open(link) ? times_[link] : infinity);
    result.costs.push_back(result.times.back() + fixed_costs_[link]);
    result.objective += links_.curve(link).integral(flows[link]);
  }
  for (const Class& own : classes_) {
    Equilibrium::Class& found = result.classes.emplace_back();
    found.loads = part_of(flows, own.first, links_.size());
    found.costs = set_costs(own);
    found.key = key_of(own, flows);
    found.unserved = own.trips.pairs_in(own.unserved);
    for (std::size_t selection = 0; selection < selections_.size(); ++selection) {
      found.selected.push_back(users_of(own, selection, flows));
    }
    if (options_.matrices) {
      find_matrices(own, found);
    }
  }
  result.solver = solver_.info();
  return result;
}

}  // namespace gpusssp::detail::traffic
