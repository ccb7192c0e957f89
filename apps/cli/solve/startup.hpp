#pragma once

// Getting a solver ready, whether it holds a whole graph or a share.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "cli/ranks/ranks.hpp"
#include "cli/report/console.hpp"
#include "cli/solve/question.hpp"

namespace gpusssp::cli {

/// Starts CUDA beside the reading. The thread is detached so that an error need not wait for it.
[[nodiscard]] inline std::future<SolverOptions> start_backend(const SolveArguments& arguments,
                                                              int local_rank) {
  // CUDA would set up eight queues to the GPU, a quarter of its start and its end. One will do.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  std::packaged_task task(
      [options = arguments.solver, device = arguments.device, local_rank]() mutable {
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

/// Differs, as a rule, between processes that were given different values.
class Fingerprint {
 public:
  void add(const auto&... parts) { (add_one(parts), ...); }
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  template <class Part>
  void add_one(const Part& part) {
    if constexpr (std::is_same_v<Part, std::vector<Numbers>>) {
      for (const Numbers& column : part) {
        std::visit([&](auto values) { add_one(values); }, column.spans());
      }
    } else if constexpr (!std::ranges::range<Part>) {
      add_one(std::span(&part, 1));
    } else if constexpr (std::ranges::range<std::ranges::range_value_t<Part>>) {
      std::ranges::for_each(part, [&](const auto& inner) { add_one(inner); });
    } else {
      const std::span bytes = std::as_bytes(std::span(part));
      hash_ = (31 * hash_) + std::hash<std::string_view>()(
                                 {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
  }

  std::uint64_t hash_ = 0;
};

/// Shows the question's notices, and makes sure that all ranks have the same question and arrays.
void agree_on(const Question& question, const Ranks& ranks, const auto&... graph_arrays) {
  if (ranks.is_root()) {
    std::ranges::for_each(question.notices, notice);
  }
  if (ranks.size() == 1) {
    return;
  }
  const SolveArguments& arguments = question.arguments;
  const Query& query = question.query;
  Fingerprint print;
  print.add(query.sources, query.targets, query.pairing, question.no_through, graph_arrays...);
  if (question.network) {
    print.add(question.network->landings);
    for (const VertexTurn& turn : question.network->turns) {
      print.add(turn.from, turn.via, turn.to, turn.cost);
    }
  }
  for_each_parameter(query, [&](const char* /*name*/, const auto& value) { print.add(value); });
  print.add(arguments.cutoff.value_or(""), arguments.output.value_or(""), arguments.solver.reverse,
            arguments.predecessors, arguments.verify, arguments.partition,
            arguments.partition ? arguments.repeat.value_or(0) : 0);
  if (!ranks.all_agree(print.value())) {
    throw InputError(
        "the job's processes have different graphs or queries; --no-mpi lets each work alone");
  }
}

/// Says what makes the solvers slower than they might be; the root speaks for all if they have the
/// same to say. This waits for every rank, so that one which cannot start fails the job.
void mention_handicaps(const auto& solver, const Ranks& ranks) {
  const std::string& reason = solver.info().fallback_reason;
  for (const std::string& text :
       {reason.empty() ? "" : "solving on the CPU with Boost.Graph: " + reason,
        solver.memory_notice()}) {
    const bool is_common = ranks.all_agree(std::hash<std::string>()(text));
    if (!text.empty() && (!is_common || ranks.is_root())) {
      notice(is_common ? text : "rank " + std::to_string(ranks.rank()) + ": " + text);
    }
  }
}

}  // namespace gpusssp::cli
