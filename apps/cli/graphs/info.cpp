#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cli/commands.hpp"
#include "cli/graphs/load.hpp"
#include "cli/report/console.hpp"
#include "cli/report/json.hpp"

namespace gpusssp::cli {
namespace {

struct Facts {
  Vertex vertices = 0;
  ArcIndex arcs = 0;
  ArcIndex max_out_degree = 0;
  std::uint64_t isolated_vertices = 0;
  ArcIndex self_loops = 0;
  /// Arcs that repeat an earlier arc's tail and head.
  ArcIndex parallel_arcs = 0;
  ArcIndex zero_weights = 0;
  Number min_weight;
  Number max_weight;
  bool is_labelled = false;
  std::string first_id;
  std::string last_id;
};

void count_structure(Facts& facts, std::span<const ArcIndex> offsets,
                     std::span<const Vertex> heads) {
  std::vector<Vertex> last_tail(facts.vertices, no_vertex);
  for (Vertex tail = 0; tail < facts.vertices; ++tail) {
    const std::span row = heads.subspan(offsets[tail], offsets[tail + 1] - offsets[tail]);
    facts.max_out_degree = std::max<ArcIndex>(facts.max_out_degree, row.size());
    for (const Vertex head : row) {
      facts.self_loops += head == tail ? 1 : 0;
      facts.parallel_arcs += last_tail[head] == tail ? 1 : 0;
      last_tail[head] = tail;
    }
  }
  for (Vertex vertex = 0; vertex < facts.vertices; ++vertex) {
    facts.isolated_vertices +=
        last_tail[vertex] == no_vertex && offsets[vertex] == offsets[vertex + 1] ? 1 : 0;
  }
}

template <Weight W>
Facts facts_of(const Graph<W>& graph) {
  Facts facts;
  facts.vertices = graph.vertex_count();
  facts.arcs = graph.arc_count();
  count_structure(facts, graph.offsets(), graph.heads());
  if (facts.arcs > 0) {
    const auto [lightest, heaviest] = std::ranges::minmax(graph.weights());
    facts.min_weight = Distance<W>{lightest};
    facts.max_weight = Distance<W>{heaviest};
  }
  facts.zero_weights = std::ranges::count(graph.weights(), W{0});
  facts.is_labelled = graph.labels() != nullptr;
  facts.first_id = graph.label(0);
  facts.last_id = graph.label(facts.vertices - 1);
  return facts;
}

void print_map(std::ostream& out, const MapFacts& map) {
  print_field(out, "Streets",
              grouped(map.metres.size()) + " edges of " +
                  fixed(std::reduce(map.metres.begin(), map.metres.end()) / 1000, 1) +
                  " km in all, with " + grouped(map.restrictions) + " turn restrictions");
  const char* caption = "Left out";
  for_each_count(map.left_out, [&](std::string name, std::uint64_t count) {
    std::ranges::replace(name, '_', ' ');
    print_field(out, std::exchange(caption, ""), grouped(count) + ' ' + name);
  });
}

Json map_to_json(const MapFacts& map) {
  Json left_out;
  for_each_count(map.left_out,
                 [&](const char* name, std::uint64_t count) { left_out[name] = count; });
  return {{"profile", name_of(map.profile)},
          {"edges", map.metres.size()},
          {"metres", std::reduce(map.metres.begin(), map.metres.end())},
          {"restrictions", map.restrictions},
          {"left_out", std::move(left_out)}};
}

void print_text(const LoadedGraph& loaded, const Facts& facts) {
  std::ostream& out = std::cout;
  print_graph(out, describe(loaded));
  print_field(out, facts.is_labelled ? "Labels" : "Ids", facts.first_id + " to " + facts.last_id);
  print_field(out, "Degrees",
              fixed(static_cast<double>(facts.arcs) / facts.vertices, 2) +
                  " arcs out on average, " + grouped(facts.max_out_degree) + " at most");
  if (facts.arcs > 0) {
    print_field(out, "Weights",
                exact(facts.min_weight) + " to " + exact(facts.max_weight) + ", of which " +
                    grouped(facts.zero_weights) + " are zero");
  }
  print_field(out, "Of note",
              grouped(facts.isolated_vertices) + " isolated vertices, " +
                  grouped(facts.self_loops) + " self-loops, " + grouped(facts.parallel_arcs) +
                  " parallel arcs");
  if (loaded.file.map) {
    print_map(out, *loaded.file.map);
  }
  print_field(out, "Time", "read " + duration(loaded.read_ms));
}

void print_json(const LoadedGraph& loaded, const Facts& facts) {
  print_line(std::cout, {{"format", name_of(loaded.file.format)},
                         {"directed", loaded.file.direction == Direction::directed},
                         {"labelled", facts.is_labelled},
                         {"vertices", facts.vertices},
                         {"arcs", facts.arcs},
                         {"weight_type", name_of(weight_type(loaded.file.graph))},
                         {"min_weight", facts.arcs > 0 ? to_json(facts.min_weight) : Json()},
                         {"max_weight", facts.arcs > 0 ? to_json(facts.max_weight) : Json()},
                         {"zero_weights", facts.zero_weights},
                         {"max_out_degree", facts.max_out_degree},
                         {"isolated_vertices", facts.isolated_vertices},
                         {"self_loops", facts.self_loops},
                         {"parallel_arcs", facts.parallel_arcs},
                         {"read_ms", loaded.read_ms},
                         {"columns", loaded.file.columns ? to_json(*loaded.file.columns) : Json()},
                         {"map", loaded.file.map ? map_to_json(*loaded.file.map) : Json()}});
}

}  // namespace

void run(const InfoArguments& arguments, const Invocation& invocation) {
  const LoadedGraph loaded = load_graph(arguments.graph, invocation.stop);
  const Facts facts =
      std::visit([](const auto& graph) { return facts_of(graph); }, loaded.file.graph);
  (arguments.json ? print_json : print_text)(loaded, facts);
}

}  // namespace gpusssp::cli
