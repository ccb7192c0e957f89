#pragma once

#include <functional>
#include <memory>

#include "query/engine.hpp"

namespace gpusssp::detail::expanded {

template <Weight W>
using MakeEngine = std::function<std::unique_ptr<Engine<W>>(const Graph<W>&, const SolverOptions&)>;

/// An engine that obeys turns and takes places. It stands around one that knows of neither.
template <Weight W>
[[nodiscard]] std::unique_ptr<Engine<W>> make_engine(const Graph<W>& graph,
                                                     const SolverOptions& options,
                                                     const MakeEngine<W>& make_inner);

}  // namespace gpusssp::detail::expanded
