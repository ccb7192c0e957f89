#pragma once

// The sizes that the host and the cooperative kernels agree on.

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"
#include "device/kernel/tuning.hpp"

namespace gpusssp::detail::gpu {

inline constexpr int block_threads = 1024;

/// Vertices are tracked, and their arrays padded, in groups of one for each lane of a warp.
inline constexpr Vertex group_size = 32;

[[nodiscard]] constexpr std::size_t group_count(Vertex vertex_count) {
  return (std::size_t{vertex_count} + group_size - 1) / group_size;
}

[[nodiscard]] constexpr std::size_t padded_count(Vertex vertex_count) {
  return group_count(vertex_count) * group_size;
}

/// Lays arrays out one after another, and gives their offsets in bytes.
class Packer {
 public:
  explicit Packer(std::size_t start = 0) : end_(start) {}

  std::size_t place(std::size_t bytes) {
    constexpr std::size_t alignment = 256;
    const std::size_t offset = end_;
    end_ += (bytes + alignment - 1) / alignment * alignment;
    return offset;
  }
  [[nodiscard]] std::size_t end() const { return end_; }

 private:
  std::size_t end_;
};

/// Where a team keeps its `LongRows`.
struct LongRowsLayout {
  static constexpr std::size_t entry_bytes = 40;

  std::size_t offset;
  std::uint32_t capacity;

  [[nodiscard]] static LongRowsLayout plan(Packer& packer, Vertex vertex_count,
                                           const Tuning& tuning) {
    constexpr std::size_t most = std::size_t{1} << 22;
    const std::size_t capacity = smaller(group_count(vertex_count) + tuning.long_row_slack, most);
    return {packer.place(2 * entry_bytes * capacity), static_cast<std::uint32_t>(capacity)};
  }
};

/// What the host asks of a running kernel.
enum class Signal : std::uint32_t {  // NOLINT(performance-enum-size): the device loads a word
  none,
  /// End the launch so that another can go on from there.
  pause,
  stop,
};

/// One array for each of several searches, at equal distances in memory.
template <class T>
struct Rows {
  T* first = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] GPUSSSP_HOST_DEVICE T* operator[](std::size_t row) const {
    return first + (row * stride);
  }
};

}  // namespace gpusssp::detail::gpu
