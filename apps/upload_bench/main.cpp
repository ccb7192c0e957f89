// Times a solver's upload of graph files beside a plain cudaMemcpy of the same arrays, in turns.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <memory>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

#include <cuda_runtime_api.h>

#include <gpusssp/read.hpp>
#include <gpusssp/solver.hpp>

namespace {

constexpr int runs = 5;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

/// Allocating is left out, though a solver's time includes it.
double plain_copy_ms(std::span<const std::byte> array) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, array.size()));
  const std::unique_ptr<void, decltype(&cudaFree)> owner(memory, cudaFree);
  const auto start = std::chrono::steady_clock::now();
  check(cudaMemcpy(memory, array.data(), array.size(), cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <gpusssp::Weight W>
void print_row(const char* name, const gpusssp::Graph<W>& graph) {
  std::vector<double> plain;
  std::vector<double> upload;
  std::vector<double> prepare;
  std::size_t peak_bytes = 0;
  for (int run = 0; run < runs; ++run) {
    plain.push_back(plain_copy_ms(std::as_bytes(graph.offsets())) +
                    plain_copy_ms(std::as_bytes(graph.heads())) +
                    plain_copy_ms(std::as_bytes(graph.weights())));
    const gpusssp::Solver solver(
        graph, {.backend = gpusssp::Backend::gpu, .hierarchy = gpusssp::Hierarchy::off});
    upload.push_back(solver.info().upload_ms);
    prepare.push_back(solver.info().prepare_ms);
    peak_bytes = solver.peak_device_bytes();
  }
  std::cout << "| " << name << " | " << median(plain) << " | " << median(upload) << " | "
            << median(plain) / median(upload) << " | " << median(prepare) << " | "
            << peak_bytes / 1'000'000 << " |\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: gpusssp-upload-bench GRAPH...\n";
    return 2;
  }
  try {
    std::cout << "| Graph | Plain copy, ms | Upload, ms | Ratio | Preparation after it, ms "
                 "| Peak, MB |\n|---|--:|--:|--:|--:|--:|\n"
              << std::fixed << std::setprecision(1);
    for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
      std::visit([&](const auto& graph) { print_row(path, graph); },
                 gpusssp::read_graph_file(path).graph);
    }
  } catch (const std::exception& error) {
    std::cerr << "gpusssp-upload-bench: " << error.what() << '\n';
    return 1;
  }
}
