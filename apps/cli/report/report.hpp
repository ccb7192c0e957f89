#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <variant>

#include <gpusssp/solver.hpp>
#include <gpusssp/table.hpp>

#include "cli/graphs/load.hpp"
#include "cli/report/console.hpp"
#include "cli/solve/question.hpp"

namespace gpusssp::cli {

/// How the ranks of --partition share the graph.
struct Sharing {
  ArcIndex crossing_arcs = 0;
  bool device_buffers = false;
};

/// What holds for a whole run.
struct Setting {
  const Question& question;
  GraphDescription graph;
  const SolverInfo& solver;
  ArcIndex arc_count;
  std::size_t processes;
  std::optional<Sharing> partition = std::nullopt;
};

/// How one answer came about.
struct Circumstances {
  Backend backend = Backend::cpu;
  HierarchyInfo hierarchy{};
  std::size_t peak_device_bytes = 0;
  /// With --partition, what the ranks sent each other.
  std::uint64_t exchanges = 0;
  std::uint64_t exchanged_bytes = 0;
};

/// A result, free of the weight type. It refers to that.
struct Finding {
  /// With targets, its columns begin with the source, the target and the distance.
  Table table;
  std::span<const Vertex> sources;
  /// For demand, the pairs that have some but no path.
  std::span<const std::size_t> unserved;
  const Statistics& statistics;
  const Circumstances& circumstances;
  /// False if --verify found a difference.
  bool is_right;
};

/// Nothing where the column has none, such as the distance of what is unreached.
[[nodiscard]] inline std::optional<Number> value_at(const Column& column, std::size_t row) {
  const auto read = [&]<class T>(std::span<const T> values) -> std::optional<Number> {
    using Limits = std::numeric_limits<T>;
    const T value = column.at(values, row);
    if (value == (Limits::has_infinity ? Limits::infinity() : Limits::max())) {
      return std::nullopt;
    }
    return std::conditional_t<Limits::is_integer, std::uint64_t, T>{value};
  };
  return std::visit(read, column.values);
}

[[nodiscard]] inline Vertex vertex_at(const Column& column, std::size_t row) {
  return column.at(std::get<std::span<const Vertex>>(column.values), row);
}

/// A row's vertices or arcs. No arc leads to a path's source, and so its place is left out.
template <class T>
[[nodiscard]] std::span<const T> list_at(const Column& column, std::size_t row) {
  const std::span list = column.list_at(std::get<std::span<const T>>(column.values), row);
  return list.subspan(column.meaning == Meaning::arc && !list.empty() ? 1 : 0);
}

struct DemandTotals {
  double all = 0;
  double unserved = 0;
  /// The sum of amount x distance over what is served.
  double cost = 0;
};

[[nodiscard]] inline DemandTotals total_demand(std::span<const double> demand, const Table& pairs) {
  const Column& distances = *std::ranges::find(pairs.columns, Meaning::distance, &Column::meaning);
  DemandTotals totals;
  for (std::size_t pair = 0; pair < demand.size(); ++pair) {
    totals.all += demand[pair];
    if (const std::optional distance = value_at(distances, pair)) {
      totals.cost += demand[pair] *
                     std::visit([](auto value) { return static_cast<double>(value); }, *distance);
    } else {
      totals.unserved += demand[pair];
    }
  }
  return totals;
}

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
