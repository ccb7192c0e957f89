#include "search/stepping/search_runner.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include <gpusssp/error.hpp>

#include "device/kernel/metric.hpp"
#include "device/runtime/device.hpp"
#include "search/stepping/launch.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// The keys in which a search ends if its first ones overflow.
template <Weight W>
using LastMetric = std::conditional_t<FirstMetric<W>::is_narrow, WidenedMetric, FirstMetric<W>>;

double launch_limit_ms(int device, const Tuning& tuning) {
  // A watchdog allows two seconds or more, but the display freezes meanwhile.
  constexpr double beside_a_display_ms = 100;
  if (tuning.launch_ms > 0) {
    return tuning.launch_ms;
  }
  return has_watchdog(device) ? beside_a_display_ms : std::numeric_limits<double>::infinity();
}

template <Weight W>
std::size_t batch_size(const Teams& teams, std::span<const Search> searches,
                       const Request<W>& request) {
  // Arrays and paths stay in a workspace, which then cannot take another search.
  if (teams.whole_grid() || request.distances || request.estimates != nullptr ||
      request.wants_tree()) {
    return std::min<std::size_t>(searches.size(), teams.count());
  }
  return BatchPolicy::batch_size(searches.size(), teams.count(), searches.front().targets.size());
}

}  // namespace

template <Weight W>
SearchRunner<W>::SearchRunner(const GraphView<W>& graph, DeviceResources& device,
                              const Tuning& tuning, WorkspaceFit fit, bool estimates_fit_weights)
    : graph_(graph),
      device_(&device),
      tuning_(tuning),
      estimates_fit_weights_(estimates_fit_weights),
      launch_ms_(launch_limit_ms(device.index(), tuning)),
      blocks_(grid_blocks(tuning)),
      split_(SplitWorkspace::plan<W>(graph.estimate_count, blocks_, tuning, fit)),
      grid_(split_, device.context()),
      buffers_(blocks_ * BatchPolicy::max_searches_per_block, device.spilling_context()),
      trees_(graph, device, tuning, blocks_, split_.tree) {
  // The driver sets a kernel up at its first launch, which is therefore an empty one.
  const Turn turn(device, {});
  const Launch<W> empty{};
  SearchKernel<FirstMetric<W>>::start(empty, blocks_, device.stream());
  trees_.template derive<FirstMetric<W>>(0, [](std::size_t) { return TreeTask<W>{}; }, false, turn);
}

template <Weight W>
unsigned SearchRunner<W>::grid_blocks(const Tuning& tuning) {
  const unsigned blocks = std::min(SearchKernel<FirstMetric<W>>::resident_blocks(),
                                   SearchKernel<LastMetric<W>>::resident_blocks());
  return tuning.blocks == 0 ? blocks : std::min(blocks, tuning.blocks);
}

template <Weight W>
WorkspaceNeeds SearchRunner<W>::needs(Vertex vertex_count, const Tuning& tuning) {
  return SplitWorkspace::needs<W>(vertex_count, grid_blocks(tuning), tuning);
}

template <Weight W>
struct SearchRunner<W>::Run::Job {
  const Teams* teams;
  const Request<W>* request;
  Review review;
  const Turn* turn;
  Stopwatch stopwatch{};
  /// Some search took keys as wide as the distances.
  bool wide = false;
};

template <Weight W>
SearchRunner<W>::Run::Run(SearchRunner& runner, bool bounded)
    : runner_(&runner), policy_(runner.graph_.vertex_count, runner.graph_.arc_count, bounded) {}

template <Weight W>
Batch<W> SearchRunner<W>::Run::solve_next(std::span<const Search> searches,
                                          const Request<W>& request, const Review& review) {
  const Teams& teams = choose_teams(searches.size());
  if (std::isfinite(review.after_ms) && !policy_.has_timed_blocks()) {
    // A caller who has another way should soon learn what this one costs.
    searches = searches.first(std::min<std::size_t>(searches.size(), teams.count()));
  }
  const auto batch = searches.first(batch_size(teams, searches, request));
  const Turn turn(*runner_->device_, request.stop);
  Job job{&teams, &request, teams.whole_grid() ? review : Review{}, &turn};

  load(job, batch);
  if (!search(job)) {
    return {.solve_ms = job.stopwatch.elapsed_ms()};
  }
  if (request.wants_tree() && job.wide) {
    derive_trees<LastMetric<W>>(job, batch);
  } else if (request.wants_tree()) {
    derive_trees<FirstMetric<W>>(job, batch);
  }
  const double solve_ms = job.stopwatch.elapsed_ms();
  if (teams.whole_grid()) {
    policy_.observe(solve_ms, runner_->buffers_.reports()[0].summary.reached);
  } else {
    policy_.observe_blocks(solve_ms, batch.size(), teams.count());
  }

  const Workspaces& workspaces = teams.workspaces();
  return Batch<W>{
      batch.size(), solve_ms,
      runner_->trees_.rows(workspaces.rows<std::byte>(teams.layout().tree),
                           workspaces.rows<const Distance<W>>(teams.layout().distances)),
      [this, with_path = request.path](std::size_t index, Answer<W>& answer) {
        complete(index, with_path, answer);
      },
      runner_->buffers_.target_distances()};
}

template <Weight W>
double SearchRunner<W>::Run::least_ms(std::size_t searches) const {
  const bool fresh = blocks_.count() == 0;
  const std::size_t teams = fresh ? runner_->blocks_ : blocks_.count();
  return policy_.least_ms(searches, std::min(searches, teams), fresh);
}

/// The grid, or a block for each search, as far as half the free memory goes.
template <Weight W>
const Teams& SearchRunner<W>::Run::choose_teams(std::size_t searches) {
  const Tuning& tuning = runner_->tuning_;
  if (runner_->split_.host_bytes > 0) {
    return runner_->grid_;  // There was no room for even one whole workspace.
  }
  const auto pays = [&](std::size_t teams) {
    return tuning.batching == Tuning::Batching::automatic
               ? policy_.prefers_blocks(searches, teams, blocks_.count() == 0)
               : tuning.batching == Tuning::Batching::always && teams > 0;
  };
  const std::size_t wanted = std::min<std::size_t>(searches, runner_->blocks_);
  if (blocks_.count() == 0 && pays(wanted)) {
    const auto layout = WorkspaceLayout::plan<W>(runner_->graph_.estimate_count, 1, tuning);
    const DeviceContext device = runner_->device_->context();
    const std::size_t fitting = std::min(wanted, device.allocator->free_bytes() / 2 / layout.bytes);
    try {
      if (pays(fitting)) {
        blocks_ = Teams(layout, static_cast<unsigned>(fitting), device);
      }
    } catch (const OutOfDeviceMemory&) {
      return runner_->grid_;  // Another thread or process took the memory first.
    }
  }
  return pays(std::min<std::size_t>(wanted, blocks_.count())) ? blocks_ : runner_->grid_;
}

template <Weight W>
void SearchRunner<W>::Run::load(const Job& job, std::span<const Search> batch) {
  const Request<W>& request = *job.request;
  const std::span distances = request.starting_costs;
  runner_->buffers_.load(batch, distances.first(distances.empty() ? 0 : count_sources(batch)));
  if (request.estimates != nullptr) {
    const Vertex vertices = runner_->graph_.vertex_count;
    copy_rows_async<Distance<W>>(
        job.teams->workspaces().template rows<Distance<W>>(job.teams->layout().distances),
        {request.estimates, vertices}, vertices, batch.size(), runner_->device_->stream());
  }
}

/// Leaves final estimates in the workspaces, and says so, unless the review gives up.
template <Weight W>
bool SearchRunner<W>::Run::search(Job& job) {
  const Request<W>& request = *job.request;
  if constexpr (FirstMetric<W>::is_narrow) {
    const std::span tasks = runner_->buffers_.tasks();
    const std::size_t starts = tasks.back().first_source + tasks.back().source_count;
    const auto is_wide = [](Distance<W> start) { return start > FirstMetric<W>::max_key; };
    job.wide =
        request.estimates != nullptr
            ? !runner_->estimates_fit_weights_
            : std::ranges::any_of(
                  request.starting_costs.first(std::min(starts, request.starting_costs.size())),
                  is_wide);
    if (!job.wide) {
      if (!launch_to_the_end<FirstMetric<W>>(job)) {
        return false;
      }
      job.wide = redirect_overflowed(tasks.size() <= job.teams->count());
      if (!job.wide) {
        return true;
      }
    }
  }
  return launch_to_the_end<LastMetric<W>>(job);
}

/// Launches again for as long as searches are paused, for the watchdog or for a review.
template <Weight W>
template <class Metric>
bool SearchRunner<W>::Run::launch_to_the_end(Job& job) {
  const TaskBuffers<W>& buffers = runner_->buffers_;
  Launch<W> launch{};
  launch.graph = runner_->graph_;
  launch.workspaces = job.teams->workspaces();
  launch.whole_grid = job.teams->whole_grid();
  launch.cutoff = job.request->cutoff.value_or(unreached<W>);
  launch.delta = job.request->delta.value_or(0);
  launch.signal =
      job.turn->signal(std::isfinite(std::min(runner_->launch_ms_, job.review.after_ms)));
  launch.tuning = launch.whole_grid ? runner_->tuning_ : for_one_block(runner_->tuning_);
  for (;;) {
    buffers.send(launch);
    SearchKernel<Metric>::start(
        launch,
        launch.whole_grid ? runner_->blocks_ : std::min(job.teams->count(), launch.task_count),
        runner_->device_->stream());
    job.turn->wait(std::min(runner_->launch_ms_, job.review.after_ms - job.stopwatch.elapsed_ms()));

    bool unfinished = false;
    for (std::size_t i = 0; i < launch.task_count; ++i) {
      const Status status = buffers.reports()[i].status;
      if (status == Status::interrupted) {
        throw Interrupted();
      }
      if (status != Status::waiting) {
        buffers.tasks()[i].start =
            status == Status::paused ? SearchTask::Start::resume : SearchTask::Start::skip;
      }
      unfinished = unfinished || status == Status::paused;
    }
    if (!unfinished) {
      return true;
    }
    if (const double elapsed_ms = job.stopwatch.elapsed_ms(); elapsed_ms >= job.review.after_ms) {
      // A hub reaches many vertices that are far from settled, and visits count repeats.
      const Report<W>& report = buffers.reports()[0];
      const auto reached = static_cast<double>(report.summary.reached);
      if (job.review.gives_up(elapsed_ms, std::min<double>(report.visits, reached))) {
        return false;
      }
      job.review.after_ms = 2 * elapsed_ms;
    }
  }
}

/// Sets up the tasks for a launch in wide keys, and says whether any needs it.
template <Weight W>
bool SearchRunner<W>::Run::redirect_overflowed(bool workspaces_intact) {
  const TaskBuffers<W>& buffers = runner_->buffers_;
  bool any = false;
  for (std::size_t i = 0; i < buffers.tasks().size(); ++i) {
    if (buffers.reports()[i].status == Status::overflowed) {
      buffers.reports()[i].status = Status::waiting;
      buffers.tasks()[i].start =
          workspaces_intact ? SearchTask::Start::widen : SearchTask::Start::fresh;
      any = true;
    }
  }
  return any;
}

template <Weight W>
template <class Metric>
void SearchRunner<W>::Run::derive_trees(const Job& job, std::span<const Search> batch) {
  const TaskBuffers<W>& buffers = runner_->buffers_;
  const Workspaces& workspaces = job.teams->workspaces();
  const WorkspaceLayout& layout = workspaces.layout;
  const auto task_of = [&](std::size_t index) {
    const auto team = static_cast<unsigned>(index);
    const SearchTask& task = buffers.tasks()[index];
    const Report<W>& report = buffers.reports()[index];
    const bool bounded =
        job.request->cutoff.value_or(unreached<W>) != unreached<W> || task.target_count > 0;
    return TreeTask<W>{
        .estimates = workspaces.array<std::byte>(
            team, Metric::is_narrow ? layout.narrow_estimates : layout.distances),
        .touched = bounded ? workspaces.array<std::uint8_t>(team, layout.touched) : nullptr,
        .sources = task.sources,
        .starting_costs = buffers.starting_costs(index),
        .source_count = task.source_count,
        .target = job.request->path ? batch[index].targets.front() : no_vertex,
        .farthest = report.summary.max_distance,
        .pulled_beyond = report.pulled_beyond,
        .workspace = workspaces.array<std::byte>(team, layout.tree)};
  };
  // A search that overflowed has no tree, and ends the run when its turn comes.
  const std::span reports = buffers.reports();
  const auto overflowed = std::ranges::find(reports, Status::overflowed, &Report<W>::status);
  runner_->trees_.template derive<Metric>(overflowed - reports.begin(), task_of,
                                          job.request->nearest_sources, *job.turn);
}

template <Weight W>
void SearchRunner<W>::Run::complete(std::size_t index, bool with_path, Answer<W>& answer) const {
  const Report<W>& report = runner_->buffers_.reports()[index];
  if (report.status == Status::overflowed) {
    throw InputError(std::is_integral_v<W> ? "a distance exceeds 2^64 - 2"
                                           : "a distance overflows the weights' type");
  }
  answer.summary += report.summary;
  answer.statistics = report.statistics;
  if (with_path) {
    answer.paths.vertices = runner_->trees_.fetch_path(index);
  }
}

#define GPUSSSP_INSTANTIATE(W) template class SearchRunner<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
