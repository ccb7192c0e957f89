#pragma once

// Searches: for the point where a predicate turns false, and on top of that for the place where a
// diagonal crosses the path of a merge (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path", 2012).
// Each comes for one thread, and for a warp, which needs a fifth of the dependent loads.

#include <gpusssp/collective/group.cuh>

#include <concepts>
#include <type_traits>

#include <cuda/cmath>
#include <cuda/std/functional>

#include <gpusssp/collective/detail/partition_point.hpp>
#include <gpusssp/collective/detail/tile.cuh>

namespace gpusssp::collective {

/// `partition_point` by all 32 lanes of a warp, which pass the same range and get the same result.
template <std::integral Index, class Predicate>
[[nodiscard]] __device__ Index warp_partition_point(std::type_identity_t<Index> first, Index last,
                                                    Predicate predicate) {
  using Size = std::make_unsigned_t<std::common_type_t<Index, int>>;
  const auto lane = static_cast<Size>(detail::lane_rank());
  for (auto size = static_cast<Size>(last - first); size > 0;) {
    // Each lane probes the last index of one of 32 steps.
    const Size step = ((size - 1) / detail::warp_threads) + 1;
    const Size probe = (lane * step) + (step - 1);
    const bool holds = probe < size && predicate(first + static_cast<Index>(probe));
    const Size passed = step * static_cast<Size>(__popc(__ballot_sync(detail::all_lanes, holds)));
    first += static_cast<Index>(passed);
    size = detail::smaller<Size>(size - passed, step - 1);
  }
  return first;
}

namespace detail {

/// The ways to take `diagonal` elements from two sorted sequences, by how many come from `a`.
template <class A, class B, class Index, class Less>
struct Diagonal {
  A a;
  Index a_count;
  B b;
  Index b_count;
  Index diagonal;
  Less less;

  [[nodiscard]] __host__ __device__ Index fewest() const {
    return diagonal - smaller(diagonal, b_count);
  }

  [[nodiscard]] __host__ __device__ Index most() const { return smaller(diagonal, a_count); }

  /// Whether `a[i]` is among them. This is the tie rule: only a smaller `b` displaces it.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  [[nodiscard]] __host__ __device__ bool operator()(Index i) {
    const ValueOf<A> from_a = a[i];
    const ValueOf<B> from_b = b[diagonal - 1 - i];
    return !less(from_b, from_a);
  }
};

}  // namespace detail

/// How many of the first `diagonal` elements in the merge of the sorted `a` and `b` come from `a`.
/// Of equal elements, those of `a` come first, as in `std::merge`.
template <class A, class B, std::integral Index, class Less = cuda::std::less<>>
[[nodiscard]] __host__ __device__ Index merge_path(A a, std::type_identity_t<Index> a_count, B b,
                                                   std::type_identity_t<Index> b_count,
                                                   Index diagonal, Less less = {}) {
  const detail::Diagonal<A, B, Index, Less> takes{a, a_count, b, b_count, diagonal, less};
  return collective::partition_point(takes.fewest(), takes.most(), takes);
}

/// `merge_path` by all 32 lanes of a warp, which pass the same arguments and get the same result.
template <class A, class B, std::integral Index, class Less = cuda::std::less<>>
[[nodiscard]] __device__ Index warp_merge_path(A a, std::type_identity_t<Index> a_count, B b,
                                               std::type_identity_t<Index> b_count, Index diagonal,
                                               Less less = {}) {
  const detail::Diagonal<A, B, Index, Less> takes{a, a_count, b, b_count, diagonal, less};
  return collective::warp_partition_point(takes.fewest(), takes.most(), takes);
}

}  // namespace gpusssp::collective
