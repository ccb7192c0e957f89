#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <gpusssp/hierarchy.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// One search. The solver has checked every id; either list may hold repeats.
struct Search {
  /// At least one, unless the request has labels to start from; then none.
  std::span<const Vertex> sources;
  /// If there are any, the search may end once their distances are final.
  std::span<const Vertex> targets;
};

/// The rows of a distance matrix do.
[[nodiscard]] inline bool share_targets(const Search& one, const Search& other) {
  return one.targets.data() == other.targets.data() && one.targets.size() == other.targets.size();
}

[[nodiscard]] inline std::size_t count_sources(std::span<const Search> searches) {
  std::size_t count = 0;
  for (const Search& search : searches) {
    count += search.sources.size();
  }
  return count;
}

[[nodiscard]] inline std::size_t count_targets(std::span<const Search> searches) {
  std::size_t count = 0;
  for (const Search& search : searches) {
    count += search.targets.size();
  }
  return count;
}

/// Arrays of the caller's, each with a row of one element per vertex for every search, or null.
/// They are in host memory, or for the GPU engine in its device's memory too.
template <Weight W>
struct Destination {
  Distance<W>* distances = nullptr;
  Vertex* predecessors = nullptr;
  Vertex* nearest_sources = nullptr;
};

/// What a run of searches shares.
template <Weight W>
struct Request {
  /// Which of a tree's arrays to fill. Searches with targets ask for none of them.
  bool distances = false;
  bool predecessors = false;
  bool nearest_sources = false;
  /// An array that is asked for goes here, if this has a place for it, and not into the tree.
  Destination<W> destination;
  /// The path to the target, for searches with exactly one.
  bool path = false;
  /// Inclusive, and neither negative nor NaN.
  std::optional<Distance<W>> cutoff;
  /// A fixed window width, positive.
  std::optional<double> delta;
  std::stop_token stop;
  /// The distance at which each source starts, for all searches end to end; empty for zero.
  std::span<const Distance<W>> source_distances;
  /// In place of sources, a row of one distance per vertex for every search, in memory as for
  /// `destination`. Each vertex starts at its own. No tree or path can be asked for then.
  const Distance<W>* labels = nullptr;

  /// Whether more than distances is asked for.
  [[nodiscard]] bool wants_tree() const { return predecessors || nearest_sources || path; }

  /// Moves `source_distances` and `labels` on past searches that are done.
  void pass(std::span<const Search> done, Vertex vertex_count) {
    source_distances = source_distances.subspan(source_distances.empty() ? 0 : count_sources(done));
    labels = labels == nullptr ? nullptr : labels + (done.size() * vertex_count);
  }
};

template <Weight W>
struct Outcome {
  /// Its summary means nothing after a search with targets.
  Tree<W> tree;
  /// In the order of the search's targets.
  std::vector<Distance<W>> target_distances;
  /// From a source to the target, both included; empty if there is none.
  std::vector<Vertex> path;
};

template <Weight W>
using OutcomeSink = std::function<void(Outcome<W>&&)>;

/// A backend, holding its own copy of one graph.
template <Weight W>
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine& operator=(Engine&&) = delete;
  virtual ~Engine() = default;

  /// Hands `sink` one outcome per search, in order. Throws Interrupted on a stop request, and
  /// InputError if a vertex that counts is reachable but its distance outgrows `Distance<W>`.
  virtual void run(std::span<const Search> searches, const Request<W>& request,
                   const OutcomeSink<W>& sink) = 0;

  /// The most device memory held at any one time so far.
  [[nodiscard]] virtual std::size_t peak_device_bytes() const = 0;

  [[nodiscard]] virtual HierarchyInfo hierarchy() const { return {}; }
};

/// An engine, and what it took to make.
template <Weight W>
struct PreparedEngine {
  std::unique_ptr<Engine<W>> engine;
  std::string device_name;
  double upload_ms = 0;
  double prepare_ms = 0;
};

}  // namespace gpusssp::detail
