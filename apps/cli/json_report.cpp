#include <algorithm>
#include <string>

#include "json.hpp"
#include "report.hpp"
#include "statistics.hpp"

namespace gpusssp::cli {
namespace {

Json distance_or_null(const std::optional<Number>& distance) {
  return distance ? to_json(*distance) : Json();
}

class JsonReport final : public Report {
 public:
  JsonReport(const Setting& setting, std::ostream& out) : setting_(setting), out_(out) {}

  void add(const Finding& finding) override {
    const Question::Kind kind = setting_.question.kind;
    if (kind == Question::Kind::pairs) {
      add_pairs(finding);
      return;
    }
    Json object;
    if (kind == Question::Kind::loads) {
      add_demand(object, finding);
    } else if (setting_.question.is_nearest()) {
      object["sources"] = id_list(finding.sources);
    } else {
      object["source"] = id(finding.sources.front());
    }
    if (kind == Question::Kind::trees) {
      add_tree(object, finding);
    } else if (kind == Question::Kind::routes) {
      add_target(object, finding, 0);
    } else if (kind == Question::Kind::matrix) {
      add_row(object, finding);
    }
    add_run(object, finding, finding.statistics.solve_ms);
    print_line(out_, object);
  }

 private:
  void add_tree(Json& object, const Finding& finding) const {
    object["reached"] = finding.reached;
    object["max_distance"] = to_json(finding.max_distance);
    object["checksum"] = to_json(finding.checksum);
    if (setting_.arguments.total_file) {
      object["total"] = finding.total;
    }
  }

  void add_target(Json& object, const Finding& finding, std::size_t index) const {
    object["target"] = id(finding.pair(index).target);
    object["distance"] = distance_or_null(finding.distance(index));
    if (setting_.arguments.paths || setting_.question.kind == Question::Kind::routes) {
      object["path"] = id_list(finding.paths->vertices_of(index));
    }
    if (setting_.arguments.arcs) {
      object["arcs"] = arc_list(finding.paths->arcs_of(index));
    }
    // JSON writes infinity as null.
    const std::vector<std::string>& names = setting_.question.sum_names;
    for (std::size_t column = 0; column < names.size(); ++column) {
      object["sums"][names[column]] = finding.sums[(index * names.size()) + column];
    }
  }

  void add_row(Json& object, const Finding& finding) const {
    const auto list = [&](const auto& item_at) {
      Json items = Json::array();
      for (std::size_t index = 0; index < finding.pair_count; ++index) {
        items.push_back(item_at(index));
      }
      return items;
    };
    object["targets"] = id_list(setting_.question.query.targets);
    object["distances"] =
        list([&](std::size_t index) { return distance_or_null(finding.distance(index)); });
    if (setting_.question.is_nearest()) {
      object["nearest_sources"] =
          list([&](std::size_t index) { return id(finding.pair(index).source); });
    }
    if (setting_.arguments.paths) {
      object["paths"] =
          list([&](std::size_t index) { return id_list(finding.paths->vertices_of(index)); });
    }
    if (setting_.arguments.arcs) {
      object["arcs"] =
          list([&](std::size_t index) { return arc_list(finding.paths->arcs_of(index)); });
    }
    const std::vector<std::string>& names = setting_.question.sum_names;
    for (std::size_t column = 0; column < names.size(); ++column) {
      object["sums"][names[column]] =
          list([&](std::size_t index) { return finding.sums[(index * names.size()) + column]; });
    }
  }

  /// Pairs share searches, so each gets an equal part of the time.
  void add_pairs(const Finding& finding) const {
    const double solve_ms = finding.statistics.solve_ms / static_cast<double>(finding.pair_count);
    for (std::size_t index = 0; index < finding.pair_count; ++index) {
      Json object{{"source", id(finding.pair(index).source)}};
      add_target(object, finding, index);
      add_run(object, finding, solve_ms);
      print_line(out_, object);
    }
  }

  void add_demand(Json& object, const Finding& finding) const {
    const std::span demand = setting_.question.query.demand;
    const DemandTotals totals = total_demand(demand, finding);
    object = {{"pairs", demand.size()},
              {"demand", totals.all},
              {"cost", totals.cost},
              {"unserved_demand", totals.unserved},
              {"unserved", Json::array()}};
    for (const std::size_t index : finding.unserved) {
      const VertexPair pair = finding.pair(index);
      object["unserved"].push_back(
          {{"source", id(pair.source)}, {"target", id(pair.target)}, {"amount", demand[index]}});
    }
  }

  void add_run(Json& object, const Finding& finding, double solve_ms) const {
    object["backend"] = finding.backend == Backend::gpu ? "gpu" : "cpu";
    object["solve_ms"] = solve_ms;
    object["hierarchy_ms"] = finding.hierarchy.build_ms;
    if (setting_.partition) {
      object["ranks"] = setting_.processes;
      object["exchanges"] = finding.exchanges;
      object["exchanged_bytes"] = finding.exchanged_bytes;
    }
    if (setting_.ids.labels() == nullptr) {
      object["id_base"] = setting_.ids.base();
    }
    if (setting_.arguments.verify) {
      object["verified"] = finding.is_right;
    }
    if (setting_.arguments.stats) {
      object["stats"] = statistics(finding);
    }
  }

  [[nodiscard]] Json statistics(const Finding& finding) const {
    const Statistics& counts = finding.statistics;
    Json object{{"read_ms", setting_.graph.read_ms}, {"prepare_ms", setting_.solver.prepare_ms}};
    if (const std::optional<TableColumns>& columns = setting_.graph.columns) {
      object["columns"] = to_json(*columns);
    }
    if (const std::optional<Sharing>& partition = setting_.partition) {
      object["crossing_arcs"] = partition->crossing_arcs;
      object["device_buffers"] = partition->device_buffers;
    }
    if (finding.backend == Backend::gpu) {
      object["upload_ms"] = setting_.solver.upload_ms;
      object["copy_ms"] = counts.copy_ms;
      for_each_count([&](const char* name, auto member) { object[name] = counts.*member; });
      object["relaxations_per_arc"] =
          static_cast<double>(counts.relaxations) /
          static_cast<double>(std::max<ArcIndex>(setting_.arc_count, 1));
      object["heap_levels"] = counts.heap_levels;
      object["peak_device_bytes"] = finding.peak_device_bytes;
      if (const HierarchyInfo& hierarchy = finding.hierarchy; hierarchy.in_use) {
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
    if (setting_.ids.labels() == nullptr) {
      return std::uint64_t{vertex} + setting_.ids.base();
    }
    const std::string text = setting_.ids.id_of(vertex);
    const Json number = setting_.ids.all_integers() ? Json::parse(text, nullptr, false) : Json();
    return number.is_number_integer() ? number : Json(text);
  }

  [[nodiscard]] Json id_list(std::span<const Vertex> vertices) const {
    Json list = Json::array();
    for (const Vertex vertex : vertices) {
      list.push_back(id(vertex));
    }
    return list;
  }

  [[nodiscard]] Json arc_list(std::span<const ArcIndex> arcs) const {
    Json list = Json::array();
    for (const ArcIndex arc : arcs) {
      list.push_back(arc);
    }
    return list;
  }

  Setting setting_;
  std::ostream& out_;
};

}  // namespace

std::unique_ptr<Report> make_json_report(const Setting& setting, std::ostream& out) {
  return std::make_unique<JsonReport>(setting, out);
}

}  // namespace gpusssp::cli
