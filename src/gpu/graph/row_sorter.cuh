#pragma once

// Sorting rows, a slice of many at a time. One sort over many rows costs the same for a star as for
// a road. Slices keep its memory small, and each can start as soon as it has arrived. The arcs are
// read once and written once, so they may as well lie in host memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

#include <cub/device/device_merge_sort.cuh>
#include <cuda/std/bit>

#include "gpu/graph/device_csr.hpp"
#include "gpu/graph/symmetry.hpp"
#include "gpu/graph/tail_of_arc.cuh"
#include "gpu/runtime/arena.hpp"
#include "gpu/runtime/launching.cuh"
#include "gpu/runtime/team.cuh"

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

/// Cuts the arcs between rows, about every `length`. The first cut is 0 and the last the end.
inline std::vector<ArcIndex> cut_between_rows(const ArcIndex* offsets, Vertex vertex_count,
                                              ArcIndex arc_count, ArcIndex length,
                                              const DeviceContext& device) {
  std::vector<ArcIndex> cuts((arc_count + length - 1) / length);
  if (cuts.size() > 1) {
    const auto found = device.allocator->allocate<ArcIndex>(cuts.size());
    ArcIndex* cut = found.get();
    for_each_on_device(cuts.size(), device.stream, [=] __device__(std::size_t i) {
      cut[i] = offsets[tail_of_arc(offsets, vertex_count, i * length)];
    });
    copy_async(cuts.data(), cut, cuts.size(), device.stream);
    synchronize(device.stream);
  }
  cuts.push_back(arc_count);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

/// Each of `warps` warps multiplies its share of the arcs into its own element of `products`.
template <class Bits>
void include_in_products(const SymmetryTest& test, const LooseArc<Bits>* arcs, ArcIndex count,
                         SymmetryTest::Products* products, std::size_t warps, cudaStream_t stream) {
  const std::size_t threads = warps * warp_threads;
  for_each_on_device(threads, stream, [=] __device__(std::size_t thread) {
    SymmetryTest::Products own;
    for (ArcIndex i = thread; i < count; i += threads) {
      own.include(test.of_arc(arcs[i].tail, arcs[i].head, arcs[i].weight));
    }
#pragma unroll 1
    for (unsigned distance = 1; distance < warp_threads; distance *= 2) {
      SymmetryTest::Products other = own;
      for (std::uint64_t& value : other.values) {
        value = from_lane(value, lane_rank() ^ distance);
      }
      own.include(other);
    }
    if (lane_rank() == 0) {
      products[thread / warp_threads].include(own);
    }
  });
}

/// It sees every arc beside its tail, and so also finds whether the graph is symmetric.
template <Weight W>
class RowSorter {
 public:
  /// The offsets must be there; the arcs need not.
  RowSorter(const DeviceCsr<W>& csr, const DeviceContext& device)
      : csr_(&csr),
        stream_(device.stream),
        cuts_(cut_between_rows(csr.offsets.get(), csr.vertex_count, csr.arc_count,
                               slice_length(csr.arc_count, device), device)),
        memory_(device) {
    ArcIndex longest = 0;
    for (std::size_t slice = 1; slice < cuts_.size(); ++slice) {
      longest = std::max(longest, cuts_[slice] - cuts_[slice - 1]);
    }
    check(merge_sort(longest), "sorting the arcs");
    products_.resize(std::min<ArcIndex>(1 + (longest / arcs_per_warp), max_warps));
    arrays_ = memory_.carve([&](Carver& carver) {
      return Arrays{carver.take<Loose>(longest), carver.take<std::byte>(scratch_bytes_),
                    carver.take<SymmetryTest::Products>(products_.size())};
    });
    copy_async(arrays_.products, products_.data(), products_.size(), stream_);
  }

  /// Before each slice it calls `wait_for(count)`, after which the first `count` arcs are there.
  /// Waits for the stream, and says whether the graph is symmetric.
  template <class WaitFor>
  bool sort(const WaitFor& wait_for) {
    std::random_device entropy;
    const SymmetryTest test(entropy);
    for (std::size_t slice = 1; slice < cuts_.size(); ++slice) {
      const ArcIndex first = cuts_[slice - 1];
      const ArcIndex count = cuts_[slice] - first;
      wait_for(cuts_[slice]);
      loosen(first, count);
      include_in_products(test, arrays_.loose, count, arrays_.products, products_.size(), stream_);
      check(merge_sort(count), "sorting the arcs");
      put_back(first, count);
    }
    copy_async(products_.data(), arrays_.products, products_.size(), stream_);
    synchronize(stream_);
    SymmetryTest::Products all;
    for (const SymmetryTest::Products& some : products_) {
      all.include(some);
    }
    return all.are_symmetric();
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
    SymmetryTest::Products* products = nullptr;
  };

  static constexpr ArcIndex arcs_per_warp = 512;
  static constexpr ArcIndex max_warps = 2048;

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
  std::vector<ArcIndex> cuts_;
  std::vector<SymmetryTest::Products> products_;
  std::size_t scratch_bytes_ = 0;
  Arena memory_;
  Arrays arrays_;
};

}  // namespace gpusssp::detail::gpu
