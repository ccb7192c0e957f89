#include "search/hierarchy/trace/tracer.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "device/runtime/download.hpp"
#include "search/hierarchy/trace/linking.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// Enough to keep the GPU busy, in memory that may stay from one call to the next.
constexpr std::size_t usual_nodes = std::size_t{1} << 23;
constexpr std::size_t usual_rows = std::size_t{1} << 22;
constexpr std::size_t max_climbs = 8192;

/// The step at which each level begins, then the core, and last their count.
template <class Key>
void find_level_begins(const Levels<Key>& levels, Step* begins, cudaStream_t stream) {
  for_each_on_device(levels.level_count + 2, stream, [=] __device__(std::size_t level) {
    const Rank rank = level > levels.level_count ? levels.vertex_count : levels.level_begins[level];
    begins[level] = step_up(levels.offsets[rank]);
  });
}

/// Follows each row's way back, to find its root or else to put its search in doubt.
template <class Key, Weight D>
void list_rows(const Linking<Key>& linking, const TargetRows& targets, const Forest& forest,
               D* distances, std::uint32_t* doubts, cudaStream_t stream) {
  for_each_on_device(targets.row_count, stream, [=] __device__(std::size_t row) {
    const Levels<Key>& levels = linking.ties.levels;
    const auto search = static_cast<std::uint32_t>(targets.search_of(row));
    const Vertex target = targets.target_of(search, row);
    const Node node = linking.node_of(levels.ranks[target], search);
    forest.rows[row] = no_node;
    if (!linking.is_reached(node)) {
      return;
    }
    Node root = node;
    for (Vertex taken = 0; forest.predecessors[root] != no_node; ++taken) {
      if (forest.predecessors[root] == root || taken == linking.descent.selection.count) {
        store_relaxed(doubts[search], 1U);
        return;
      }
      root = forest.predecessors[root];
    }
    forest.rows[row] = node;
    forest.vertices[node] = target;
    forest.roots[node] = levels.vertices[linking.rank_of(root)];
    distances[node] = static_cast<D>(linking.estimate(node));
  });
}

}  // namespace

template <class Key, Weight W>
// NOLINTNEXTLINE(misc-no-recursion): each call has half the searches
Traced<W> Tracer<Key, W>::trace(std::span<const Search> searches, const Bounds<Sum<W>>& bounds,
                                const TraceRequest<W>& request) {
  prepare_steps(request);
  cudaStream_t stream = device_->stream();
  searches = searches.first(batch_size(searches));
  const TargetRows targets = TargetRows::upload(searches, target_memory_, stream);
  const auto ascent = ascent_->ascend(searches, bounds, {});
  const Selection selection = select(targets, ascent.climbs, bounds.stop);
  selected_ = selection.count;
  const auto count = static_cast<std::uint32_t>(searches.size());
  const std::uint32_t width = std::bit_ceil(count);
  const std::size_t nodes = std::size_t{width} * selection.count;
  if (count > 1 && (nodes > 2 * usual_nodes || !has_room_for(nodes))) {
    return trace(searches.first(count / 2), bounds, request);
  }

  Traced<W> traced{{.tree_count = 1,
                    .tree_size = static_cast<Vertex>(nodes),
                    .steps = ties_.steps,
                    .row_count = targets.row_count}};
  Forest& forest = traced.forest;
  Descent<Key> descent{ties_.levels,          selection, ascent.climbs, ascent.searches,
                       ascent.core_estimates, {},        nullptr};
  std::uint32_t* doubts = memory_.carve([&](Carver& carver) {
    descent.columns = {carver.take<Key>(nodes), width, count};
    descent.seeded = carver.take<std::uint32_t>(group_count(selection.count));
    traced.distances = carver.take<Distance<W>>(nodes);
    for (Vertex** array :
         {&forest.vertices, &forest.predecessors, &forest.roots, &forest.entering_steps}) {
      *array = carver.take<Vertex>(nodes);
    }
    forest.rows = carver.take<Node>(forest.row_count);
    return carver.take<std::uint32_t>(count);
  });

  const Turn turn(*device_, bounds.stop);
  DescentKernels<Key>::descend(descent, tuning_, stream);
  Linking<Key> linking{ties_, descent,
                       static_cast<Key>(std::min<Sum<W>>(bounds.limit, last_key<Key>)),
                       forest.entering_steps, forest.predecessors};
  linking.ties.rounds = request.rounds;
  link_nodes(linking, nodes, stream);
  fill_bytes_async(doubts, 0, count, stream);
  list_rows(linking, targets, forest, traced.distances, doubts, stream);
  traced.doubts = download(doubts, count, stream);
  return traced;
}

template <class Key, Weight W>
void Tracer<Key, W>::rest() {
  selected_ = 0;
  target_memory_.shrink_to(kept_scratch_bytes);
  selection_memory_.rest(kept_scratch_bytes);
  memory_.rest();
}

template <class Key, Weight W>
void Tracer<Key, W>::prepare_steps(const TraceRequest<W>& request) {
  cudaStream_t stream = device_->stream();
  if (ties_.steps.serial == 0) {
    const Levels<Key>& levels = ascent_->levels();
    Step* begins = target_memory_.hold<Step>(levels.level_count + 2);
    find_level_begins(levels, begins, stream);
    level_begins_ = download(begins, levels.level_count + 2, stream);
    const std::size_t count = level_begins_.back();
    ties_ = step_memory_.carve([&](Carver& carver) {
      return Ties<Key>{levels,
                       {Steps::next_serial(), level_begins_, carver.take<Halves>(count),
                        carver.take<std::uint32_t>(count)},
                       carver.take<std::uint8_t>(count),
                       request.rounds};
    });
    fill_bytes_async(ties_.steps.halves, 0xff, count, stream);
    fill_bytes_async(ties_.doubts, 0, count, stream);
    mark_arcs(ties_, graph_.out, graph_.arc_count, stream);
    split_shortcuts<Key>(ties_, download(levels.level_begins, levels.level_count + 1, stream),
                         stream);
  }
  if (request.kept && !slots_) {
    slots_ = device_->context().allocator->template allocate<ArcIndex>(ties_.steps.count() + 1);
    ties_.steps.slots = slots_.get();
    find_slots(ties_, *request.kept, stream);
  }
}

template <class Key, Weight W>
bool Tracer<Key, W>::has_room_for(std::size_t nodes) const {
  const std::size_t bytes = nodes * (sizeof(Key) + sizeof(Distance<W>) + (4 * sizeof(Vertex)));
  // The passes need as much again.
  return bytes <= memory_.bytes() ||
         2 * bytes <= device_->context().allocator->free_bytes() + memory_.bytes();
}

/// What a batch selects is known only afterwards, so this goes by the last, or by a road map's.
template <class Key, Weight W>
std::size_t Tracer<Key, W>::batch_size(std::span<const Search> searches) const {
  const std::size_t guess =
      std::min<std::size_t>((graph_.vertex_count / 2) + 1,
                            ties_.levels.core_size() + (16 * searches.front().targets.size()));
  // Searches with targets of their own each widen the selection for all the others.
  const std::size_t widest = share_targets(searches.front(), searches.back()) ? 2048 : 256;
  const std::size_t width =
      std::min(widest, std::bit_floor(3 * usual_nodes / 2 / (selected_ > 0 ? selected_ : guess)));
  std::size_t count = 1;
  std::size_t climbs = searches.front().sources.size();
  std::size_t rows = searches.front().targets.size();
  while (count < std::min(width, searches.size()) &&
         (climbs += searches[count].sources.size()) <= max_climbs &&
         (rows += searches[count].targets.size()) <= usual_rows) {
    ++count;
  }
  return count;
}

template <class Key, Weight W>
Selection Tracer<Key, W>::select(const TargetRows& targets, const Climbs<Key>& climbs,
                                 const std::stop_token& stop) {
  const Turn turn(*device_, stop);
  return DescentKernels<Key>::select(ties_.levels,
                                     {targets.targets, targets.target_count, climbs.first.ranks,
                                      std::size_t{climbs.count} * climbs.first.slots},
                                     selection_memory_, tuning_, device_->stream());
}

#define GPUSSSP_INSTANTIATE(Key, W) template class Tracer<Key, W>;
GPUSSSP_FOR_EACH_KEY_AND_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
