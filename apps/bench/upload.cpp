// Times a solver's upload beside a plain cudaMemcpy of the same arrays.

#include <memory>
#include <span>
#include <variant>

#include <gpusssp/solver.hpp>

#include "benchmarks.hpp"
#include "cuda_check.hpp"
#include "timing.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

struct Sample {
  double plain_ms = 0;
  double upload_ms = 0;
  double prepare_ms = 0;
  std::size_t peak_bytes = 0;
};

/// Allocating is left out, though a solver's time includes it.
double plain_copy_ms(const auto& array) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, array.size_bytes()));
  const std::unique_ptr<void, decltype(&cudaFree)> owner(memory, cudaFree);
  return wall_ms([&] {
    check(cudaMemcpy(memory, array.data(), array.size_bytes(), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  });
}

template <Weight W>
Sample measure(const Graph<W>& graph) {
  const double plain_ms = plain_copy_ms(graph.offsets()) + plain_copy_ms(graph.heads()) +
                          plain_copy_ms(graph.weights());
  const Solver solver(graph, {.backend = Backend::gpu, .hierarchy = Hierarchy::off});
  return {plain_ms, solver.info().upload_ms, solver.info().prepare_ms, solver.peak_device_bytes()};
}

}  // namespace

void time_uploads(const Arguments& arguments) {
  Table::row("graph", "plain_copy_ms", "upload_ms", "ratio", "prepare_ms", "device_MB");
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, 0, arguments.seed);
    std::vector<Sample> samples(arguments.repeats);
    for (Sample& sample : samples) {
      sample = std::visit([](const auto& graph) { return measure(graph); }, workload.graph);
    }
    const double plain_ms = median(samples, &Sample::plain_ms).plain_ms;
    const double upload_ms = median(samples, &Sample::upload_ms).upload_ms;
    Table::row(workload.name, plain_ms, upload_ms, plain_ms / upload_ms,
               median(samples, &Sample::prepare_ms).prepare_ms, samples[0].peak_bytes / 1'000'000);
  }
}

}  // namespace gpusssp::bench
