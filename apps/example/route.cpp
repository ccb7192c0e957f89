#include <cstdint>
#include <iostream>

#include <gpusssp/gpusssp.hpp>

int main() try {
  const auto graph = gpusssp::read_graph<std::uint32_t>("data/town.gr");
  gpusssp::Solver solver(graph);  // uploads and prepares once
  const auto tree = solver.solve(0, {.predecessors = true});
  std::cout << tree.distances[42] << " by way of";
  for (const gpusssp::Vertex vertex : tree.path_to(42)) {
    std::cout << ' ' << vertex;
  }
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
