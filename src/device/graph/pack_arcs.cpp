#include "device/graph/pack_arcs.hpp"

#include <algorithm>

#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
void pack_arcs(const CsrArrays<W>& graph, std::size_t first, std::size_t count, PackedArc<W>* to) {
  const Vertex* heads = &graph.heads[first];
  std::transform(heads, heads + count, &graph.weights[first], to,
                 [](Vertex head, W weight) { return PackedArc<W>(head, weight); });
}

#define GPUSSSP_INSTANTIATE(W) \
  template void pack_arcs(const CsrArrays<W>&, std::size_t, std::size_t, PackedArc<W>*);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
