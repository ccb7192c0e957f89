#pragma once

#include <gpusssp/collective/group.cuh>

#include <concepts>

#include <cuda/std/bit>
#include <cuda/std/limits>

#include <gpusssp/collective/detail/tile.cuh>

namespace gpusssp::collective::detail {

/// Cuts the keys from `base` on into buckets whose width grows with their distance from it, as the
/// gaps between floating-point numbers do. A bucket is a power of two wide and starts at a multiple
/// of that, so a larger base only ever splits buckets.
template <std::unsigned_integral Key>
struct HeapBuckets {
  /// About 2^precision buckets have each width, which makes just under 500 in all.
  static constexpr int precision = sizeof(Key) == 4 ? 4 : 3;
  static constexpr int count = (cuda::std::numeric_limits<Key>::digits - precision + 1)
                               << precision;

  Key base;

  /// The number of a key's bucket. It never falls as the key grows.
  [[nodiscard]] __host__ __device__ constexpr int index(Key key) const {
    const int shift = log_width(key);
    return (shift << precision) + static_cast<int>(widths_beyond_base(key, shift));
  }

  /// The smallest key in a key's bucket.
  [[nodiscard]] __host__ __device__ constexpr Key floor(Key key) const {
    const int shift = log_width(key);
    return key >> shift << shift;
  }

 private:
  [[nodiscard]] __host__ __device__ constexpr Key widths_beyond_base(Key key, int shift) const {
    return (key >> shift) - (base >> shift);
  }

  /// The largest shift that leaves the key 2^precision widths beyond the base, or else zero.
  [[nodiscard]] __host__ __device__ constexpr int log_width(Key key) const {
    const int most = larger<int>(cuda::std::bit_width(key - base) - precision, 0);
    return most == 0 || widths_beyond_base(key, most) >> precision != 0 ? most : most - 1;
  }
};

/// The buckets by which a run is sorted if it is sorted by either.
template <class Key>
[[nodiscard]] __host__ __device__ constexpr HeapBuckets<Key> coarser(HeapBuckets<Key> a,
                                                                     HeapBuckets<Key> b) {
  return {smaller(a.base, b.base)};
}

}  // namespace gpusssp::collective::detail
