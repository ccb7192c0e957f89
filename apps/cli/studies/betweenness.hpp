#pragma once

#include <algorithm>
#include <optional>

#include <gpusssp/verify.hpp>

#include "cli/commands.hpp"
#include "cli/studies/study.hpp"

namespace gpusssp::cli {

template <Weight W>
void write_betweenness(const Study& study, const Graph<W>& graph, const Loads& loads,
                       const std::string& path) {
  if (study.arguments.query.arcs) {
    const ArcNumbers values{"betweenness", graph.is_two_way() ? loads.each_way : loads.arcs};
    write_arcs(path, graph, {&values, 1}, study.layout);
    return;
  }
  const Column vertex{"vertex", Meaning::vertex};
  const Column values{"betweenness", Meaning::number, std::span(loads.vertices), "betweenness"};
  ResultWriter writer(path, graph, study.layout);
  writer.add({graph.vertex_count(), {vertex, values}, {vertex}, {}, {graph.vertex_count()}});
  writer.commit();
}

template <Weight W>
void find_betweenness(const Study& study, const Graph<W>& graph) {
  const SolveArguments& arguments = study.arguments;
  const Question& question = study.question;
  Query query{.betweenness = true, .counting = arguments.query.counting};
  if (arguments.sources_file || !arguments.sources.empty()) {
    query.sources = question.query.sources;
  }
  query.counting.targets = question.query.targets;
  query.counting.source_weights = question.source_weights;
  query.counting.target_weights = question.target_weights;

  Solver<W> solver(graph, study.solver);
  if (const std::string text = solver.memory_notice(); !text.empty()) {
    notice(text);
  }
  Progress progress("Finished", Progress::Unit::searches);
  SolveOptions<W> options = question.options<W>(study.stop);
  options.predecessors = false;
  std::size_t searches = 0;
  options.progress = [&](std::size_t done, std::size_t total) {
    progress.update(searches = done, total);
  };
  const Clock::time_point start = Clock::now();
  const Loads loads = solver.ask(query, nullptr, options);
  const double solve_ms = milliseconds_since(start);
  progress.clear();

  const auto most = std::ranges::max_element(loads.vertices);
  const auto busiest = static_cast<Vertex>(most - loads.vertices.begin());
  Json object{{"searches", searches}, {"vertex", study.id(busiest)}, {"betweenness", *most}};
  std::vector<std::pair<std::string, std::string>> fields{
      {"Sources", grouped(searches)},
      {"Highest", exact(*most) + ", at vertex " + question.ids.id_of(busiest)}};
  if (arguments.verify) {
    Verifier<W> verifier(graph, study.solver.reverse, question.no_through);
    if (const std::optional difference = verifier.check(query, {}, options, loads)) {
      const Vertex at = difference->vertex;
      throw WrongAnswer("--verify failed: " +
                        (at == no_vertex ? "" : "at vertex " + question.ids.id_of(at) + ", ") +
                        difference->cause);
    }
    object["verified"] = true;
    fields.emplace_back("Verified",
                        "it balances at each vertex, and costs what Dijkstra's paths do");
  }
  object["hierarchy_ms"] = solver.hierarchy().build_ms;
  study.report(std::move(object), fields, solver.info(), solve_ms);
  if (arguments.output) {
    write_betweenness(study, graph, loads, *arguments.output);
  }
}

}  // namespace gpusssp::cli
