#pragma once

// Queries on a hierarchy. Their caller knows its `Sum`, here `S`, and nothing of the keys' width.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "device/graph/graph_view.hpp"
#include "device/network/kept_arcs.hpp"
#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "search/forest.hpp"
#include "search/hierarchy/keys.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/descent.hpp"

namespace gpusssp::detail::gpu {

/// Where searches begin and end.
template <class S>
struct Bounds {
  /// Larger keys count as unreached.
  S limit = far<S>;
  /// The key of each source, counted through all searches; null for zero.
  std::function<S(std::size_t)> start_of = nullptr;
  std::stop_token stop{};
};

struct DescentRequest {
  /// For every vertex, as distances and as keys. Without either, only the targets' are found.
  bool distances = false;
  bool keys = false;
  /// Device memory of the caller's own use for each search.
  std::size_t workspace_bytes = 0;
};

/// The results of a descent, in device memory but for the totals. They last until the next call.
template <class S>
struct Descended {
  std::size_t count = 0;
  /// How far apart the rows of all vertices lie.
  std::size_t stride = 0;
  /// Those of all searches, end to end.
  const Vertex* sources = nullptr;
  /// A row for each search. Distances are of the weights' `Distance`.
  void* distances = nullptr;
  S* keys = nullptr;
  void* target_distances = nullptr;
  std::byte* workspaces = nullptr;
  /// Over all vertices, if they were asked for.
  std::vector<KeyTotals<S>> totals{};
};

template <class S>
struct Met {
  std::size_t count = 0;
  /// For the targets of all searches, end to end; `unreached<S>` where there is no way.
  std::vector<S> keys{};
};

template <Weight W>
struct TraceRequest {
  /// The order of addition may change a sum.
  bool rounds = false;
  /// If the steps are to know their arcs.
  std::optional<SearchedArcs<W>> kept{};
};

/// A forest of steps, with its rows. It lasts until the next call.
template <Weight W>
struct Traced {
  Forest forest{};
  Distance<W>* distances = nullptr;
  /// For each search that was taken; not zero if it needs a whole tree instead.
  std::vector<std::uint32_t> doubts{};
};

/// Each call answers the first few of its searches, and waits for the stream.
template <Weight W>
class Shortcuts {
 public:
  using S = Sum<W>;

  Shortcuts() = default;
  Shortcuts(const Shortcuts&) = delete;
  Shortcuts(Shortcuts&&) = delete;
  Shortcuts& operator=(const Shortcuts&) = delete;
  Shortcuts& operator=(Shortcuts&&) = delete;
  virtual ~Shortcuts() = default;

  /// Takes searches that share their targets, if they have any.
  [[nodiscard]] virtual Descended<S> descend(std::span<const Search> searches,
                                             const Bounds<S>& bounds,
                                             const DescentRequest& request) = 0;

  /// Takes searches with few sources and targets, as the first must be.
  [[nodiscard]] virtual Met<S> meet(std::span<const Search> searches, const Bounds<S>& bounds) = 0;

  /// Takes searches with targets.
  [[nodiscard]] virtual Traced<W> trace(std::span<const Search> searches, const Bounds<S>& bounds,
                                        const TraceRequest<W>& request) = 0;

  /// Ends a run: forgets its targets, and gives back all memory that one search would not need.
  virtual void rest() = 0;
};

template <class Key, Weight W>
[[nodiscard]] std::unique_ptr<Shortcuts<W>> make_shortcuts(Contracted<Key> contracted,
                                                           const GraphView<W>& graph,
                                                           DeviceResources& device,
                                                           const Tuning& tuning);

}  // namespace gpusssp::detail::gpu
