#include <string>

#include <catch2/catch_test_macros.hpp>

#include "io/cases.hpp"
#include "support/files.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("an edge list reads the same however it was saved", "[io]") {
  const std::string graph = "3 u32 9>10:5 10>70:1000";
  check_read(
      "list.csv",
      {
          {"9 10 5\n10 70 1000\n", graph},
          {"# note\n% note\n\n  9   10 5 \n\n10\t70  1e3", graph},
          {"9\t10\t5\t\r\n10\t70\t1000\t\r\n", graph},
          {"9\t\t10\t5\n10\t70\t\t1000\n", graph},
          {"sep=;\n9;10;5\n10;70;1000\n", graph},
          {"9 10\t5\n10 70\t1000\n", graph},
          {"9, 10, 5\r10, 70, 1000\r", graph},
          {"9,\t10,\t5\n10,\t70,\t1000\n", graph},
          {"\xEF\xBB\xBFSource;Target;Weight\r\n9;10;5.0\r\n;;\r\n10;70;1000\r\n", graph},
          {"\"u\",\"v\",\"cost, in euros\"\n\"9\",\"10\",\"5\"\n\"10\",\"70\",\"1000\"\n", graph},
          {",,,,\nfrom,to,w,,\n9,10,5,,\n10,70,1000,,\n", graph},
          {"from node\tto node\tlength\n9\t10\t5\n10\t70\t1000\n", graph},
      });
}

TEST_CASE("labels come back as the file wrote them", "[io]") {
  check_read("list.txt",
             {
                 {"5000000000 7\n7 268435456\n", "3 u32 7>268435456:1 5000000000>7:1"},
                 {"-1 7\n7 -20\n", "3 u32 -1>7:1 7>-20:1"},
                 {"007 7 2\n7 10 3\n", "3 u32 007>7:2 7>10:3"},
                 {"New York\tLos Angeles\t4\n", "2 u32 New York>Los Angeles:4"},
                 {"\"Paris, TX\",\"the \"\"end\"\"\",4\n", "2 u32 Paris, TX>the \"end\":4"},
                 {"Paris, TX\tZürich\t4\n", "2 u32 Paris, TX>Zürich:4"},
                 {"a b\nb c\n", "3 u32 a>b:1 b>c:1"},
                 {"from,to\na,b\n", "2 u32 a>b:1"},
                 {"x y\n1 2\n", "2 u32 1>2:1"},
             });
}

TEST_CASE("options decide what an edge list leaves open", "[io]") {
  check_read(
      "list.csv",
      {
          {"id,from,to,length\n1,7,8,3\n", "2 u32 7>8:3", {.columns = {"from", "TO", "length"}}},
          {"id,from,to,length\n1,7,8,3\n", "2 u32 8>7:1", {.columns = {"3", "2"}}},
          {",from,to,w\n0,7,8,3\n", "2 u32 7>8:3", {.columns = {"from", "to", "w"}}},
          {"7,8,-3,\n8,7,2,x\n", "2 u32 7>8:1 8>7:1", {.unweighted = true, .columns = {"1", "2"}}},
          {"a,b\nc,d\n", "2 u32 c>d:1", {.header = true}},
          {"a,b\nc,d\n", "4 u32 a>b:1 c>d:1", {.header = false}},
          {"3 2\n1 2\n2 3\n", "3 u32 1>2:1 2>3:1", {.header = true}},
          {"% sym unweighted\n1 2\n", "2 u32 1>2:1 2>1:1"},
          {"# Undirected graph: a.txt\n1 2\n", "2 u32 1>2:1 2>1:1"},
          {"# Undirected graph\n1 2\n", "2 u32 1>2:1", {.direction = Direction::directed}},
          {"# undirected = false\n1 2\n", "2 u32 1>2:1"},
          {"% asym unweighted\n1 2\n", "2 u32 1>2:1"},
          {"1 2\n", "2 u32 1>2:1 2>1:1", {.direction = Direction::undirected}},
      });
}

TEST_CASE("a broken or ambiguous edge list is refused", "[io]") {
  check_refused("list.txt",
                {
                    {"# only a comment\n", "lists no arcs"},
                    {"from,to,weight\n", "lists no arcs"},
                    {"1\n2\n", "expected two vertices"},
                    {"1 2 3\n\n2 3\n", "line 3: this row has 2 columns, but line 1 has 3"},
                    {"1,2\n2,3,4\n", "line 2: this row has 3 columns"},
                    {"1,2,\n2,3,\n", "line 1: the weight is empty"},
                    {"start end\nend a\n", "may be a header or not"},
                    {"1,2,\n2,3,4\n", "line 1: the weight is empty"},
                    {"1,2,3\n2,3,\n", "line 2: the weight is empty"},
                    {"1,2,3\n,3,4\n", "line 2: a vertex's cell is empty"},
                    {"1,2,x\n2,3,4\n", "line 1: the weight 'x' is not a number"},
                    {"# c\n1,2,3\n\"2,3,4\n", "line 3: a quote is not closed"},
                    {"a,b,1\nb,c\x1a,1\n", "control character"},
                    {"from,to,length,time\n7,8,3,4\n", "ReadOptions::columns = from,to,length"},
                    {"id,from,to\n1,7,8\n", "ReadOptions::columns = from,to"},
                    {"target,x,w\n1,7,8\n", "columns 'target,x,w'"},
                    {"a,b\nc,d\n", "header = true or ReadOptions::header = false"},
                    {"3 2\n1 2\n2 3\n", "may give the graph's size"},
                    {"3 3 2\n1 2 5\n2 3 5\n", "may give the graph's size"},
                    {"3 3\n2 3\n1 3\n1 2\n", "may give the graph's size"},
                    {"% bip unweighted\n1 1\n", "bipartite"},
                    {"from,to\n1,2\n", "no column named 'w'", {.columns = {"from", "to", "w"}}},
                    {"1,2\n", "positions run from 1 to 2", {.columns = {"0", "1"}}},
                    {"1,2\n", "one column twice", {.columns = {"1", "1"}}},
                });
}

TEST_CASE("what an edge list's reader skipped or missed, it says", "[io]") {
  CHECK(notices("u v w\n1 2 3\n# a note of mine\n").empty());
  CHECK_THAT(notices("1 2\n"), ContainsSubstring("weight 1"));
  CHECK_THAT(notices("Links\nu v w\n1 2 3\n"), ContainsSubstring("the header is on line 2"));
  CHECK_THAT(notices("1 2 3\n2.5 1 3\n"), ContainsSubstring("text such as '2.5'"));
}

TEST_CASE("an LDBC edge list needs a direction, and takes vertices from beside it", "[io]") {
  ScratchFolder folder;
  const auto edges = folder.write("graph.e", "1 3 0.5\n");
  const auto read = [&] { return read_graph_file(edges, {.direction = Direction::directed}); };
  CHECK_THROWS_WITH(read_graph_file(edges),
                    ContainsSubstring("Direction::directed or Direction::undirected"));
  CHECK_THAT(read().notices.at(0), ContainsSubstring("no .v file"));
  folder.write("graph.v", "1\n2\n3\n9\n");
  CHECK(spell(read().graph) == "4 f64 1>3:0.5");
  folder.write("graph.v", "1\n2\n");
  CHECK_THROWS_WITH(read(), ContainsSubstring("lists 2 vertices, but the two files name 3"));
}

}  // namespace gpusssp::test
