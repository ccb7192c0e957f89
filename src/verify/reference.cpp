#include "verify/reference.hpp"

#include <algorithm>
#include <type_traits>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "graph/network.hpp"
#include "query/arithmetic.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {
namespace {

template <class Given, class Expected>
Difference mismatch(Vertex vertex, Given given, Expected expected) {
  const auto describe = []<class Number>(Number distance, const char* reached, const char* beyond) {
    return distance == unreached<Number> ? beyond : concat(reached, distance);
  };
  return {vertex, describe(given, "its distance is ", "it is unreached") +
                      ", but Boost.Graph finds " + describe(expected, "", "no path that short")};
}

}  // namespace

template <Weight W>
Reference<W>::Reference(const Graph<W>& graph, bool reverse, std::span<const Vertex> no_through)
    : graph_(graph),
      reverse_(reverse),
      zones_(Network(graph, {.no_through = {no_through.begin(), no_through.end()}}).zones),
      searched_(reverse ? reversed(graph) : graph),
      oracle_{cpu::BoostNetwork<W>({searched_.offsets(), searched_.heads(), searched_.weights()},
                                   false, zones_)} {}

template <Weight W>
void Reference<W>::allow_rounding(bool rounds_reals) {
  if (!rounds_reals || std::is_integral_v<W>) {
    in_doubles_.reset();
  } else if (!in_doubles_) {
    const std::vector<double> weights(searched_.weights().begin(), searched_.weights().end());
    in_doubles_ = Oracle<double>{cpu::BoostNetwork<double>(
        {searched_.offsets(), searched_.heads(), weights}, false, zones_)};
  }
}

template <Weight W>
ArcIndex Reference<W>::slot_of(ArcIndex position, Vertex from, Vertex to) {
  const ArcOrderView order = graph_.arc_order()->view();
  if (slots_.empty()) {
    slots_.assign(2 * order.edge_count, no_arc);
    for (ArcIndex slot = 0; slot < graph_.arc_count(); ++slot) {
      slots_[order.side_of(slot)] = slot;
    }
  }
  const auto [tail, head] = as_searched(from, to);
  for (const bool backward : {false, true}) {
    const ArcIndex slot =
        position < order.edge_count ? slots_[side_at(position, backward)] : no_arc;
    if (slot >= graph_.offsets()[tail] && slot < graph_.offsets()[tail + 1] &&
        graph_.heads()[slot] == head) {
      return slot;
    }
  }
  return no_arc;
}

template <Weight W>
std::optional<W> Reference<W>::lightest_weight(Vertex from, Vertex to) const {
  std::optional<W> lightest;
  for (ArcIndex arc = searched_.offsets()[from]; arc < searched_.offsets()[from + 1]; ++arc) {
    if (const W weight = searched_.weights()[arc]; searched_.heads()[arc] == to) {
      lightest = std::min(lightest.value_or(weight), weight);
    }
  }
  return lightest;
}

template <Weight W>
std::vector<Distance<W>> Reference<W>::distances_from(Vertex source, bool rounded_once,
                                                      const SolveOptions<W>& options) {
  const Distance<W> cutoff = options.cutoff.value_or(unreached<W>);
  if constexpr (std::is_floating_point_v<W>) {
    if (rounded_once && in_doubles_) {
      const double reach = cutoff * (1 + Tolerance::of_rounded_reals<W>().relative);
      const auto& distances = in_doubles_->solve({&source, 1}, reach, options.stop).distances;
      return {distances.begin(), distances.end()};
    }
  }
  return oracle_.solve({&source, 1}, cutoff, options.stop).distances;
}

template <Weight W>
Finding Reference<W>::check_tree(const Tree<W>& tree, const SolveOptions<W>& options) {
  const Finding flaw = check_certificate(searched_, tree, options.cutoff, slack(), zones_);
  const Finding finding = check_distances(tree.sources, {}, tree.distances, options);
  return finding ? finding : flaw;
}

template <Weight W>
Finding Reference<W>::check_distances(std::span<const Vertex> sources,
                                      std::span<const Vertex> targets,
                                      std::span<const Distance<W>> distances,
                                      const SolveOptions<W>& options) {
  for (const Vertex source : sources) {
    check_vertex(source, graph_.vertex_count(), "source");
  }
  const Distance<W> cutoff = options.cutoff.value_or(unreached<W>);
  // Nothing beyond the farthest claim can bear on it.
  const Distance<W> reach = std::min(std::ranges::max(distances), cutoff);
  const auto compare = [&](const auto& truth, const auto& is_right) -> Finding {
    for (std::size_t index = 0; index < distances.size(); ++index) {
      const Vertex target = targets.empty() ? static_cast<Vertex>(index) : targets[index];
      check_vertex(target, graph_.vertex_count(), "target");
      if (!is_right(distances[index], truth.distances[target])) {
        return mismatch(target, distances[index], truth.distances[target]);
      }
    }
    return std::nullopt;
  };
  if constexpr (std::is_floating_point_v<W>) {
    const auto is_rounded = [&](double given, double truth) {
      constexpr Tolerance tolerance = Tolerance::of_rounded_reals<W>();
      const bool may_be_cut = truth > cutoff || tolerance.agree<double>(truth, cutoff);
      return tolerance.agree(given, truth) || (given == unreached<double> && may_be_cut);
    };
    if (in_doubles_ &&
        !compare(in_doubles_->solve(sources, reach * (1 + slack().relative), options.stop),
                 is_rounded)) {
      return std::nullopt;
    }
  }
  const cpu::SettledTree<W>& truth = oracle_.solve(sources, reach, options.stop);
  if (Finding finding = compare(truth, std::equal_to())) {
    return finding;
  }
  const Tree<W> tree{
      {sources.begin(), sources.end()}, truth.distances, {}, {}, truth.summary(), {}};
  return check_certificate<W>(searched_, tree, reach, {}, zones_);
}

template <Weight W>
template <Weight Sum>
Distance<Sum> Reference<W>::length_of(std::span<const Vertex> path) const {
  Distance<Sum> length = 0;
  for (std::size_t step = 1; step < path.size() && length != unreached<Sum>; ++step) {
    const std::optional weight = lightest_weight(path[step - 1], path[step]);
    length = weight ? extend<Sum>(length, static_cast<Distance<Sum>>(*weight)) : unreached<Sum>;
  }
  return length;
}

template <Weight W>
Finding Reference<W>::check_path(std::span<const Vertex> sources, Vertex target,
                                 Distance<W> distance, std::span<const Vertex> path) const {
  for (std::size_t step = 1; step + 1 < path.size(); ++step) {
    if (std::ranges::binary_search(zones_, path[step])) {
      return Difference{target, "its path passes a vertex that none may pass"};
    }
  }
  const auto has_its_length = [&] {
    return length_of<W>(path) == distance ||
           (in_doubles_ && slack().agree(length_of<double>(path), static_cast<double>(distance)));
  };
  const bool is_right = distance == unreached<W>
                            ? path.empty()
                            : !path.empty() && path.back() == target &&
                                  std::ranges::find(sources, path.front()) != sources.end() &&
                                  has_its_length();
  if (is_right) {
    return std::nullopt;
  }
  return Difference{target, "its path does not lead to it from a source at that distance"};
}

#define GPUSSSP_INSTANTIATE(W) template class Reference<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
