#include "search/dispatcher.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include <gpusssp/error.hpp>

#include "search/hierarchy/build/build.hpp"
#include "search/hierarchy/rounding_policy.hpp"
#include "search/hierarchy/survey.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
double latest_start(const Request<W>& request) {
  const std::span starts = request.starting_costs;
  return starts.empty() ? 0 : static_cast<double>(std::ranges::max(starts));
}

}  // namespace

template <Weight W>
struct Dispatcher<W>::Run {
  SearchRunner<W>::Run plain;
  bool has_targets;
  double latest_start;
  /// A plain search was given up for taking too long, or is foreseen to.
  bool proved_slow = false;
  /// How much sooner the best hierarchy would have done those so far.
  double lost_ms = 0;

  /// Where the clock has no say: the trials so far, what they reached, and whether the choice is
  /// made.
  unsigned trials = 0;
  double reached = 0;
  bool has_chosen = false;
};

template <Weight W>
Dispatcher<W>::Dispatcher(SortedRows<W> rows, const MemoryPlan& plan,
                          const SearcherOptions& options, std::optional<double> thinness,
                          DeviceResources& device)
    : device_(&device),
      mode_(plan.is_whole() ? options.hierarchy : Hierarchy::off),
      tuning_(options.tuning),
      graph_(std::move(rows), plan.room_for_copies, tuning_, device),
      plain_(graph_.view(), device, tuning_, plan.workspace),
      policy_({graph().vertex_count, graph().arc_count}, plain_.blocks()),
      rounds_(std::is_floating_point_v<W> && mode_ != Hierarchy::off &&
              !survey_weights(graph(), device.spilling_context())
                   .template sums_exactly<W>(graph().vertex_count)) {
  if (mode_ != Hierarchy::off &&
      policy_.builds_for_crawl(foreseen_crawl_ms(graph().vertex_count))) {
    thinness_ = thinness ? *thinness : survey_thinness(graph(), device.spilling_context());
  }
}

template <Weight W>
void Dispatcher<W>::run(std::span<const Search> searches, Request<W> request,
                        Delivery<W>& delivery) {
  prepare_for(request);
  const auto rest = [](Dispatcher* self) { self->rest(); };
  const std::unique_ptr<Dispatcher, decltype(rest)> rest_at_the_end(this, rest);

  const bool has_targets = !searches.front().targets.empty();
  Run run{{plain_, request.cutoff || has_targets}, has_targets, latest_start(request)};
  for (double abandoned_ms = 0; !searches.empty();) {
    Batch<W> batch = solve_within_memory(run, searches, request);
    if (batch.count == 0) {
      abandoned_ms += batch.solve_ms;
      continue;
    }
    batch.solve_ms += std::exchange(abandoned_ms, 0);
    delivery.deliver(batch);
    request.pass(searches.first(batch.count), graph().vertex_count);
    searches = searches.subspan(batch.count);
  }
  policy_.observe_call(run.lost_ms);
}

template <Weight W>
void Dispatcher<W>::prepare_for(const Request<W>& request) {
  if (std::is_floating_point_v<W> && !rounds_ && latest_start(request) > 0) {
    begin_rounding();
  }
  if (mode_ == Hierarchy::on && !has_tried_building_) {
    build(std::numeric_limits<double>::infinity(), request.stop);
  }
}

template <Weight W>
bool Dispatcher<W>::has_hierarchy_for(const Request<W>& request) const {
  return hierarchy_for(latest_start(request)) != nullptr;
}

template <Weight W>
void Dispatcher<W>::foresee_paths(std::size_t searches, const std::stop_token& stop) {
  const GraphSize size{graph().vertex_count, graph().arc_count};
  // A tree and the passes over it take as long again as its search.
  const double plain_ms = 2 * foreseen_stepping_ms(size, 1, searches, plain_.blocks());
  foresee(plain_ms - policy_.query_ms(searches, true), 1, stop);
}

template <Weight W>
Traced<W> Dispatcher<W>::trace(std::span<const Search> searches, const Request<W>& request,
                               const std::optional<SearchedArcs<W>>& kept) {
  if (!hierarchy_) {
    return {};
  }
  try {
    return hierarchy_->trace(searches, request, {rounds_, kept});
  } catch (const OutOfDeviceMemory&) {
    rest();
    return {};
  }
}

template <Weight W>
void Dispatcher<W>::rest() {
  if (hierarchy_) {
    hierarchy_->rest();
  }
}

/// If memory runs out beside a hierarchy, it tries one search alone, and then does without.
template <Weight W>
Batch<W> Dispatcher<W>::solve_within_memory(Run& run, std::span<const Search> searches,
                                            const Request<W>& request) {
  for (bool alone = false;; alone = true) {
    try {
      return solve_next(run, alone ? searches.first(1) : searches, request);
    } catch (const OutOfDeviceMemory&) {
      if (!hierarchy_) {
        throw;
      }
      run.plain.release();
      hierarchy_->rest();
      if (alone) {
        drop_hierarchy();
      }
    }
  }
}

/// The batch is empty if the way that it took was given up.
template <Weight W>
Batch<W> Dispatcher<W>::solve_next(Run& run, std::span<const Search> searches,
                                   const Request<W>& request) {
  if (mode_ == Hierarchy::off || !suits_hierarchy(searches.front(), request) ||
      (hierarchy_ && hierarchy_for(run.latest_start) == nullptr)) {
    return run.plain.solve_next(searches, request);
  }
  return rounds_ ? solve_by_counts(run, searches, request) : solve_by_clock(run, searches, request);
}

template <Weight W>
Batch<W> Dispatcher<W>::solve_by_counts(Run& run, std::span<const Search> searches,
                                        const Request<W>& request) {
  const bool needs_trials = request.cutoff && !run.has_targets && !tuning_.hierarchy.forced;
  if (needs_trials && run.trials < trial_searches) {
    Batch<W> batch = run.plain.solve_next(searches.first(1), request);
    Answer<W> trial;
    batch.complete(0, trial);
    run.reached += static_cast<double>(trial.summary.reached);
    ++run.trials;
    return batch;
  }
  const std::size_t count = searches.size();
  if (!std::exchange(run.has_chosen, true)) {
    const GraphSize size{graph().vertex_count, graph().arc_count};
    const double share = needs_trials ? run.reached / run.trials / graph().vertex_count : 1;
    const double stepping_ms = foreseen_stepping_ms(size, share, count, plain_.blocks()) +
                               (share * foreseen_crawl_ms(thinness_));
    run.lost_ms = stepping_ms - policy_.query_ms(count, run.has_targets);
    run.plain.release();
    foresee(run.lost_ms, share, request.stop);
    run.proved_slow =
        hierarchy_ && policy_.query_ms(count, false, hierarchy_->shape()) < stepping_ms;
  }
  const Method method = choose_method(searches, request, situation(run, count));
  if (!hierarchy_ || method == Method::stepping) {
    return run.plain.solve_next(searches, request);
  }
  // Rounding may have left the first search without a tree.
  Batch<W> batch = hierarchy_->solve_next(method, searches, request);
  return batch.count > 0 ? std::move(batch) : run.plain.solve_next(searches.first(1), request);
}

template <Weight W>
Batch<W> Dispatcher<W>::solve_by_clock(Run& run, std::span<const Search> searches,
                                       const Request<W>& request) {
  const std::size_t count = searches.size();
  const auto choose = [&] { return choose_method(searches, request, situation(run, count)); };
  const double ideal_ms = policy_.query_ms(count, run.has_targets);
  double expected_ms = run.plain.is_informed() ? run.plain.least_ms(count) : 0;
  if (hierarchy_ && choose() != Method::stepping) {
    expected_ms = policy_.query_ms(count, run.has_targets, hierarchy_->shape());
  }
  if (const std::optional budget_ms = policy_.budget_ms(expected_ms - ideal_ms)) {
    run.plain.release();
    build(*budget_ms, request.stop);
  } else if (const double crawl_ms = foreseen_crawl_ms(thinness_);
             !has_tried_building_ && !run.has_targets && !request.cutoff &&
             policy_.builds_for_crawl(crawl_ms)) {
    build(crawl_ms, request.stop);
  }

  const Method method = choose();
  Batch<W> batch = hierarchy_ && method != Method::stepping
                       ? hierarchy_->solve_next(method, searches, request)
                       : solve_plainly(run, searches, request);
  if (batch.count > 0) {
    run.lost_ms += batch.solve_ms - policy_.query_ms(batch.count, run.has_targets);
  }
  return batch;
}

template <Weight W>
Situation Dispatcher<W>::situation(const Run& run, std::size_t searches) const {
  const HierarchyRunner<W>* const usable = hierarchy_for(run.latest_start);
  if (usable == nullptr) {
    return {};
  }
  const bool is_foreseen_slower =
      !rounds_ && run.plain.is_informed() &&
      policy_.query_ms(searches, false, usable->shape()) < run.plain.least_ms(searches);
  return {.has_hierarchy = true,
          .stepping_is_slower = run.proved_slow || tuning_.hierarchy.forced || is_foreseen_slower,
          .may_derive_trees = usable->may_derive_trees()};
}

/// Gives up a search that a hierarchy, there already or still to be built, would overtake.
template <Weight W>
Batch<W> Dispatcher<W>::solve_plainly(Run& run, std::span<const Search> searches,
                                      const Request<W>& request) {
  std::optional<double> budget_ms;
  std::optional<Reach> before;
  const auto crawls = [&](double elapsed_ms, double reached) {
    const Reach now{elapsed_ms, std::max(reached, 1.0)};
    budget_ms = policy_.budget_for_crawl_ms(now, std::exchange(before, now));
    return budget_ms.has_value();
  };
  Review review{policy_.patience_ms(run.has_targets || request.cutoff), crawls};
  if (hierarchy_) {
    review = {policy_.query_ms(1, false, hierarchy_->shape()), [](double, double) { return true; }};
  }
  Batch<W> batch = run.plain.solve_next(searches, request, review);
  run.proved_slow = run.proved_slow || batch.count == 0;
  if (budget_ms) {
    build(*budget_ms, request.stop);
  }
  return batch;
}

template <Weight W>
void Dispatcher<W>::foresee(double lost_ms, double share, const std::stop_token& stop) {
  if (mode_ != Hierarchy::off && !has_tried_building_ &&
      (policy_.budget_ms(lost_ms) ||
       policy_.builds_for_crawl(share * foreseen_crawl_ms(thinness_)))) {
    build(std::numeric_limits<double>::infinity(), stop);
  }
}

template <Weight W>
void Dispatcher<W>::build(double budget_ms, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  Built<W> built;
  try {
    built = build_hierarchy(graph(), {budget_ms, stop}, *device_, tuning_);
  } catch (const Interrupted&) {
    info_.build_ms += stopwatch.elapsed_ms();
    throw;
  }
  has_tried_building_ = true;
  policy_.observe_build(budget_ms, built.cut_short);
  if (built.shortcuts) {
    info_ = {.build_ms = info_.build_ms,
             .in_use = true,
             .levels = built.shape.levels,
             .core_vertices = static_cast<Vertex>(built.shape.core.vertices),
             .core_arcs = built.shape.core.arcs,
             .rounds_reals = rounds_};
    hierarchy_.emplace(std::move(built), graph(), *device_, tuning_, plain_.blocks());
  }
  info_.build_ms += stopwatch.elapsed_ms();
}

template <Weight W>
void Dispatcher<W>::begin_rounding() {
  rounds_ = true;
  if (mode_ == Hierarchy::automatic) {
    hierarchy_.reset();
    has_tried_building_ = false;
    policy_ = {{graph().vertex_count, graph().arc_count}, plain_.blocks()};
    info_ = {.build_ms = info_.build_ms};
  }
  info_.rounds_reals = hierarchy_.has_value();
}

template <Weight W>
void Dispatcher<W>::drop_hierarchy() {
  if (hierarchy_) {
    hierarchy_.reset();
    // Rounded answers may have been given already.
    info_ = {.build_ms = info_.build_ms, .rounds_reals = info_.rounds_reals};
    policy_.observe_loss(info_.build_ms);
  }
}

#define GPUSSSP_INSTANTIATE(W) template class Dispatcher<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
