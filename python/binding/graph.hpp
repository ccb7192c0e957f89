#pragma once

#include <cstdint>

#include <gpusssp/graph.hpp>

#include "arrays.hpp"

namespace gpusssp::python {

/// `_core.Graph`. Python keeps the labels and the zones.
struct GraphHandle {
  AnyGraph graph;
};

/// Calls `use(W())` for the weight type that the array holds.
template <class Use>
auto with_weight_type(const InputArray& weights, const Use& use) {
  if (holds<std::uint32_t>(weights)) {
    return use(std::uint32_t{});
  }
  if (holds<std::uint64_t>(weights)) {
    return use(std::uint64_t{});
  }
  return holds<float>(weights) ? use(float{}) : use(double{});
}

}  // namespace gpusssp::python
