#pragma once

#include <array>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <gpusssp/results.hpp>

#include "cli/commands.hpp"
#include "cli/ranks/ranks.hpp"
#include "cli/report/report.hpp"
#include "cli/solve/worker.hpp"

namespace gpusssp::cli {

/// Takes the results, in order, to the report and the output file. Only the root has those.
class Delivery {
 public:
  /// `graph` is a Graph, a GraphOutline or a Raster.
  Delivery(const Setting& setting, const auto& graph, const Ranks& ranks,
           const std::stop_token& stop)
      : layout(setting.question.layout()),
        question_(setting.question),
        arguments_(question_.arguments) {
    if (!ranks.is_root()) {
      return;
    }
    layout.stop = stop;
    if (arguments_.output && !question_.wants_loads()) {
      writer_.emplace(*arguments_.output, graph, layout);
    }
    const bool is_piped = is_standard_output(arguments_.output.value_or(""));
    report_ = arguments_.json ? make_json_report(setting, std::cout)
                              : make_text_report(setting, is_piped ? std::cerr : std::cout);
  }

  /// Reports a result, and with --output calls `write()`. Throws WrongAnswer, after reporting it,
  /// for one that failed --verify.
  template <Weight W>
  void add(const Result<W>& result, const auto& write) {
    progress.clear();
    if (report_) {
      report(result);
    }
    if (const Clock::time_point start = Clock::now(); arguments_.output) {
      write();
      write_ms_ += milliseconds_since(start);
    }
    if (report_) {
      progress.update(++delivered_, question_.query.sources.size());
    }
  }

  /// The next rows of the output file.
  template <Weight W>
  void write_rows(const Answer<W>& answer, std::span<const Column> more = {}) {
    if (!writer_) {
      return;
    }
    const Query& query = question_.query;
    const bool names_sources = query.sources.size() > 1 || !query.targets.empty() ||
                               arguments_.sources_file || arguments_.total_file ||
                               !arguments_.writes_distances();
    Table table = table_to_show(answer, names_sources, arguments_.query.paths);
    table.columns.insert(table.columns.end(), more.begin(), more.end());
    table.reached_only = table.reached_only || arguments_.query.reached_only;
    writer_->add(arguments_.total_file ? total_of(table, "totals") : table);
  }

  void finish() {
    progress.clear();
    const Clock::time_point start = Clock::now();
    if (writer_) {
      writer_->commit();
    }
    if (report_) {
      report_->finish(write_ms_ + milliseconds_since(start));
    }
  }

  ResultLayout layout;
  Progress progress{"Finished", Progress::Unit::searches};

 private:
  /// What the user asked to have of an answer, without what the question was widened by.
  template <Weight W>
  [[nodiscard]] Table table_to_show(const Answer<W>& answer, bool sources, bool paths) const {
    const bool arcs = arguments_.query.arcs;
    const std::array<std::string_view, 5> hidden{
        sources ? "" : "sources", paths ? "" : "path_vertices", arcs ? "" : "arcs",
        arcs ? "" : "path_arcs", arguments_.predecessors ? "" : "predecessors"};
    return table_of(question_.query, answer, question_.ids.vertex_count(), hidden);
  }

  template <Weight W>
  void report(const Result<W>& result) {
    const Answer<W>& answer = result.answer;
    const Finding finding{table_to_show(answer, true, arguments_.query.paths || arguments_.target),
                          answer.sources,
                          result.loads.unserved,
                          answer.statistics,
                          result.circumstances,
                          result.fault.empty()};
    report_->add(finding);
    flush_output();
    if (!finding.is_right) {
      const bool has_one = answer.sources.size() == 1;
      throw WrongAnswer("--verify failed" +
                        (has_one ? " for source " + question_.ids.id_of(answer.sources[0]) : "") +
                        ": " + result.fault);
    }
    if (!finding.unserved.empty()) {
      mention_unserved(finding);
    }
  }

  void mention_unserved(const Finding& finding) const {
    const Query& query = question_.query;
    const std::size_t first = finding.unserved.front();
    notice("a demand of " + exact(total_demand(query.demand, finding.table).unserved) + " in " +
           grouped(finding.unserved.size()) +
           " of the pairs has no path and loads no arc, such as that from " +
           question_.ids.id_of(query.sources[first]) + " to " +
           question_.ids.id_of(query.targets[first]) + "; --json lists them all");
  }

  const Question& question_;
  const SolveArguments& arguments_;
  std::optional<ResultWriter> writer_;
  std::unique_ptr<Report> report_;
  std::size_t delivered_ = 0;
  double write_ms_ = 0;
};

}  // namespace gpusssp::cli
