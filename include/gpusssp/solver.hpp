#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/hierarchy.hpp>
#include <gpusssp/mechanisms.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

struct CUstream_st;  // what a cudaStream_t points to

namespace gpusssp {

class Raster;

namespace detail {
template <Weight W>
class Engine;
}  // namespace detail

enum class Backend : std::uint8_t {
  /// The GPU if it is usable, and otherwise the CPU.
  automatic,
  gpu,
  /// Boost.Graph's Dijkstra. Many searches share all cores.
  cpu,
};

/// How many GPUs this process sees; zero in a build without CUDA.
[[nodiscard]] int gpu_count();

/// Why GPU number `device` cannot run a solver, or nothing if it can. This starts CUDA, which takes
/// a while, so it pays to call it on another thread while a graph is read.
[[nodiscard]] std::optional<std::string> why_gpu_unusable(int device = 0);

struct SolverOptions {
  Backend backend = Backend::automatic;
  int device = 0;
  /// Follows every arc backwards, which gives distances *to* the sources. A predecessor is then
  /// the next vertex on the way to the source, and paths still list the source first.
  bool reverse = false;
  /// A `cudaStream_t` of `device` that outlives the solver. All device work goes there, behind what
  /// is already queued, and is finished when a call returns. By default the solver makes its own
  /// stream, which waits for no other.
  std::optional<CUstream_st*> stream = std::nullopt;
  Mechanisms mechanisms{};
  Hierarchy hierarchy = Hierarchy::automatic;
  /// Keeps a second copy of the arcs, closed ones included. Arcs in answers, sums, demand and
  /// `set_weights` need it.
  bool keep_arcs = false;
  /// Vertices at which a path may start or end, but which it may not pass, beside the graph's
  /// zones.
  std::vector<Vertex> no_through{};
  /// The most bytes that the solver may allocate on the GPU; by default, whatever is free there.
  /// What does not fit stays in host memory, as `Solver::memory_notice` then says.
  std::optional<std::size_t> device_memory = std::nullopt;
};

/// The arrays of a `Graph`, in a GPU's memory.
template <Weight W>
struct DeviceGraphView {
  std::span<const ArcIndex> offsets;
  std::span<const Vertex> heads;
  std::span<const W> weights;
};

/// The caller's place for the arrays of trees. Each is empty, and then not computed, or has one row
/// of `vertex_count()` elements for each search. The GPU backend takes host or device memory, and
/// the CPU backend host memory. If a query throws, their contents are unspecified.
template <Weight W>
struct TreeArrays {
  std::span<Distance<W>> distances{};
  std::span<Vertex> predecessors{};
  std::span<Vertex> nearest_sources{};
  /// Only for a raster.
  std::span<std::uint8_t> directions{};
};

/// Where a solver runs, and what it took to get there.
struct SolverInfo {
  /// Never `automatic`.
  Backend backend = Backend::cpu;
  std::string device_name;
  /// Why `automatic` did not take the GPU; otherwise empty.
  std::string fallback_reason;
  double upload_ms = 0;
  double prepare_ms = 0;
};

template <Weight W>
struct SolveOptions {
  /// Which of a tree's arrays to fill. With neither, nothing is copied from the device.
  bool distances = true;
  bool predecessors = false;
  /// Vertices farther than this count as unreached. A `double` may exceed it by 1e-12 of itself, so
  /// that 0.1 + 0.2 lies within 0.3.
  std::optional<Distance<W>> cutoff = std::nullopt;
  /// A fixed window width for the GPU, for experiments. By default the window sizes itself.
  std::optional<double> delta = std::nullopt;
  /// A stop request ends the call with Interrupted.
  std::stop_token stop{};
  /// Hears of each finished search, on the calling thread.
  std::function<void(std::size_t done, std::size_t total)> progress = nullptr;
};

/// The way to one target.
template <Weight W>
struct Route {
  /// `unreached<W>` if there is no path.
  Distance<W> distance = unreached<W>;
  /// From the source to the target, both included; empty if there is none.
  std::vector<Vertex> path;
  Statistics statistics;
};

/// One row of a distance matrix.
template <Weight W>
struct DistanceRow {
  Vertex source = no_vertex;
  /// In the order of the targets; `unreached<W>` where there is no path.
  std::vector<Distance<W>> distances;
  Statistics statistics;
};

template <Weight W>
struct PairDistances {
  /// In the order of the pairs; `unreached<W>` where there is no path.
  std::vector<Distance<W>> distances;
  Statistics statistics;
};

/// Answers shortest-path queries on its own prepared copy of one graph.
///
/// One thread at a time may use a solver; different solvers may be used at once. Every query throws
/// InputError for a vertex outside the graph or a distance that outgrows `Distance<W>`, and leaves
/// the solver usable. A callback runs on the calling thread, and may call only the
/// solver's const methods.
template <Weight W>
class Solver {
 public:
  using Options = SolveOptions<W>;
  template <class Result>
  using Callback = std::function<void(Result&&)>;

  /// Throws DeviceError if `Backend::gpu` is asked for and unusable, and OutOfDeviceMemory if the
  /// GPU cannot hold even the vertices' distances.
  explicit Solver(const Graph<W>& graph, const SolverOptions& options = {});
  /// Checks and copies the arrays on the GPU, and does not need them afterwards. Without a stream
  /// in `options`, they must be completely written by now.
  explicit Solver(const DeviceGraphView<W>& graph, const SolverOptions& options = {});
  /// Copies the costs, and does not need them afterwards. Throws OutOfDeviceMemory unless all of
  /// the raster fits the GPU.
  explicit Solver(const Raster& raster, const SolverOptions& options = {})
    requires std::same_as<W, double>;
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Hands the query's answers to `take`, in order; with demand, that may be null. The loads are
  /// empty without demand.
  Loads ask(const Query& query, const Callback<Answer<W>>& take, const Options& options = {});

  /// For a query with one answer: one source, the nearest of several, or pairs.
  [[nodiscard]] Answer<W> ask_one(const Query& query, const Options& options = {});

  /// For a query of whole trees, whose arrays go to the caller's and not into the answers.
  void ask_into(const Query& query, const TreeArrays<W>& arrays, const Callback<Answer<W>>& take,
                const Options& options = {});

  /// Needs `SolverOptions::keep_arcs`. If this throws, the old weights stay in force.
  void set_weights(const NewWeights<W>& update);

  /// The queries from here on are short forms of `ask`.
  [[nodiscard]] Tree<W> solve(Vertex source, const Options& options = {});

  /// One tree per source, handed to `take` in order. The GPU runs many of them at once.
  void solve_each(std::span<const Vertex> sources, const Callback<Tree<W>>& take,
                  const Options& options = {});

  /// One search from all sources at once. `nearest_sources` is filled if `distances` is.
  [[nodiscard]] Tree<W> solve_nearest(std::span<const Vertex> sources, const Options& options = {});

  /// The same three, into the caller's arrays. These, and not `options`, say what is filled; the
  /// trees returned hold only their sources, summary and statistics.
  Tree<W> solve_into(Vertex source, const TreeArrays<W>& arrays, const Options& options = {});
  std::vector<Tree<W>> solve_each_into(std::span<const Vertex> sources, const TreeArrays<W>& arrays,
                                       const Options& options = {});
  Tree<W> solve_nearest_into(std::span<const Vertex> sources, const TreeArrays<W>& arrays,
                             const Options& options = {});

  /// The searches below end as soon as their targets are final, and fill no per-vertex array.
  [[nodiscard]] Route<W> route(Vertex source, Vertex target, const Options& options = {});

  /// One route per source, handed to `take` in order.
  void route_each(std::span<const Vertex> sources, Vertex target, const Callback<Route<W>>& take,
                  const Options& options = {});

  /// The route from whichever source is nearest to `target`.
  [[nodiscard]] Route<W> route_nearest(std::span<const Vertex> sources, Vertex target,
                                       const Options& options = {});

  /// The sources x targets matrix, a row at a time and in order.
  void distance_matrix(std::span<const Vertex> sources, std::span<const Vertex> targets,
                       const Callback<DistanceRow<W>>& take, const Options& options = {});

  /// Pairs with the same source share a search.
  [[nodiscard]] PairDistances<W> pair_distances(std::span<const VertexPair> pairs,
                                                const Options& options = {});

  [[nodiscard]] Vertex vertex_count() const;
  [[nodiscard]] const SolverInfo& info() const;
  /// The most device memory held at any one time so far.
  [[nodiscard]] std::size_t peak_device_bytes() const;
  /// A sentence on what had to stay in host memory, which slows searches; empty if nothing did.
  [[nodiscard]] std::string memory_notice() const;
  /// What has become of the hierarchy so far.
  [[nodiscard]] HierarchyInfo hierarchy() const;

 protected:
  explicit Solver(std::unique_ptr<detail::Engine<W>> engine);
  [[nodiscard]] detail::Engine<W>& engine() const { return *engine_; }

 private:
  std::unique_ptr<detail::Engine<W>> engine_;
};

Solver(const Raster& raster, const SolverOptions& options = {}) -> Solver<double>;

}  // namespace gpusssp
