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
    const Query& query = setting_.query;
    if (query.kind == Query::Kind::pairs) {
      add_pairs(finding);
      return;
    }
    Json object;
    if (query.nearest) {
      object["sources"] = id_list(finding.sources);
    } else {
      object["source"] = id(finding.sources.front());
    }
    if (query.kind == Query::Kind::trees) {
      object["reached"] = finding.reached;
      object["max_distance"] = to_json(finding.max_distance);
      object["checksum"] = to_json(finding.checksum);
    } else if (query.kind == Query::Kind::routes) {
      object["target"] = id(query.targets.front());
      object["distance"] = distance_or_null(finding.distance(0));
      object["path"] = id_list(finding.path);
    } else {
      add_row(object, finding);
    }
    add_run(object, finding, finding.statistics.solve_ms);
    print_line(out_, object);
  }

 private:
  void add_row(Json& object, const Finding& finding) const {
    object["targets"] = id_list(setting_.query.targets);
    Json& distances = object["distances"];
    for (std::size_t index = 0; index < finding.pair_count; ++index) {
      distances.push_back(distance_or_null(finding.distance(index)));
    }
    if (setting_.query.nearest) {
      for (std::size_t index = 0; index < finding.pair_count; ++index) {
        object["nearest_sources"].push_back(id(finding.pair(index).source));
      }
    }
  }

  /// Pairs share searches, so each gets an equal part of the time.
  void add_pairs(const Finding& finding) const {
    const double solve_ms = finding.statistics.solve_ms / static_cast<double>(finding.pair_count);
    for (std::size_t index = 0; index < finding.pair_count; ++index) {
      Json object{{"source", id(finding.pair(index).source)},
                  {"target", id(finding.pair(index).target)},
                  {"distance", distance_or_null(finding.distance(index))}};
      add_run(object, finding, solve_ms);
      print_line(out_, object);
    }
  }

  void add_run(Json& object, const Finding& finding, double solve_ms) const {
    object["backend"] = finding.backend == Backend::gpu ? "gpu" : "cpu";
    object["solve_ms"] = solve_ms;
    object["hierarchy_ms"] = finding.hierarchy.build_ms;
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
    if (const std::optional<TableColumns>& columns = setting_.graph.file.columns) {
      object["columns"] = to_json(*columns);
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

  Setting setting_;
  std::ostream& out_;
};

}  // namespace

std::unique_ptr<Report> make_json_report(const Setting& setting, std::ostream& out) {
  return std::make_unique<JsonReport>(setting, out);
}

}  // namespace gpusssp::cli
