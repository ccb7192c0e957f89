#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include <gpusssp/query.hpp>

#include "engine/engine.hpp"

namespace gpusssp::detail {

template <Weight W>
using AnswerSink = std::function<void(Answer<W>&&)>;

/// A backend as the solver sees it: searches, and all that follows from their trees.
template <Weight W>
class TreeEngine {
 public:
  TreeEngine() = default;
  TreeEngine(const TreeEngine&) = delete;
  TreeEngine(TreeEngine&&) = delete;
  TreeEngine& operator=(const TreeEngine&) = delete;
  TreeEngine& operator=(TreeEngine&&) = delete;
  virtual ~TreeEngine() = default;

  /// Hands `sink` one answer per search, in order and without its sources; for `k_nearest`, one for
  /// all, whose nearest sources are positions in `searches`. It throws as `Engine::run` does.
  ///
  /// The solver has checked `query`. The searches, of which all or none have targets, stand for its
  /// sources and targets, and its demand follows their order. `request` says which of distances,
  /// predecessors and nearest sources to give.
  virtual Loads answer(std::span<const Search> searches, const Request<W>& request,
                       const Query& query, const AnswerSink<W>& sink) = 0;

  /// The solver has checked the arrays' lengths. If this throws, nothing has changed.
  virtual void set_weights(const NewWeights<W>& update) = 0;

  /// Copies from the host into a `Destination`.
  virtual void deliver(std::span<const std::byte> bytes, void* destination) const = 0;

  [[nodiscard]] virtual std::size_t peak_device_bytes() const = 0;
  [[nodiscard]] virtual HierarchyInfo hierarchy() const = 0;
  [[nodiscard]] virtual std::string memory_notice() const = 0;
};

/// A tree engine, and what it took to make.
template <Weight W>
struct PreparedTreeEngine {
  std::unique_ptr<TreeEngine<W>> engine;
  std::string device_name;
  double upload_ms = 0;
  double prepare_ms = 0;
};

}  // namespace gpusssp::detail
