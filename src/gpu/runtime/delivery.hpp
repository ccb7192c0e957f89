#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "engine/engine.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/runtime/download.hpp"
#include "gpu/runtime/resources.hpp"
#include "gpu/runtime/shape.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

/// The arrays of some trees, in device memory. Those that were not asked for mean nothing.
template <Weight W>
struct TreeRows {
  Rows<const Distance<W>> distances{};
  Rows<const Vertex> predecessors{};
  Rows<const Vertex> nearest_sources{};
};

/// Consecutive searches that have been solved, and whose arrays still lie on the device.
template <Weight W>
struct Batch {
  std::size_t count = 0;
  double solve_ms = 0;
  TreeRows<W> rows{};
  /// All of a search's outcome but for the times and what lies on the device.
  std::function<Outcome<W>(std::size_t index)> outcome_of{};
  /// Those of all the searches, end to end; null if the outcomes have them already.
  const Distance<W>* target_distances = nullptr;
};

/// Brings the results of a run to where its request wants them.
template <Weight W>
class Delivery {
 public:
  Delivery(std::span<const Search> searches, const Request<W>& request, const OutcomeSink<W>& sink,
           Vertex vertex_count, DeviceResources& device)
      : searches_(searches),
        request_(&request),
        sink_(&sink),
        vertex_count_(vertex_count),
        device_(&device) {}

  void deliver(const Batch<W>& batch) {
    const Request<W>& request = *request_;
    const Destination<W>& to = request.destination;
    const std::span searches = searches_.subspan(done_, batch.count);
    const Stopwatch shared;
    auto distances = send(request.distances, batch.rows.distances, batch.count, to.distances);
    auto predecessors =
        send(request.predecessors, batch.rows.predecessors, batch.count, to.predecessors);
    auto nearest_sources =
        send(request.nearest_sources, batch.rows.nearest_sources, batch.count, to.nearest_sources);
    Download<Distance<W>> target_distances(batch.target_distances, count_targets(searches),
                                           *device_);
    const double shared_copy_ms = shared.elapsed_ms();

    const auto count = static_cast<double>(batch.count);
    for (std::size_t index = 0; index < batch.count; ++index, ++done_) {
      const Stopwatch stopwatch;
      Outcome<W> outcome = batch.outcome_of(index);
      Tree<W>& tree = outcome.tree;
      tree.distances = distances.take(vertex_count_, std::move(last_.tree.distances));
      tree.predecessors = predecessors.take(vertex_count_, std::move(last_.tree.predecessors));
      tree.nearest_sources =
          nearest_sources.take(vertex_count_, std::move(last_.tree.nearest_sources));
      if (batch.target_distances != nullptr) {
        outcome.target_distances = target_distances.take(searches[index].targets.size(),
                                                         std::move(last_.target_distances));
      }
      tree.statistics.solve_ms = batch.solve_ms / count;
      tree.statistics.copy_ms = (shared_copy_ms / count) + stopwatch.elapsed_ms();
      last_ = std::move(outcome);
      (*sink_)(std::move(last_));
    }
  }

 private:
  /// The caller's own array takes all the rows at once. Returns what is left for the trees.
  template <class T>
  [[nodiscard]] Download<T> send(bool is_wanted, Rows<const T> rows, std::size_t count,
                                 T* destination) const {
    if (is_wanted && destination != nullptr) {
      copy_rows_async<T>({destination + (done_ * vertex_count_), vertex_count_}, rows,
                         vertex_count_, count, device_->stream());
      synchronize(device_->stream());
    }
    return {is_wanted && destination == nullptr ? rows : Rows<const T>{}, vertex_count_, count,
            *device_};
  }

  std::span<const Search> searches_;
  const Request<W>* request_;
  const OutcomeSink<W>* sink_;
  Vertex vertex_count_;
  DeviceResources* device_;
  std::size_t done_ = 0;
  /// Arrays that the sink leaves in it serve again, since fresh pages cost more than the copy.
  Outcome<W> last_;
};

}  // namespace gpusssp::detail::gpu
