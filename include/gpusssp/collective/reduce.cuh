#pragma once

// A reduction by a block or a grid, whose result every thread gets. Each block reduces its share,
// and then every block reduces all those results in the same order, so that all agree to the bit.

#include <gpusssp/collective/group.cuh>

#include <cassert>
#include <type_traits>

#include <cub/block/block_reduce.cuh>
#include <cub/util_type.cuh>
#include <cuda/cmath>
#include <cuda/std/array>

#include <gpusssp/collective/detail/tile.cuh>

namespace gpusssp::collective {

/// Shared memory for `reduce`. Its members are not part of the interface.
template <class T, int BlockThreads, int ItemsPerThread = detail::items_in_registers(sizeof(T))>
struct ReduceStorage {
  using Reduce = cub::BlockReduce<T, BlockThreads>;

  Reduce::TempStorage reduce;
  cub::Uninitialized<T> result;
};

/// How many elements of `T` in global memory `reduce` needs as scratch, for a group of `blocks`.
[[nodiscard]] __host__ __device__ constexpr Count reduce_scratch_size(int blocks) {
  return blocks;
}

namespace detail {

/// Reduces the values of the block's first `threads` threads, at least one, for all its threads.
/// A barrier must come between this and the next use of `storage`.
template <class T, int BlockThreads, int ItemsPerThread, class Op>
[[nodiscard]] __device__ T reduce_threads(ReduceStorage<T, BlockThreads, ItemsPerThread>& storage,
                                          const T& value, int threads, Op op) {
  using Reduce = ReduceStorage<T, BlockThreads, ItemsPerThread>::Reduce;
  const T result = Reduce(storage.reduce).Reduce(value, op, threads);
  if (thread_rank() == 0) {
    storage.result.Alias() = result;
  }
  __syncthreads();  // Publishes the result.
  return storage.result.Alias();
}

/// Reduces the calling thread's items: every `BlockThreads`th of the `count` from `first` on.
template <class T, int BlockThreads, int Batch, class In, class Op>
[[nodiscard]] __device__ T reduce_stripe(In first, Count count, Op op) {
  auto result = static_cast<T>(first[0]);
  Count i = BlockThreads;
  for (; i + (Count{Batch - 1} * BlockThreads) < count; i += Count{Batch} * BlockThreads) {
    cuda::std::array<T, Batch> items{};  // All loads are in flight before the first is used.
#pragma unroll
    for (int item = 0; item < Batch; ++item) {
      items[item] = static_cast<T>(first[i + (Count{item} * BlockThreads)]);
    }
#pragma unroll
    for (int item = 0; item < Batch; ++item) {
      result = op(result, items[item]);
    }
  }
#pragma unroll 4
  for (; i < count; i += BlockThreads) {
    result = op(result, static_cast<T>(first[i]));
  }
  return result;
}

/// `reduce_threads` for `count` elements, at least one, of which a thread loads `Batch` at a time.
template <int Batch, class T, int BlockThreads, int ItemsPerThread, class In, class Op>
[[nodiscard]] __device__ T reduce_share(ReduceStorage<T, BlockThreads, ItemsPerThread>& storage,
                                        In first, Count count, Op op) {
  const int thread = thread_rank();
  const auto threads = static_cast<int>(smaller<Count>(count, BlockThreads));
  const T value = thread < threads
                      ? reduce_stripe<T, BlockThreads, Batch>(first + thread, count - thread, op)
                      : T{};
  return reduce_threads(storage, value, threads, op);
}

/// Reduces the results of the group's first `blocks` blocks, at least one, for all its threads.
template <class Group, class T, int BlockThreads, int ItemsPerThread, class Op>
[[nodiscard]] __device__ T reduce_blocks(const Group& group,
                                         ReduceStorage<T, BlockThreads, ItemsPerThread>& storage,
                                         T result, int blocks, Op op, T* scratch) {
  if (collective::num_blocks(group) > 1) {
    assert(scratch != nullptr);
    if (thread_rank() == 0) {
      scratch[collective::block_rank(group)] = result;
    }
    group.sync();  // Publishes each block's result.
    result = reduce_share<1>(storage, scratch, blocks, op);
  }
  group.sync();  // Frees the storage and the scratch.
  return result;
}

}  // namespace detail

/// Reduces `init` and `count` elements by `op`, which is associative and commutative, and returns
/// the result to every thread. The order of operations depends only on `count` and on the sizes of
/// group and storage. `scratch` has `reduce_scratch_size` elements; one block needs none.
template <BlockOrGrid Group, class T, int BlockThreads, int ItemsPerThread, class In, class Op>
[[nodiscard]] __device__ T reduce(const Group& group,
                                  ReduceStorage<T, BlockThreads, ItemsPerThread>& storage, In first,
                                  Count count, std::type_identity_t<T> init, Op op,
                                  std::type_identity_t<T>* scratch = nullptr) {
  detail::assert_block_shape<BlockThreads>();
  if (count == 0) {
    group.sync();  // Publishes what the caller wrote, as any other call would.
    return init;
  }
  const Count length = detail::share_length(count, collective::num_blocks(group));
  const detail::Interval share = detail::piece(count, length, collective::block_rank(group));
  const T result = share.size() > 0 ? detail::reduce_share<ItemsPerThread>(
                                          storage, first + share.begin, share.size(), op)
                                    : T{};
  const auto blocks = static_cast<int>(cuda::ceil_div(count, length));
  return op(init, detail::reduce_blocks(group, storage, result, blocks, op, scratch));
}

/// `reduce` for one value from each thread of the group.
template <BlockOrGrid Group, class T, int BlockThreads, int ItemsPerThread, class Op>
[[nodiscard]] __device__ T reduce(const Group& group,
                                  ReduceStorage<T, BlockThreads, ItemsPerThread>& storage,
                                  std::type_identity_t<T> value, Op op,
                                  std::type_identity_t<T>* scratch = nullptr) {
  detail::assert_block_shape<BlockThreads>();
  const T result = detail::reduce_threads(storage, value, BlockThreads, op);
  return detail::reduce_blocks(group, storage, result, collective::num_blocks(group), op, scratch);
}

}  // namespace gpusssp::collective
