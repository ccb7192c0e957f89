#include <array>
#include <string>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/write.hpp>

#include "support/files.hpp"
#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

/// The number of rows, and each arc with its position: "2 rows 0>1@1 1>0@0".
std::string spell_positions(const Graph<std::uint32_t>& graph) {
  std::string text = detail::concat(graph.edge_count(), " rows");
  ArcIndex slot = 0;
  detail::for_each_arc(graph, [&](const Arc<std::uint32_t>& arc) {
    detail::append(text, ' ', graph.label(arc.tail), '>', graph.label(arc.head), '@',
                   graph.arc_order()->view().position_of(slot++));
  });
  return text;
}

std::string positions(std::string_view name, std::string_view text, ReadOptions options = {}) {
  options.arc_positions = ArcPositions::keep;
  const auto read = [&](std::size_t chunk_bytes) {
    return spell_positions(std::get<0>(read_bytes(name, text, options, chunk_bytes).graph));
  };
  REQUIRE(read(1) == read(text.size()));
  return read(1);
}

}  // namespace

TEST_CASE("arcs keep their positions unless told not to", "[io]") {
  const std::array<Arc<std::uint32_t>, 3> arcs{{{2, 0, 1}, {0, 1, 1}, {1, 2, 1}}};
  const auto graph = Graph<std::uint32_t>::from_arcs(3, arcs);
  CHECK(spell_positions(graph) == "3 rows 0>1@1 1>2@2 2>0@0");
  CHECK(spell_positions(Graph<std::uint32_t>::from_arcs(3, arcs, ArcPositions::drop)) ==
        "3 rows 0>1@0 1>2@1 2>0@2");

  const ScratchFolder folder;
  write_graph(folder / "binary.gr", graph);
  CHECK(positions("binary.gr", contents_of(folder / "binary.gr"),
                  {.direction = Direction::undirected}) ==
        "3 rows 0>1@0 0>2@2 1>0@0 1>2@1 2>1@1 2>0@2");
}

TEST_CASE("a position counts the rows of a file, and not its other lines", "[io]") {
  CHECK(positions("a.gr", "p sp 2 2\na 2 1 5\nc note\na 1 2 5\n") == "2 rows 0>1@1 1>0@0");
  CHECK(positions("a.gr", "p tw 3 2\n3 2\n1 2\n") == "2 rows 0>1@1 1>2@0 1>0@1 2>1@0");
  CHECK(positions("a.graph", "3 2\n2\n1 3\n2\n") == "4 rows 0>1@0 1>0@1 1>2@2 2>1@3");
  CHECK(positions("a.csv", "from,to\n9,7\n\n# note\n7,9\n") == "2 rows 7>9@1 9>7@0");
}

TEST_CASE("both arcs of a row share its position, and a closed row still has one", "[io]") {
  CHECK(positions("a.csv", "u,v,w,back\n1,2,-1,-1\n2,1,4,5\n3,1,-1,6\n",
                  {.reverse_weight = "back"}) == "3 rows 1>2@1 1>3@2 2>1@1");
  CHECK(positions("a.csv", "u,v,directed,weight\n1,2,1,inf\n2,3,0,1\n3,1,1,1\n") ==
        "3 rows 2>3@1 3>2@1 3>1@2");
  CHECK(positions("a.csv", "1,2,inf\n2,3,1\n", {.direction = Direction::undirected}) ==
        "2 rows 2>3@1 3>2@1");
}

TEST_CASE("a table's closed arcs and both its sides reach the graph", "[io]") {
  using Flags = std::vector<std::uint8_t>;
  const auto edges = [](std::string_view text) {
    return std::get<0>(read_bytes("a.csv", text, {}, 1).graph).edges();
  };
  const Edges closed = edges("1,2,4\n3,1,inf\n2,3,5\n");
  CHECK(closed.tails == std::vector<Vertex>{0, 2, 1});
  CHECK(closed.infinite == Flags{0, 1, 0});
  const Edges priced = edges("u,v,cost,reverse_cost\n1,2,-1,6\n2,3,5,7\n");
  CHECK(priced.infinite == Flags{1, 0, 0, 0});
  CHECK(std::vector(priced.weights.begin() + 1, priced.weights.end()) == std::vector{6U, 5U, 7U});
  CHECK(edges("u,v,oneway,km\n1,2,no,inf\n2,3,-1,5\n3,4,yes,6\n").ways ==
        std::vector{Ways::both, Ways::backward, Ways::forward});
  const GraphFile file =
      read_bytes("a.csv", "u,v,cost,rcost\n1,2,4,6\n2,3,5,7\n", {.kept_columns = {"cost"}});
  CHECK(file.kept_columns.at(0).values == std::vector{4.0, 6.0, 5.0, 7.0});
}

TEST_CASE("other columns are kept by position", "[io]") {
  const ReadOptions options{.columns = {"u", "v", "w"}, .kept_columns = {"RISE", "3"}};
  const GraphFile file =
      read_bytes("a.csv", "u,v,w,rise\n2,1,4,-0.5\n1,3,inf,\n1,2,5,7\n", options, 1);
  CHECK(spell_positions(std::get<0>(file.graph)) == "3 rows 1>2@2 2>1@0");
  REQUIRE(file.kept_columns.size() == 2);
  const auto& [name, rises] = file.kept_columns[0];
  CHECK(detail::concat(name, ' ', rises.at(0), ' ', rises.at(1), ' ', rises.at(2)) ==
        "rise -0.5 nan 7");
  CHECK(file.kept_columns[1].values.at(2) == 5);
  CHECK(outcome("a.csv", "u,v,w,rise\n2,1,4,\n", options) == "refused: line 2: the rise is empty");
}

}  // namespace gpusssp::test
