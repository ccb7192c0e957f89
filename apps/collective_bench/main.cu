// Prints a Markdown table of the collectives' times beside CUB's, and fails if a result differs.

#include <exception>
#include <iomanip>
#include <iostream>
#include <string_view>

#include <cuda_runtime.h>

#include "comparisons.cuh"
#include "timing.cuh"

namespace gpusssp::bench {
namespace {

constexpr Count fewest_elements = 1'000;
constexpr Count most_elements = 100'000'000;

void print_rows(std::string_view name, Microseconds (*compare)(Count)) {
  for (Count count = fewest_elements; count <= most_elements; count *= 10) {
    const Microseconds times = compare(count);
    std::cout << "| " << name << " | " << count << " | " << std::fixed << std::setprecision(1)
              << times.collective << " | " << times.cub << " | " << std::setprecision(0)
              << 100 * times.cub / times.collective << "% |\n";
  }
}

void print_table() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::cout << static_cast<const char*>(device.name) << "\n\n"
            << "| Collective | Elements | Time (µs) | CUB (µs) | Share of CUB's throughput |\n"
            << "|---|--:|--:|--:|--:|\n";
  print_rows("merge", compare_merge<256>);
  print_rows("copy_if", compare_copy_if<512>);
  print_rows("reduce", compare_reduce<512>);
  print_rows("sort_by_key", compare_sort<256>);
}

}  // namespace
}  // namespace gpusssp::bench

int main() {
  try {
    gpusssp::bench::print_table();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "collective_bench: " << error.what() << '\n';
    return 1;
  }
}
