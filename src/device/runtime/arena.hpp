#pragma once

#include <cstddef>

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

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  DeviceAllocator* allocator_;
  DeviceArray<std::byte> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace gpusssp::detail::gpu
