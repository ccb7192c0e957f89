#pragma once

// User equilibrium: the loads at which no trip can lower its cost by taking another path.
//
// An array for the arcs is given as `edges.hpp` says, or as one value for all. Those of the results
// have one value for each edge, or two if the graph is two-way. Each direction congests by itself.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/solver.hpp>

namespace gpusssp {

/// The Bureau of Public Roads' curves: time = free-flow time x (1 + alpha (load / capacity)^beta).
struct Congestion {
  std::span<const double> capacities{};
  /// By default 0.15 and 4.
  std::span<const double> alphas{};
  std::span<const double> betas{};
  /// What an arc costs beside its time, and in the same unit.
  std::span<const double> fixed_costs{};
  /// By default the graph's weights. Infinity closes an arc.
  std::span<const double> free_flow_times{};
};

/// Trips that see the same costs.
struct TrafficClass {
  /// As in a `Query`: a matrix, or with `Pairing::pairs` an amount for each pair.
  std::span<const Vertex> origins{};
  std::span<const Vertex> destinations{};
  std::span<const double> demand{};
  Pairing pairing = Pairing::each;

  /// How many cars one of its vehicles counts as in a load.
  double car_equivalent = 1;
  /// Not zero for each arc that it may not take.
  std::span<const std::uint8_t> closed{};
  /// They add to those of all classes.
  std::span<const double> fixed_costs{};
  /// Its `loads` and `key` in an earlier result. The method goes on from there if the keys of all
  /// classes still fit; otherwise those loads only give the first costs.
  std::span<const double> start{};
  std::uint64_t start_key = 0;
};

struct AssignOptions {
  /// The *relative gap* is the share of all cost that trips would save on their cheapest paths.
  double gap = 1e-5;
  std::size_t max_iterations = 10'000;
  /// Whether to find each pair's cost and time in the end.
  bool matrices = true;
  /// Select-link analysis: masks of arcs, whose users are to be told.
  std::vector<std::span<const std::uint8_t>> selections{};
  SolverOptions solver{};
  /// A stop request ends the call with Interrupted.
  std::stop_token stop{};
  /// Hears of each iteration, on the calling thread.
  std::function<void(std::size_t iteration, double gap)> progress = nullptr;
};

struct Equilibrium {
  /// The trips that take at least one arc of a selection.
  struct Selected {
    /// In the order of the demand.
    std::vector<double> trips;
    std::vector<double> loads;
  };

  struct Class {
    /// In its own vehicles.
    std::vector<double> loads;
    /// A checksum of those loads, the trips that they carry, and the arcs that they lie on.
    std::uint64_t key = 0;
    /// Infinity where it may not go.
    std::vector<double> costs;
    /// In the order of the demand: the cheapest path's cost, and that without the fixed costs.
    std::vector<double> pair_costs;
    std::vector<double> pair_times;
    /// As in `Loads`.
    std::vector<std::size_t> unserved;
    std::vector<Selected> selected;
  };

  /// In cars, of all classes.
  std::vector<double> loads;
  std::vector<double> times;
  /// With the fixed costs that all classes pay.
  std::vector<double> costs;
  std::vector<Class> classes;
  /// One for each iteration. The last is that of these loads.
  std::vector<double> gaps;
  /// Beckmann's: the integrals of the arcs' times, and the fixed costs paid.
  double objective = 0;
  SolverInfo solver;
};

/// The iterations ran out before the gap was reached.
class GapNotReached : public Error {
 public:
  GapNotReached(Equilibrium last, double wanted);
  /// Another call can start from it.
  [[nodiscard]] const Equilibrium& last() const { return *last_; }

 private:
  std::shared_ptr<const Equilibrium> last_;
};

/// By biconjugate Frank-Wolfe, on a solver of its own. Throws GapNotReached, and InputError for an
/// array of the wrong length or a number out of range.
[[nodiscard]] Equilibrium assign(const Graph<double>& graph, const Congestion& congestion,
                                 std::span<const TrafficClass> classes,
                                 const AssignOptions& options = {});

}  // namespace gpusssp
