#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <span>

#include "device/graph/graph_view.hpp"
#include "device/kernel/tuning.hpp"
#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "search/delivery.hpp"
#include "search/stepping/batch_policy.hpp"
#include "search/stepping/task_buffers.hpp"
#include "search/stepping/teams.hpp"
#include "search/tree/tree_deriver.hpp"

namespace gpusssp::detail::gpu {

/// A look at a search on the grid that is taking long, by a caller who has another way.
struct Review {
  /// The first look comes after this long, and each later one after twice the time so far.
  double after_ms = std::numeric_limits<double>::infinity();
  /// Hears of the time so far, and of how many vertices it has got to.
  std::function<bool(double elapsed_ms, double reached)> gives_up = nullptr;
};

/// Runs the search kernel on one prepared graph. The device must be current throughout.
template <Weight W>
class SearchRunner {
 public:
  class Run;

  /// `estimates_fit_weights`: estimates to start from never outgrow `W`, so narrow keys can take
  /// them.
  SearchRunner(const GraphView<W>& graph, DeviceResources& device, const Tuning& tuning,
               WorkspaceFit fit, bool estimates_fit_weights = false);

  /// How many blocks a search on the whole of the current device takes. It loads the kernels.
  [[nodiscard]] static unsigned grid_blocks(const Tuning& tuning);
  /// The memory that a runner holds for as long as it lives.
  [[nodiscard]] static WorkspaceNeeds needs(Vertex vertex_count, const Tuning& tuning);

  [[nodiscard]] unsigned blocks() const { return blocks_; }

 private:
  GraphView<W> graph_;
  DeviceResources* device_;
  Tuning tuning_;
  bool estimates_fit_weights_;
  /// How long one launch may take.
  double launch_ms_;
  unsigned blocks_;
  SplitWorkspace split_;
  Teams grid_;
  TaskBuffers<W> buffers_;
  TreeDeriver<W> trees_;
};

/// Searches that share a request, solved a batch at a time. It holds the memory that they need.
template <Weight W>
class SearchRunner<W>::Run {
 public:
  /// `bounded`: they have a cutoff or targets.
  Run(SearchRunner& runner, bool bounded);
  Run(const Run&) = delete;
  Run(Run&&) = delete;
  Run& operator=(const Run&) = delete;
  Run& operator=(Run&&) = delete;
  ~Run() { runner_->buffers_.shrink(); }

  /// Solves the first few of `searches`, which `request` starts as it starts its first. The results
  /// last until the next call. The batch is empty if `review` gives up.
  [[nodiscard]] Batch<W> solve_next(std::span<const Search> searches, const Request<W>& request,
                                    const Review& review = {});

  /// Gives back the memory of its batches, and ends the results of the last.
  void release() { blocks_ = Teams(); }

  [[nodiscard]] bool is_informed() const { return policy_.is_informed(); }
  /// The least that this many more would take, going by those so far.
  [[nodiscard]] double least_ms(std::size_t searches) const;

 private:
  /// What the launches of one batch share.
  struct Job;

  [[nodiscard]] const Teams& choose_teams(std::size_t searches);
  void load(const Job& job, std::span<const Search> batch);
  [[nodiscard]] bool search(Job& job);
  template <class Metric>
  [[nodiscard]] bool launch_to_the_end(Job& job);
  [[nodiscard]] bool redirect_overflowed(bool workspaces_intact);
  template <class Metric>
  void derive_trees(const Job& job, std::span<const Search> batch);
  void complete(std::size_t index, bool with_path, Answer<W>& answer) const;

  SearchRunner* runner_;
  BatchPolicy policy_;
  /// A workspace for each block, once that pays.
  Teams blocks_;
};

}  // namespace gpusssp::detail::gpu
