#pragma once

// Getting a solver ready, whether it holds a whole graph or a share.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "cli/ranks/ranks.hpp"
#include "cli/report/console.hpp"
#include "cli/solve/question.hpp"

namespace gpusssp::cli {

/// Chooses where to solve. Starting CUDA takes longer than a core needs for a tiny job. So it
/// starts beside the reading of a large file, and after a small one only if the job calls for it.
class BackendChoice {
 public:
  BackendChoice(const SolveArguments& arguments, const Ranks& ranks)
      : given_(arguments.solver), may_be_tiny_(ranks.size() == 1 && may_be_tiny(arguments)) {
    // CUDA would set up eight queues to the GPU, a quarter of its start and its end. One will do.
    ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    if (may_be_tiny_) {
      return;
    }
    std::packaged_task task(
        [options = given_, device = arguments.device, rank = ranks.local_rank()]() mutable {
          if (options.backend != Backend::cpu) {
            // The ranks on a machine take its GPUs in turn.
            options.device = device.value_or(rank % std::max(gpu_count(), 1));
            static_cast<void>(why_gpu_unusable(options.device));
          }
          return options;
        });
    started_ = task.get_future();
    std::thread(std::move(task)).detach();  // An error need not wait for it.
  }

  /// `size` counts a graph's vertices and arcs, or a raster's cells. Call it once.
  [[nodiscard]] SolverOptions options_for(const Query& query, std::uint64_t size) {
    if (!may_be_tiny_) {
      return started_.get();
    }
    constexpr double least_gpu_work = 500'000;
    const bool is_one = query.pairing == Pairing::nearest && query.k_nearest == 0;
    const auto searches = static_cast<double>(is_one ? 1 : query.sources.size());
    if (searches * static_cast<double>(size) < least_gpu_work) {
      given_.backend = Backend::cpu;
    }
    return given_;
  }

 private:
  [[nodiscard]] static bool may_be_tiny(const SolveArguments& arguments) {
    const SolverOptions& solver = arguments.solver;
    const bool is_about_the_gpu = arguments.verify || arguments.stats || arguments.repeat ||
                                  arguments.delta || arguments.device || solver.device_memory ||
                                  solver.hierarchy == Hierarchy::on || arguments.partition;
    const std::uintmax_t most_bytes = arguments.raster.is_given ? 4 << 20 : 1 << 20;
    std::error_code error;  // What is no plain file then has the largest size.
    return solver.backend == Backend::automatic && !is_about_the_gpu && !arguments.is_study() &&
           std::filesystem::file_size(arguments.graph.path, error) <= most_bytes;
  }

  SolverOptions given_;
  bool may_be_tiny_;
  std::future<SolverOptions> started_;
};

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
