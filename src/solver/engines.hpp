#pragma once

#include <memory>

#include "query/engine.hpp"

namespace gpusssp::detail {

namespace cpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Engine<W>> make_engine(const Network<W>& network);
}  // namespace cpu

namespace gpu {
/// It throws as `Searcher` does. A build without CUDA links no_cuda.cpp in its place.
template <Weight W>
[[nodiscard]] std::unique_ptr<Engine<W>> make_engine(const Network<W>& network,
                                                     const SolverOptions& options);
}  // namespace gpu

}  // namespace gpusssp::detail
