#pragma once

// A priority queue for a block or a grid, which hands out all entries up to a key at once.
//
// New entries go to an unsorted top buffer, which every round scans. What lingers there sinks: it
// is compacted, sorted and merged into levels that grow geometrically, and from those a round takes
// only a prefix. A round thus costs what it extracts and not what waits. There is no decrease-key:
// the caller inserts again, and says which entries are still live. The structure follows Berney,
// Iacono, Karsin and Sitchinava, arXiv 1908.09378.

#include <gpusssp/collective/group.cuh>

#include <concepts>
#include <cstdint>

#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>
#include <cuda/std/limits>

#include <gpusssp/collective/copy_if.cuh>
#include <gpusssp/collective/detail/heap_round.cuh>
#include <gpusssp/collective/detail/heap_state.cuh>
#include <gpusssp/collective/merge.cuh>
#include <gpusssp/collective/merge_path.cuh>
#include <gpusssp/collective/sort.cuh>

namespace gpusssp::collective {

/// A view of a heap's memory, cheap to make. A call that takes a group is made by all of it; any
/// other that is not a plain accessor, by all threads of each of its blocks.
template <class Key, class Value, int BlockThreads>
class BucketHeap {
  static_assert(std::unsigned_integral<Key> && sizeof(Key) >= 4);
  static_assert(BlockThreads % detail::warp_threads == 0);
  using Pair = thrust::tuple<Key, Value>;

 public:
  using Round = HeapRound<Key, Value, BlockThreads>;
  /// Shared memory that a round needs from `begin_round` to `end_round`.
  using RoundStorage = detail::TopStaging<Key, Value, BlockThreads>;
  /// Shared memory that `sink` needs during the call. Its members are not part of the interface.
  union SinkStorage {
    CopyIfStorage<Pair, BlockThreads> copy_if;
    SortStorage<Key, BlockThreads> sort;
    MergeStorage<Key, BlockThreads> merge;
  };

  __device__ BucketHeap(const HeapMemory<Key, Value>& memory, HeapState<Key>& state)
      : memory_(memory), state_(&state) {}

  /// Makes an empty heap. It ends with the group synchronised.
  template <BlockOrGrid Group>
  __device__ void initialize(const Group& group) const {
    if (detail::thread_rank() == 0) {
      state_->turn = 0;
      if (collective::block_rank(group) == 0) {
        memory_.counters->generations[1] = Counters::empty();
      }
    }
    clear();
    group.sync();  // Publishes the counters that the first round writes.
  }

  __device__ void clear() const {
    update([&] {
      state_->levels.count = 0;
      state_->carried = 0;
      summarize(Counters::empty());
    });
  }

  /// How many entries wait, stale ones included.
  [[nodiscard]] __device__ Count size() const { return state_->size; }
  [[nodiscard]] __device__ Count top_size() const { return state_->top_size; }
  [[nodiscard]] __device__ int sorted_levels() const { return state_->levels.count; }
  /// No key that waits is smaller; the largest `Key` if none waits.
  [[nodiscard]] __device__ Key min_key() const { return state_->min_key; }
  /// No key that waits is larger.
  [[nodiscard]] __device__ Key max_key() const { return state_->max_key; }

  /// Whether the last round left more than `capacity` entries in the top buffer. Some are then
  /// missing, though `min_key` accounts for them; the caller clears the heap and fills it again.
  [[nodiscard]] __device__ bool overflowed() const { return state_->overflowed; }

  /// How many entries rounds have scanned and put back since the last `sink`: the work that a
  /// `sink` would have saved.
  [[nodiscard]] __device__ Count rescanned() const { return state_->carried; }

  /// A key in [min_key(), last_key] that about `rank` entries stay within, or `last_key` if fewer
  /// do. It is judged from one sample per thread, the same in every block. Not for an empty heap.
  [[nodiscard]] __device__ Key key_at_rank(Count rank, Key last_key) const {
    const Count index = ((2 * detail::thread_rank()) + 1) * size() / (2 * BlockThreads);
    const Key sample =
        memory_.keys[index < top_size() ? top_offset() + index
                                        : state_->levels.waiting_position(index - top_size())];
    const auto wanted = static_cast<int>(detail::smaller(rank, size()) * BlockThreads / size());
    if (__syncthreads_count(sample <= last_key) <= wanted) {
      return last_key;
    }
    Key low = min_key();
    for (Key high = last_key; high - low > 1;) {
      const Key middle = low + ((high - low) / 2);
      const int within = __syncthreads_count(sample <= middle);
      if (within <= wanted && 8 * within >= 7 * wanted) {
        return middle;
      }
      (within <= wanted ? low : high) = middle;
    }
    return low;
  }

  /// Opens a window over all entries with keys up to `last_key`, and deals it out over the warps.
  template <BlockOrGrid Group>
  [[nodiscard]] __device__ Round begin_round(const Group& group, RoundStorage& storage,
                                             Key last_key) const {
    const int blocks = collective::num_blocks(group);
    const int block = collective::block_rank(group);
    if (block == 0 && detail::thread_rank() == 0) {
      memory_.counters->generations[(state_->turn + 2) % 3] = Counters::empty();
    }
    const Count size = top_size() + (sorted_levels() == 0 ? 0 : open_levels(last_key));
    // The shuffle tells the compiler that a warp agrees on this, and so on `has_more()`.
    const int warp = __shfl_sync(detail::all_lanes, detail::warp_rank(), 0);
    return Round(memory_, *state_, storage, last_key, size, warp, block, blocks);
  }

  /// Makes the round's inserts part of the heap. It ends with the group synchronised.
  template <BlockOrGrid Group>
  __device__ void end_round(const Group& group, Round& round) const {
    end_round(group, round, [] { return 0; }, [](int /*nothing*/) {});
  }

  /// `end_round` for a caller with counters of its own, which can share the barrier and the wait
  /// for the loads after it. One thread of each block calls `read()` after the barrier, and passes
  /// the result to `decide` once the heap is up to date. Its block sees what `decide` writes.
  template <BlockOrGrid Group, class Read, class Decide>
  __device__ void end_round(const Group& group, Round& round, Read read, Decide decide) const {
    round.writer_.finish(round.next_top(), round.carried_);
    group.sync();  // Publishes the new top buffer and its counters.
    if (detail::thread_rank() == 0) {
      const unsigned turn = (state_->turn + 1) % 6;
      const Counters top = memory_.counters->generations[turn % 3];
      const auto callers = read();
      state_->turn = turn;
      state_->carried += static_cast<Count>(top.carried);
      summarize(top);
      decide(callers);
    }
    __syncthreads();  // Publishes the state.
  }

  /// Moves the top buffer into the sorted levels, dropping each entry that it meets for which
  /// `is_live(key, value)` is false, and returns how many it moved. If more than `capacity` entries
  /// are live, those of the top buffer stay there.
  template <BlockOrGrid Group, class IsLive>
  __device__ Count sink(const Group& group, SinkStorage& storage, IsLive is_live) const {
    const auto compact = [&](Count from, Count count, Count to) {
      return collective::copy_if(
          group, storage.copy_if, pairs(from), count, pairs(to),
          [&](const Pair& pair) { return is_live(thrust::get<0>(pair), thrust::get<1>(pair)); },
          memory_.scratch);
    };
    detail::HeapLevels<Key>& levels = state_->levels;
    const Count top = top_offset();
    const auto fits = [&] { return levels.end_of(levels.count) + top_size() <= memory_.capacity; };

    if (!fits()) {
      squeeze(compact);
    }
    if (!fits()) {
      update([&] { state_->carried = 0; });
      return 0;
    }
    const Count begin = levels.end_of(levels.count);
    const Count count = compact(top, top_size(), begin);
    collective::sort_by_key(group, storage.sort, memory_.keys + begin, memory_.values + begin,
                            count, memory_.keys + top, memory_.values + top);
    update([&] { place_level(levels.count++, begin, count); });

    while (levels.needs_merge()) {
      const int deeper = levels.count - 2;
      const Count merged = merge_into(group, storage, deeper, top);
      const Count to = levels.end_of(deeper);
      const Count live = compact(top, merged, to);
      update([&] {
        place_level(deeper, to, live);
        levels.count = deeper + 1;
      });
    }
    update([&] {
      state_->carried = 0;
      summarize(Counters::empty());
    });
    return count;
  }

 private:
  using Counters = detail::TopCounters<Key>;

  [[nodiscard]] __device__ Count top_offset() const {
    return Round::top_offset(memory_, state_->turn);
  }

  [[nodiscard]] __device__ auto pairs(Count position) const {
    return thrust::make_zip_iterator(memory_.keys + position, memory_.values + position);
  }

  template <class Change>
  __device__ void update(Change change) const {
    __syncthreads();  // Everyone has read the old state.
    if (detail::thread_rank() == 0) {
      change();
    }
    __syncthreads();  // Publishes the new one.
  }

  /// By one thread: derives the whole heap's size and bounds from its parts.
  __device__ void summarize(const Counters& top) const {
    HeapState<Key>& state = *state_;
    state.levels.drop_empty();
    state.overflowed = static_cast<Count>(top.size) > memory_.capacity;
    state.top_size = detail::smaller(static_cast<Count>(top.size), memory_.capacity);
    state.size = state.top_size;
    state.min_key = top.min_key;
    state.max_key =
        state.levels.count == 0 ? top.max_key : detail::larger(state.max_key, top.max_key);
    for (int i = 0; i < state.levels.count; ++i) {
      state.size += state.levels.level[i].size();
      state.min_key = detail::smaller(state.min_key, state.levels.level[i].front);
    }
  }

  /// By one thread.
  __device__ void place_level(int index, Count begin, Count count) const {
    state_->levels.level[index] = {.window_begin = begin,
                                   .begin = begin,
                                   .end = begin + count,
                                   .front = count > 0 ? memory_.keys[begin] : Key{}};
  }

  /// A warp to a level moves its front past `last_key`. Returns how many entries that passes.
  [[nodiscard]] __device__ Count open_levels(Key last_key) const {
    detail::HeapLevels<Key>& levels = state_->levels;
    __syncthreads();  // Everyone has read the old fronts.
    for (int i = detail::warp_rank(); i < levels.count; i += RoundStorage::warps) {
      detail::HeapLevel<Key> level = levels.level[i];
      level.window_begin = level.begin;
      if (level.front <= last_key) {
        level.begin = collective::warp_partition_point(
            level.begin, level.end, [&](Count at) { return memory_.keys[at] <= last_key; });
        level.front = level.size() > 0 ? memory_.keys[level.begin] : Key{};
      }
      __syncwarp();  // All lanes have read the level.
      if (detail::lane_rank() == 0) {
        levels.level[i] = level;
      }
    }
    __syncthreads();  // Publishes the new ones.
    Count size = 0;
    for (int i = 0; i < levels.count; ++i) {
      size += levels.level[i].window_size();
    }
    return size;
  }

  /// Merges a level and the one above it to `to`, and returns their joint size.
  template <class Group>
  __device__ Count merge_into(const Group& group, SinkStorage& storage, int deeper,
                              Count to) const {
    const detail::HeapLevel<Key> a = state_->levels.level[deeper];
    const detail::HeapLevel<Key> b = state_->levels.level[deeper + 1];
    collective::merge_by_key(group, storage.merge, memory_.keys + a.begin, memory_.values + a.begin,
                             a.size(), memory_.keys + b.begin, memory_.values + b.begin, b.size(),
                             memory_.keys + to, memory_.values + to);
    return a.size() + b.size();
  }

  /// Drops every stale entry, and closes the gaps that extraction left between the levels.
  template <class Compact>
  __device__ void squeeze(Compact compact) const {
    detail::HeapLevels<Key>& levels = state_->levels;
    for (int i = 0; i < levels.count; ++i) {
      const Count to = levels.end_of(i);
      const Count live = compact(levels.level[i].begin, levels.level[i].size(), to);
      update([&] { place_level(i, to, live); });
    }
    const Count live = compact(top_offset(), top_size(), top_offset());
    update([&] { summarize({static_cast<std::uint64_t>(live), 0, min_key(), max_key()}); });
  }

  HeapMemory<Key, Value> memory_;
  HeapState<Key>* state_;
};

}  // namespace gpusssp::collective
