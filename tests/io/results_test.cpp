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

constexpr auto pairs = ResultLayout::Content::pairs;

Graph<W> small_graph() {
  return make_graph<W>(3, {{0, 1, 7}, {1, 0, 9}});
}

Tree<W> small_tree() {
  return {{0}, {0, 7, unreached<W>}, {no_vertex, 0, no_vertex}, {0, 0, no_vertex}, {2, 7, 7}, {}};
}

std::string write_tree(const fs::path& path, const Graph<W>& graph, const ResultLayout& layout,
                       const Tree<W>& tree = small_tree()) {
  const auto writer = ResultWriter<W>::open(path, graph, layout);
  writer->add(tree);
  writer->commit();
  return contents_of(path);
}

std::string write_two_pairs(const fs::path& path, ResultLayout layout = {}) {
  layout.content = pairs;
  layout.count = 2;
  const auto writer = ResultWriter<W>::open(path, small_graph(), layout);
  writer->add({0, 1}, 7);
  writer->add({0, 2}, unreached<W>);
  writer->commit();
  return contents_of(path);
}

template <class T>
std::vector<T> npy_values(const std::string& file) {
  const std::size_t start = 10 + static_cast<unsigned char>(file.at(8));
  REQUIRE(start % 64 == 0);
  std::vector<T> values((file.size() - start) / sizeof(T));
  std::memcpy(values.data(), &file.at(start), file.size() - start);
  return values;
}

auto file_count(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("CSV has a row for each vertex or pair", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder / "out.csv";
  CHECK(write_tree(path, small_graph(), {}) == "vertex,distance\n0,0\n1,7\n2,inf\n");
  CHECK(write_tree(path, small_graph(),
                   {.source_column = true, .predecessors = true, .base = IdBase::one}) ==
        "source,vertex,distance,predecessor\n1,1,0,\n1,2,7,1\n1,3,inf,\n");
  CHECK(write_tree(path, small_graph(), {.predecessors = true, .nearest_sources = true}) ==
        "vertex,distance,nearest_source,predecessor\n0,0,0,\n1,7,0,0\n2,inf,,\n");
  CHECK(write_two_pairs(path) == "source,target,distance\n0,1,7\n0,2,inf\n");
}

TEST_CASE("CSV quotes names, and keeps a spreadsheet from running them", "[io]") {
  const ScratchFolder folder;
  const auto graph = small_graph().with_labels(Labels::from_texts({"007", "=A1", "a,\"b\""}));
  CHECK(write_tree(folder / "out.csv", graph, {}) ==
        "vertex,distance\n\"007\",0\n\"'=A1\",7\n\"a,\"\"b\"\"\",inf\n");
}

TEST_CASE("a check file has DIMACS's layout", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder / "out.chk";
  CHECK(write_tree(path, small_graph(), {.graph_name = "g.gr", .query_name = "g.ss"}) ==
        "p chk sp ss gpusssp\nf g.gr g.ss\ng 3 2 7 9\nD 0\nd 1 7\n");
  CHECK(write_two_pairs(path) == "p chk sp p2p gpusssp\nf - -\ng 3 2 7 9\nd 1 2 7\nd 1 3 inf\n");
  CHECK_THROWS_AS(write_tree(path, small_graph(), {.predecessors = true}), InputError);
}

TEST_CASE("NumPy output is float64, with labels and predecessors beside it", "[io]") {
  const ScratchFolder folder;
  const auto graph = small_graph().with_labels(Labels::from_integers({5, 6, 70}));
  const std::string file = write_tree(folder / "out.npy", graph, {.predecessors = true});
  CHECK_THAT(file,
             StartsWith("\x93NUMPY\x01") &&
                 ContainsSubstring("{'descr': '<f8', 'fortran_order': False, 'shape': (1, 3)}"));
  CHECK(npy_values<double>(file) == std::vector{0.0, 7.0, std::numeric_limits<double>::infinity()});
  CHECK(npy_values<std::int64_t>(contents_of(folder / "out.predecessors.npy")) ==
        std::vector<std::int64_t>{-1, 0, -1});
  CHECK(contents_of(folder / "out.labels.txt") == "5\n6\n70\n");
  CHECK_THAT(write_two_pairs(folder / "out.npy"), ContainsSubstring("(2,)"));
  CHECK_THAT(write_two_pairs(folder / "out.npy", {.targets_per_source = 2}),
             ContainsSubstring("(1, 2)"));
}

TEST_CASE("NumPy output never rounds an integer", "[io]") {
  const ScratchFolder folder;
  Tree<W> tree = small_tree();
  tree.distances[1] = (std::uint64_t{1} << 53) + 1;
  CHECK_THROWS_WITH(write_tree(folder / "out.npy", small_graph(), {}, tree),
                    ContainsSubstring("uint64"));
  CHECK(file_count(folder) == 0);
  CHECK(npy_values<std::uint64_t>(write_tree(folder / "out.npy", small_graph(),
                                             {.npy_uint64 = true}, tree)) == tree.distances);
}

TEST_CASE("an output that is not committed leaves the old file untouched", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder.write("out.csv", "old");
  CHECK_THROWS_WITH(write_tree(path, small_graph(), {.count = 2}), ContainsSubstring("promises 2"));
  CHECK_THROWS_AS(write_tree(path, small_graph(), {}, Tree<W>()), InputError);
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(write_tree(path, small_graph(), {.stop = stop.get_token()}), Interrupted);
  CHECK_THROWS_AS(write_tree(folder / "absent/out.csv", small_graph(), {}), OutputError);
  CHECK(contents_of(path) == "old");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("an output keeps the old file's permissions, and writes through a link", "[io]") {
  ScratchFolder folder;
  const fs::path path = folder.write("out.csv", "old");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_file);
  fs::create_symlink(path, folder / "link.csv");
  write_tree(folder / "link.csv", small_graph(), {});
  CHECK_THAT(contents_of(path), StartsWith("vertex"));
  CHECK(fs::status(path).permissions() == private_file);
}

TEST_CASE("an output follows a link to a file that is not there yet", "[io]") {
  const ScratchFolder folder;
  fs::create_symlink("out.csv", folder / "link.csv");
  write_tree(folder / "link.csv", small_graph(), {});
  CHECK(fs::is_symlink(folder / "link.csv"));
  CHECK_THAT(contents_of(folder / "out.csv"), StartsWith("vertex"));
  fs::create_symlink("loop.csv", folder / "loop.csv");
  CHECK_THROWS_AS(write_tree(folder / "loop.csv", small_graph(), {}), OutputError);
}

TEST_CASE("a matrix has labels for its rows and columns, and no earlier run's files", "[io]") {
  const ScratchFolder folder;
  const auto graph = small_graph().with_labels(Labels::from_texts({"a", "b", "c"}));
  write_tree(folder / "out.npy", graph, {.predecessors = true});
  const auto writer = ResultWriter<W>::open(
      folder / "out.npy", graph,
      {.content = ResultLayout::Content::pairs, .count = 4, .targets_per_source = 2});
  for (const VertexPair pair : {VertexPair{2, 1}, {2, 0}, {0, 1}, {0, 0}}) {
    writer->add(pair, 1);
  }
  CHECK(fs::exists(folder / "out.predecessors.npy"));
  writer->commit();
  CHECK(contents_of(folder / "out.row_labels.txt") == "c\na\n");
  CHECK(contents_of(folder / "out.column_labels.txt") == "b\na\n");
  CHECK(file_count(folder) == 4);
}

TEST_CASE("a tree in pieces gives the files of a whole one", "[results]") {
  const ScratchFolder folder;
  const GraphOutline<W> outline{3, 2, 7, 9};
  const Tree<W> first{{0}, {0}, {no_vertex}, {0}, {2, 7, 7}, {}};
  const Tree<W> rest{{0}, {7, unreached<W>}, {0, no_vertex}, {0, no_vertex}, {2, 7, 7}, {}};
  for (const std::string name : {"out.csv", "out.npy", "out.chk"}) {
    const ResultLayout layout{.predecessors = name != "out.chk", .base = IdBase::one};
    const auto writer = ResultWriter<W>::open(folder / name, outline, layout);
    writer->add_piece(first);
    CHECK_THROWS_WITH(writer->commit(), ContainsSubstring("from vertex 1 on"));
    CHECK_THROWS_AS(writer->add_piece(small_tree()), InputError);
    writer->add_piece(rest);
    writer->commit();
    const std::string pieced = contents_of(folder / name);
    CHECK(pieced == write_tree(folder / name, small_graph(), layout));
  }
}

}  // namespace gpusssp::test
