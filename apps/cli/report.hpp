#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <variant>

#include <gpusssp/solver.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "arguments.hpp"
#include "console.hpp"
#include "load.hpp"
#include "question.hpp"

namespace gpusssp::cli {

/// What a report needs of an answer, free of the weight type.
struct Finding {
  std::span<const Vertex> sources;
  /// For a query without targets.
  std::uint64_t reached = 0;
  Number max_distance;
  Number checksum;
  double total = 0;
  /// For a query with targets. These are functions since most reports show few of a matrix's cells.
  std::size_t pair_count = 0;
  std::function<VertexPair(std::size_t)> pair;
  /// Nothing if unreached.
  std::function<std::optional<Number>(std::size_t)> distance;
  const Paths* paths = nullptr;
  /// Those of each pair side by side.
  std::span<const double> sums;
  /// For demand, the pairs that have some but no path.
  std::span<const std::size_t> unserved;

  Statistics statistics;
  Backend backend = Backend::cpu;
  HierarchyInfo hierarchy;
  std::size_t peak_device_bytes = 0;
  /// With --partition, what the ranks sent each other.
  std::uint64_t exchanges = 0;
  std::uint64_t exchanged_bytes = 0;
  /// False if --verify found a difference.
  bool is_right = true;
};

struct DemandTotals {
  double all = 0;
  double unserved = 0;
  /// The sum of amount x distance over what is served.
  double cost = 0;
};

[[nodiscard]] inline DemandTotals total_demand(std::span<const double> demand,
                                               const Finding& finding) {
  DemandTotals totals;
  for (std::size_t pair = 0; pair < demand.size(); ++pair) {
    totals.all += demand[pair];
    if (const std::optional distance = finding.distance(pair)) {
      totals.cost += demand[pair] *
                     std::visit([](auto value) { return static_cast<double>(value); }, *distance);
    } else {
      totals.unserved += demand[pair];
    }
  }
  return totals;
}

/// How the ranks of --partition share the graph.
struct Sharing {
  ArcIndex crossing_arcs = 0;
  bool device_buffers = false;
};

/// What holds for a whole run.
struct Setting {
  const SolveArguments& arguments;
  const GraphDescription& graph;
  const VertexIds& ids;
  const Question& question;
  const SolverInfo& solver;
  ArcIndex arc_count;
  std::size_t processes;
  std::optional<Sharing> partition = std::nullopt;
};

class Report {
 public:
  Report() = default;
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  virtual ~Report() = default;

  virtual void add(const Finding& finding) = 0;
  /// Called once the output, if any, is in place.
  virtual void finish(double /*write_ms*/) {}
};

/// A short summary for a person.
[[nodiscard]] std::unique_ptr<Report> make_text_report(const Setting& setting, std::ostream& out);

/// One JSON object a line.
[[nodiscard]] std::unique_ptr<Report> make_json_report(const Setting& setting, std::ostream& out);

}  // namespace gpusssp::cli
