#pragma once

// The graph's arcs under their own numbers, with the weights in force. The search engine has them
// in an order of its own, and knows nothing of closed ones.

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <gpusssp/query.hpp>

#include "engine/weight_faults.hpp"
#include "gpu/device_engine.hpp"
#include "gpu/graph/tail_of_arc.cuh"
#include "gpu/runtime/prefix_sums.hpp"
#include "gpu/runtime/team.cuh"
#include "gpu/tree/forest.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
struct ArcsView {
  Vertex vertex_count;
  ArcIndex arc_count;
  const ArcIndex* offsets;
  Vertex* tails;
  const Vertex* heads;
  W* weights;
  std::uint8_t* is_open;

  /// Of parallel arcs, a path takes the lightest, and of those the first.
  [[nodiscard]] __device__ bool is_preferred(ArcIndex arc, ArcIndex other) const {
    return other == no_arc || weights[arc] < weights[other] ||
           (weights[arc] == weights[other] && arc < other);
  }
};

template <Weight W>
void find_tails(ArcsView<W> arcs, cudaStream_t stream) {
  for_each_on_device(arcs.arc_count, stream, [=] __device__(ArcIndex arc) {
    arcs.tails[arc] = tail_of_arc(arcs.offsets, arcs.vertex_count, arc);
  });
}

template <Weight W>
__device__ void offer_arc(const ArcsView<W>& arcs, ArcIndex arc, ArcIndex& entering) {
  for (ArcIndex expected = no_arc; arcs.is_preferred(arc, expected);) {
    const ArcIndex held = atomicCAS(collective::detail::as_word(entering), expected, arc);
    if (held == expected) {
      return;
    }
    expected = held;
  }
}

/// Gives each node the arc from its predecessor. A thread reads its arc once for several rows.
template <Weight W>
void find_entering_arcs(ArcsView<W> arcs, bool reverse, Forest forest, cudaStream_t stream) {
  constexpr unsigned rows_per_thread = 8;
  const Vertex* from = reverse ? arcs.heads : arcs.tails;
  const Vertex* to = reverse ? arcs.tails : arcs.heads;
  const std::size_t bands = (forest.rows + rows_per_thread - 1) / rows_per_thread;
  fill_bytes_async(forest.entering_arcs, 0xFF, forest.size(), stream);
  for_each_on_device(bands * arcs.arc_count, stream, [=] __device__(std::size_t index) {
    const ArcIndex arc = index % arcs.arc_count;
    const std::size_t first_row = index / arcs.arc_count * rows_per_thread;
    const std::size_t first_node = (first_row * forest.vertex_count) + to[arc];
    const auto node_in = [&](unsigned row) {
      return first_node + (std::size_t{row} * forest.vertex_count);
    };
    unsigned uses = 0;
    for (unsigned row = 0; row < rows_per_thread; ++row) {
      const bool used =
          first_row + row < forest.rows && forest.predecessors[node_in(row)] == from[arc];
      uses |= (used ? 1U : 0U) << row;
    }
    for (uses = arcs.is_open[arc] != 0 ? uses : 0; uses != 0; uses &= uses - 1) {
      offer_arc(arcs, arc, forest.entering_arcs[node_in(__ffs(static_cast<int>(uses)) - 1)]);
    }
  });
}

/// `NewWeights` in device memory, with null for what it leaves out.
template <Weight W>
struct UpdateView {
  const W* weights;
  const std::uint8_t* closed;
  const ArcIndex* positions;
  std::size_t count;
};

/// Fills the weights and flags of `next`, and lowers `*first_fault` to the first arc that is wrong.
template <Weight W>
void apply_update(UpdateView<W> update, const W* old_weights, ArcsView<W> next,
                  ArcIndex* first_fault, cudaStream_t stream) {
  for_each_on_device(next.arc_count, stream, [=] __device__(ArcIndex arc) {
    const ArcIndex position = update.positions == nullptr ? arc : update.positions[arc];
    if (update.count != 0 && position >= update.count) {
      fetch_min(*first_fault, arc);
      return;
    }
    const W weight = update.weights == nullptr ? old_weights[arc] : update.weights[position];
    const bool is_masked = update.closed != nullptr && update.closed[position] != 0;
    if (!(static_cast<double>(weight) >= 0)) {
      fetch_min(*first_fault, arc);
    }
    next.weights[arc] = weight;
    next.is_open[arc] = is_masked || std::isinf(static_cast<double>(weight)) ? 0 : 1;
  });
}

/// Hands the engine the open arcs.
template <Weight W>
void replace_with_open_arcs(DeviceEngine<W>& engine, ArcsView<W> arcs) {
  const DeviceContext device = engine.resources().spilling_context();
  const std::size_t offset_count = std::size_t{arcs.vertex_count} + 1;
  const auto owned_ranks = device.allocator->allocate<ArcIndex>(arcs.arc_count + 1);
  ArcIndex* ranks = owned_ranks.get();
  for_each_on_device(arcs.arc_count, device.stream,
                     [=] __device__(ArcIndex arc) { ranks[arc] = arcs.is_open[arc]; });
  const ArcIndex open_count = read_back(PrefixSums(device)(ranks, arcs.arc_count), device.stream);

  const auto owned_offsets = device.allocator->allocate<ArcIndex>(offset_count);
  const auto owned_heads = device.allocator->allocate<Vertex>(open_count);
  const auto owned_weights = device.allocator->allocate<W>(open_count);
  ArcIndex* offsets = owned_offsets.get();
  Vertex* heads = owned_heads.get();
  W* weights = owned_weights.get();
  for_each_on_device(offset_count, device.stream, [=] __device__(std::size_t vertex) {
    offsets[vertex] = ranks[arcs.offsets[vertex]];
  });
  for_each_on_device(arcs.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    if (arcs.is_open[arc] != 0) {
      heads[ranks[arc]] = arcs.heads[arc];
      weights[ranks[arc]] = arcs.weights[arc];
    }
  });
  engine.replace_graph({.offsets = {offsets, offset_count},
                        .heads = {heads, open_count},
                        .weights = {weights, open_count},
                        .on_device = true});
}

/// The device must be current whenever this is made, used or destroyed.
template <Weight W>
class KeptArcs {
 public:
  /// The graph has been validated.
  KeptArcs(const CsrArrays<W>& graph, const DeviceContext& device)
      : vertex_count_(static_cast<Vertex>(graph.offsets.size() - 1)),
        arc_count_(graph.heads.size()),
        offsets_(upload(graph.offsets, device)),
        tails_(device.allocator->allocate<Vertex>(arc_count_)),
        heads_(upload(graph.heads, device)),
        weights_(upload(graph.weights, device)),
        is_open_(device.allocator->allocate<std::uint8_t>(arc_count_)) {
    fill_bytes_async(is_open_.get(), 1, arc_count_, device.stream);
    find_tails(view(), device.stream);
    synchronize(device.stream);
  }

  [[nodiscard]] ArcsView<W> view() const {
    return {vertex_count_, arc_count_,     offsets_.get(), tails_.get(),
            heads_.get(),  weights_.get(), is_open_.get()};
  }

  [[nodiscard]] static std::size_t bytes_for(const CsrArrays<W>& graph) {
    return graph.offsets.size_bytes() + (2 * graph.heads.size_bytes()) +
           graph.weights.size_bytes() + graph.heads.size();
  }
  [[nodiscard]] std::size_t host_bytes() const {
    return bytes_on_host(offsets_, tails_, heads_, weights_, is_open_);
  }

  /// If this throws, nothing has changed here, but the engine may have lost its graph.
  void set_weights(const NewWeights<W>& update, DeviceEngine<W>& engine) {
    const DeviceContext device = engine.resources().spilling_context();
    const auto upload_any = [&](auto array) {
      return array.empty() ? nullptr : upload(array, device);
    };
    const auto given_weights = upload_any(update.weights);
    const auto closed = upload_any(update.closed);
    const auto positions = upload_any(update.positions);
    const std::size_t count = std::max(update.weights.size(), update.closed.size());

    auto weights = device.allocator->allocate<W>(arc_count_);
    auto is_open = device.allocator->allocate<std::uint8_t>(arc_count_);
    ArcsView<W> next = view();
    next.weights = weights.get();
    next.is_open = is_open.get();
    const auto first_fault = upload<ArcIndex>({&arc_count_, 1}, device);
    apply_update<W>({given_weights.get(), closed.get(), positions.get(), count}, weights_.get(),
                    next, first_fault.get(), device.stream);
    if (const ArcIndex arc = read_back(first_fault.get(), device.stream); arc < arc_count_) {
      const ArcIndex position = positions ? read_back(positions.get() + arc, device.stream) : arc;
      if (position >= count) {
        refuse_position(arc, count);
      }
      refuse_weight(position);
    }

    replace_with_open_arcs(engine, next);
    weights_ = std::move(weights);
    is_open_ = std::move(is_open);
  }

 private:
  Vertex vertex_count_;
  ArcIndex arc_count_;
  DeviceArray<ArcIndex> offsets_;
  DeviceArray<Vertex> tails_;
  DeviceArray<Vertex> heads_;
  DeviceArray<W> weights_;
  DeviceArray<std::uint8_t> is_open_;
};

}  // namespace gpusssp::detail::gpu
