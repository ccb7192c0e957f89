#pragma once

// The part of merge_path.cuh that is plain C++.

#include <concepts>
#include <type_traits>

#include <gpusssp/collective/detail/min_max.hpp>

namespace gpusssp::collective {

/// The first index in [first, last) for which `predicate` is false, or `last` if there is none.
/// The predicate must be true up to some index, and false from there on.
#ifdef __NVCC__
#pragma nv_exec_check_disable  // The host may pass a predicate that only the host can call.
#endif
template <std::integral Index, class Predicate>
[[nodiscard]] GPUSSSP_HOST_DEVICE Index partition_point(std::type_identity_t<Index> first,
                                                        Index last, Predicate predicate) {
  while (first < last) {
    const Index middle = first + ((last - first) / 2);
    if (predicate(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

}  // namespace gpusssp::collective
