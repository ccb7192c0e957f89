#pragma once

// An engine over other engines. Each rank settles its share up to a common horizon, the ranks
// exchange the estimates that fell across their boundaries, and the horizon moves on, until no
// estimate can fall any more. Rounding is monotone, so the order of all this cannot show in the
// distances.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <gpusssp/partition.hpp>

#include "graph/checks.hpp"
#include "search/partition/certificate.hpp"
#include "search/partition/cuda_aware.hpp"
#include "search/partition/horizon.hpp"
#include "search/partition/host_search.hpp"
#include "solver/planner.hpp"
#include "support/message.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::partition {

template <Weight W>
struct Job {
  std::span<const Vertex> sources;
  const SolveOptions<W>& options;
  bool predecessors = false;
  bool nearest_sources = false;
  /// With one, the tree goes no farther than the target lies.
  std::optional<Vertex> target = std::nullopt;
};

/// The ranks, as one of them sees them. Whatever is not const is collective.
template <Weight W>
class Team {
 public:
  Team(MPI_Comm communicator, const GraphShare<W>& share, const SolverOptions& options)
      : ranks(communicator), share_(share) {
    place_shares();
    weigh_arcs();
    ranks.attempt([&] { prepare(options); });
    static_cast<void>(total({}));
  }

  [[nodiscard]] PlacedShare<W> placed() const { return {&share_.rows(), layout.first_vertices}; }
  [[nodiscard]] std::string memory_notice() const { return search_->memory_notice(); }

  /// The tree has its distances if the options ask for them, or the job for what follows from them.
  [[nodiscard]] TreeShare<W> solve(const Job<W>& job) {
    const Request<W> request = accept(job);
    const Stopwatch stopwatch;
    TreeShare<W> tree;
    tree.sources.assign(job.sources.begin(), job.sources.end());
    tree.first_vertex = share_.first_vertex();
    Distance<W> limit = 0;
    search_->with_device([&] { limit = settle(job, request, tree.statistics); });
    tree.summary = summarize(limit);
    const bool wants_links = job.predecessors || job.nearest_sources;
    const bool may_overflow =
        !request.cutoff && limit == Horizon<W>::farthest &&
        extend<W>(tree.summary.max_distance, graph.heaviest_weight) == unreached<W>;
    if (job.options.distances || wants_links || may_overflow) {
      tree.distances = take_distances(limit);
    }
    if (may_overflow) {
      refuse_overflow(job, tree);
    }
    if (wants_links) {
      link(job, tree);
    }
    tree.statistics = total(tree.statistics);
    tree.statistics.solve_ms = stopwatch.elapsed_ms();
    tree.statistics.copy_ms = 0;
    return tree;
  }

  /// Checks a query, and that all ranks were asked the same one.
  Request<W> accept(const Job<W>& job) {
    Request<W> request;
    ranks.attempt([&] {
      if (job.sources.empty()) {
        throw InputError("a search needs at least one source");
      }
      for (const Vertex source : job.sources) {
        check_vertex(source, graph.vertex_count, "source");
      }
      check_vertex(job.target.value_or(0), graph.vertex_count, "target");
      request = make_plan({}, job.options, {graph.vertex_count})->request;
      request.distances = request.predecessors = false;
    });
    const std::span sources = std::as_bytes(job.sources);
    const std::array<std::uint64_t, 5> query{
        std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(sources.data()), sources.size()}),
        std::hash<Distance<W>>()(request.cutoff.value_or(unreached<W>)),
        job.target.value_or(no_vertex), job.predecessors, job.nearest_sources};
    if (std::ranges::count(ranks.gather_all(query), query) != ranks.size()) {
      throw InputError("the ranks were asked different queries");
    }
    return request;
  }

  Communicator ranks;
  GraphOutline<W> graph;
  PartitionInfo layout;
  SolverInfo info;
  std::size_t peak_device_bytes = 0;

 private:
  void place_shares() {
    struct Extent {
      WeightType weight_type;
      Vertex graph_vertex_count;
      Vertex first_vertex;
      Vertex vertex_count;
    };
    graph.vertex_count = share_.graph_vertex_count();
    layout.first_vertices = {0};
    bool fits = true;
    for (const Extent& extent :
         ranks.gather_all(Extent{weight_type_of<W>, graph.vertex_count, share_.first_vertex(),
                                 share_.vertex_count()})) {
      fits = fits && extent.weight_type == weight_type_of<W> &&
             extent.graph_vertex_count == graph.vertex_count &&
             extent.first_vertex == layout.first_vertices.back();
      layout.first_vertices.push_back(extent.first_vertex + extent.vertex_count);
    }
    if (!fits || layout.first_vertices.back() != graph.vertex_count) {
      throw InputError("the ranks have different graphs, or shares that do not follow one another");
    }
  }

  void weigh_arcs() {
    struct Arcs {
      ArcIndex count;
      ArcIndex crossing;
      W lightest;
      W heaviest;
      double mean;
    };
    const Share<W>& own = share_.rows();
    long double sum = 0;
    for (const Arcs& arcs :
         ranks.gather_all(Arcs{own.arc_count(), own.crossing.heads.size(), own.lightest_weight,
                               own.heaviest_weight, own.mean_weight})) {
      if (arcs.count > 0 && (graph.arc_count == 0 || arcs.lightest < graph.lightest_weight)) {
        graph.lightest_weight = arcs.lightest;
      }
      graph.heaviest_weight = std::max(graph.heaviest_weight, arcs.heaviest);
      graph.arc_count += arcs.count;
      layout.crossing_arcs += arcs.crossing;
      sum += static_cast<long double>(arcs.mean) * arcs.count;
    }
    // The mean weight over the mean degree: about one arc of each vertex is lighter than that.
    const auto arcs = static_cast<long double>(graph.arc_count);
    first_width_ =
        layout.crossing_arcs == 0
            ? std::numeric_limits<double>::infinity()
            : static_cast<double>(sum / arcs / std::max(arcs / graph.vertex_count, 1.0L));
  }

  void prepare(const SolverOptions& options) {
    const auto refuse_if = [](bool is_set, const char* name) {
      if (is_set) {
        throw InputError(message(name, " does not work with ", Option::partition));
      }
    };
    refuse_if(options.reverse, "SolverOptions::reverse");
    refuse_if(options.keep_arcs, "SolverOptions::keep_arcs");
    refuse_if(!options.no_through.empty(), "SolverOptions::no_through");
    refuse_if(options.hierarchy == Hierarchy::on, "Hierarchy::on");
    if (share_.rows().ghosts.size() > std::numeric_limits<int>::max()) {
      throw InputError("a share's arcs lead to more vertices than MPI can count; use more ranks");
    }

    const std::optional obstacle =
        options.backend == Backend::cpu ? std::nullopt : why_gpu_unusable(options.device);
    if (obstacle && options.backend == Backend::gpu) {
      throw DeviceError(*obstacle);
    }
    info.fallback_reason = obstacle.value_or("");
    if constexpr (GPUSSSP_HAS_CUDA) {
      if (!obstacle && options.backend != Backend::cpu) {
        info.backend = Backend::gpu;
        layout.device_buffers = use_device_buffers();
        search_ = make_device_search(placed(), options, layout.device_buffers, info);
        return;
      }
    }
    search_ = std::make_unique<HostSearch<W>>(placed(), info);
  }

  [[nodiscard]] Vertex own_number(std::optional<Vertex> vertex) const {
    return vertex && share_.rows().owns(*vertex) ? *vertex - share_.first_vertex() : no_vertex;
  }

  /// Returns how far the estimates are final.
  Distance<W> settle(const Job<W>& job, Request<W> request, Statistics& statistics) {
    ShareSearch<W>& search = *search_;
    ranks.attempt([&] {
      std::vector<Vertex> sources(job.sources.size());
      std::ranges::transform(job.sources, sources.begin(),
                             [&](Vertex source) { return own_number(source); });
      std::erase(sources, no_vertex);
      search.start(sources);
    });
    Horizon<W> horizon(first_width_, request.cutoff.value_or(Horizon<W>::farthest),
                       graph.vertex_count);
    Standing<W> standing;
    do {
      Mail<Offer<W>> offers;
      ranks.attempt([&] {
        if (request.stop.stop_requested()) {
          throw Interrupted();
        }
        request.cutoff = horizon.value();
        statistics += search.advance(request);
        offers = search.collect();
      });
      std::uint64_t arrivals = 0;
      ranks.exchange(offers, search.inbox(), [&](std::size_t count) {
        search.absorb(count);
        arrivals += count;
      });
      ranks.attempt([&] { standing = search.standing(own_number(job.target)); });
      standing.offers = arrivals;
      const std::vector all = ranks.gather_all(std::exchange(standing, {}));
      std::ranges::for_each(all, [&](const Standing<W>& part) { standing.include(part); });
    } while (horizon.move(standing));
    return horizon.limit();
  }

  [[nodiscard]] Summary<W> summarize(Distance<W> limit) {
    Summary<W> own;
    const auto add = [&](std::span<const Distance<W>> estimates) {
      add_within<W>(own, estimates, limit);
    };
    ranks.attempt([&] { search_->with_device([&] { search_->scan_estimates(add); }); });
    return combine_summaries(ranks, own);
  }

  [[nodiscard]] std::vector<Distance<W>> take_distances(Distance<W> limit) {
    std::vector<Distance<W>> estimates;
    ranks.attempt([&] { search_->with_device([&] { estimates = search_->take_estimates(); }); });
    std::ranges::replace_if(
        estimates, [&](Distance<W> estimate) { return estimate > limit; }, unreached<W>);
    return estimates;
  }

  /// A sum that outgrows its type counts as unreached, which is wrong if a path leads there.
  void refuse_overflow(const Job<W>& job, const TreeShare<W>& tree) {
    const Forest forest =
        ForestSearch<W>(ranks, placed()).grow(job.sources, [](Vertex, Vertex, W) { return true; });
    Vertex lost = no_vertex;
    for (Vertex own = 0; lost == no_vertex && own < share_.vertex_count(); ++own) {
      if (forest.roots[own] != no_vertex && tree.distances[own] == unreached<W> &&
          (!job.target || own == own_number(job.target))) {
        lost = share_.first_vertex() + own;
      }
    }
    if (lost = std::ranges::min(ranks.gather_all(lost)); lost != no_vertex) {
      throw InputError(concat("the distance to vertex ", lost, " is too large for its type"));
    }
  }

  void link(const Job<W>& job, TreeShare<W>& tree) {
    const SlotValues distances = Halo<W>(ranks, placed(), tree.distances).extend(tree.distances);
    Forest forest =
        ForestSearch<W>(ranks, placed()).grow(job.sources, [&](Vertex tail, Vertex slot, W weight) {
          return is_tight(distances, tail, slot, weight);
        });
    if (job.predecessors) {
      tree.predecessors = std::move(forest.predecessors);
    }
    if (job.nearest_sources) {
      tree.nearest_sources = std::move(forest.roots);
    }
  }

  /// Adds up the ranks' statistics, and notes their memory.
  [[nodiscard]] Statistics total(const Statistics& own) {
    struct Cost {
      Statistics statistics;
      std::size_t device_bytes;
    };
    Statistics sum;
    for (const Cost& cost :
         ranks.gather_all(Cost{own, search_ ? search_->peak_device_bytes() : 0})) {
      sum += cost.statistics;
      peak_device_bytes = std::max(peak_device_bytes, cost.device_bytes);
    }
    return sum;
  }

  GraphShare<W> share_;
  double first_width_ = 0;
  std::unique_ptr<ShareSearch<W>> search_;
};

}  // namespace gpusssp::detail::partition
