// Other projects' own test files for these formats.

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/arcs.hpp"
#include "support/files.hpp"
#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// The first fragment that a file's path holds gives the reason to refuse it.
constexpr auto refusals = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"vector", "vector"},
    {"bad_value_", "vector"},
    {"array", "dense"},
    {"truncated_header", "dense"},
    {"complex", "complex"},
    {"hermitian_row", "complex"},
    {"skew", "negative"},
    {"graphblas", "not square"},
    {"3by4", "not square"},
    {"bad_value", "not a number"},
    {"invalid_bad", "banner"},
    {"dimensions_out_of_range", "negative"},
    {"indices_out_of_range", "line"},
    {"too_long", "declares 3 entries"},
    {"truncated_lines", "cut off"},
    {"truncated_line_", "the line ends before"},
    {"gt_int64", "too large"},
    {"gt_float", "out of range"},
    {"nist_ex1", "negative"},
    {"Hamrle1", "negative"},
    {"LFAT5", "negative"},
    {"tiny_05", "negative"},
    {"/4.graph", "format code"},
});

bool is_graph_file(const fs::path& path) {
  const std::set<std::string> extensions{".mtx", ".matrixmarket", ".gr",       ".graph",
                                         ".el",  ".wel",          ".edgelist", ".konect"};
  return extensions.contains(detail::io::format_extension(path));
}

Graph<double> load(const std::string& name) {
  return read_graph<double>(shared_file("formats/" + name));
}

/// Without loops and repeats, as GAP counts arcs.
std::set<std::pair<Vertex, Vertex>> simple_arcs(const Graph<double>& graph) {
  std::set<std::pair<Vertex, Vertex>> arcs;
  for (const Arc<double>& arc : arcs_of(graph)) {
    if (arc.tail != arc.head) {
      arcs.emplace(arc.tail, arc.head);
    }
  }
  return arcs;
}

std::multiset<std::tuple<Vertex, Vertex, double>> arc_set(const Graph<double>& graph) {
  std::multiset<std::tuple<Vertex, Vertex, double>> arcs;
  for (const auto [tail, head, weight] : arcs_of(graph)) {
    arcs.emplace(tail, head, weight);
  }
  return arcs;
}

}  // namespace

TEST_CASE("every file of other projects loads, or is refused for the true reason", "[io][shared]") {
  const fs::path folder = shared_file("formats");
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (!is_graph_file(path)) {
      continue;
    }
    ++files;
    const std::string name = path.lexically_relative(folder);
    CAPTURE(name);
    const auto* const refusal = std::ranges::find_if(
        refusals, [&](const auto& rule) { return name.find(rule.first) != std::string::npos; });
    if (refusal == refusals.end()) {
      CHECK_NOTHROW(read_graph_file(path));
    } else {
      // The reason follows the file's name, which may hold the same word.
      const std::string message = outcome_of([&] { return read_graph_file(path); });
      REQUIRE_THAT(message, StartsWith("refused: " + path.string()));
      CHECK_THAT(message.substr(9 + path.string().size()),
                 ContainsSubstring(std::string(refusal->second)));
    }
  }
  CHECK(files > 100);
}

TEST_CASE("one graph in two encodings loads the same", "[io][shared]") {
  const auto binary = arc_set(load("galois/rome99.gr"));  // A skip must not happen within a CHECK.
  CHECK((binary == arc_set(load("../graphs/rome99.gr"))));
  for (const std::string name : {"symmetric", "pattern_symmetric", "hermitian_real"}) {
    const std::string stem = "fast_matrix_market/tests/matrices/symmetry/coordinate_" + name;
    CHECK(arc_set(load(stem + "_row.mtx")) == arc_set(load(stem + "_row_general.mtx")));
  }
  for (const std::string name : {"02", "03", "04"}) {
    CHECK(simple_arcs(load("networkit/tiny_" + name + ".graph")) ==
          simple_arcs(load("networkit/tiny_01.graph")));
  }
  CHECK(arc_set(load("networkit/comments.edgelist")) ==
        arc_set(load("networkit/spaceseparated.edgelist")));
}

TEST_CASE("GAP's graph has the 53 arcs that GAP finds, in every encoding", "[io][shared]") {
  for (const std::string name : {"4.el", "4.wel", "4.gr", "4.mtx", "4w.mtx", "4w.graph"}) {
    CAPTURE(name);
    const auto arcs = simple_arcs(load("gapbs/graphs/" + name));
    CHECK(arcs.size() == 53);
  }
}

}  // namespace gpusssp::test
