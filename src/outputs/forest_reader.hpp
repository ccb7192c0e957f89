#pragma once

#include "device/network/kept_arcs.hpp"
#include "query/engine.hpp"
#include "search/searcher.hpp"

namespace gpusssp::detail::gpu {

/// `Engine::answer` for a plan that reads trees. `arcs` may be null unless it reads those too.
template <Weight W>
void read_forests(Searcher<W>& searcher, const KeptArcs<W>* arcs, bool reverse, const Plan<W>& plan,
                  const TakeAnswer<W>& take, Conclusion<W>& conclusion);

}  // namespace gpusssp::detail::gpu
