// What goes beside a written graph: that it comes back, and only for the file that it was made for.

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/graph_share.hpp>
#include <gpusssp/write.hpp>

#include "io/cases.hpp"
#include "support/arcs.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using U32 = std::uint32_t;

std::string read(const fs::path& path, const ReadOptions& options = {}) {
  return outcome_of([&] { return read_graph_file(path, options); });
}

Graph<float> towns() {
  return make_graph<float>(3, {{0, 1, 0.5}, {1, 2, 4}})
      .with_labels(Labels::from_texts({"Bern", "Oslo", "Rome"}));
}

constexpr const char* spelt_towns = "3 f32 Bern>Oslo:0.5 Oslo>Rome:4";

}  // namespace

TEMPLATE_TEST_CASE("every format gives back the weight type, labels, zones and isolated vertices",
                   "[io]", std::uint32_t, std::uint64_t, float, double) {
  const std::string name = GENERATE("g.gr", "g.dimacs", "g.mtx", "g.csv", "g.tsv", "g.e");
  // 2^30 has the bits of an ordinary float, and 2 could end a header.
  const auto weight = static_cast<TestType>(GENERATE(2, 1 << 30));
  CAPTURE(name, weight);
  const ScratchFolder folder;
  const Graph<TestType> plain = make_graph<TestType>(4, {{0, 1, weight}, {1, 3, weight}});
  for (const Graph<TestType>& graph :
       {plain.with_labels(Labels::from_texts({"'=x", "=1+1", "alone", "b"})).with_zones(2), plain,
        make_graph<TestType>(2, {})}) {
    write_graph(folder / name, graph);
    const auto back = std::get<Graph<TestType>>(read_graph_file(folder / name).graph);
    CHECK(spell(back) == spell(graph));
    CHECK(back.zone_count() == graph.zone_count());
    CHECK(back.label(back.vertex_count() - 2) == graph.label(graph.vertex_count() - 2));
  }
}

TEST_CASE("a graph that its format holds has no side files, and ends those of the last", "[io]") {
  const std::string name = GENERATE("g.gr", "g.dimacs", "g.mtx", "g.csv");
  const ScratchFolder folder;
  CHECK_THAT(write_graph(folder / name, towns()).at(0), ContainsSubstring(name + ".gpusssp"));
  CHECK(write_graph(folder / name, make_graph<U32>(3, {{0, 1, 5}, {1, 2, 4}})).empty());
  CHECK(folder.file_count() == 1);
}

TEST_CASE("a Galois file has no byte but the format's own", "[io]") {
  const ScratchFolder folder;
  write_graph(folder / "g.gr", towns());
  CHECK(fs::file_size(folder / "g.gr") == 32 + (3 * 8) + (2 * 4) + (2 * 4));
  CHECK(contents_of(folder / "g.gr.labels") == "Bern\nOslo\nRome\n");
}

TEST_CASE("recorded weights convert to the type that is asked for", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder / "g.gr";
  write_graph(path, towns());
  CHECK(read(path, {.weight_type = WeightType::f64}) == "3 f64 Bern>Oslo:0.5 Oslo>Rome:4");
  CHECK(read(path, {.unweighted = true}) == "3 u32 Bern>Oslo:1 Oslo>Rome:1");
  CHECK_THAT(read(path, {.weight_type = WeightType::u32}), ContainsSubstring("does not fit u32"));
  write_graph(path, make_graph<double>(2, {{0, 1, 7}}));
  CHECK(read(path, {.weight_type = WeightType::u32}) == "2 u32 0>1:7");
  write_graph(path, make_graph<float>(2, {{0, 1, 1e-42F}}));
  CHECK(read(path) == "2 f32 0>1:1e-42");
}

TEST_CASE("side files follow their graph when it is renamed or linked to", "[io]") {
  const ScratchFolder folder;
  write_graph(folder / "g.gr", towns());
  for (const std::string suffix : {"", ".labels", ".gpusssp"}) {
    fs::rename(folder / ("g.gr" + suffix), folder / ("h.gr" + suffix));
  }
  fs::create_symlink("h.gr", folder / "link.gr");
  CHECK(read(folder / "h.gr") == spelt_towns);
  CHECK(read(folder / "link.gr") == spelt_towns);
  write_graph(folder / "link.gr", towns().with_labels(Labels::from_integers({7, 8, 9})));
  CHECK(read(folder / "h.gr") == "3 f32 7>8:0.5 8>9:4");
}

TEST_CASE("a stale side file is never used", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder / "g.gr";
  write_graph(folder / "other.gr", make_graph<U32>(3, {{0, 1, 5}, {1, 2, 4}}));
  const auto replace_graph = [&] { folder.write("g.gr", contents_of(folder / "other.gr")); };
  const auto share = [&] { return read_graph_share_file(path, 0, 2); };

  SECTION("a weight type is dropped") {
    write_graph(path, make_graph<float>(3, {{0, 1, 5}, {1, 2, 4}}));
    CHECK(std::holds_alternative<GraphShare<float>>(share().share));
    replace_graph();
    CHECK(read(path) == "3 u32 0>1:5 1>2:4");
    CHECK(std::holds_alternative<GraphShare<U32>>(share().share));
  }
  SECTION("labels are not dropped unasked") {
    write_graph(path, towns());
    CHECK((*share().labels)[2] == "Rome");
    replace_graph();
    CHECK_THAT(read(path), ContainsSubstring("has changed since"));
    CHECK_THROWS_WITH(share(), ContainsSubstring("has changed since"));
    CHECK(read(path, {.labels = folder / "g.gr.labels"}) == "3 u32 Bern>Oslo:5 Oslo>Rome:4");
    fs::remove(folder / "g.gr.gpusssp");
    CHECK(read(path) == "3 u32 0>1:5 1>2:4");
  }
  SECTION("nor are zones") {
    write_graph(path, make_graph<U32>(3, {}).with_zones(1));
    CHECK_THROWS_WITH(share(), ContainsSubstring("has zones"));
    replace_graph();
    CHECK_THAT(read(path), ContainsSubstring("the zones that it had"));
  }
  SECTION("the side files themselves are checked") {
    write_graph(path, towns());
    folder.write("g.gr.labels", "Bern\nOslo\nRoma\n");
    CHECK_THAT(read(path), ContainsSubstring("have changed"));
    fs::remove(folder / "g.gr.labels");
    CHECK_THAT(read(path), ContainsSubstring("are missing"));
    folder.write("g.gr.gpusssp", contents_of(folder / "g.gr.gpusssp").substr(0, 40));
    CHECK_THAT(read(path), ContainsSubstring("damaged"));
  }
}

TEST_CASE("writing a graph spares the files of others, and its inputs", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder / "g.gr";
  const std::string suffix = GENERATE(".labels", ".gpusssp");
  const fs::path mine = folder.write("g.gr" + suffix, "mine\n");
  CHECK_THROWS_WITH(write_graph(path, towns()), ContainsSubstring(mine.string()));
  CHECK(contents_of(mine) == "mine\n");
  CHECK(folder.file_count() == 1);

  fs::remove(mine);
  write_graph(path, towns());
  CHECK_THROWS_WITH(write_graph(path, towns(), {.inputs = {mine}}), ContainsSubstring("an input"));
  folder.write("g.gr.labels", "edited\n");
  write_graph(path, make_graph<U32>(1, {}));
  CHECK(contents_of(folder / "g.gr.labels") == "edited\n");
}

TEST_CASE("what would not read back is not written", "[io]") {
  const ScratchFolder folder;
  const auto refusal = [](const fs::path& path, Format format, const AnyGraph& graph) {
    return outcome_of([&] {
      return GraphFile{graph, format, Direction::directed, write_graph(path, graph, {format})};
    });
  };
  const Graph<U32> two = make_graph<U32>(2, {{0, 1, 5}});
  CHECK_THAT(refusal("/dev/null", Format::dimacs, towns()), ContainsSubstring("graph's labels"));
  CHECK_THAT(refusal("/dev/null", Format::edges, towns()), ContainsSubstring("f32 weights"));
  CHECK_THAT(refusal("/dev/null", Format::mtx, two.with_zones(1)), ContainsSubstring("zones"));
  CHECK_NOTHROW(write_graph("/dev/null", towns(),
                            {.format = Format::edges, .reader_knows_weight_type = true}));
  CHECK_THAT(
      refusal(folder / "g", Format::edges, two.with_labels(Labels::from_texts({"1.0", "2.0"}))),
      ContainsSubstring("cannot hold this graph's labels"));
  CHECK_THAT(
      refusal(folder / "g", Format::galois, two.with_labels(Labels::from_texts({"a\nb", "c"}))),
      ContainsSubstring("a label on each line"));
  CHECK(fs::is_empty(folder.path()));
}

}  // namespace gpusssp::test
