#include <algorithm>
#include <string>
#include <utility>

#include "cli/report/json.hpp"
#include "cli/report/report.hpp"

namespace gpusssp::cli {
namespace {

class JsonReport final : public Report {
 public:
  JsonReport(const Setting& setting, std::ostream& out)
      : setting_(setting), question_(setting.question), out_(out) {}

  void add(const Finding& finding) override {
    const Table& table = finding.table;
    const Pairing pairing = question_.query.pairing;
    const double solve_ms = finding.statistics.solve_ms;
    if (question_.wants_loads()) {
      print(demand(finding), finding, solve_ms);
    } else if (pairing == Pairing::pairs) {
      // Pairs share searches, so each gets an equal part of the time.
      for (std::size_t row = 0; row < table.row_count; ++row) {
        Json object;
        add_row(object, table.columns, row);
        print(std::move(object), finding, solve_ms / static_cast<double>(table.row_count));
      }
    } else {
      Json object = pairing == Pairing::nearest ? Json{{"sources", id_list(finding.sources)}}
                                                : Json{{"source", id(finding.sources.front())}};
      if (question_.query.targets.empty()) {
        add_row(object, table.totals, 0);
      } else if (question_.arguments.target) {
        add_row(object, std::span(table.columns).subspan(1), 0);
      } else {
        add_lists(object, table);
      }
      print(std::move(object), finding, solve_ms);
    }
  }

 private:
  /// Columns that lie side by side go into an object of their own, under the user's names.
  Json& place_of(Json& object, const Column& column, const std::string& key) const {
    return column.width == 0 ? object[key]
                             : object[column.array][question_.query.sum_names.at(column.first)];
  }

  void add_row(Json& object, std::span<const Column> columns, std::size_t row) const {
    for (const Column& column : columns) {
      place_of(object, column, column.heading) = value(column, row);
    }
  }

  /// One row of a matrix, as a list for each column.
  void add_lists(Json& object, const Table& table) const {
    const auto add_list = [&](const Column& column, const std::string& key) {
      Json& list = place_of(object, column, key);
      for (std::size_t row = 0; row < table.row_count; ++row) {
        list.push_back(value(column, row));
      }
    };
    for (const Column& column : std::span(table.columns).subspan(1)) {
      add_list(column, column.heading + (column.heading.ends_with('s') ? "" : "s"));
      if (column.meaning == Meaning::distance && question_.query.pairing == Pairing::nearest) {
        add_list(table.columns.front(), "nearest_sources");
      }
    }
  }

  [[nodiscard]] Json value(const Column& column, std::size_t row) const {
    if (column.meaning == Meaning::vertex) {
      return column.is_list() ? id_list(list_at<Vertex>(column, row)) : id(vertex_at(column, row));
    }
    if (column.is_list()) {
      const std::span arcs = list_at<ArcIndex>(column, row);
      return Json::array_t(arcs.begin(), arcs.end());
    }
    const std::optional number = value_at(column, row);
    return number ? to_json(*number) : Json();
  }

  [[nodiscard]] Json demand(const Finding& finding) const {
    const Query& query = question_.query;
    const DemandTotals totals = total_demand(query.demand, finding.table);
    Json unserved = Json::array();
    for (const std::size_t pair : finding.unserved) {
      unserved.push_back({{"source", id(query.sources[pair])},
                          {"target", id(query.targets[pair])},
                          {"amount", query.demand[pair]}});
    }
    return {{"pairs", query.demand.size()},
            {"demand", totals.all},
            {"cost", totals.cost},
            {"unserved_demand", totals.unserved},
            {"unserved", std::move(unserved)}};
  }

  void print(Json object, const Finding& finding, double solve_ms) {
    const Circumstances& run = finding.circumstances;
    object["backend"] = run.backend == Backend::gpu ? "gpu" : "cpu";
    object["solve_ms"] = solve_ms;
    object["hierarchy_ms"] = run.hierarchy.build_ms;
    if (setting_.partition) {
      object["ranks"] = setting_.processes;
      object["exchanges"] = run.exchanges;
      object["exchanged_bytes"] = run.exchanged_bytes;
    }
    if (question_.ids.labels() == nullptr) {
      object["id_base"] = question_.ids.base();
    }
    if (question_.arguments.verify) {
      object["verified"] = finding.is_right;
      if (const std::vector parts = question_.unchecked(); !parts.empty()) {
        object["unchecked"] = parts;
      }
    }
    if (question_.arguments.stats) {
      object["stats"] = statistics(finding.statistics, run);
    }
    if (!question_.query.places.empty() && std::exchange(is_first_, false)) {
      object["places"] = landings();
    }
    print_line(out_, object);
  }

  [[nodiscard]] Json landings() const {
    Json list = Json::array();
    Vertex place = question_.ids.vertex_count();
    for (const Landing& landing : question_.query.places) {
      list.push_back({{"id", id(place++)},
                      {"lon", landing.point.longitude},
                      {"lat", landing.point.latitude},
                      {"snap_metres", landing.metres}});
    }
    return list;
  }

  [[nodiscard]] Json statistics(const Statistics& counts, const Circumstances& run) const {
    Json object{{"read_ms", setting_.graph.read_ms}, {"prepare_ms", setting_.solver.prepare_ms}};
    if (const std::optional<TableColumns>& columns = setting_.graph.columns) {
      object["columns"] = to_json(*columns);
    }
    if (const std::optional<Sharing>& partition = setting_.partition) {
      object["crossing_arcs"] = partition->crossing_arcs;
      object["device_buffers"] = partition->device_buffers;
    }
    if (run.backend == Backend::gpu) {
      object["upload_ms"] = setting_.solver.upload_ms;
      object["copy_ms"] = counts.copy_ms;
      object["rounds"] = counts.rounds;
      object["relaxations"] = counts.relaxations;
      object["extracted"] = counts.extracted;
      object["extracted_from_levels"] = counts.extracted_from_levels;
      object["entries_sunk"] = counts.entries_sunk;
      object["merges"] = counts.merges;
      object["heap_rebuilds"] = counts.heap_rebuilds;
      object["push_sweeps"] = counts.push_sweeps;
      object["pull_sweeps"] = counts.pull_sweeps;
      object["relaxations_per_arc"] =
          static_cast<double>(counts.relaxations) /
          static_cast<double>(std::max<ArcIndex>(setting_.arc_count, 1));
      object["heap_levels"] = counts.heap_levels;
      object["peak_device_bytes"] = run.peak_device_bytes;
      if (const HierarchyInfo& hierarchy = run.hierarchy; hierarchy.in_use) {
        object["hierarchy_levels"] = hierarchy.levels;
        object["core_vertices"] = hierarchy.core_vertices;
        object["core_arcs"] = hierarchy.core_arcs;
      }
    }
    return object;
  }

  /// An integer label too long for 64 bits stays a string, which keeps its digits.
  [[nodiscard]] Json id(Vertex vertex) const {
    if (vertex == no_vertex) {
      return nullptr;
    }
    if (question_.ids.is_numbered() && !question_.ids.is_place(vertex)) {
      return std::uint64_t{vertex} + question_.ids.base();
    }
    const std::string text = question_.ids.id_of(vertex);
    const Json number =
        question_.ids.is_integer(vertex) ? Json::parse(text, nullptr, false) : Json();
    return number.is_number_integer() ? number : Json(text);
  }

  [[nodiscard]] Json id_list(std::span<const Vertex> vertices) const {
    Json list = Json::array();
    for (const Vertex vertex : vertices) {
      list.push_back(id(vertex));
    }
    return list;
  }

  Setting setting_;
  const Question& question_;
  std::ostream& out_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Report> make_json_report(const Setting& setting, std::ostream& out) {
  return std::make_unique<JsonReport>(setting, out);
}

}  // namespace gpusssp::cli
