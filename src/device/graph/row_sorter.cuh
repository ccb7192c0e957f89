#pragma once

// Sorting rows, a slice of many at a time. One sort over many rows costs the same for a star as for
// a road. Slices keep its memory small, and each can start as soon as it has arrived. The arcs are
// read once and written once, so they may as well lie in host memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cub/device/device_merge_sort.cuh>
#include <cuda/std/bit>

#include "device/graph/device_csr.hpp"
#include "device/graph/row_slices.cuh"
#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/runtime/arena.hpp"

namespace gpusssp::detail::gpu {

/// Weights that are not negative order as their bits, so one sort serves integers and reals.
template <class Bits>
struct LooseArc {
  Vertex tail;
  Vertex head;
  Bits weight;
};

struct ByTailWeightHead {
  template <class Bits>
  __device__ bool operator()(const LooseArc<Bits>& a, const LooseArc<Bits>& b) const {
    if (a.tail != b.tail) {
      return a.tail < b.tail;
    }
    return a.weight < b.weight || (a.weight == b.weight && a.head < b.head);
  }
};

template <Weight W>
class RowSorter {
 public:
  /// The offsets must be there; the arcs need not.
  RowSorter(const DeviceCsr<W>& csr, const DeviceContext& device)
      : csr_(&csr),
        stream_(device.stream),
        slices_(csr, slice_length(csr.arc_count, device), device),
        memory_(device) {
    const ArcIndex longest = slices_.longest();
    check(merge_sort(longest), "sorting the arcs");
    arrays_ = memory_.carve([&](Carver& carver) {
      return Arrays{carver.take<Loose>(longest), carver.take<std::byte>(scratch_bytes_)};
    });
  }

  /// Before each slice it calls `wait_for(end)`, after which the arcs up to `end` are there, and
  /// then `follow(first, end)`, which may queue more work on them. Waits for the stream.
  template <class WaitFor, class Follow>
  void sort(const WaitFor& wait_for, const Follow& follow) {
    slices_.for_each([&](ArcIndex first, ArcIndex end) {
      wait_for(end);
      loosen(first, end - first);
      check(merge_sort(end - first), "sorting the arcs");
      put_back(first, end - first);
      follow(first, end);
    });
    synchronize(stream_);
  }

  // A function with a device lambda must be public.
  void loosen(ArcIndex first, ArcIndex count) const {
    const CsrView<W> csr = csr_->view();
    const Vertex vertices = csr_->vertex_count;
    Loose* loose = arrays_.loose;
    for_each_on_device(count, stream_, [=] __device__(ArcIndex i) {
      const PackedArc<W> arc = csr.arcs[first + i];
      const Bits bits = arc.weight() == 0 ? 0 : cuda::std::bit_cast<Bits>(arc.weight());  // not -0
      loose[i] = {tail_of_arc(csr.offsets, vertices, first + i), arc.head(), bits};
    });
  }

  void put_back(ArcIndex first, ArcIndex count) const {
    PackedArc<W>* arcs = csr_->arcs.get() + first;
    const Loose* loose = arrays_.loose;
    for_each_on_device(count, stream_, [=] __device__(ArcIndex i) {
      arcs[i] = {loose[i].head, cuda::std::bit_cast<W>(loose[i].weight)};
    });
  }

 private:
  using Bits = std::conditional_t<sizeof(W) == 4, std::uint32_t, std::uint64_t>;
  using Loose = LooseArc<Bits>;

  struct Arrays {
    Loose* loose = nullptr;
    std::byte* scratch = nullptr;
  };

  /// The sort holds a slice twice, and a slice can be longer than was meant by a row.
  [[nodiscard]] static ArcIndex slice_length(ArcIndex arc_count, const DeviceContext& device) {
    constexpr ArcIndex shortest = 1 << 15;
    constexpr ArcIndex longest = 1 << 22;
    const ArcIndex wanted = std::clamp(arc_count / 4, longest / 4, longest);
    return std::clamp<ArcIndex>(device.allocator->free_bytes() / (4 * sizeof(Loose)), shortest,
                                wanted);
  }

  /// Without scratch memory it only finds how much it needs.
  [[nodiscard]] cudaError_t merge_sort(ArcIndex count) {
    return cub::DeviceMergeSort::SortKeys(arrays_.scratch, scratch_bytes_, arrays_.loose, count,
                                          ByTailWeightHead{}, stream_);
  }

  const DeviceCsr<W>* csr_;
  cudaStream_t stream_;
  RowSlices slices_;
  std::size_t scratch_bytes_ = 0;
  Arena memory_;
  Arrays arrays_;
};

}  // namespace gpusssp::detail::gpu
