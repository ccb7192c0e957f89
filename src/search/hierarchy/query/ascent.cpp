#include "search/hierarchy/query/ascent.hpp"

#include <algorithm>
#include <utility>

#include <gpusssp/error.hpp>

namespace gpusssp::detail::gpu {

template <class Key>
Ascent<Key>::Ascent(Contracted<Key> contracted, DeviceResources& device, const Tuning& tuning)
    : memory_(std::move(contracted.memory)),
      levels_(contracted.levels),
      device_(&device),
      slots_(tuning.hierarchy.climb_slots),
      shared_bytes_(tuning.hierarchy.climbs_in_shared ? ClimbKernels<Key>::load() : 0),
      scratch_(device.context()) {
  if (contracted.core_arcs) {
    const std::size_t free_bytes = device.context().allocator->free_bytes(driver_bytes);
    const std::size_t workspace_bytes =
        SearchRunner<Key>::needs(levels_.core_size(), tuning).device_bytes(WorkspaceFit::roomy);
    core_.emplace(sort_rows(std::move(*contracted.core_arcs), device.spilling_context()),
                  free_bytes - std::min(free_bytes, workspace_bytes), tuning, device);
    core_runner_.emplace(core_->view(), device, tuning, WorkspaceFit::roomy, true);
  }

  // A sample of climbs sizes the tables, so that queries seldom have to start again.
  constexpr std::size_t sample_size = 128;
  std::vector<Vertex> sample(sample_size);
  for (std::size_t i = 0; i < sample_size; ++i) {
    sample[i] = static_cast<Vertex>(i * levels_.vertex_count / sample_size);
  }
  static_cast<void>(scratch_.hold<std::byte>(kept_scratch_bytes / 4));
  const Search search{sample, sample};
  static_cast<void>(ascend({&search, 1}, {}, {.from_targets = true, .core_estimates = false}));
}

template <class Key>
std::size_t Ascent<Key>::bytes_for(std::size_t climbs, bool core_estimates) const {
  return (climbs * slots_ * Climbs<Key>::slot_bytes) +
         (core_estimates ? levels_.core_size() * sizeof(Sum<Key>) : 0);
}

template <class Key>
Ascent<Key>::Result Ascent<Key>::ascend(std::span<const Search> searches,
                                        const Bounds<Sum<Key>>& bounds, const Wanted& wanted) {
  const std::size_t forward = count_sources(searches);
  std::vector<std::uint32_t> owners;
  host_words_.clear();
  for (const auto ends : {&Search::sources, &Search::targets}) {
    for (std::uint32_t i = 0;
         i < searches.size() && (ends == &Search::sources || wanted.from_targets); ++i) {
      host_words_.insert(host_words_.end(), (searches[i].*ends).begin(), (searches[i].*ends).end());
      owners.resize(host_words_.size(), i);
    }
  }
  host_words_.insert(host_words_.end(), owners.begin(), owners.end());
  std::vector<Key> start_keys(bounds.start_of ? forward : 0);
  for (std::size_t source = 0; source < start_keys.size(); ++source) {
    start_keys[source] = static_cast<Key>(bounds.start_of(source));
  }

  cudaStream_t stream = device_->stream();
  Result result{};
  for (;; slots_ *= 2) {
    if (bounds.stop.stop_requested()) {
      throw Interrupted();
    }
    result = carve(owners.size(), searches.size(), wanted.core_estimates);
    result.climbs.forward_count = static_cast<std::uint32_t>(forward);
    copy_async(result.climbs.starts, host_words_.data(), host_words_.size(), stream);
    copy_async(result.climbs.start_keys, start_keys.data(), start_keys.size(), stream);
    result.climbs.start_keys = bounds.start_of ? result.climbs.start_keys : nullptr;
    ClimbKernels<Key>::climb(levels_, result.climbs, shared_bytes_, stream);
    if (read_back(result.climbs.overflowed, stream) == 0) {
      break;
    }
  }

  if (wanted.core_estimates && levels_.core_size() > 0) {
    ClimbKernels<Key>::enter_core(levels_, result.climbs, result.searches, result.core_estimates,
                                  searches.size(), stream);
    if (!levels_.has_table) {
      search_core(result.core_estimates, searches.size(), bounds);
    }
  }
  return result;
}

template <class Key>
void Ascent<Key>::rest() {
  core_run_.reset();
  scratch_.rest(kept_scratch_bytes);
}

template <class Key>
Ascent<Key>::Result Ascent<Key>::carve(std::size_t climbs, std::size_t searches,
                                       bool core_estimates) {
  const std::size_t slots = climbs * slots_;
  const std::size_t core_size = levels_.core_size();
  Result result = scratch_.carve([&](Carver& carver) {
    return Result{
        .climbs = {.count = static_cast<std::uint32_t>(climbs),
                   .starts = carver.take<Vertex>(2 * climbs),
                   .start_keys = carver.take<Key>(climbs),
                   .first = {slots_, carver.take<Rank>(slots), carver.take<Key>(slots),
                             carver.take<std::uint32_t>(slots)},
                   .gate_counts = carver.take<std::uint32_t>(climbs),
                   .overflowed = carver.take<std::uint32_t>(1)},
        .searches = nullptr,
        .core_estimates = {core_estimates ? carver.take<Sum<Key>>(searches * core_size) : nullptr,
                           core_size}};
  });
  result.searches = result.climbs.starts + climbs;
  return result;
}

/// The bucket-heap engine goes on from the gates, and its distances replace them.
template <class Key>
void Ascent<Key>::search_core(Rows<Sum<Key>> estimates, std::size_t count,
                              const Bounds<Sum<Key>>& bounds) {
  if (!core_runner_) {
    return;
  }
  Request<Key> request;
  request.distances = true;
  request.stop = bounds.stop;
  if (bounds.limit < far<Key>) {
    request.cutoff = bounds.limit;
  }
  auto& run = core_run_ ? *core_run_ : core_run_.emplace(*core_runner_, request.cutoff.has_value());
  const std::vector<Search> searches(count);
  for (std::size_t done = 0; done < count;) {
    request.estimates = estimates[done];
    const Batch<Key> batch = run.solve_next(std::span(searches).subspan(done), request);
    copy_rows_async<Sum<Key>>({estimates[done], estimates.stride}, batch.rows.distances,
                              estimates.stride, batch.count, device_->stream());
    done += batch.count;
  }
}

template class Ascent<std::uint32_t>;
template class Ascent<std::uint64_t>;
template class Ascent<double>;

}  // namespace gpusssp::detail::gpu
