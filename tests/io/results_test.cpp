#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "support/arcs.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using W = std::uint32_t;

constexpr std::array<Vertex, 3> all_vertices{0, 1, 2};
constexpr std::span first_vertex = std::span(all_vertices).first(1);
constexpr double infinity = std::numeric_limits<double>::infinity();

Graph<W> small_graph() {
  return make_graph<W>(3, {{0, 1, 7}, {1, 0, 9}});
}

Graph<W> named_graph() {
  return small_graph().with_labels(Labels::from_texts({"a", "b", "c"}));
}

Answer<W> answer_of(std::vector<Vertex> sources, std::vector<Distance<W>> distances) {
  Answer<W> answer;
  answer.row_count = distances.size();
  answer.sources = std::move(sources);
  answer.distances = std::move(distances);
  answer.summary = {2, 7, 7};
  return answer;
}

Answer<W> small_tree(bool has_predecessors = false) {
  Answer<W> tree = answer_of({0}, {0, 7, unreached<W>});
  if (has_predecessors) {
    tree.predecessors = {no_vertex, 0, no_vertex};
  }
  return tree;
}

std::string write(const fs::path& path, const auto& graph, const Query& query,
                  const std::vector<Answer<W>>& answers, const ResultLayout& layout = {},
                  const std::vector<std::string_view>& hidden = {}) {
  ResultWriter writer(path, graph, layout);
  for (const Answer<W>& answer : answers) {
    writer.add(table_of(query, answer, 3, hidden));
  }
  writer.commit();
  return contents_of(path);
}

std::string write_tree(const fs::path& path, const Graph<W>& graph, const ResultLayout& layout = {},
                       const Answer<W>& tree = small_tree()) {
  return write(path, graph, {.sources = first_vertex}, {tree}, layout, {"sources"});
}

std::string write_two_pairs(const fs::path& path) {
  const std::array<Vertex, 2> sources{0, 0};
  return write(path, small_graph(), {sources, std::span(all_vertices).last(2), Pairing::pairs},
               {answer_of({}, {7, unreached<W>})});
}

template <class T>
std::vector<T> npy_values(const std::string& file) {
  const std::size_t start = 10 + static_cast<unsigned char>(file.at(8));
  REQUIRE(start % 64 == 0);
  std::vector<T> values((file.size() - start) / sizeof(T));
  std::memcpy(values.data(), &file.at(start), file.size() - start);
  return values;
}

}  // namespace

TEST_CASE("CSV has a row for each vertex or pair", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder / "out.csv";
  Answer<W> tree = small_tree(true);
  CHECK(write_tree(path, small_graph()) == "vertex,distance\n0,0\n1,7\n2,inf\n");
  CHECK(write(path, small_graph(), {first_vertex}, {tree}, {.base = IdBase::one}) ==
        "source,vertex,distance,predecessor\n1,1,0,\n1,2,7,1\n1,3,inf,\n");
  tree.nearest_sources = {0, 0, no_vertex};
  CHECK(write(path, small_graph(), {first_vertex, {}, Pairing::nearest}, {tree}) ==
        "vertex,distance,nearest_source,predecessor\n0,0,0,\n1,7,0,0\n2,inf,,\n");
  CHECK(write_two_pairs(path) == "source,target,distance\n0,1,7\n0,2,inf\n");
}

TEST_CASE("CSV quotes names, and keeps a spreadsheet from running them", "[io]") {
  const ScratchFolder folder;
  const auto graph = small_graph().with_labels(Labels::from_texts({"007", "=A1", "a,\"b\""}));
  CHECK(write_tree(folder / "out.csv", graph) ==
        "vertex,distance\n\"007\",0\n\"'=A1\",7\n\"a,\"\"b\"\"\",inf\n");
}

TEST_CASE("ranks and sums are columns in CSV, and axes in an array", "[io]") {
  const ScratchFolder folder;
  Answer<W> ranked = answer_of({0, 1}, {0, 9, 0, 7, unreached<W>, unreached<W>});
  ranked.ranks = 2;
  ranked.nearest_sources = {0, 1, 1, 0, no_vertex, no_vertex};
  const Query nearest{all_vertices, {}, Pairing::nearest};
  CHECK(write(folder / "out.csv", small_graph(), nearest, {ranked}) ==
        "vertex,rank,distance,nearest_source\n0,1,0,0\n0,2,9,1\n1,1,0,1\n1,2,7,0\n2,1,inf,\n2,2,"
        "inf,\n");
  CHECK_THAT(write(folder / "out.npy", small_graph(), nearest, {ranked}),
             ContainsSubstring("(3, 2)"));

  Answer<W> tree = small_tree();
  tree.sums = {0, 0, 1.5, 2, infinity, infinity};
  const Query summed{.sources = first_vertex, .sum_names = {"distance", "=km"}};
  CHECK(write(folder / "out.csv", small_graph(), summed, {tree}) ==
        "source,vertex,distance,sum_distance,\"'=km\"\n0,0,0,0,0\n0,1,7,1.5,2\n0,2,inf,inf,inf\n");
  write(folder / "out.npy", small_graph(), summed, {tree});
  CHECK_THAT(contents_of(folder / "out.sums.npy"), ContainsSubstring("(1, 3, 2)"));
  CHECK(npy_values<double>(contents_of(folder / "out.sums.npy")) == tree.sums);
}

TEST_CASE("every format takes a column that it has never heard of", "[io]") {
  const ScratchFolder folder;
  const std::array<double, 3> shares{0.5, 0.25, 0};
  const std::array<Place, 3> places{{{8, 47}, {9, 48}, {10, 49}}};
  const Column vertex{"vertex", Meaning::vertex};
  const Table table{
      .row_count = 3,
      .columns = {vertex, {"share", Meaning::number, std::span(shares.data(), 3), "shares"}},
      .geometry = {vertex},
      .shape = {3}};
  const auto written = [&](const char* name) {
    ResultWriter writer(folder / name, named_graph(), {.places = places});
    writer.add(table);
    writer.commit();
    return contents_of(folder / name);
  };
  CHECK(written("out.csv") == "vertex,share\n\"a\",0.5\n\"b\",0.25\n\"c\",0\n");
  CHECK(npy_values<double>(written("out.npy")) == std::vector{0.5, 0.25, 0.0});
  CHECK_THAT(
      written("out.geojson"),
      ContainsSubstring(R"("coordinates":[9,48]},"properties":{"vertex":"b","share":0.25}})"));
  CHECK_THROWS_AS(written("out.chk"), InputError);
}

TEST_CASE("GeoJSON takes only degrees", "[io]") {
  const ScratchFolder folder;
  const std::array<Place, 3> places{{{8, 47}, {9, 48}, {480'000, 6'670'000}}};
  CHECK_THROWS_WITH(write_tree(folder / "out.geojson", named_graph(), {.places = places}),
                    ContainsSubstring(R"(vertex "c" lies at 480000, 6670000)"));
}

TEST_CASE("a check file has DIMACS's layout", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder / "out.chk";
  CHECK(write(path, small_graph(), {first_vertex}, {small_tree()},
              {.graph_name = "g.gr", .query_name = "g.ss"}) ==
        "p chk sp ss gpusssp\nf g.gr g.ss\ng 3 2 7 9\nD 0\nd 1 7\n");
  CHECK(write_two_pairs(path) == "p chk sp p2p gpusssp\nf - -\ng 3 2 7 9\nd 1 2 7\nd 1 3 inf\n");
  CHECK_THROWS_AS(write(path, small_graph(), {first_vertex}, {small_tree(true)}), InputError);
}

TEST_CASE("NumPy output is float64, with labels and predecessors beside it", "[io]") {
  const ScratchFolder folder;
  const auto graph = small_graph().with_labels(Labels::from_integers({5, 6, 70}));
  const std::string file = write_tree(folder / "out.npy", graph, {}, small_tree(true));
  CHECK_THAT(file,
             StartsWith("\x93NUMPY\x01") &&
                 ContainsSubstring("{'descr': '<f8', 'fortran_order': False, 'shape': (1, 3)}"));
  CHECK(npy_values<double>(file) == std::vector{0.0, 7.0, infinity});
  CHECK(npy_values<std::int64_t>(contents_of(folder / "out.predecessors.npy")) ==
        std::vector<std::int64_t>{-1, 0, -1});
  CHECK(contents_of(folder / "out.labels.txt") == "5\n6\n70\n");
  CHECK_THAT(write_two_pairs(folder / "out.npy"), ContainsSubstring("(2,)"));
}

TEST_CASE("NumPy output never rounds an integer", "[io]") {
  const ScratchFolder folder;
  Answer<W> tree = small_tree();
  tree.distances[1] = (std::uint64_t{1} << 53) + 1;
  CHECK_THROWS_WITH(write_tree(folder / "out.npy", small_graph(), {}, tree),
                    ContainsSubstring("uint64"));
  CHECK(folder.file_count() == 0);
  CHECK(npy_values<std::uint64_t>(write_tree(folder / "out.npy", small_graph(),
                                             {.npy_uint64 = true}, tree)) == tree.distances);
}

TEST_CASE("an output that is not committed leaves the old file untouched", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder.write("out.csv", "old");
  CHECK_THROWS_WITH(write(path, small_graph(), {all_vertices}, {small_tree()}),
                    ContainsSubstring("promises 9 rows"));
  CHECK_THROWS_WITH(write(path, small_graph(), {all_vertices}, {small_tree(), small_tree(true)}),
                    ContainsSubstring("the same columns"));
  Answer<W> short_of_rows = small_tree();
  short_of_rows.distances.pop_back();
  CHECK_THROWS_WITH(write_tree(path, small_graph(), {}, short_of_rows),
                    ContainsSubstring("the 3 rows"));
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(write_tree(path, small_graph(), {.stop = stop.get_token()}), Interrupted);
  CHECK_THROWS_WITH(write_tree(path, small_graph(), {.inputs = {path}}),
                    ContainsSubstring("an input"));
  CHECK_THROWS_AS(write_tree(folder / "absent/out.csv", small_graph()), OutputError);
  CHECK(contents_of(path) == "old");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("an output keeps the old file's permissions, and writes through a link", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder.write("out.csv", "old");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_file);
  fs::create_symlink(path, folder / "link.csv");
  write_tree(folder / "link.csv", small_graph());
  CHECK_THAT(contents_of(path), StartsWith("vertex"));
  CHECK(fs::status(path).permissions() == private_file);
}

TEST_CASE("an output follows a link to a file that is not there yet", "[io]") {
  const ScratchFolder folder;
  fs::create_symlink("out.csv", folder / "link.csv");
  write_tree(folder / "link.csv", small_graph());
  CHECK(fs::is_symlink(folder / "link.csv"));
  CHECK_THAT(contents_of(folder / "out.csv"), StartsWith("vertex"));
  fs::create_symlink("loop.csv", folder / "loop.csv");
  CHECK_THROWS_AS(write_tree(folder / "loop.csv", small_graph()), OutputError);
}

TEST_CASE("a matrix has labels for its rows and columns, and no earlier run's files", "[io]") {
  const ScratchFolder folder;
  write_tree(folder / "out.npy", named_graph(), {}, small_tree(true));
  const std::array<Vertex, 2> sources{2, 0};
  const std::array<Vertex, 2> targets{1, 0};
  ResultWriter writer(folder / "out.npy", named_graph());
  for (const Vertex source : sources) {
    writer.add(table_of({sources, targets}, answer_of({source}, {1, 1}), 3));
  }
  CHECK(fs::exists(folder / "out.predecessors.npy"));
  writer.commit();
  CHECK_THAT(contents_of(folder / "out.npy"), ContainsSubstring("(2, 2)"));
  CHECK(contents_of(folder / "out.row_labels.txt") == "c\na\n");
  CHECK(contents_of(folder / "out.column_labels.txt") == "b\na\n");
  CHECK(fs::exists(folder / "out.npy.gpusssp"));
  CHECK(folder.file_count() == 4);
}

TEST_CASE("a tree in pieces gives the files of a whole one", "[results]") {
  const ScratchFolder folder;
  const GraphOutline<W> outline{3, 2, 7, 9};
  const Answer<W> first = answer_of({0}, {0});
  Answer<W> rest = answer_of({0}, {7, unreached<W>});
  rest.first_vertex = 1;
  for (const std::string name : {"out.csv", "out.npy", "out.chk"}) {
    CHECK_THROWS_WITH(write(folder / name, outline, {first_vertex}, {first}),
                      ContainsSubstring("there are 1"));
    const std::string pieced = write(folder / name, outline, {first_vertex}, {first, rest});
    CHECK(pieced == write(folder / name, small_graph(), {first_vertex}, {small_tree()}));
  }
}

}  // namespace gpusssp::test
