#pragma once

// What an equilibrium asks of a solver: each class's cheapest paths under given loads.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <gpusssp/equilibrium.hpp>

#include "analysis/frank_wolfe.hpp"
#include "analysis/loading_solver.hpp"
#include "analysis/trip_table.hpp"

namespace gpusssp::detail::traffic {

/// It refers to its arguments.
class Assignment {
 public:
  Assignment(const Graph<double>& graph, const Congestion& congestion,
             std::span<const TrafficClass> classes, const AssignOptions& options);

  [[nodiscard]] const Links& links() const { return links_; }

  /// The classes' earlier loads, or none.
  [[nodiscard]] Flows start() const;
  /// Whether those are paths of these very trips. It needs an `all_or_nothing` first.
  [[nodiscard]] bool may_resume(const Flows& start) const;

  /// Sends all trips along the paths that are cheapest under these flows.
  [[nodiscard]] Flows all_or_nothing(const Flows& flows);
  /// What `paths` cost at the times of the last `all_or_nothing`.
  [[nodiscard]] double cost_of(const Flows& paths) const;
  /// For the flows of the last `all_or_nothing`. It has no gaps yet.
  [[nodiscard]] Equilibrium conclude(const Flows& flows);

 private:
  struct Class {
    const TrafficClass& given;
    TripTable trips;
    /// Per link; infinity where it may not go.
    std::vector<double> fixed_costs;
    /// Where its part of the flows begins: its loads, and then for each selection the share of each
    /// cell that takes it, and those trips' loads.
    std::size_t first;
    /// Cells.
    std::vector<std::size_t> unserved{};
    /// From its first loading on, unless there are selections.
    std::unique_ptr<LoadingSolver::Planned> planned{};
  };

  void add_class(const TrafficClass& given);
  void add_loads(const Class& own, std::span<const double> loads, Flows& flows) const;
  [[nodiscard]] std::size_t first_of(const Class& own, std::size_t selection) const;
  [[nodiscard]] std::uint64_t key_of(const Class& own, const Flows& flows) const;
  /// Returns them.
  std::vector<double> set_costs(const Class& own);
  void load(Class& own, Flows& flows);
  [[nodiscard]] Equilibrium::Selected users_of(const Class& own, std::size_t selection,
                                               const Flows& flows) const;
  void find_matrices(const Class& own, Equilibrium::Class& result);

  const Graph<double>& graph_;
  const AssignOptions& options_;
  Links links_;
  std::vector<double> fixed_costs_;
  /// 1 for each link that is chosen, and otherwise 0.
  std::vector<std::vector<double>> selections_;
  std::vector<Class> classes_;
  std::size_t flow_count_;
  std::vector<double> times_;
  LoadingSolver solver_;
};

}  // namespace gpusssp::detail::traffic
