#pragma once

#include <array>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include <gpusssp/results.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "report.hpp"
#include "result.hpp"

namespace gpusssp::cli {

[[nodiscard]] inline ResultLayout result_layout(const SolveArguments& arguments,
                                                const Question& question) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  return {
      .base = arguments.one_based ? IdBase::one : IdBase::zero,
      .npy_uint64 = arguments.npy_uint64,
      .graph_name = file_name(arguments.graph.path),
      .query_name = file_name(arguments.pairs_file.value_or(arguments.sources_file.value_or("-"))),
      .places = question.places,
      .reverse = arguments.reverse,
      .inputs = arguments.input_files()};
}

/// What the user asked to have of an answer, without what only --verify or the report needs.
template <Weight W>
[[nodiscard]] Table result_table(const Setting& setting, const Answer<W>& answer) {
  const SolveArguments& arguments = setting.arguments;
  const Query& query = setting.question.query;
  const bool names_sources = query.sources.size() > 1 || !query.targets.empty() ||
                             arguments.sources_file || arguments.total_file ||
                             !arguments.writes_distances();
  const std::array<std::string_view, 5> hidden{
      names_sources ? "" : "sources", arguments.predecessors ? "" : "predecessors",
      arguments.arcs ? "" : "arcs", arguments.arcs ? "" : "path_arcs",
      arguments.paths ? "" : "path_vertices"};
  Table table = table_of(query, answer, setting.ids.vertex_count(), hidden);
  table.reached_only = table.reached_only || arguments.reached_only;
  return arguments.total_file ? total_of(table, "totals") : table;
}

[[nodiscard]] inline std::unique_ptr<Report> make_report(const Setting& setting) {
  const SolveArguments& arguments = setting.arguments;
  return arguments.json
             ? make_json_report(setting, std::cout)
             : make_text_report(setting, is_standard_output(arguments.output.value_or(""))
                                             ? std::cerr
                                             : std::cout);
}

/// It refers to both arguments.
template <Weight W>
[[nodiscard]] Finding to_finding(const Query& query, const Result<W>& result) {
  const Answer<W>& answer = result.answer;
  Finding finding;
  finding.sources = answer.sources;
  finding.reached = answer.summary.reached;
  finding.max_distance = answer.summary.max_distance;
  finding.checksum = answer.summary.checksum;
  finding.total = answer.total;
  finding.pair_count = query.targets.size();
  finding.pair = [&query, &answer](std::size_t index) -> VertexPair {
    if (query.pairing == Pairing::each) {
      return {answer.sources.front(), query.targets[index]};
    }
    return {query.pairing == Pairing::pairs ? query.sources[index] : answer.nearest_sources[index],
            query.targets[index]};
  };
  finding.distance = [&answer](std::size_t index) {
    const Distance<W> distance = answer.distances[index];
    return distance == unreached<W> ? std::nullopt : std::optional<Number>(distance);
  };
  finding.paths = &answer.paths;
  finding.sums = answer.sums;
  finding.unserved = result.loads.unserved;
  finding.statistics = answer.statistics;
  finding.backend = result.backend;
  finding.hierarchy = result.hierarchy;
  finding.is_right = result.fault.empty();
  return finding;
}

template <Weight W>
void refuse_if_wrong(const Result<W>& result, const VertexIds& ids) {
  if (!result.fault.empty()) {
    const std::span sources = result.answer.sources;
    throw WrongAnswer("--verify failed" +
                      (sources.size() == 1 ? " for source " + ids.id_of(sources[0]) : "") + ": " +
                      result.fault);
  }
}

/// Takes the answers, in order, to the report and the output file.
template <Weight W>
class Delivery {
 public:
  Delivery(const Setting& setting, const Graph<W>& graph, const Solver<W>& solver,
           const std::stop_token& stop)
      : setting_(setting),
        graph_(graph),
        solver_(solver),
        layout_(result_layout(setting.arguments, setting.question)) {
    const SolveArguments& arguments = setting.arguments;
    layout_.stop = stop;
    if (arguments.output && !arguments.demand_file) {
      writer_.emplace(*arguments.output, graph, layout_);
    }
    report_ = make_report(setting);
  }

  /// Throws WrongAnswer, after reporting it, for an answer that failed --verify.
  void add(const Result<W>& result) {
    Finding finding = to_finding(setting_.question.query, result);
    finding.peak_device_bytes = solver_.peak_device_bytes();
    report_->add(finding);
    flush_output();
    refuse_if_wrong(result, setting_.ids);
    if (!finding.unserved.empty()) {
      mention_unserved(finding);
    }
    const Clock::time_point start = Clock::now();
    if (writer_) {
      writer_->add(result_table(setting_, result.answer));
    } else if (const std::optional<std::string>& path = setting_.arguments.output) {
      write_loads(*path, graph_, result.loads, layout_);
    }
    write_ms_ += milliseconds_since(start);
  }

  void finish() {
    const Clock::time_point start = Clock::now();
    if (writer_) {
      writer_->commit();
    }
    report_->finish(write_ms_ + milliseconds_since(start));
  }

 private:
  void mention_unserved(const Finding& finding) const {
    const VertexPair first = finding.pair(finding.unserved.front());
    notice("a demand of " + exact(total_demand(setting_.question.query.demand, finding).unserved) +
           " in " + grouped(finding.unserved.size()) +
           " of the pairs has no path and loads no arc, such as that from " +
           setting_.ids.id_of(first.source) + " to " + setting_.ids.id_of(first.target) +
           "; --json lists them all");
  }

  Setting setting_;
  const Graph<W>& graph_;
  const Solver<W>& solver_;
  ResultLayout layout_;
  std::optional<ResultWriter> writer_;
  std::unique_ptr<Report> report_;
  double write_ms_ = 0;
};

}  // namespace gpusssp::cli
