#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <gpusssp/generate.hpp>
#include <gpusssp/write.hpp>

#include "io/cases.hpp"
#include "support/arcs.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using Random = std::mt19937_64;

template <Weight W>
W random_weight(Random& random) {
  if constexpr (std::is_integral_v<W>) {
    return static_cast<W>(random()) >> (random() % (8 * sizeof(W)));
  } else {
    return std::ldexp(static_cast<W>(random() % 1'000'000), static_cast<int>(random() % 120) - 80);
  }
}

template <Weight W>
Graph<W> random_graph(Random& random) {
  const auto vertex_count = static_cast<Vertex>(1 + (random() % 6));
  Arcs<W> arcs;
  for (Vertex index = 0; index < vertex_count + (random() % 4); ++index) {
    arcs.push_back({static_cast<Vertex>(random() % vertex_count), index % vertex_count,
                    random_weight<W>(random)});
  }
  return make_graph(vertex_count, arcs);
}

Labels random_labels(Random& random, Vertex count) {
  std::array<std::string, 8> names{"a b", "x,y",  "say \"hi\"", "#tag",
                                   "007", "=1+1", "Köln",       "p;q"};
  std::ranges::shuffle(names, random);
  const bool are_integers = random() % 2 == 0;
  std::vector<std::string> labels;
  labels.reserve(count);
  for (Vertex vertex = 0; vertex < count; ++vertex) {
    labels.push_back(are_integers
                         ? std::to_string((random() >> (8 + (random() % 56)) << 3) + vertex)
                         : names.at(vertex));
  }
  return Labels::from_texts(labels);
}

/// The same text with other line ends, blank lines and trailing spaces.
std::string resave(std::string_view text, Random& random) {
  constexpr std::array line_ends{"\n", "\r\n", "\r", " \n", "\n\n", "\r\r\n"};
  std::string saved = random() % 2 == 0 ? "\xEF\xBB\xBF" : "";
  text.remove_suffix(random() % 2);
  for (const char c : text) {
    saved += c == '\n' ? line_ends.at(random() % line_ends.size()) : std::string(1, c);
  }
  return saved;
}

}  // namespace

TEMPLATE_TEST_CASE("a written graph reads back the same, wherever its chunks end", "[io]",
                   std::uint32_t, std::uint64_t, float, double) {
  const int seed = GENERATE(range(0, 4));
  const std::string name = GENERATE("g.gr", "g.dimacs", "g.mtx", "g.csv", "g.tsv");
  CAPTURE(seed, name);
  Random random(seed + (100 * static_cast<int>(weight_type_of<TestType>)));
  Graph<TestType> graph = random_graph<TestType>(random);
  if (output_format(name) == Format::edges) {
    graph = graph.with_labels(random_labels(random, graph.vertex_count()));
  }

  const ScratchFolder folder;
  write_graph(folder / name, graph);
  CHECK(spell(read_graph_file(folder / name).graph) == spell(graph));
  const std::string written = contents_of(folder / name);
  const ReadOptions options{.weight_type = weight_type_of<TestType>, .threads = 2};
  check_read(name, {{name == "g.gr" ? written : resave(written, random), spell(graph), options}});
}

TEST_CASE("a graph of many chunks reads back the same on any number of threads", "[io]") {
  const std::string name = GENERATE("g.gr", "g.dimacs", "g.tsv");
  const auto graph = generate_graph<std::uint32_t>(GraphKind::grid, {.vertex_count = 70'000});
  const ScratchFolder folder;
  write_graph(folder / name, graph);
  for (const unsigned threads : {1, 5}) {
    CHECK((arcs_of(read_graph<std::uint32_t>(folder / name, {.threads = threads})) ==
           arcs_of(graph)));
  }
}

TEST_CASE("only some formats are written", "[io]") {
  const ScratchFolder folder;
  const auto graph = make_graph<double>(3, {{0, 1, 0.5}});
  CHECK_THROWS_AS(write_graph(folder / "g.gr.gz", graph), InputError);
  CHECK_THROWS_AS(write_graph(folder / "g.gr", graph, {.format = Format::metis}), InputError);
}

TEST_CASE("labels that could name the wrong vertices are refused", "[io]") {
  ScratchFolder folder;
  const auto graph = folder.write("g.gr", "p sp 2 0\n");
  const auto labels = folder.write("labels", GENERATE("b\na\n", "a\na\n", "a\n", "a\nb\nc\n"));
  CHECK_THROWS_AS(read_graph_file(graph, {.labels = labels}), InputError);
}

}  // namespace gpusssp::test
