#pragma once

// An engine over other engines. Each rank settles its share up to a common horizon, the ranks
// exchange the estimates that fell across their boundaries, and the horizon moves on, until no
// estimate can fall any more. Rounding is monotone, so the order of all this cannot show in the
// distances.

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <gpusssp/partition.hpp>

#include "query/engine.hpp"
#include "search/partition/cuda_aware.hpp"
#include "search/partition/horizon.hpp"
#include "search/partition/host_search.hpp"
#include "search/partition/layout.hpp"
#include "search/partition/share_part.hpp"
#include "support/message.hpp"
#include "support/stopwatch.hpp"
#include "verify/conditions.hpp"

namespace gpusssp::detail::partition {

/// The ranks, as one of them sees them. Whatever is not const is collective, and belongs inside
/// `Communicator::call`.
template <Weight W>
class Team final : public Engine<W> {
 public:
  Team(MPI_Comm communicator, const GraphShare<W>& share, const SolverOptions& options)
      : Engine<W>({share.graph_vertex_count()}),
        ranks(communicator),
        layout(ranks, share),
        share_(share) {
    ranks.attempt([&] { prepare(options); });
    static_cast<void>(total({}));
  }

  /// Without targets an answer has the rows of this rank's vertices, and with one it is whole.
  void answer(const Plan<W>& plan, const TakeAnswer<W>& take,
              Conclusion<W>& /*conclusion*/) override {
    accept(plan);
    for (const Search& search : plan.searches) {
      const Traffic before = ranks.traffic();
      Answer<W> answer =
          plan.has_targets() ? find_route(search, plan) : solve(search, plan.request);
      traffic = {ranks.traffic().exchanges - before.exchanges};
      for (const std::uint64_t bytes : ranks.gather_all(ranks.traffic().bytes - before.bytes)) {
        traffic.bytes += bytes;
      }
      if (!plan.gives.distances) {
        answer.distances = std::vector<Distance<W>>();
      }
      take(std::move(answer));
      ranks.agree();
    }
  }

  void set_weights(const NewWeights<W>& /*update*/) override { refuse_if(true, "set_weights"); }
  [[nodiscard]] std::size_t peak_device_bytes() const override { return peak_device_bytes_; }
  [[nodiscard]] std::string memory_notice() const override { return search_->memory_notice(); }

  /// Throws unless the ranks can carry the plan out, and all have the same.
  void accept(const Plan<W>& plan) {
    const Query& query = plan.query;
    refuse_if(query.pairing == Pairing::pairs, "Pairing::pairs");
    refuse_if(query.targets.size() > 1, "more than one target");
    for_each_parameter(query, [](std::string_view name, const auto& parameter) {
      if constexpr (requires { parameter.empty(); }) {
        refuse_if(!parameter.empty(), name);
      } else {
        refuse_if(static_cast<bool>(parameter) && name != "nearest_sources" && name != "paths",
                  name);
      }
    });
    ranks.agree();
    const std::span sources = std::as_bytes(query.sources);
    const std::array<std::uint64_t, 7> asked{
        std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(sources.data()), sources.size()}),
        std::hash<Distance<W>>()(plan.request.cutoff.value_or(unreached<W>)),
        query.targets.empty() ? no_vertex : query.targets.front(),
        plan.searches.size(),
        query.paths,
        plan.gives.predecessors,
        plan.gives.nearest_sources};
    if (std::ranges::count(ranks.gather_all(asked), asked) != ranks.size()) {
      throw InputError("the ranks were asked different queries");
    }
  }

  /// This rank's rows of a tree, which goes no farther than the target lies, if there is one. It
  /// has its distances if they are asked for, or something that follows from them is.
  [[nodiscard]] Answer<W> solve(const Search& search, const Request<W>& request) {
    const Stopwatch stopwatch;
    Answer<W> tree;
    tree.sources.assign(search.sources.begin(), search.sources.end());
    tree.first_vertex = share_.first_vertex();
    tree.row_count = share_.vertex_count();
    Distance<W> limit = 0;
    search_->with_device([&] { limit = settle(search, request, tree.statistics); });
    tree.summary = summarize(limit);
    const bool wants_links = request.predecessors || request.nearest_sources;
    const bool may_overflow =
        !request.cutoff && limit == Horizon<W>::farthest &&
        extend<W>(tree.summary.max_distance, layout.graph.heaviest_weight) == unreached<W>;
    if (request.distances || wants_links || may_overflow) {
      tree.distances = take_distances(limit);
    }
    if (may_overflow) {
      refuse_overflow(search, tree);
    }
    if (wants_links) {
      link(request, tree);
    }
    tree.statistics = total(tree.statistics);
    tree.statistics.solve_ms = stopwatch.elapsed_ms();
    tree.statistics.copy_ms = 0;
    return tree;
  }

  [[nodiscard]] SharePart<W> part(const Tree<W>& tree) { return {ranks, placed(), tree.distances}; }

  Communicator ranks;
  Layout<W> layout;
  /// Of the last answer.
  Traffic traffic;

 private:
  static void refuse_if(bool is_asked, std::string_view name) {
    if (is_asked) {
      throw InputError(message(name, " does not work with ", Option::partition));
    }
  }

  [[nodiscard]] PlacedShare<W> placed() const {
    return {&share_.rows(), layout.partition.first_vertices};
  }

  void prepare(const SolverOptions& options) {
    refuse_if(options.reverse, "SolverOptions::reverse");
    refuse_if(options.keep_arcs, "SolverOptions::keep_arcs");
    refuse_if(!options.no_through.empty(), "SolverOptions::no_through");
    refuse_if(options.hierarchy == Hierarchy::on, "Hierarchy::on");

    const std::optional obstacle =
        options.backend == Backend::cpu ? std::nullopt : why_gpu_unusable(options.device);
    if (obstacle && options.backend == Backend::gpu) {
      throw DeviceError(*obstacle);
    }
    this->info.fallback_reason = obstacle.value_or("");
    if constexpr (GPUSSSP_HAS_CUDA) {
      if (!obstacle && options.backend != Backend::cpu) {
        this->info.backend = Backend::gpu;
        layout.partition.device_buffers = use_device_buffers();
        search_ =
            make_device_search(placed(), options, layout.partition.device_buffers, this->info);
        return;
      }
    }
    search_ = std::make_unique<HostSearch<W>>(placed(), this->info);
  }

  /// `no_vertex` if it is another's.
  [[nodiscard]] Vertex own_number(Vertex vertex) const {
    return share_.rows().owns(vertex) ? vertex - share_.first_vertex() : no_vertex;
  }

  [[nodiscard]] static Request<W> limits_of(const Request<W>& asked) {
    Request<W> request;
    request.cutoff = asked.cutoff;
    request.delta = asked.delta;
    request.stop = asked.stop;
    return request;
  }

  /// Returns how far the estimates are final.
  Distance<W> settle(const Search& asked, const Request<W>& wanted, Statistics& statistics) {
    ShareSearch<W>& search = *search_;
    ranks.attempt([&] {
      std::vector<Vertex> sources(asked.sources.size());
      std::ranges::transform(asked.sources, sources.begin(),
                             [&](Vertex source) { return own_number(source); });
      std::erase(sources, no_vertex);
      search.start(sources);
    });
    const Vertex target = asked.targets.empty() ? no_vertex : own_number(asked.targets.front());
    Request<W> request = limits_of(wanted);
    Horizon<W> horizon(layout.first_width, request.cutoff.value_or(Horizon<W>::farthest),
                       layout.graph.vertex_count);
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
      ranks.attempt([&] { standing = search.standing(target); });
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
    return combine(ranks, own);
  }

  [[nodiscard]] std::vector<Distance<W>> take_distances(Distance<W> limit) {
    std::vector<Distance<W>> estimates;
    ranks.attempt([&] { search_->with_device([&] { estimates = search_->take_estimates(); }); });
    std::ranges::replace_if(
        estimates, [&](Distance<W> estimate) { return estimate > limit; }, unreached<W>);
    return estimates;
  }

  /// A sum that outgrows its type counts as unreached, which is wrong if a path leads there.
  void refuse_overflow(const Search& search, const Tree<W>& tree) {
    SharePart<W> own_part = part(tree);
    const Forest forest =
        ForestSearch(own_part).grow(search.sources, [](auto... /*arc*/) { return true; });
    Vertex lost = no_vertex;
    for (Vertex own = 0; lost == no_vertex && own < share_.vertex_count(); ++own) {
      if (forest.roots[own] != no_vertex && tree.distances[own] == unreached<W> &&
          (search.targets.empty() || own == own_number(search.targets.front()))) {
        lost = share_.first_vertex() + own;
      }
    }
    if (lost = std::ranges::min(ranks.gather_all(lost)); lost != no_vertex) {
      throw InputError(concat("the distance to vertex ", lost, " is too large for its type"));
    }
  }

  void link(const Request<W>& request, Tree<W>& tree) {
    SharePart<W> own_part = part(tree);
    const SlotValues distances = own_part.with_ghosts(tree.distances);
    Forest forest = ForestSearch(own_part).grow(
        tree.sources, [&](Vertex tail, ArcIndex /*arc*/, Vertex slot, W weight) {
          return is_tight(distances, tail, slot, weight);
        });
    if (request.predecessors) {
      tree.predecessors = std::move(forest.predecessors);
    }
    if (request.nearest_sources) {
      tree.nearest_sources = std::move(forest.roots);
    }
  }

  [[nodiscard]] Answer<W> find_route(const Search& search, const Plan<W>& plan) {
    const Stopwatch stopwatch;
    Request<W> request = limits_of(plan.request);
    request.distances = true;
    request.predecessors = plan.query.paths;
    request.nearest_sources = plan.gives.nearest_sources;
    const Answer<W> tree = solve(search, request);
    const Vertex own = own_number(search.targets.front());
    // The other ranks give "none", which is the largest value.
    const auto at_target = [&]<class T>(const std::vector<T>& values, T none) {
      return std::vector{std::ranges::min(ranks.gather_all(own == no_vertex ? none : values[own]))};
    };
    Answer<W> route;
    route.row_count = 1;
    route.distances = at_target(tree.distances, unreached<W>);
    if (request.nearest_sources) {
      route.nearest_sources = at_target(tree.nearest_sources, no_vertex);
    }
    if (request.predecessors) {
      const bool is_reached = route.distances.front() != unreached<W>;
      route.paths.vertices = walk_back(tree, is_reached ? search.targets.front() : no_vertex);
      route.paths.offsets = {0, route.paths.vertices.size()};
    }
    route.statistics = tree.statistics;
    route.statistics.solve_ms = stopwatch.elapsed_ms();
    return route;
  }

  /// Each owner in turn follows the predecessors to the edge of its share, and tells the others.
  [[nodiscard]] std::vector<Vertex> walk_back(const Tree<W>& tree, Vertex next) {
    const std::span ends = placed().first_vertices.subspan(1);
    std::vector<Vertex> path;
    while (next != no_vertex) {
      std::vector<Vertex> stretch{next};
      while (own_number(stretch.back()) != no_vertex) {
        stretch.push_back(tree.predecessors[own_number(stretch.back())]);
      }
      ranks.broadcast(stretch,
                      static_cast<int>(std::ranges::upper_bound(ends, next) - ends.begin()));
      next = stretch.back();
      path.insert(path.end(), stretch.begin(), stretch.end() - 1);
    }
    std::ranges::reverse(path);
    return path;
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
      peak_device_bytes_ = std::max(peak_device_bytes_, cost.device_bytes);
    }
    return sum;
  }

  GraphShare<W> share_;
  /// Of any one rank.
  std::size_t peak_device_bytes_ = 0;
  std::unique_ptr<ShareSearch<W>> search_;
};

}  // namespace gpusssp::detail::partition
