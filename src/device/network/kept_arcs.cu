#include "device/network/kept_arcs.hpp"

#include <span>
#include <utility>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "device/network/offer_arc.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "graph/weight_update.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
void find_tails(ArcsView<W> arcs, cudaStream_t stream) {
  for_each_on_device(arcs.arc_count, stream, [=] __device__(ArcIndex arc) {
    arcs.tails[arc] = tail_of_arc(arcs.offsets, arcs.vertex_count, arc);
  });
}

/// Lowers `*first_fault` to the position of each edge whose new weight is wrong.
template <Weight W>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes through it
void apply_update(WeightUpdate<W> update, ArcsView<W> old, ArcsView<W> next, ArcIndex* first_fault,
                  cudaStream_t stream) {
  for_each_on_device(old.arc_count, stream, [=] __device__(ArcIndex arc) {
    next.weights[arc] = old.weights[arc];
    next.closures[arc] = old.closures[arc];
    if (!update.apply(old.order, arc, next.weights[arc], next.closures[arc])) {
      fetch_min(*first_fault, old.order.position_of(arc));
    }
  });
}

template <Weight W>
OwnedCsr<W> select_open(ArcsView<W> arcs, const DeviceContext& device) {
  const auto owned_ranks = device.allocator->allocate<ArcIndex>(arcs.arc_count + 1);
  ArcIndex* ranks = owned_ranks.get();
  for_each_on_device(arcs.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    ranks[arc] = arcs.closures[arc] == 0 ? 1 : 0;
  });
  const ArcIndex open_count = read_back(PrefixSums(device)(ranks, arcs.arc_count), device.stream);

  auto open = OwnedCsr<W>::allocate(arcs.vertex_count, open_count, device);
  ArcIndex* offsets = open.offsets.get();
  Vertex* heads = open.heads.get();
  W* weights = open.weights.get();
  for_each_on_device(
      std::size_t{arcs.vertex_count} + 1, device.stream,
      [=] __device__(std::size_t vertex) { offsets[vertex] = ranks[arcs.offsets[vertex]]; });
  for_each_on_device(arcs.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    if (arcs.closures[arc] == 0) {
      heads[ranks[arc]] = arcs.heads[arc];
      weights[ranks[arc]] = arcs.weights[arc];
    }
  });
  synchronize(device.stream);
  return open;
}

template <class T>
DeviceArray<T> upload_any(std::span<const T> values, const DeviceContext& device) {
  return values.empty() ? nullptr : upload(values, device);
}

}  // namespace

template <Weight W>
KeptArcs<W>::KeptArcs(const AllArcs<W>& arcs, const DeviceContext& device)
    : device_(device),
      csr_(OwnedCsr<W>::copy_of(arcs.csr, device)),
      tails_(device.allocator->allocate<Vertex>(csr_.arc_count)),
      closures_(device.allocator->allocate<std::uint8_t>(csr_.arc_count)),
      sides_(upload_any<Side>({arcs.order.sides, arcs.order.sides == nullptr ? 0 : csr_.arc_count},
                              device)),
      order_(arcs.order) {
  order_.sides = sides_.get();
  fill_bytes_async(closures_.get(), 0, csr_.arc_count, device.stream);
  copy_async(closures_.get(), arcs.closures.data(), arcs.closures.size(), device.stream);
  find_tails(view(), device.stream);
  synchronize(device.stream);
}

template <Weight W>
std::size_t KeptArcs<W>::bytes_for(const AllArcs<W>& arcs) {
  const std::size_t side_bytes = arcs.order.sides == nullptr ? 0 : sizeof(Side);
  return arcs.csr.offsets.size_bytes() +
         (arcs.csr.heads.size() * ((2 * sizeof(Vertex)) + sizeof(W) + 1 + side_bytes));
}

template <Weight W>
std::size_t KeptArcs<W>::host_bytes() const {
  return bytes_on_host(csr_.offsets, csr_.heads, csr_.weights, tails_, closures_, sides_);
}

template <Weight W>
ArcsView<W> KeptArcs<W>::view() const {
  return {csr_.vertex_count, csr_.arc_count,     csr_.offsets.get(), tails_.get(),
          csr_.heads.get(),  csr_.weights.get(), closures_.get(),    order_};
}

template <Weight W>
void KeptArcs<W>::set_weights(const NewWeights<W>& update, const TakeGraph& take) {
  const auto given_weights = upload_any(update.weights, device_);
  const auto closed = upload_any(update.closed, device_);
  const auto infinite = upload_any(update.infinite, device_);
  const auto first_fault = upload<ArcIndex>({&order_.edge_count, 1}, device_);

  auto weights = device_.allocator->allocate<W>(csr_.arc_count);
  auto closures = device_.allocator->allocate<std::uint8_t>(csr_.arc_count);
  ArcsView<W> next = view();
  next.weights = weights.get();
  next.closures = closures.get();
  apply_update<W>({{given_weights.get(), update.weights.size()},
                   {closed.get(), update.closed.size()},
                   {infinite.get(), update.infinite.size()}},
                  view(), next, first_fault.get(), device_.stream);
  if (const ArcIndex edge = read_back(first_fault.get(), device_.stream);
      edge < order_.edge_count) {
    refuse_weight(edge);
  }

  take(select_open(next, device_).arrays());
  csr_.weights = std::move(weights);
  closures_ = std::move(closures);
}

/// A thread reads its arc once for several trees.
template <Weight W>
void KeptArcs<W>::find_entering(const Vertex* predecessors, std::size_t tree_count, bool reverse,
                                ArcIndex* entering) const {
  constexpr unsigned trees_per_thread = 8;
  const ArcsView<W> arcs = view();
  const Vertex* from = reverse ? arcs.heads : arcs.tails;
  const Vertex* to = reverse ? arcs.tails : arcs.heads;
  const std::size_t bands = (tree_count + trees_per_thread - 1) / trees_per_thread;
  fill_bytes_async(entering, 0xFF, tree_count * arcs.vertex_count, device_.stream);
  for_each_on_device(bands * arcs.arc_count, device_.stream, [=] __device__(std::size_t index) {
    const ArcIndex arc = index % arcs.arc_count;
    const std::size_t first_tree = index / arcs.arc_count * trees_per_thread;
    const std::size_t first_node = (first_tree * arcs.vertex_count) + to[arc];
    const auto node_in = [&](unsigned tree) {
      return first_node + (std::size_t{tree} * arcs.vertex_count);
    };
    unsigned uses = 0;
    for (unsigned tree = 0; tree < trees_per_thread; ++tree) {
      const bool used = first_tree + tree < tree_count && predecessors[node_in(tree)] == from[arc];
      uses |= (used ? 1U : 0U) << tree;
    }
    for (uses = arcs.closures[arc] == 0 ? uses : 0; uses != 0; uses &= uses - 1) {
      offer_arc(arcs, arc, entering[node_in(__ffs(static_cast<int>(uses)) - 1)]);
    }
  });
}

#define GPUSSSP_INSTANTIATE(W) template class KeptArcs<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
