#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "device/kernel/shape.hpp"
#include "device/network/device_zones.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/download.hpp"
#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

/// The arrays of some trees, in device memory. Those that were not asked for mean nothing.
template <Weight W>
struct TreeRows {
  Rows<const Distance<W>> distances{};
  Rows<Vertex> predecessors{};
  Rows<Vertex> nearest_sources{};
};

/// Consecutive searches that have been solved, and whose arrays still lie on the device.
template <Weight W>
struct Batch {
  std::size_t count = 0;
  double solve_ms = 0;
  TreeRows<W> rows{};
  /// Fills in all of a search's answer but for the times and what lies on the device.
  std::function<void(std::size_t index, Answer<W>& answer)> complete{};
  /// Those of all the searches, end to end; null if `complete` gives them.
  const Distance<W>* target_distances = nullptr;
  /// The searches have targets, and `complete` gives their whole answers without the device.
  bool is_on_host = false;
};

/// Brings the results of a run to where its request wants them, in the terms of the user's graph.
template <Weight W>
class Delivery {
 public:
  /// The searches are those that run, and so start from the twins of zones. `take` is called with
  /// the caller's own device.
  Delivery(std::span<const Search> searches, const Request<W>& request, const TakeAnswer<W>& take,
           const DeviceZones& zones, DeviceResources& device, const CurrentDevice& current)
      : searches_(searches),
        request_(&request),
        take_(&take),
        zones_(&zones),
        vertex_count_(zones.host().vertex_count()),
        device_(&device),
        current_(&current) {}

  void deliver(const Batch<W>& batch) {
    if (batch.is_on_host) {
      current_->step_aside([&] { hand_out(batch); });
    } else {
      fetch(batch);
    }
  }

 private:
  /// A pair takes the GPU less time than changing devices and reading the clock would.
  void hand_out(const Batch<W>& batch) {
    for (std::size_t index = 0; index < batch.count; ++index, ++done_) {
      answer_.clear();
      answer_.row_count = searches_[done_].targets.size();
      batch.complete(index, answer_);
      answer_.statistics.solve_ms = batch.solve_ms / static_cast<double>(batch.count);
      (*take_)(std::move(answer_));
    }
  }

  void fetch(const Batch<W>& batch) {
    const Request<W>& request = *request_;
    const Destination<W>& to = request.destination;
    const std::span searches = searches_.subspan(done_, batch.count);
    const Stopwatch shared;
    auto distances = send(request.distances, batch.rows.distances, batch.count, to.distances);
    auto predecessors =
        send_vertices(request.predecessors, batch.rows.predecessors, batch.count, to.predecessors);
    auto nearest_sources = send_vertices(request.nearest_sources, batch.rows.nearest_sources,
                                         batch.count, to.nearest_sources);
    Download<Distance<W>> target_distances(batch.target_distances, count_targets(searches),
                                           *device_);
    const double shared_copy_ms = shared.elapsed_ms();

    const auto count = static_cast<double>(batch.count);
    for (std::size_t index = 0; index < batch.count; ++index, ++done_) {
      const Stopwatch stopwatch;
      const Search& search = searches[index];
      answer_.clear();
      answer_.row_count = search.targets.empty() ? vertex_count_ : search.targets.size();
      batch.complete(index, answer_);
      (search.targets.empty() ? distances : target_distances)
          .append_to(answer_.distances, answer_.row_count);
      predecessors.append_to(answer_.predecessors, vertex_count_);
      nearest_sources.append_to(answer_.nearest_sources, vertex_count_);
      if (request.path) {
        answer_.paths.offsets = {0, answer_.paths.vertices.size()};
      }
      zones_->host().hide_twins(search, answer_);
      answer_.statistics.solve_ms = batch.solve_ms / count;
      answer_.statistics.copy_ms = (shared_copy_ms / count) + stopwatch.elapsed_ms();
      current_->step_aside([&] { (*take_)(std::move(answer_)); });
    }
  }

  /// The caller's own array takes all the rows at once. Returns what is left for the answers.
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

  [[nodiscard]] Download<Vertex> send_vertices(bool is_wanted, Rows<Vertex> rows, std::size_t count,
                                               Vertex* destination) const {
    zones_->hide_twins(rows, is_wanted ? count : 0, device_->stream());
    return send<Vertex>(is_wanted, {rows.first, rows.stride}, count, destination);
  }

  std::span<const Search> searches_;
  const Request<W>* request_;
  const TakeAnswer<W>* take_;
  const DeviceZones* zones_;
  Vertex vertex_count_;
  DeviceResources* device_;
  const CurrentDevice* current_;
  std::size_t done_ = 0;
  Answer<W> answer_;
};

}  // namespace gpusssp::detail::gpu
