#pragma once

// Queries on a hierarchy. Their caller knows its `Sum`, here `S`, and nothing of the keys' width.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "search/hierarchy/keys.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/descent.hpp"

namespace gpusssp::detail::gpu {

template <class S>
struct DescentRequest {
  /// Larger keys count as unreached.
  S limit = 0;
  /// For every vertex, as distances and as keys. Without either, only the targets' are found.
  bool distances = false;
  bool keys = false;
  /// Device memory of the caller's own use for each search.
  std::size_t workspace_bytes = 0;
  std::stop_token stop{};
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
  std::vector<std::vector<Vertex>> paths{};
};

/// Each call answers the first few of its searches, and waits for the stream.
template <class S>
class Shortcuts {
 public:
  Shortcuts() = default;
  Shortcuts(const Shortcuts&) = delete;
  Shortcuts(Shortcuts&&) = delete;
  Shortcuts& operator=(const Shortcuts&) = delete;
  Shortcuts& operator=(Shortcuts&&) = delete;
  virtual ~Shortcuts() = default;

  /// Takes searches that share their targets, if they have any.
  [[nodiscard]] virtual Descended<S> descend(std::span<const Search> searches,
                                             const DescentRequest<S>& request) = 0;

  /// Takes searches with one source and few targets, as the first must be. With paths it stops
  /// before one that cannot be unpacked, and so may answer none.
  [[nodiscard]] virtual Met<S> meet(std::span<const Search> searches, bool with_paths, S limit,
                                    const std::stop_token& stop) = 0;

  /// Ends a run: forgets its targets, and gives back all memory that one search would not need.
  virtual void rest() = 0;
};

/// `as_floats` is for the distances of a descent.
template <class Key>
[[nodiscard]] std::unique_ptr<Shortcuts<Sum<Key>>> make_shortcuts(Contracted<Key> contracted,
                                                                  bool as_floats,
                                                                  DeviceResources& device,
                                                                  const Tuning& tuning);

}  // namespace gpusssp::detail::gpu
