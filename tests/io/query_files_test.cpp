#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/vertex_ids.hpp>

#include "io/queries/query_table.hpp"
#include "support/arcs.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Vertices = std::vector<Vertex>;
using Pairs = std::vector<VertexPair>;

VertexIds numbered(IdBase base = IdBase::zero) {
  return VertexIds(make_graph<float>(5, {}), base);
}

VertexIds named() {
  return VertexIds(
      make_graph<float>(3, {}).with_labels(Labels::from_texts({"#1", "New York", "Oslo"})));
}

Vertices vertices(std::string_view text, const VertexIds& ids,
                  const QueryFileOptions& options = {}) {
  return read_vertices(ScratchFolder().write("list", text), ids, options).entries;
}

Pairs pairs(std::string_view text, const VertexIds& ids, const QueryFileOptions& options = {}) {
  return read_pairs(ScratchFolder().write("list", text), ids, options).entries;
}

}  // namespace

TEST_CASE("DIMACS query files count from 1 whatever the base", "[io]") {
  for (const IdBase base : {IdBase::zero, IdBase::one}) {
    CHECK(vertices("c x\np aux sp ss 3\ns 5\nc y\ns 1\ns 5\n", numbered(base)) ==
          Vertices{4, 0, 4});
    CHECK(pairs("p aux sp p2p 1\r\nq 2 1", numbered(base)) == Pairs{{1, 0}});
  }
}

TEST_CASE("plain query lists follow the ids", "[io]") {
  CHECK(vertices("# depots\n4\n\n 1 \r\n\"4\"", numbered()) == Vertices{4, 1, 4});
  CHECK(vertices("\xEF\xBB\xBFSource\n5\n", numbered(IdBase::one)) == Vertices{4});
  CHECK(vertices("Oslo\nNew York\n#1\n", named()) == Vertices{2, 1, 0});
  CHECK(pairs("0 1\n4\t2\n", numbered()) == Pairs{{0, 1}, {4, 2}});
  CHECK(pairs("from;to\nNew York;Oslo\n", named()) == Pairs{{1, 2}});
}

TEST_CASE("a bad query file is refused with its line and cause", "[io]") {
  CHECK_THROWS_WITH(
      vertices("1\n5\n", numbered()),
      ContainsSubstring("line 2: the graph has no vertex '5'; its ids run from 0 to 4"));
  CHECK_THROWS_WITH(vertices("0\n", numbered(IdBase::one)), ContainsSubstring("from 1 to 5"));
  CHECK_THROWS_WITH(vertices("x1\n2\n", numbered()), ContainsSubstring("line 1"));
  CHECK_THROWS_WITH(vertices("1\n#N/A\n", numbered()), ContainsSubstring("line 2"));
  CHECK_THROWS_WITH(vertices("1 2\n", numbered()), ContainsSubstring("line 1"));
  CHECK_THROWS_WITH(vertices("# none\n", numbered()), ContainsSubstring("no vertices"));
  CHECK_THROWS_WITH(vertices("p aux sp ss 2\ns 1\n", numbered()), ContainsSubstring("declares 2"));
  CHECK_THROWS_WITH(vertices("p aux sp p2p 1\nq 1 2\n", numbered()),
                    ContainsSubstring("p aux sp ss"));
  CHECK_THROWS_WITH(vertices("p aux sp ss 1\ns 1\n", named()), ContainsSubstring("labels"));
  CHECK_THROWS_WITH(pairs("1 2\n3\n", numbered()),
                    ContainsSubstring("line 2: expected a source and"));
  CHECK_THROWS_WITH(pairs("# none\n", numbered()), ContainsSubstring("no vertices"));
}

TEST_CASE("query files take the headers and quoting of tables", "[io]") {
  for (const char* const text :
       {"osmid\n4\n1\n", "\"zone\"\n\"4\"\n\"1\"\n", "Node ID\n4.0\n1e+00\n",
        "\"\",\"x\"\n\"1\",4\n\"2\",1\n", "\"x\"\n\"1\" 4\n\"2\" 1\n", ",0\n0,4\n1,1\n", "4,\n1,\n",
        "y;x;osmid\n0.5;2;4\n0.5;3;1\n", "name,node_id\n\"Old\nMill\",4\n\"a, b\",1\n",
        "# rank node\n0 4\n2 1\n", "zone jobs\n4 0\n1 2\n"}) {
    CAPTURE(text);
    CHECK(vertices(text, numbered()) == Vertices{4, 1});
  }
  for (const char* const text :
       {"u,v\n4,1\n", "target,source\n1,4\n", "a\tb\n4\t1\n", "trip,d,o\n2,1,4\n",
        ",to_zone,from_zone\n0,1,4\n", "# target,source\n1,4\n"}) {
    CAPTURE(text);
    CHECK(pairs(text, numbered()) == Pairs{{4, 1}});
  }
  CHECK(vertices("\"New York\"\nOslo\n", named()) == Vertices{1, 2});
  CHECK(vertices("name\nNew York\n", named()) == Vertices{1});
  CHECK(pairs("\"New York\" #1\n", named()) == Pairs{{1, 0}});
}

TEST_CASE("a query file's columns can be chosen, and must be where names leave a doubt", "[io]") {
  const std::string_view trips = "home,work,shop\n4,1,2\n";
  CHECK(vertices(trips, numbered(), {.columns = {"work"}}) == Vertices{1});
  CHECK(pairs(trips, numbered(), {.columns = {"3", "1"}}) == Pairs{{2, 4}});
  CHECK(vertices("4 1\n", numbered(), {.columns = {"2"}}) == Vertices{1});
  const auto asks = ContainsSubstring("QueryFileOptions::columns");
  CHECK_THROWS_WITH(pairs(trips, numbered()), asks);
  CHECK_THROWS_WITH(pairs("destination,x\n1,4\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("source,target\n4,1\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("id,zone\n4,1\n", numbered()), asks);
  CHECK_THROWS_WITH(vertices("hospital\n4\n", numbered()), asks);
}

TEST_CASE("a query file's comment that looks like a row gets a notice", "[io]") {
  ScratchFolder folder;
  const auto path = folder.write("pairs", "# my trips\n#1,Oslo\nOslo,#1\n");
  CHECK_THAT(read_pairs(path, named()).notices.at(0),
             ContainsSubstring("comments: 1, the first '#1,Oslo'"));
  CHECK(pairs("#1,Oslo\nOslo,#1\n", named(), {.comments = false}) == Pairs{{0, 2}, {2, 0}});
  CHECK(read_vertices(folder.write("list", "# depots\n4\n"), numbered()).notices.empty());
  CHECK(read_vertices(folder.write("list", "4\n# 3\n"), numbered()).notices.size() == 1);
}

TEST_CASE("a query file's numbers are found by name, or else in order", "[io]") {
  const auto numbers = [](std::string_view text) {
    return detail::io::read_file(
        ScratchFolder().write("places", text), [](detail::io::Input& input) {
          const ReadOptions defaults;
          detail::io::TextInput lines(input, defaults);
          return read_query_table(lines, {1, {{"lon", "x"}, {"lat", "y"}}, "a place"}, numbered(),
                                  {})
              .numbers;
        });
  };
  CHECK(numbers("4 0.5 2\n") == std::vector{0.5, 2.0});
  CHECK(numbers("y,x,id,street_count\n2,0.5,4,3\n") == std::vector{0.5, 2.0});
  CHECK(numbers("place,east,north\n4,0.5,2\n") == std::vector{0.5, 2.0});
  CHECK_THROWS_WITH(numbers("4,1,2\n3,-1,2\n"),
                    ContainsSubstring("line 2: the number '-1' is negative"));
}

}  // namespace gpusssp::test
