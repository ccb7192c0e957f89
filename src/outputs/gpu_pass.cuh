#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "device/kernel/launching.cuh"
#include "device/runtime/arena.hpp"
#include "device/runtime/download.hpp"
#include "outputs/gpu_job.hpp"
#include "outputs/output.hpp"
#include "search/forest.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {

/// An output's work on one query, a batch of trees at a time. The device is current throughout.
template <Weight W>
class Pass {
 public:
  explicit Pass(const Job<W>& given)
      : job(given), plan(given.plan), device(given.resources.spilling_context()) {}
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass() = default;

  /// Takes its arrays for a batch of that size, whose `row_count` is the most that there can be.
  /// This comes several times, and the last counts.
  virtual void lay_out(Carver& /*carver*/, const Forest& /*size*/) {}
  /// Queues its kernels. There is a distance for each node.
  virtual void run(const Forest& forest, const Distance<W>* distances) = 0;
  /// Fills its columns of the next search's answer, which has its `row_count`.
  virtual void read(Answer<W>& /*answer*/) {}
  virtual void conclude(Conclusion<W>& /*conclusion*/) {}
  /// Before all else. If it has, the plan's searches do not run, and `conclude` comes next.
  [[nodiscard]] virtual bool search_by_itself() { return false; }

  const Job<W>& job;
  const Plan<W>& plan;
  DeviceContext device;
};

/// A column of a whole batch in device memory, which then goes to the answers piece by piece.
template <class T>
class DeviceColumn {
 public:
  void lay_out(Carver& carver, bool is_wanted, std::size_t count) {
    download_.reset();
    values_ = is_wanted ? carver.take<T>(count) : nullptr;
  }

  /// Where kernels are to write `count` values; null if it is not wanted.
  [[nodiscard]] T* fill(std::size_t count, DeviceResources& resources) {
    download_.emplace(values_, count, resources);
    return values_;
  }

  void append_to(std::vector<T>& column, std::size_t count) {
    if (download_) {
      download_->append_to(column, count);
    }
  }

 private:
  T* values_ = nullptr;
  std::optional<Download<T>> download_;
};

}  // namespace gpusssp::detail::gpu
