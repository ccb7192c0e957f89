#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// Pinned buffers for copies to pass through. Pinning takes far longer than copying, so they are
/// small, made when first needed, and kept.
class Staging {
 public:
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

  struct GiveBack {
    Staging* staging;
    void operator()(std::byte* buffer) const noexcept { staging->free_.push_back(buffer); }
  };
  using Buffer = std::unique_ptr<std::byte, GiveBack>;

  [[nodiscard]] Buffer borrow() {
    if (free_.empty()) {
      free_.reserve(all_.size() + 1);  // so that giving back cannot fail
      free_.push_back(all_.emplace_back(allocate_pinned<std::byte>(buffer_bytes)).get());
    }
    Buffer buffer(free_.back(), {this});
    free_.pop_back();
    return buffer;
  }

 private:
  std::vector<PinnedArray<std::byte>> all_;
  std::vector<std::byte*> free_;
};

}  // namespace gpusssp::detail::gpu
