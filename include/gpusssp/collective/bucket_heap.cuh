#pragma once

// A priority queue for a block or a grid, which hands out all entries up to a key at once.
//
// New entries go to an unsorted top buffer, which every round scans. What lingers there sinks: it
// is sorted by bucket and merged into levels that grow geometrically, and from those a round takes
// only a prefix. A round thus costs what it extracts and not what waits. Sorting by bucket costs
// about one scan, where an exact sort costs ten; the price is that a window's last bucket is taken
// whole, and its surplus returns to the top buffer.
//
// There is no decrease-key: the caller inserts again, and says which entries are still live. The
// structure follows Berney, Iacono, Karsin and Sitchinava, arXiv 1908.09378.

#include <gpusssp/collective/group.cuh>

#include <concepts>

#include <gpusssp/collective/detail/heap_round.cuh>
#include <gpusssp/collective/detail/heap_sink.cuh>
#include <gpusssp/collective/detail/heap_state.cuh>
#include <gpusssp/collective/merge_path.cuh>

namespace gpusssp::collective {

/// A view of a heap's memory, cheap to make. A call that takes a group is made by all of it; any
/// other that is not a plain accessor, by all threads of each of its blocks.
template <class Key, class Value, int BlockThreads>
class BucketHeap {
  static_assert(std::unsigned_integral<Key> && sizeof(Key) >= 4);
  static_assert(BlockThreads % detail::warp_threads == 0);

 public:
  using Round = HeapRound<Key, Value, BlockThreads>;
  /// Shared memory that a round needs from `begin_round` to `end_round`.
  using RoundStorage = detail::TopStaging<Key, Value, BlockThreads>;
  /// Shared memory that `sink` needs during the call.
  using SinkStorage = detail::SinkStorage<Key, Value, BlockThreads>;

  __device__ BucketHeap(const HeapMemory<Key, Value>& memory, HeapState<Key>& state)
      : memory_(memory), state_(&state) {}

  /// Makes an empty heap. It ends with the group synchronised.
  template <BlockOrGrid Group>
  __device__ void initialize(const Group& group) const {
    if (detail::thread_rank() == 0) {
      state_->turn = 0;
      state_->merges = 0;
      if (collective::block_rank(group) == 0) {
        memory_.counters->generations[1] = Counters::empty();
      }
    }
    clear();
    group.sync();  // Publishes the counters that the first round writes.
  }

  __device__ void clear() const {
    detail::update([&] {
      state_->levels.count = 0;
      state_->carried = 0;
      detail::summarize(*state_, Counters::empty(), memory_.capacity);
    });
  }

  /// How many entries wait, stale ones included.
  [[nodiscard]] __device__ Count size() const { return state_->size; }
  [[nodiscard]] __device__ Count top_size() const { return state_->top_size; }
  [[nodiscard]] __device__ int sorted_levels() const { return state_->levels.count; }
  /// How often two of those have become one.
  [[nodiscard]] __device__ unsigned merges() const { return state_->merges; }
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
        memory_.keys[index < top_size() ? detail::top_offset(memory_, state_->turn) + index
                                        : state_->levels.waiting_position(index - top_size())];
    const auto wanted = static_cast<int>(
        __fdividef(static_cast<float>(detail::smaller(rank, size())), static_cast<float>(size())) *
        BlockThreads);
    if (detail::count_in_block(sample <= last_key) <= wanted) {
      return last_key;
    }
    Key low = min_key();
    for (Key high = last_key; high - low > 1;) {
      const Key middle = low + ((high - low) / 2);
      const int within = detail::count_in_block(sample <= middle);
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
    const int warp = detail::uniform(detail::warp_rank());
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
      detail::summarize(*state_, top, memory_.capacity);
      decide(callers);
    }
    __syncthreads();  // Publishes the state.
  }

  /// Moves the top buffer into the sorted levels, and returns how many entries it moved. Where
  /// levels merge or room is short, it drops those for which `is_live(key, value)` is false. If
  /// more than `capacity` entries are live, those of the top buffer stay there. Up to
  /// `unmerged_levels` stay apart: a few cost a round no more than one does, and may be gone before
  /// a merge would pay.
  template <BlockOrGrid Group, class IsLive>
  __device__ Count sink(const Group& group, SinkStorage& storage, IsLive is_live,
                        int unmerged_levels = 3) const {
    return detail::Sink(group, storage, memory_, *state_, is_live).run(unmerged_levels);
  }

 private:
  using Counters = detail::TopCounters<Key>;

  /// A warp to a level moves its front past `last_key`'s bucket. Returns the entries passed.
  [[nodiscard]] __device__ Count open_levels(Key last_key) const {
    detail::HeapLevels<Key>& levels = state_->levels;
    __syncthreads();  // Everyone has read the old fronts.
    for (int i = detail::uniform(detail::warp_rank()); i < levels.count; i += RoundStorage::warps) {
      detail::HeapLevel<Key> level = levels.level[i];
      level.window_begin = level.begin;
      if (level.front <= last_key) {
        const auto floor = [&](Count at) { return level.buckets.floor(memory_.keys[at]); };
        level.begin = collective::warp_partition_point(
            level.begin, level.end, [&](Count at) { return floor(at) <= last_key; });
        level.front = level.size() > 0 ? floor(level.begin) : 0;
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

  HeapMemory<Key, Value> memory_;
  HeapState<Key>* state_;
};

}  // namespace gpusssp::collective
