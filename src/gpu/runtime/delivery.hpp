#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "engine/engine.hpp"
#include "gpu/runtime/device_memory.hpp"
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
  /// All of a search's outcome but for the tree's arrays and the times.
  std::function<Outcome<W>(std::size_t index)> outcome_of{};
};

/// Brings the results of a run to where its request wants them.
template <Weight W>
class Delivery {
 public:
  Delivery(const Request<W>& request, const OutcomeSink<W>& sink, Vertex vertex_count,
           cudaStream_t stream)
      : request_(&request), sink_(&sink), vertex_count_(vertex_count), stream_(stream) {}

  /// How many searches have been delivered.
  [[nodiscard]] std::size_t done() const { return done_; }

  void deliver(const Batch<W>& batch) {
    const double shared_copy_ms = fill_destination(batch);
    const auto count = static_cast<double>(batch.count);
    for (std::size_t index = 0; index < batch.count; ++index, ++done_) {
      const Stopwatch stopwatch;
      Outcome<W> outcome = batch.outcome_of(index);
      fill_tree(outcome.tree, batch, index);
      outcome.tree.statistics.solve_ms = batch.solve_ms / count;
      outcome.tree.statistics.copy_ms = (shared_copy_ms / count) + stopwatch.elapsed_ms();
      (*sink_)(std::move(outcome));
    }
  }

 private:
  /// Calls `visit(rows, destination, member)` for each array that is asked for.
  template <class Visit>
  void for_each_array(const TreeRows<W>& rows, const Visit& visit) const {
    const Destination<W>& to = request_->destination;
    if (request_->distances) {
      visit(rows.distances, to.distances, &Tree<W>::distances);
    }
    if (request_->predecessors) {
      visit(rows.predecessors, to.predecessors, &Tree<W>::predecessors);
    }
    if (request_->nearest_sources) {
      visit(rows.nearest_sources, to.nearest_sources, &Tree<W>::nearest_sources);
    }
  }

  /// The caller's own arrays take a whole batch at once. Returns the milliseconds that it took.
  [[nodiscard]] double fill_destination(const Batch<W>& batch) const {
    const Stopwatch stopwatch;
    for_each_array(batch.rows, [&]<class T>(Rows<const T> from, T* to, auto /*member*/) {
      if (to != nullptr) {
        copy_rows_async<T>({to + (done_ * vertex_count_), vertex_count_}, from, vertex_count_,
                           batch.count, stream_);
        synchronize(stream_);
      }
    });
    return stopwatch.elapsed_ms();
  }

  void fill_tree(Tree<W>& tree, const Batch<W>& batch, std::size_t index) const {
    for_each_array(batch.rows, [&]<class T>(Rows<const T> from, const T* to, auto member) {
      if (to == nullptr) {
        (tree.*member).resize(vertex_count_);
        copy_async((tree.*member).data(), from[index], vertex_count_, stream_);
        synchronize(stream_);
      }
    });
  }

  const Request<W>* request_;
  const OutcomeSink<W>* sink_;
  Vertex vertex_count_;
  cudaStream_t stream_;
  std::size_t done_ = 0;
};

}  // namespace gpusssp::detail::gpu
