#pragma once

// Moving a bucket heap's top buffer into its levels, and keeping those few and within their room.
// Once its entries have left, both top buffers serve the later steps as spare arrays.

#include <gpusssp/collective/group.cuh>

#include <cstdint>

#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <gpusssp/collective/copy_if.cuh>
#include <gpusssp/collective/detail/distribute.cuh>
#include <gpusssp/collective/detail/heap_buckets.cuh>
#include <gpusssp/collective/detail/heap_state.cuh>
#include <gpusssp/collective/merge.cuh>

namespace gpusssp::collective::detail {

template <class Key, class Value, int BlockThreads>
union SinkStorage {
  using Entry = thrust::tuple<Key, Value>;
  /// More would spill, in a kernel that has other things to keep.
  static constexpr int copied_items =
      smaller(3, items_in_tile(BlockThreads, sizeof(Entry), sizeof(Entry)));

  CopyIfStorage<Entry, BlockThreads, copied_items> copy_if;
  DistributeStorage<Key, Value, HeapBuckets<Key>::count, BlockThreads> distribute;
  MergeStorage<Key, BlockThreads> merge;
};

/// One call of `BucketHeap::sink`. The whole group makes every call.
template <class Group, class Key, class Value, int BlockThreads, class IsLive>
class Sink {
 public:
  __device__ Sink(const Group& group, SinkStorage<Key, Value, BlockThreads>& storage,
                  const HeapMemory<Key, Value>& memory, HeapState<Key>& state, IsLive is_live)
      : group_(&group),
        storage_(&storage),
        memory_(memory),
        state_(&state),
        is_live_(is_live),
        top_(top_offset(memory, state.turn)) {}

  [[nodiscard]] __device__ Count run(int unmerged_levels) const {
    if (!top_fits()) {
      squeeze();
    }
    if (!top_fits()) {
      update([&] { state_->carried = 0; });
      return 0;
    }
    const Count count = state_->top_size;
    if (count > 0) {
      make_level_of_top();
    }
    while (levels().needs_merge(unmerged_levels)) {
      merge_shallowest();
    }
    update([&] {
      state_->carried = 0;
      summarize(*state_, TopCounters<Key>::empty(), memory_.capacity);
    });
    return count;
  }

 private:
  using Buckets = HeapBuckets<Key>;
  using Level = HeapLevel<Key>;

  [[nodiscard]] __device__ HeapLevels<Key>& levels() const { return state_->levels; }

  [[nodiscard]] __device__ bool top_fits() const {
    return levels().end_of(levels().count) + state_->top_size <= memory_.capacity;
  }

  /// Drops every stale entry, and closes the gaps that extraction left between the levels.
  __device__ void squeeze() const {
    for (int i = 0; i < levels().count; ++i) {
      const Level level = levels().level[i];
      keep_live_as_level(level.begin, level.size(), i, level.buckets);
    }
    const auto live = static_cast<std::uint64_t>(keep_live(top_, state_->top_size, top_));
    update(
        [&] { summarize(*state_, {live, 0, state_->min_key, state_->max_key}, memory_.capacity); });
  }

  /// Few entries go stale this early, so it would not pay to look for them.
  __device__ void make_level_of_top() const {
    const Count begin = levels().end_of(levels().count);
    const Buckets buckets = sort_by_bucket(top_, state_->top_size, begin);
    update([&] { place_level(levels().count++, begin, state_->top_size, buckets); });
  }

  __device__ void merge_shallowest() const {
    const int deeper = levels().count - 2;
    Level a = levels().level[deeper];
    const Level b = levels().level[deeper + 1];
    if (merge_would_blur_front(a, b)) {
      const Count spare = top_offset(memory_, state_->turn + 1);
      a = {.begin = spare,
           .end = spare + a.size(),
           .buckets = sort_by_bucket(a.begin, a.size(), spare)};
    }
    const Buckets buckets = coarser(a.buckets, b.buckets);
    collective::merge_by_key(
        *group_, storage_->merge, memory_.keys + a.begin, memory_.values + a.begin, a.size(),
        memory_.keys + b.begin, memory_.values + b.begin, b.size(), memory_.keys + top_,
        memory_.values + top_, [buckets](Key x, Key y) { return x < buckets.floor(y); });
    keep_live_as_level(top_, a.size() + b.size(), deeper, buckets);
    update([&] {
      --levels().count;
      ++state_->merges;
    });
  }

  /// An old level's buckets are wide where the heap's front is by now. If one would take most of
  /// the newer level, the next round would put all that back in the top buffer, time after time.
  [[nodiscard]] __device__ bool merge_would_blur_front(const Level& old, const Level& newer) const {
    const Key median = memory_.keys[newer.begin + (newer.size() / 2)];
    return coarser(old.buckets, newer.buckets).floor(median) < state_->min_key;
  }

  /// Sorts by the finest buckets that hold all the heap's keys, and returns those.
  [[nodiscard]] __device__ Buckets sort_by_bucket(Count from, Count count, Count to) const {
    const Buckets buckets{state_->min_key};
    const Pairs<Key*, Value*> all{memory_.keys, memory_.values, 0};
    distribute(
        *group_, storage_->distribute, all.slice({from, from + count}), all.slice({to, to + count}),
        [buckets](Key key) { return buckets.index(key); }, memory_.counters->bucket_sizes.data());
    return buckets;
  }

  [[nodiscard]] __device__ Count keep_live(Count from, Count count, Count to) const {
    const auto entries = thrust::make_zip_iterator(memory_.keys, memory_.values);
    const auto is_live = [&](const thrust::tuple<Key, Value>& entry) {
      return is_live_(thrust::get<0>(entry), thrust::get<1>(entry));
    };
    return collective::copy_if(*group_, storage_->copy_if, entries + from, count, entries + to,
                               is_live, memory_.scratch);
  }

  /// Makes level `index` of the live entries of a sorted run, right after the level before it.
  __device__ void keep_live_as_level(Count from, Count count, int index, Buckets buckets) const {
    const Count to = levels().end_of(index);
    const Count live = keep_live(from, count, to);
    update([&] { place_level(index, to, live, buckets); });
  }

  /// By one thread.
  __device__ void place_level(int index, Count begin, Count count, Buckets buckets) const {
    const Key floor = count > 0 ? buckets.floor(memory_.keys[begin]) : 0;
    levels().level[index] = {.window_begin = begin,
                             .begin = begin,
                             .end = begin + count,
                             .front = larger(floor, state_->min_key),
                             .buckets = buckets};
  }

  const Group* group_;
  SinkStorage<Key, Value, BlockThreads>* storage_;
  HeapMemory<Key, Value> memory_;
  HeapState<Key>* state_;
  IsLive is_live_;
  Count top_;
};

}  // namespace gpusssp::collective::detail
