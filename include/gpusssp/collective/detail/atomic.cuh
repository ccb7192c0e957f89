#pragma once

// Relaxed atomics at device scope; barriers do all the ordering. They stand on the intrinsics,
// since cuda::atomic_ref hides the address space and waits for a result even where none is used.

#include <gpusssp/collective/group.cuh>

#include <concepts>
#include <type_traits>

namespace gpusssp::collective::detail {

/// The intrinsics know `unsigned long long`, but not the `unsigned long` that equals it.
template <class T>
using IntrinsicWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <std::unsigned_integral T>
[[nodiscard]] __device__ IntrinsicWord<T>* as_word(T& value) {
  static_assert(sizeof(T) >= 4);
  return reinterpret_cast<IntrinsicWord<T>*>(&value);
}

template <class T>
__device__ T fetch_add(T& value, std::type_identity_t<T> operand) {
  return atomicAdd(as_word(value), operand);
}

template <class T>
__device__ T fetch_min(T& value, std::type_identity_t<T> operand) {
  return atomicMin(as_word(value), operand);
}

template <class T>
__device__ T fetch_max(T& value, std::type_identity_t<T> operand) {
  return atomicMax(as_word(value), operand);
}

}  // namespace gpusssp::collective::detail
