#pragma once

#include <cuda/std/array>

#include "gpu/runtime/host_device.hpp"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

/// The vertices that a warp will visit itself before the next barrier: a ring in shared memory.
/// All lanes make every call.
template <class Key>
class HopQueue {
 public:
  static constexpr unsigned capacity = 64;

  struct Entry {
    Key key;
    Vertex vertex;
  };
  struct Storage {
    cuda::std::array<Key, capacity> keys;
    cuda::std::array<Vertex, capacity> vertices;
  };

  __device__ explicit HopQueue(Storage& storage) : storage_(&storage) {}

  [[nodiscard]] __device__ unsigned size() const { return size_; }

  /// Takes the lanes' entries as far as there is room, and says whether it took this lane's.
  __device__ bool push(bool present, Entry entry) {
    const unsigned lanes = lanes_where(present);
    const unsigned position = size_ + rank_among(lanes);
    const bool taken = present && position < capacity;
    if (taken) {
      storage_->keys[slot(position)] = entry.key;
      storage_->vertices[slot(position)] = entry.vertex;
    }
    size_ = smaller(size_ + __popc(lanes), capacity);
    __syncwarp();  // Publishes the entries.
    return taken;
  }

  /// Means nothing from `size()` on.
  [[nodiscard]] __device__ Entry operator[](unsigned position) const {
    return {storage_->keys[slot(position)], storage_->vertices[slot(position)]};
  }

  /// Removes the first `count` entries, or all if there are fewer.
  __device__ void pop(unsigned count) {
    __syncwarp();     // Frees their slots.
    front_ += count;  // An empty ring may start anywhere.
    size_ -= smaller(count, size_);
  }

 private:
  [[nodiscard]] __device__ unsigned slot(unsigned position) const {
    return (front_ + position) % capacity;
  }

  Storage* storage_;
  unsigned front_ = 0;
  unsigned size_ = 0;
};

}  // namespace gpusssp::detail::gpu
