#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/verify.hpp>

#include "cpu/arithmetic.hpp"
#include "cpu/certificate.hpp"
#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;
using detail::cpu::Tolerance;
using Finding = std::optional<Difference>;

template <class Given, class Expected>
Difference mismatch(Vertex vertex, Given given, Expected expected) {
  const auto describe = []<class Number>(Number distance, const char* reached, const char* beyond) {
    return distance == unreached<Number> ? beyond : concat(reached, distance);
  };
  return {vertex, describe(given, "its distance is ", "it is unreached") +
                      ", but Boost.Graph finds " + describe(expected, "", "no path that short")};
}

/// Over the lightest arc of each step, summed as `Sum`; `unreached<Sum>` if a step has none.
template <Weight Sum, Weight W>
Distance<Sum> length_of(const Graph<W>& graph, std::span<const Vertex> path) {
  Distance<Sum> length = 0;
  for (std::size_t step = 1; step < path.size() && length != unreached<Sum>; ++step) {
    const Vertex tail = path[step - 1];
    Distance<Sum> shortest = unreached<Sum>;
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      if (graph.heads()[arc] == path[step]) {
        const auto weight = static_cast<Distance<Sum>>(graph.weights()[arc]);
        shortest = std::min(shortest, detail::cpu::extend<Sum>(length, weight));
      }
    }
    length = shortest;
  }
  return length;
}

template <Weight W>
constexpr Tolerance slack = Tolerance::between_rounded_reals<W>();

}  // namespace

template <Weight W>
Verifier<W>::Verifier(const Graph<W>& graph, bool reverse, std::span<const Vertex> no_through)
    : given_graph_(graph),
      reverse_(reverse),
      no_through_(detail::no_through_vertices(graph, no_through)),
      graph_(reverse ? detail::reorient(graph, detail::Orientation::reversed) : graph),
      reference_(graph_, {.backend = Backend::cpu, .no_through = no_through_}) {
  std::ranges::sort(no_through_);
}

template <Weight W>
std::vector<Distance<W>> Verifier<W>::true_distances(std::span<const Vertex> sources,
                                                     bool rounded_once,
                                                     const SolveOptions<W>& options) {
  if constexpr (std::is_floating_point_v<W>) {
    if (rounded_once && true_reference_) {
      const double reach =
          options.cutoff.value_or(unreached<W>) * (1 + Tolerance::of_rounded_reals<W>().relative);
      const Tree<double> tree =
          true_reference_->solve_nearest(sources, {.cutoff = reach, .stop = options.stop});
      return {tree.distances.begin(), tree.distances.end()};
    }
  }
  return reference_.solve_nearest(sources, {.cutoff = options.cutoff, .stop = options.stop})
      .distances;
}

template <Weight W>
void Verifier<W>::allow_rounding(bool rounds_reals) {
  if (!rounds_reals || std::is_integral_v<W>) {
    true_reference_.reset();
  } else if (!true_reference_) {
    const std::vector<double> weights(graph_.weights().begin(), graph_.weights().end());
    true_reference_.emplace(Graph<double>::view(graph_.offsets(), graph_.heads(), weights),
                            SolverOptions{.backend = Backend::cpu, .no_through = no_through_});
  }
}

template <Weight W>
Finding Verifier<W>::compare_with_reference(std::span<const Vertex> sources,
                                            const std::function<Vertex(std::size_t)>& target_at,
                                            std::span<const Distance<W>> distances,
                                            const SolveOptions<W>& options) {
  const Distance<W> cutoff = options.cutoff.value_or(unreached<W>);
  // Nothing beyond the farthest claim can bear on it.
  const Distance<W> reach = std::min(std::ranges::max(distances), cutoff);
  const auto compare = [&](const auto& reference, const auto& is_right) -> Finding {
    for (std::size_t index = 0; index < distances.size(); ++index) {
      const Vertex target = target_at(index);
      detail::check_vertex(target, graph_.vertex_count(), "target");
      if (!is_right(distances[index], reference.distances[target])) {
        return mismatch(target, distances[index], reference.distances[target]);
      }
    }
    return std::nullopt;
  };
  if constexpr (std::is_floating_point_v<W>) {
    if (true_reference_) {
      constexpr Tolerance tolerance = Tolerance::of_rounded_reals<W>();
      const SolveOptions<double> wider{.cutoff = reach * (1 + slack<W>.relative),
                                       .stop = options.stop};
      const Finding beyond_rounding =
          compare(true_reference_->solve_nearest(sources, wider), [&](double given, double truth) {
            const bool may_be_cut = truth > cutoff || tolerance.agree<double>(truth, cutoff);
            return tolerance.agree(given, truth) || (given == unreached<double> && may_be_cut);
          });
      if (!beyond_rounding) {
        return std::nullopt;
      }
    }
  }
  const Tree<W> reference =
      reference_.solve_nearest(sources, {.cutoff = reach, .stop = options.stop});
  const Finding finding = compare(reference, std::equal_to());
  return finding ? finding
                 : detail::cpu::check_certificate<W>(graph_, reference, reach, {}, no_through_);
}

template <Weight W>
Finding Verifier<W>::check_tree(const Tree<W>& tree, const SolveOptions<W>& options) {
  const Finding flaw = detail::cpu::check_certificate(
      graph_, tree, options.cutoff, true_reference_ ? slack<W> : Tolerance(), no_through_);
  const Finding finding = compare_with_reference(
      tree.sources, [](std::size_t index) { return static_cast<Vertex>(index); }, tree.distances,
      options);
  return finding ? finding : flaw;
}

template <Weight W>
Finding Verifier<W>::check_distances(std::span<const Vertex> sources,
                                     std::span<const Vertex> targets,
                                     std::span<const Distance<W>> distances,
                                     const SolveOptions<W>& options) {
  if (targets.empty() || targets.size() != distances.size()) {
    throw InputError("checking distances needs one for each target");
  }
  return compare_with_reference(
      sources, [&](std::size_t index) { return targets[index]; }, distances, options);
}

template <Weight W>
Finding Verifier<W>::check_route(std::span<const Vertex> sources, Vertex target,
                                 const Route<W>& route, const SolveOptions<W>& options) {
  if (Finding finding = check_distances(sources, {&target, 1}, {&route.distance, 1}, options)) {
    return finding;
  }
  return check_path(sources, target, route.distance, route.path);
}

template <Weight W>
Finding Verifier<W>::check_path(std::span<const Vertex> sources, Vertex target,
                                Distance<W> distance, std::span<const Vertex> path) const {
  const auto has_its_length = [&] {
    return length_of<W>(graph_, path) == distance ||
           (true_reference_ &&
            slack<W>.agree(length_of<double>(graph_, path), static_cast<double>(distance)));
  };
  for (std::size_t step = 1; step + 1 < path.size(); ++step) {
    if (std::ranges::binary_search(no_through_, path[step])) {
      return Difference{target, "its path passes a vertex that none may pass"};
    }
  }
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

#define GPUSSSP_INSTANTIATE(W) template class Verifier<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
