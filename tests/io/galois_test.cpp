#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>
#include <tuple>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/write.hpp>

#include "graph/share.hpp"
#include "io/cases.hpp"
#include "support/arcs.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

template <class T>
std::string pack(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// Version 1, with the one arc 0>1 and its padding.
std::string one_arc(const std::string& weight) {
  return pack<U64>({1, weight.size(), 2, 1, 1, 1}) + pack<U32>({1, 0}) + weight;
}

/// The arcs of all shares, in the whole graph's ids.
template <Weight W>
Arcs<W> arcs_of_shares(const std::filesystem::path& path, int count, const ReadOptions& options) {
  Arcs<W> arcs;
  Vertex next = 0;
  for (int index = 0; index < count; ++index) {
    const GraphShare<W> share = read_graph_share<W>(path, index, count, options);
    CHECK(share.first_vertex() == std::exchange(next, next + share.vertex_count()));
    const detail::Share<W>& rows = share.rows();
    for (Vertex tail = 0; tail < share.vertex_count(); ++tail) {
      const Vertex from = rows.first_vertex + tail;
      rows.inner.for_each_arc(tail, [&](Vertex head, W weight) {
        arcs.push_back({from, rows.first_vertex + head, weight});
      });
      rows.for_each_crossing_arc(tail, [&](Vertex ghost, W weight) {
        arcs.push_back({from, rows.ghosts[ghost], weight});
      });
    }
  }
  return arcs;
}

template <Weight W>
void check_shares(const std::filesystem::path& path, const ReadOptions& options = {}) {
  const auto sorted = [](Arcs<W> arcs) {
    std::ranges::sort(arcs, {},
                      [](const Arc<W>& arc) { return std::tuple(arc.tail, arc.head, arc.weight); });
    return arcs;
  };
  const Arcs<W> expected = sorted(arcs_of(read_graph<W>(path, options)));
  for (const int count : {1, 2, 5}) {
    CHECK((sorted(arcs_of_shares<W>(path, count, options)) == expected));
  }
}

}  // namespace

TEST_CASE("Galois weights are integers unless the caller says otherwise", "[io]") {
  check_read(
      "binary.gr",
      {
          {one_arc(pack<U32>({7})), "2 u32 0>1:7"},
          {one_arc(pack<U64>({7})), "2 u64 0>1:7"},
          {one_arc(""), "2 u32 0>1:1"},
          {pack<U64>({2, 4, 2, 1, 1, 1, 1}) + pack<U32>({7}), "2 u32 0>1:7"},
          {pack<U64>({2, 4, 2, 1, 1, 1, 1, 0}) + pack<U32>({7}), "2 u32 0>1:7"},
          {pack<U64>({2, 8, 2, 1, 1, 1, 1, 0}), "2 u64 0>1:0"},
          {one_arc(pack<U32>({7})), "2 f64 0>1:7", {.weight_type = WeightType::f64}},
          {one_arc(pack<float>({0.5})), "2 f32 0>1:0.5", {.weight_type = WeightType::f32}},
          {one_arc(pack<double>({0.5})), "2 f64 0>1:0.5", {.weight_type = WeightType::f64}},
          {one_arc(pack<double>({-1})), "2 u32 0>1:1", {.unweighted = true}},
          {one_arc(pack<U32>({7})), "2 u32 0>1:7 1>0:7", {.direction = Direction::undirected}},
      });
}

TEST_CASE("Galois weights that look like reals wait for the caller to decide", "[io]") {
  const auto verdict = [](const auto& weight_at, const ReadOptions& options = {}) {
    constexpr U64 arcs = 20'000;
    std::string bytes =
        pack<U64>({1, sizeof(weight_at(0)), 1, arcs, arcs}) + std::string(4 * arcs, 0);
    for (U32 arc = 0; arc < arcs; ++arc) {
      bytes += pack({weight_at(arc)});
    }
    return outcome("binary.gr", bytes, options).substr(0, 7);
  };
  constexpr float huge = std::numeric_limits<float>::max();
  CHECK(verdict([](U32 arc) { return 0.5F * static_cast<float>(arc); }) == "refused");
  CHECK(verdict([](U32 arc) { return 1e-9 * arc; }) == "refused");
  CHECK(verdict([](U32 arc) { return arc < 19'999 ? 0.0F : 1.0F; }) == "refused");
  CHECK(verdict([=](U32 arc) { return arc % 3 == 0 ? 2.5F : huge; }) == "refused");
  CHECK(verdict([](U32 arc) { return arc % 100 == 0 ? 1e-40F : 2.5F; }) == "refused");
  CHECK(verdict([](U32) { return 2.5F; }, {.weight_type = WeightType::f64}) == "refused");
  CHECK(verdict([](U32) { return 2.5F; }, {.weight_type = WeightType::u32}) == "1 u32 0");

  CHECK(verdict([](U32) { return U32{0}; }) == "1 u32 0");
  CHECK(verdict([](U32 arc) { return (U32{1} << 24) - arc; }) == "1 u32 0");
  CHECK(verdict([](U32 arc) { return U32{4'000'000'000} + arc; }) == "1 u32 0");
  CHECK(verdict([](U32 arc) { return arc * U32{2'654'435'761} / 2; }) == "1 u32 0");
  CHECK(verdict([](U32 arc) { return U64{arc} << 40; }) == "1 u64 0");
}

TEST_CASE("a broken Galois file is refused", "[io]") {
  check_refused(
      "binary.gr",
      {
          {pack<U64>({1, 4, 4'000'000'000, 999'999'999'999}), "more than the file holds"},
          {pack<U64>({1, 8, 1, U64{1} << 62, 0}), "more than the file holds"},
          {pack<U64>({1, 12, 1, 0, 0}), "weights of 12 bytes"},
          {pack<U64>({1, 4, 0, 0}), "no vertices"},
          {one_arc(pack<U32>({7})) + "x", "holds more than"},
          {pack<U64>({1, 0, 3, 2, 2, 1, 2}) + pack<U32>({0, 0}),
           "vertex 1 start at 2 but end at 1"},
          {pack<U64>({1, 0, 2, 2, 1, 1}) + pack<U32>({0, 0}), "offsets run from 0 to 1"},
          {pack<U64>({1, 0, 2, 2, 1, 2}) + pack<U32>({0, 2}), "head 2 is outside"},
          {pack<U64>({2, 0, 2, 1, 1, 1, U64{1} << 32}), "head 4294967296 is outside"},
          {one_arc(pack<float>({-1})), "not negative", {.weight_type = WeightType::f32}},
          {one_arc(pack<U32>({7})), "stored as integers", {.weight_type = WeightType::f32}},
          {one_arc(pack<U64>({U64{1} << 32})),
           "does not fit u32",
           {.weight_type = WeightType::u32}},
          {"p sp 2 1\nc long enough for a header\n",
           "not a Galois graph",
           {.format = Format::galois}},
      });
}

TEST_CASE("a Galois file that is cut off anywhere is refused", "[io]") {
  const std::string whole = one_arc(pack<U32>({7}));
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CHECK_THAT(outcome("binary.gr", whole.substr(0, length)), StartsWith("refused"));
  }
}

TEST_CASE("the shares of a Galois file hold each of its arcs once", "[io]") {
  ScratchFolder folder;
  const std::string rows = pack<U64>({3, 3, 1, 1, 3});
  const std::string first_version = rows + pack<U32>({2, 0, 2, 0});
  const std::string second_version = rows + pack<U64>({2, 0, 2});
  for (const std::string& body : {first_version, second_version, second_version + pack<U64>({0})}) {
    const auto file = [&](const std::string& weights) {
      std::string bytes = pack<U64>({body == first_version ? 1U : 2U, weights.size() / 3});
      return folder.write("g.gr", bytes.append(body).append(weights));
    };
    check_shares<U32>(file(""));
    check_shares<U32>(file(pack<U32>({7, 8, 9})));
    check_shares<double>(file(pack<U32>({7, 8, 9})));
    check_shares<U64>(file(pack<U64>({7, U64{1} << 40, 9})));
    check_shares<U32>(file(pack<U64>({7, 8, 9})), {.unweighted = true});
    check_shares<float>(file(pack<float>({0.5, 0, 2})));
    check_shares<double>(file(pack<double>({0.5, 0, 2})));
  }
  write_graph(folder / "g.gr", generate_graph<U32>(GraphKind::kronecker, {.vertex_count = 10'000}));
  check_shares<U32>(folder / "g.gr");
}

TEST_CASE("shares are even where the first ids have all the arcs", "[io]") {
  const ScratchFolder folder;
  Arcs<U32> arcs(16'000);
  for (Vertex arc = 0; arc < arcs.size(); ++arc) {
    arcs[arc] = {arc % 100, arc % 1000, 1};
  }
  write_graph(folder / "g.gr", make_graph(1000, arcs));
  for (int index = 0; index < 4; ++index) {
    CHECK(read_graph_share<U32>(folder / "g.gr", index, 4).arc_count() < arcs.size() / 3);
  }
}

TEST_CASE("reading a share takes no more of the file", "[io]") {
  const auto bytes_read = [] {
    std::string name;
    U64 bytes = 0;
    if (!(std::ifstream("/proc/self/io") >> name >> bytes) || bytes == 0) {
      SKIP("the system does not count what is read");
    }
    return bytes;
  };
  const ScratchFolder folder;
  write_graph(folder / "g.gr", generate_graph<U32>(GraphKind::uniform, {.vertex_count = 1 << 16}));
  const U64 before = bytes_read();
  CHECK(read_graph_share<U32>(folder / "g.gr", 2, 4).arc_count() > 0);
  const U64 taken = bytes_read() - before;
  const U64 quarter = std::filesystem::file_size(folder / "g.gr") / 4;
  CHECK((taken > quarter * 9 / 10 && taken < quarter * 3 / 2));
}

TEST_CASE("a share of a broken file, or of another kind, is refused", "[io]") {
  ScratchFolder folder;
  const auto check = [&](const std::string& bytes, const char* cause,
                         const ReadOptions& options = {}) {
    CHECK_THROWS_WITH(arcs_of_shares<U32>(folder.write("g.gr", bytes), 2, options),
                      ContainsSubstring(cause));
  };
  const std::string whole = one_arc(pack<U32>({7}));
  check(whole.substr(0, whole.size() - 1), "more than the file holds");
  check(whole + "x", "holds more than");
  check(pack<U64>({1, 0, 2, 2, 1, 1}) + pack<U32>({0, 0}), "must rise from 0");
  check(pack<U64>({1, 0, 2, 2, 99, 2}) + pack<U32>({0, 0}), "must rise from 0");
  check(pack<U64>({1, 0, 3, 2, 2, 1, 2}) + pack<U32>({0, 0}), "vertex 1 start at 2 but end at 1");
  check(pack<U64>({1, 0, 2, 2, 1, 2}) + pack<U32>({0, 2}), "head 2 is outside");
  check("p sp 2 1\na 1 2 7\n", "gpusssp convert");
  check(whole, "undirected does not work", {.direction = Direction::undirected});
  check(whole, "3 labels for 2 vertices", {.labels = folder.write("labels", "a\nb\nc\n")});
  CHECK_THROWS_WITH(read_graph_share<U32>(folder / "g.gr", 2, 2), ContainsSubstring("no share 2"));
}

TEST_CASE("a graph that is generated into a Galois file has the bytes of one that is held",
          "[io]") {
  const ScratchFolder folder;
  const auto check = [&]<Weight W>(W /*type*/, GraphKind kind, const GenerateOptions& options) {
    const Graph<W> graph = generate_graph<W>(kind, options);
    const std::vector notices = write_graph(folder / "held.gr", graph);
    const GeneratedFile file = write_generated_graph<W>(folder / "streamed.gr", kind, options);
    CAPTURE(kind);
    CHECK(file.arc_count == graph.arc_count());
    CHECK(file.notices.size() == notices.size());
    CHECK(std::holds_alternative<Graph<W>>(read_graph_file(folder / "streamed.gr").graph));
    CHECK((contents_of(folder / "streamed.gr") == contents_of(folder / "held.gr")));
  };
  // Each has a few more than the million arcs that are held at a time.
  check(U32{}, GraphKind::kronecker, {.vertex_count = 70'001});
  check(float{}, GraphKind::graph500, {.vertex_count = 40'000, .seed = 3, .simple = true});
  check(U64{}, GraphKind::uniform, {.vertex_count = 70'001, .edge_factor = 15, .directed = true});
  check(U32{}, GraphKind::road, {.vertex_count = 250'000});
  check(double{}, GraphKind::voxels, {.vertex_count = 45'000});
}

}  // namespace gpusssp::test
