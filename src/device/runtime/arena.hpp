#pragma once

#include <cstddef>
#include <deque>

#include "device/kernel/shape.hpp"
#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// Hands out consecutive arrays of one allocation.
class Carver {
 public:
  explicit Carver(std::byte* memory) : memory_(memory) {}

  template <class T>
  [[nodiscard]] T* take(std::size_t count) {
    const std::size_t offset = packer_.place(count * sizeof(T));
    return memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + offset);
  }
  [[nodiscard]] std::size_t bytes() const { return packer_.end(); }

 private:
  std::byte* memory_;
  Packer packer_;
};

/// Device memory for arrays that are made and dropped together. An allocation takes longer than a
/// small query, so it grows only when it must.
class Arena {
 public:
  explicit Arena(const DeviceContext& device) : allocator_(device.allocator) {}

  /// Returns `lay_out(carver)`, which is called once before to measure. Earlier arrays are void.
  template <class LayOut>
  [[nodiscard]] auto carve(const LayOut& lay_out) {
    Carver measure(nullptr);
    static_cast<void>(lay_out(measure));
    if (measure.bytes() > bytes_) {
      shrink_to(0);
      memory_ = allocator_->allocate<std::byte>(measure.bytes());
      bytes_ = measure.bytes();
    }
    Carver carver(memory_.get());
    return lay_out(carver);
  }

  /// A single array, likewise.
  template <class T>
  [[nodiscard]] T* hold(std::size_t count) {
    return carve([count](Carver& carver) { return carver.take<T>(count); });
  }

  /// Gives the memory back if there is more than `bytes` of it.
  void shrink_to(std::size_t bytes) {
    if (bytes_ > bytes) {
      memory_.reset();
      bytes_ = 0;
    }
  }

  /// After a call. A slight amount stays for the next, and a moderate one while the device has
  /// plenty more.
  void rest(std::size_t slight_bytes = std::size_t{64} << 10) {
    constexpr std::size_t moderate_bytes = std::size_t{512} << 20;
    if (bytes_ > slight_bytes && bytes_ != approved_bytes_) {
      const bool is_on_device = place_of(memory_) == Place::device;
      shrink_to(is_on_device ? smaller(moderate_bytes, allocator_->free_bytes_or_none() / 32) : 0);
      approved_bytes_ = bytes_;
    }
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  DeviceAllocator* allocator_;
  DeviceArray<std::byte> memory_;
  std::size_t bytes_ = 0;
  /// Asking for the free memory takes as long as a small query.
  std::size_t approved_bytes_ = 0;
};

/// Arenas that one query after another borrows, mostly each for the same arrays as before.
class ArenaPool {
 public:
  explicit ArenaPool(const DeviceContext& device) : device_(device) {}

  /// Until `rest`.
  [[nodiscard]] Arena& lend() {
    if (lent_ == arenas_.size()) {
      arenas_.emplace_back(device_);
    }
    return arenas_[lent_++];
  }

  void rest() {
    lent_ = 0;
    for (Arena& arena : arenas_) {
      arena.rest();
    }
  }

 private:
  DeviceContext device_;
  std::deque<Arena> arenas_;
  std::size_t lent_ = 0;
};

}  // namespace gpusssp::detail::gpu
