#pragma once

// Getting a solver ready, whether it holds a whole graph or a share.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "arguments.hpp"
#include "question.hpp"
#include "ranks.hpp"

namespace gpusssp::cli {

/// Starts CUDA beside the reading. The thread is detached so that an error need not wait for it.
[[nodiscard]] inline std::future<SolverOptions> start_backend(const SolveArguments& arguments,
                                                              int local_rank) {
  // CUDA would set up eight queues to the GPU, a quarter of its start and its end. One will do.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  const SolverOptions asked{.backend = arguments.backend,
                            .reverse = arguments.reverse,
                            .hierarchy = arguments.hierarchy,
                            .device_memory = arguments.device_memory};
  std::packaged_task task([asked, device = arguments.device, local_rank] {
    SolverOptions options = asked;
    if (options.backend != Backend::cpu) {
      // The ranks on a machine take its GPUs in turn.
      options.device = device.value_or(local_rank % std::max(gpu_count(), 1));
      static_cast<void>(why_gpu_unusable(options.device));
    }
    return options;
  });
  std::future<SolverOptions> started = task.get_future();
  std::thread(std::move(task)).detach();
  return started;
}

template <Weight W>
[[nodiscard]] SolveOptions<W> solve_options(const SolveArguments& arguments, const Query& query,
                                            const std::stop_token& stop) {
  const bool has_targets = !query.targets.empty();
  return {.distances = has_targets || arguments.verify ||
                       (arguments.writes_distances() && !arguments.total_file),
          .predecessors = arguments.predecessors || (arguments.verify && query.arcs),
          .cutoff = parse_cutoff<W>(arguments.cutoff),
          .delta = arguments.delta,
          .stop = stop};
}

/// Empty unless the CPU stands in for a GPU.
[[nodiscard]] inline std::string fallback_notice(const SolverInfo& solver) {
  const std::string& reason = solver.fallback_reason;
  return reason.empty() ? "" : "solving on the CPU with Boost.Graph: " + reason;
}

/// Differs, as a rule, between processes that were asked different things.
class Fingerprint {
 public:
  Fingerprint(const SolveArguments& arguments, const Question& question) {
    const Query& query = question.query;
    add(query.sources, query.targets, query.vertex_values, query.demand, question.no_through);
    std::ranges::for_each(query.sums, [&](std::span<const double> column) { add(column); });
    add(std::array{query.k_nearest, arguments.partition ? arguments.repeat.value_or(0) : 0},
        arguments.cutoff.value_or(""), arguments.output.value_or(""));
    add(std::array{arguments.nearest, arguments.reverse, arguments.predecessors, arguments.verify,
                   arguments.target.has_value(), query.pairing == Pairing::pairs, query.arcs,
                   query.paths, query.reached_only, arguments.partition});
  }

  Fingerprint& add(const auto&... ranges) {
    for (const std::span<const std::byte> bytes :
         {std::span<const std::byte>(std::as_bytes(std::span(ranges)))...}) {
      hash_ = (31 * hash_) + std::hash<std::string_view>()(
                                 {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

/// This also waits for every rank to be ready, so that one which cannot start fails the job.
inline void require_agreement(const Ranks& ranks, const Fingerprint& fingerprint) {
  if (!ranks.all_agree(fingerprint.value())) {
    throw InputError(
        "the job's processes have different graphs or queries; --no-mpi lets each work alone");
  }
}

}  // namespace gpusssp::cli
