#pragma once

#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include <gpusssp/results.hpp>

#include "answer.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report.hpp"

namespace gpusssp::cli {

[[nodiscard]] inline ResultLayout result_layout(const SolveArguments& arguments,
                                                const Query& query) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  const std::size_t searches = query.nearest ? 1 : query.sources.size();
  ResultLayout layout;
  if (query.kind == Query::Kind::trees) {
    layout.count = searches;
    layout.source_column = !query.nearest && (searches > 1 || arguments.sources_file);
    layout.predecessors = arguments.predecessors;
  } else if (query.kind == Query::Kind::pairs) {
    layout.content = ResultLayout::Content::pairs;
    layout.count = query.pairs.size();
  } else {
    layout.content = ResultLayout::Content::pairs;
    layout.count = searches * query.targets.size();
    layout.targets_per_source = query.targets.size();
  }
  layout.nearest_sources = query.nearest;
  layout.base = arguments.one_based ? IdBase::one : IdBase::zero;
  layout.npy_uint64 = arguments.npy_uint64;
  layout.graph_name = file_name(arguments.graph.path);
  layout.query_name =
      file_name(arguments.pairs_file.value_or(arguments.sources_file.value_or("-")));
  return layout;
}

/// Takes the answers, in order, to the report and the output file.
template <Weight W>
class Delivery {
 public:
  Delivery(const Setting& setting, const Graph<W>& graph, const Solver<W>& solver,
           const std::stop_token& stop)
      : setting_(setting), solver_(solver) {
    const SolveArguments& arguments = setting.arguments;
    if (arguments.output) {
      ResultLayout layout = result_layout(arguments, setting.query);
      layout.stop = stop;
      writer_ = ResultWriter<W>::open(*arguments.output, graph, layout);
    }
    report_ = arguments.json
                  ? make_json_report(setting, std::cout)
                  : make_text_report(setting, is_standard_output(arguments.output.value_or(""))
                                                  ? std::cerr
                                                  : std::cout);
  }

  /// Throws WrongAnswer, after reporting it, for an answer that failed --verify.
  void add(const Answer<W>& answer) {
    report_->add(to_finding(answer));
    flush_output();
    if (!answer.fault.empty()) {
      const std::span sources = answer.tree.sources;
      throw WrongAnswer(
          "--verify failed" +
          (sources.size() == 1 ? " for source " + setting_.ids.id_of(sources[0]) : "") + ": " +
          answer.fault);
    }
    if (!writer_) {
      return;
    }
    const Clock::time_point start = Clock::now();
    if (setting_.query.kind == Query::Kind::trees) {
      writer_->add(answer.tree);
    }
    for (std::size_t index = 0; index < answer.distances.size(); ++index) {
      writer_->add(pair_at(answer, index), answer.distances[index]);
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
  [[nodiscard]] VertexPair pair_at(const Answer<W>& answer, std::size_t index) const {
    const Query& query = setting_.query;
    return query.pair_at(query.nearest ? answer.nearest_sources : answer.tree.sources, index);
  }

  [[nodiscard]] Finding to_finding(const Answer<W>& answer) const {
    Finding finding;
    finding.sources = answer.tree.sources;
    finding.reached = answer.tree.summary.reached;
    finding.max_distance = answer.tree.summary.max_distance;
    finding.checksum = answer.tree.summary.checksum;
    finding.pair_count = answer.distances.size();
    finding.pair = [this, &answer](std::size_t index) { return pair_at(answer, index); };
    finding.distance = [&answer](std::size_t index) {
      const Distance<W> distance = answer.distances[index];
      return distance == unreached<W> ? std::nullopt : std::optional<Number>(distance);
    };
    finding.path = answer.path;
    finding.statistics = answer.tree.statistics;
    finding.backend = answer.backend;
    finding.hierarchy = answer.hierarchy;
    finding.peak_device_bytes = solver_.peak_device_bytes();
    finding.is_right = answer.fault.empty();
    return finding;
  }

  Setting setting_;
  const Solver<W>& solver_;
  std::unique_ptr<ResultWriter<W>> writer_;
  std::unique_ptr<Report> report_;
  double write_ms_ = 0;
};

}  // namespace gpusssp::cli
