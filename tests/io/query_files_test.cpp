#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/vertex_ids.hpp>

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

Vertices vertices(std::string_view text, const VertexIds& ids) {
  return read_vertices(ScratchFolder().write("list", text), ids).entries;
}

Pairs pairs(std::string_view text, const VertexIds& ids) {
  return read_pairs(ScratchFolder().write("list", text), ids).entries;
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

}  // namespace gpusssp::test
