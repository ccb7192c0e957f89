#pragma once

#include <optional>
#include <span>

#include "device/network/kept_arcs.hpp"
#include "device/runtime/arena.hpp"
#include "device/runtime/prefix_sums.hpp"
#include "query/plan.hpp"
#include "search/local/local_searches.hpp"
#include "search/searcher.hpp"

namespace gpusssp::detail::gpu {

/// What an engine keeps from one query's forests to the next.
template <Weight W>
struct ForestMemory {
  explicit ForestMemory(DeviceResources& resources)
      : arenas(resources.spilling_context()),
        prefix_sums(resources.spilling_context()),
        local_searches(resources.context()) {}

  ArenaPool arenas;
  PrefixSums prefix_sums;
  LocalSearches<W> local_searches;
};

/// One query on a GPU. It outlives the passes.
template <Weight W>
struct Job {
  const Plan<W>& plan;
  Searcher<W>& searcher;
  /// Null unless the engine keeps them. They lead against the searches if `reverse`.
  const KeptArcs<W>* arcs;
  bool reverse;
  ForestMemory<W>& memory;

  DeviceResources& resources = searcher.resources();
  std::span<const Vertex> zones = searcher.zones().host().list();
  /// In device memory, for the slots of a forest.
  ArcOrderView order = arcs == nullptr ? ArcOrderView() : arcs->view().order;

  /// None unless the plan reads arcs.
  [[nodiscard]] std::optional<SearchedArcs<W>> searched_arcs() const {
    if (!plan.reads_arcs) {
      return std::nullopt;
    }
    return SearchedArcs<W>{arcs->view(), reverse, searcher.zones().twins()};
  }
};

}  // namespace gpusssp::detail::gpu
