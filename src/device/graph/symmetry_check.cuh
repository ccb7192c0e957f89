#pragma once

// Pairing a graph's arcs off on the device, as symmetry.hpp describes.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "device/graph/device_csr.hpp"
#include "device/graph/row_slices.cuh"
#include "device/graph/symmetry.hpp"
#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
class SymmetryCheck {
 public:
  SymmetryCheck(const DeviceCsr<W>& csr, const DeviceContext& device)
      : csr_(&csr), device_(device), tallies_(device.allocator->allocate<std::uint64_t>(words)) {
    fill_bytes_async(tallies_.get(), 0, words, device.stream);
  }

  /// To be called for each slice of arcs in turn, once it is sorted. It does not wait.
  void follow(ArcIndex first, ArcIndex end) const {
    if (place_of(csr_->arcs) == Place::device) {
      pair_arcs(first, end, {csr_->arcs.get(), 0, csr_->arc_count});
    }
  }

  /// After the last slice. It waits for the stream.
  [[nodiscard]] bool finish() const {
    if (place_of(csr_->arcs) == Place::host && !pair_by_windows()) {
      return false;
    }
    std::vector<std::uint64_t> tallies(words);
    copy_async(tallies.data(), tallies_.get(), words, device_.stream);
    synchronize(device_.stream);
    return tallies.back() == 0 && std::reduce(tallies.begin(), tallies.end()) == 0;
  }

  // A function with a device lambda must be public.
  void pair_arcs(ArcIndex first, ArcIndex end, RowWindow<W> window) const {
    const CsrView<W> csr = csr_->view();
    const Vertex vertices = csr_->vertex_count;
    std::uint64_t* tallies = tallies_.get();
    const ArcIndex threads = std::min(end - first, max_threads);
    for_each_on_device(threads, device_.stream, [=] __device__(std::size_t thread) {
      std::uint64_t& failed = tallies[balances];
      std::uint64_t balance = 0;
      for (ArcIndex arc = first + thread; arc < end && load_relaxed(failed) == 0; arc += threads) {
        const ArcPairing pairing =
            pair_arc(csr, window, tail_of_arc(csr.offsets, vertices, arc), arc);
        balance += pairing == ArcPairing::rises ? 1 : 0;
        balance -= pairing == ArcPairing::found_partner ? 1 : 0;
        if (pairing == ArcPairing::lacks_partner) {
          store_relaxed<std::uint64_t>(failed, 1);
        }
      }
      fetch_add(tallies[thread % balances], balance);
    });
  }

 private:
  /// Many, so that threads do not queue for one. The word after them says that an arc was alone.
  static constexpr std::size_t balances = 256;
  static constexpr std::size_t words = balances + 1;
  static constexpr ArcIndex max_threads = 1 << 19;

  /// Searching host memory would take minutes. So the rows visit the device a window at a time, and
  /// all later arcs stream past each. If that takes too many passes it says no, which is safe.
  [[nodiscard]] bool pair_by_windows() const {
    constexpr ArcIndex max_windows = 32;
    const ArcIndex arc_count = csr_->arc_count;
    const ArcIndex length = device_.allocator->free_bytes() / sizeof(PackedArc<W>) * 3 / 4;
    if (length * max_windows < arc_count) {
      return false;
    }
    const RowSlices slices(*csr_, length, device_);
    const auto rows = device_.allocator->allocate<PackedArc<W>>(slices.longest());
    slices.for_each([&](ArcIndex first, ArcIndex end) {
      if (read_back(tallies_.get() + balances, device_.stream) == 0) {
        copy_async(rows.get(), csr_->arcs.get() + first, end - first, device_.stream);
        pair_arcs(first, arc_count, {rows.get(), first, end});
      }
    });
    synchronize(device_.stream);
    return true;
  }

  const DeviceCsr<W>* csr_;
  DeviceContext device_;
  DeviceArray<std::uint64_t> tallies_;
};

}  // namespace gpusssp::detail::gpu
