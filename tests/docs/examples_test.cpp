// The docs' C++ examples, as they stand there. Each test declares what its example takes as given.

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <vector>

#include <boost/graph/adjacency_list.hpp>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/boost_graph.hpp>
#include <gpusssp/gpusssp.hpp>

#include "examples/untested.inc"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using Vertices = std::vector<Vertex>;
using Reals = std::vector<double>;

/// The way from 0 to 2 takes the lighter of two parallel arcs to 1.
Graph<double> town() {
  const std::vector<Arc<double>> arcs{{1, 2, 3}, {0, 1, 5}, {0, 2, 9}, {0, 1, 4}};
  return Graph<double>::from_arcs(3, arcs);
}

}  // namespace

TEST_CASE("the docs' first example", "[docs]") {
  ScratchFolder folder;
  folder.write("USA-road-d.NY.gr.gz", contents_of(data_file("town.gr")));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
#include "examples/library_1.inc"
  std::filesystem::current_path(before);
  CHECK(tree.distances[42] == 39);
  CHECK(path.back() == 42);
}

TEST_CASE("the docs' matrix with a sum", "[docs]") {
  const Graph<double> graph = town();
  const Vertices homes{0, 1};
  const Vertices shops{2};
  const Reals lengths{30, 1, 2, 10};
  std::vector<Reals> rows;
  const auto use = [&](const Reals& times, const Reals& sums) {
    rows.push_back({times[0], sums[0]});
  };
#include "examples/library_3.inc"
  CHECK(rows == std::vector<Reals>{{7, 40}, {3, 30}});
}

TEST_CASE("the docs' raster", "[docs]") {
#include "examples/rasters_1.inc"
  CHECK(route.distance == 32);
}

TEST_CASE("the docs' route between places", "[docs]") {
  const std::filesystem::path map = data_file("town.osm");
#include "examples/maps_1.inc"
  CHECK(line.front() == landings[0].point);
  CHECK(line.back() == landings[1].point);
  CHECK(line.size() > answer.paths.vertices.size());
}

TEST_CASE("the docs' result file", "[docs]") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "matrix.csv";
  const Graph<double> graph = town();
  Solver solver(graph);
  const Vertices ends{0, 2};
  const Query query{.sources = ends, .targets = ends};
#include "examples/library_7.inc"
  CHECK(contents_of(path) == "source,target,distance\n0,0,0\n0,2,7\n2,0,inf\n2,2,0\n");
}

TEST_CASE("the docs' loads", "[docs]") {
  Solver solver(town(), {.keep_arcs = true});
  const Vertices zones{0, 2};
  const Reals trips{0, 10, 1, 0};
#include "examples/library_4.inc"
  CHECK(loads.arcs == Reals{10, 0, 0, 10});
  CHECK(loads.unserved == std::vector<std::size_t>{2});
}

TEST_CASE("the docs' new weights", "[docs]") {
  Solver solver(town(), {.keep_arcs = true});
  const Reals times{1, 2, 9, 1};
  const std::vector<std::uint8_t> mask{0, 0, 0, 1};
#include "examples/library_5.inc"
  CHECK(solver.route(0, 2).distance == 3);
}

TEST_CASE("the docs' equilibrium", "[docs]") {
  const Graph<double> graph = town();
  const Vertices zones{0, 2};
  const Reals trips{0, 10, 0, 0};
  const Reals capacities{100};
#include "examples/library_6.inc"
  CHECK(found.loads == Reals{10, 0, 0, 10});
}

TEST_CASE("the docs' Boost graph", "[docs]") {
  struct Street {
    double length;
  };
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Street>
      streets(2);
  add_edge(0, 1, {1.5}, streets);
#include "examples/library_2.inc"
  CHECK(tree.distances == Reals{0, 1.5});
}

}  // namespace gpusssp::test
