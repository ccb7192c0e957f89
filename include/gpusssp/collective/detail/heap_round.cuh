#pragma once

#include <gpusssp/collective/group.cuh>

#include <gpusssp/collective/detail/heap_state.cuh>
#include <gpusssp/collective/detail/heap_top.cuh>

namespace gpusssp::collective {

/// What one lane gets from `HeapRound::extract`.
template <class Key, class Value>
struct HeapEntry {
  bool present;
  /// It came from a sorted level, and not from the top buffer.
  bool from_levels;
  Key key;
  Value value;
};

/// One warp's part in a round of a bucket heap. All its lanes make every call.
template <class Key, class Value, int BlockThreads>
class HeapRound {
 public:
  /// Whether the warp has more of the window to extract. It must extract all of it.
  [[nodiscard]] __device__ bool has_more() const { return next_ < size_; }

  /// Gives some lanes, maybe none, an entry of the window. They come in no particular order.
  [[nodiscard]] __device__ HeapEntry<Key, Value> extract() {
    const auto lane = static_cast<int>(detail::lane_rank());
    const Count index = next_ + (Count{lane >> deal_shift_} * (warps_ << deal_shift_)) +
                        (lane & ((1 << deal_shift_) - 1));
    next_ += Count{warps_} * detail::warp_threads;

    HeapEntry<Key, Value> entry{.present = index < size_, .from_levels = index >= state_->top_size};
    if (entry.present) {
      const Count position = entry.from_levels
                                 ? state_->levels.window_position(index - state_->top_size)
                                 : detail::top_offset(memory_, state_->turn) + index;
      entry.key = memory_.keys[position];
      entry.value = memory_.values[position];
    }
    const bool stays = entry.present && entry.key > last_key_;
    carried_ += stays ? 1 : 0;
    insert(stays, entry.key, entry.value);
    entry.present = entry.present && !stays;
    return entry;
  }

  /// Adds an entry from each lane that has one, for later rounds to extract.
  __device__ void insert(bool present, Key key, const Value& value) {
    writer_.append(present, key, value, [this] { return next_top(); });
  }

 private:
  template <class, class, int>
  friend class BucketHeap;

  /// A small window is dealt out singly, to reach every warp; a large one by the sector.
  static constexpr int sector_shift = 3;

  __device__ HeapRound(const HeapMemory<Key, Value>& memory, const HeapState<Key>& state,
                       detail::TopStaging<Key, Value, BlockThreads>& staging, Key last_key,
                       Count size, int warp, int block, int blocks)
      : memory_(memory),
        state_(&state),
        writer_(staging, warp),
        last_key_(last_key),
        size_(size),
        warps_(blocks * BlockThreads / detail::warp_threads),
        deal_shift_(size > Count{warps_} * detail::warp_threads ? sector_shift : 0),
        next_(Count{(warp * blocks) + block} << deal_shift_) {}

  [[nodiscard]] __device__ detail::TopBuffer<Key, Value> next_top() const {
    const unsigned turn = state_->turn + 1;
    const Count offset = detail::top_offset(memory_, turn);
    return {memory_.keys + offset, memory_.values + offset,
            &memory_.counters->generations[turn % 3], static_cast<std::uint64_t>(memory_.capacity)};
  }

  HeapMemory<Key, Value> memory_;
  const HeapState<Key>* state_;
  detail::TopWriter<Key, Value, BlockThreads> writer_;
  Key last_key_;
  /// The top buffer and then the levels' parts of the window, as one sequence.
  Count size_;
  int warps_;
  int deal_shift_;
  Count next_;
  unsigned carried_ = 0;
};

}  // namespace gpusssp::collective
