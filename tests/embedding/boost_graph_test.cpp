#include <gpusssp/boost_graph.hpp>

#include <cstdint>
#include <vector>

#include <boost/graph/adjacency_list.hpp>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/solver.hpp>

namespace gpusssp {
namespace {

TEST_CASE("an undirected Boost graph's edges go both ways", "[embedding]") {
  struct Street {
    double length;
  };
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, Street>
      streets(4);
  add_edge(0, 1, {1.5}, streets);
  add_edge(2, 1, {2}, streets);
  const Graph<double> graph = from_boost_graph(streets, get(&Street::length, streets));
  CHECK(Solver(graph).solve(0).distances == std::vector<double>{0, 1.5, 3.5, unreached<double>});
}

TEST_CASE("a Boost graph may have its own index map and signed weights", "[embedding]") {
  struct Place {
    int number;
  };
  boost::adjacency_list<boost::listS, boost::listS, boost::directedS, Place,
                        boost::property<boost::edge_weight_t, int>>
      places;
  const auto convert = [&] {
    return from_boost_graph(places, get(boost::edge_weight, places), get(&Place::number, places));
  };
  auto* const one = add_vertex(Place{1}, places);
  auto* const zero = add_vertex(Place{0}, places);
  add_edge(one, zero, 7, places);

  const Graph<std::uint32_t> graph = convert();
  CHECK(graph.arc_count() == 1);
  CHECK(Solver(graph).route(1, 0).distance == 7);

  SECTION("a negative weight") {
    add_edge(zero, one, -1, places);
    CHECK_THROWS_AS(convert(), InputError);
  }
  SECTION("an index outside the graph") {
    places[one].number = 2;
    CHECK_THROWS_AS(convert(), InputError);
  }
}

}  // namespace
}  // namespace gpusssp
