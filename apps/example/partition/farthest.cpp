#include <cstdint>
#include <exception>
#include <iostream>

#include <gpusssp/partition.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    const auto share = gpusssp::read_graph_share<std::uint32_t>("graph.gr", rank, ranks);
    gpusssp::PartitionedSolver solver(MPI_COMM_WORLD, share);
    const auto tree = solver.solve(0);  // tree.distances[i] is that of tree.first_vertex + i
    if (rank == 0) {
      std::cout << tree.summary.max_distance << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
