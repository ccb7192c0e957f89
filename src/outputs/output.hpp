#pragma once

// An output makes columns from searches. Each has a folder here, with its pass on the CPU, its pass
// on the GPU and its check, and is listed in `outputs.cpp`.

#include <memory>
#include <span>
#include <string_view>

#include "query/engine.hpp"
#include "verify/certificate.hpp"

namespace gpusssp::detail {

namespace cpu {
template <Weight W>
class Pass;
template <Weight W>
struct Job;
}  // namespace cpu

namespace gpu {
template <Weight W>
class Pass;
template <Weight W>
struct Job;
}  // namespace gpu

template <Weight W>
struct Evidence;

template <Weight W>
struct Output {
  bool (*is_asked)(const Query& query);
  /// Throws InputError unless its part of the query makes sense, and notes what it needs.
  void (*plan)(Plan<W>& plan);
  std::unique_ptr<cpu::Pass<W>> (*cpu_pass)(const cpu::Job<W>& job);
  /// Null in a build without CUDA.
  std::unique_ptr<gpu::Pass<W>> (*gpu_pass)(const gpu::Job<W>& job);
  /// It may rely on the checks of the outputs before it.
  Finding (*check)(const Evidence<W>& evidence);
};

template <Weight W>
[[nodiscard]] std::span<const Output<W>> all_outputs();

/// These throw InputError.
void require(bool holds, const char* message);
/// For `count` finite numbers from `lowest` on, one `for_each` of something.
void require_numbers(std::span<const double> numbers, std::string_view name, std::size_t count,
                     std::string_view for_each, double lowest);

}  // namespace gpusssp::detail
