#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <type_traits>
#include <utility>

#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"
#include "gpu/graph/device_graph.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/metric.hpp"
#include "gpu/stepping/batch_policy.hpp"
#include "gpu/stepping/launch.hpp"
#include "gpu/stepping/query_buffers.hpp"
#include "gpu/stepping/teams.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// A launch gives a block at most this many searches, so that results keep streaming out.
constexpr std::size_t max_searches_per_block = 16;

template <Weight W>
class GpuEngine final : public Engine<W> {
 public:
  /// The device must be current.
  GpuEngine(const CsrArrays<W>& graph, const EngineOptions& options)
      : device_index_(options.device),
        tuning_(options.tuning),
        blocks_(grid_blocks(tuning_)),
        own_stream_(options.stream ? nullptr : make_stream()),
        device_{&allocator_, options.stream.value_or(own_stream_.get())},
        vertex_count_(static_cast<Vertex>(graph.offsets.size() - 1)),
        graph_(graph, options, layout_for(blocks_).bytes, device_),
        grid_(layout_for(blocks_), 1, true, device_),
        buffers_(blocks_ * max_searches_per_block, device_),
        stop_flag_(allocate_pinned<std::uint32_t>(1)) {
    // The driver sets a kernel up at its first launch, which is therefore an empty one.
    solve(grid_, {}, {});
  }

  void run(std::span<const Search> searches, const Request<W>& request,
           const OutcomeSink<W>& sink) override {
    const bool bounded = request.cutoff || (!searches.empty() && !searches[0].targets.empty());
    BatchPolicy policy(vertex_count_, graph_.view().arc_count, bounded);
    Teams blocks;
    for (std::size_t done = 0; !searches.empty();) {
      const Teams& teams = choose_teams(policy, searches.size(), blocks);
      const auto batch = searches.first(batch_size(teams, searches.size(), request));
      const double solve_ms = solve(teams, batch, request);
      if (teams.whole_grid()) {
        policy.observe(solve_ms, buffers_.reports()[0].summary.reached);
      }
      for (unsigned i = 0; i < batch.size(); ++i) {
        Outcome<W> outcome = fetch_outcome(teams, i, request, done++);
        outcome.tree.statistics.solve_ms = solve_ms / static_cast<double>(batch.size());
        sink(std::move(outcome));
      }
      searches = searches.subspan(batch.size());
    }
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override { return allocator_.peak_bytes(); }
  [[nodiscard]] double upload_ms() const { return graph_.upload_ms(); }

 private:
  static constexpr bool starts_narrow = FirstMetric<W>::is_narrow;

  static unsigned grid_blocks(const Tuning& tuning) {
    const unsigned first = SearchKernel<FirstMetric<W>>::resident_blocks();
    const unsigned blocks =
        starts_narrow ? std::min(first, SearchKernel<WidenedMetric>::resident_blocks()) : first;
    return tuning.blocks == 0 ? blocks : std::min(blocks, tuning.blocks);
  }

  [[nodiscard]] WorkspaceLayout layout_for(unsigned team_blocks) const {
    return WorkspaceLayout::plan<W>(vertex_count_, team_blocks, tuning_);
  }

  /// The grid, or `blocks`: a block for each search, as far as half the free memory goes.
  const Teams& choose_teams(const BatchPolicy& policy, std::size_t searches, Teams& blocks) {
    const auto pays = [&](std::size_t teams) {
      return tuning_.batching == Tuning::Batching::automatic
                 ? policy.prefers_blocks(searches, teams, blocks.count() == 0)
                 : tuning_.batching == Tuning::Batching::always && teams > 0;
    };
    const std::size_t wanted = std::min<std::size_t>(searches, blocks_);
    if (blocks.count() == 0 && pays(wanted)) {
      const CurrentDevice current(device_index_);
      const WorkspaceLayout layout = layout_for(1);
      const std::size_t fitting = std::min(wanted, free_device_bytes() / 2 / layout.bytes);
      try {
        blocks =
            pays(fitting) ? Teams(layout, static_cast<unsigned>(fitting), false, device_) : Teams();
      } catch (const OutOfDeviceMemory&) {
        return grid_;  // Another thread or process took the memory first.
      }
    }
    return pays(std::min<std::size_t>(wanted, blocks.count())) ? blocks : grid_;
  }

  static std::size_t batch_size(const Teams& teams, std::size_t searches,
                                const Request<W>& request) {
    // Arrays and paths stay in a workspace, which then cannot take another search.
    const bool one_each = teams.whole_grid() || request.distances || request.predecessors ||
                          request.nearest_sources || request.path;
    if (one_each || searches < teams.count()) {
      return std::min<std::size_t>(searches, teams.count());
    }
    return std::min(searches / teams.count(), max_searches_per_block) * teams.count();
  }

  /// Leaves the results on the device, and returns the milliseconds that it took.
  double solve(const Teams& teams, std::span<const Search> batch, const Request<W>& request) {
    const CurrentDevice current(device_index_);
    const auto turn = lock_device(device_index_, request.stop);
    const std::atomic_ref stop_flag(*stop_flag_);
    stop_flag = 0;
    const std::stop_callback on_stop(request.stop, [stop_flag] { stop_flag = 1; });

    const Stopwatch stopwatch;
    buffers_.load(batch);
    launch<FirstMetric<W>>(teams, request);
    if constexpr (starts_narrow) {
      if (redirect_overflowed(batch.size() <= teams.count())) {
        launch<WidenedMetric>(teams, request);
      }
    }
    const double solve_ms = stopwatch.elapsed_ms();
    buffers_.fetch_target_distances();
    return solve_ms;
  }

  template <class Metric>
  void launch(const Teams& teams, const Request<W>& request) {
    Launch<W> launch{};
    launch.graph = graph_.view();
    launch.workspaces = teams.workspaces();
    launch.whole_grid = teams.whole_grid();
    launch.cutoff = request.cutoff.value_or(unreached<W>);
    launch.delta = request.delta.value_or(0);
    launch.predecessors = request.predecessors;
    launch.nearest_sources = request.nearest_sources;
    launch.path = request.path;
    launch.stop = request.stop.stop_possible() ? stop_flag_.get() : nullptr;
    launch.tuning = tuning_;
    buffers_.send(launch);
    SearchKernel<Metric>::start(
        launch, teams.whole_grid() ? blocks_ : std::min(teams.count(), launch.query_count),
        device_.stream);
    synchronize(device_.stream);
    if (request.stop.stop_requested()) {
      throw Interrupted();
    }
  }

  /// Sets up the queries for a launch in wide keys, and says whether any needs it.
  bool redirect_overflowed(bool workspaces_intact) {
    const auto start = workspaces_intact ? Query::Start::widen : Query::Start::fresh;
    bool any = false;
    for (std::size_t i = 0; i < buffers_.queries().size(); ++i) {
      const bool overflowed = buffers_.reports()[i].status == Status::overflowed;
      buffers_.queries()[i].start = overflowed ? start : Query::Start::skip;
      any = any || overflowed;
    }
    return any;
  }

  [[nodiscard]] Outcome<W> fetch_outcome(const Teams& teams, unsigned index,
                                         const Request<W>& request, std::size_t row) const {
    const Report<W>& report = buffers_.reports()[index];
    if (report.status == Status::overflowed) {
      throw InputError(std::is_integral_v<W> ? "a distance exceeds 2^64 - 2"
                                             : "a distance overflows the weights' type");
    }
    const CurrentDevice current(device_index_);
    const Stopwatch stopwatch;
    const auto fetch = [&]<class T>(T* to, std::size_t offset, std::size_t count) {
      copy_async(to, teams.workspaces().array<T>(index, offset), count, device_.stream);
    };
    const auto fetch_array = [&]<class T>(bool wanted, std::size_t offset, std::vector<T>& owned,
                                          T* rows) {
      if (wanted) {
        owned.resize(rows == nullptr ? vertex_count_ : 0);
        fetch(rows == nullptr ? owned.data() : rows + (row * vertex_count_), offset, vertex_count_);
      }
    };

    Outcome<W> outcome;
    Tree<W>& tree = outcome.tree;
    const WorkspaceLayout& layout = teams.layout();
    const Destination<W>& to = request.destination;
    fetch_array(request.distances, layout.distances, tree.distances, to.distances);
    fetch_array(request.predecessors, layout.predecessors, tree.predecessors, to.predecessors);
    fetch_array(request.nearest_sources, layout.nearest_sources, tree.nearest_sources,
                to.nearest_sources);
    outcome.path.resize(report.path_length);
    fetch(outcome.path.data(), layout.queue, report.path_length);
    synchronize(device_.stream);

    std::ranges::reverse(outcome.path);
    const auto target_distances = buffers_.target_distances(index);
    outcome.target_distances.assign(target_distances.begin(), target_distances.end());
    tree.summary = report.summary;
    tree.statistics = report.statistics;
    tree.statistics.copy_ms = stopwatch.elapsed_ms();
    return outcome;
  }

  int device_index_;
  Tuning tuning_;
  unsigned blocks_;
  OwnedStream own_stream_;
  DeviceAllocator allocator_;
  DeviceContext device_;
  Vertex vertex_count_;
  DeviceGraph<W> graph_;
  Teams grid_;
  QueryBuffers<W> buffers_;
  PinnedArray<std::uint32_t> stop_flag_;
};

}  // namespace

template <Weight W>
PreparedEngine<W> make_engine(const CsrArrays<W>& graph, const EngineOptions& options) {
  if (const auto reason = why_unusable(options.device)) {
    throw DeviceError(*reason);
  }
  const CurrentDevice current(options.device);
  const Stopwatch stopwatch;
  auto engine = std::make_unique<GpuEngine<W>>(graph, options);
  const double upload_ms = engine->upload_ms();
  const double prepare_ms = stopwatch.elapsed_ms() - upload_ms;
  return {std::move(engine), device_name(options.device), upload_ms, prepare_ms};
}

#define GPUSSSP_INSTANTIATE(W) \
  template PreparedEngine<W> make_engine(const CsrArrays<W>&, const EngineOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
