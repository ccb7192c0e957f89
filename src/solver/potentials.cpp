// Bellman-Ford proves a negative cycle only after a round for every vertex. But the arcs that last
// lowered the vertices form a cycle only if it is negative, and they soon do if there is one.

#include <gpusssp/potentials.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>

#include "search/potentials/bellman_ford.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

constexpr std::uint32_t rounds_per_call = 8;

bool is_finite(double value) {
  return std::isfinite(value);
}

void check(const detail::SignedCsr& graph) {
  if (graph.heads.size() != graph.weights.size()) {
    throw InputError(detail::concat("there are ", graph.heads.size(), " heads but ",
                                    graph.weights.size(), " weights"));
  }
  // This checks the offsets and heads; any integers will do as its weights.
  static_cast<void>(Graph<Vertex>::view(graph.offsets, graph.heads, graph.heads));
  if (const auto bad = std::ranges::find_if_not(graph.weights, is_finite);
      bad != graph.weights.end()) {
    throw InputError(detail::concat("arc ", bad - graph.weights.begin(), " has weight ", *bad,
                                    "; weights must be finite"));
  }
}

bool has_cycle(std::span<const Vertex> successors) {
  std::vector<Vertex> first_reached_from(successors.size(), no_vertex);
  for (Vertex start = 0; start < successors.size(); ++start) {
    Vertex vertex = start;
    while (vertex != no_vertex && first_reached_from[vertex] == no_vertex) {
      first_reached_from[vertex] = start;
      vertex = successors[vertex];
    }
    if (vertex != no_vertex && first_reached_from[vertex] == start) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::vector<double>> find_potentials(std::span<const ArcIndex> offsets,
                                                   std::span<const Vertex> heads,
                                                   std::span<const double> weights,
                                                   const PotentialOptions& options) {
  const detail::SignedCsr graph{offsets, heads, weights};
  check(graph);
  const bool on_gpu = options.backend == Backend::gpu ||
                      (options.backend == Backend::automatic && !why_gpu_unusable(options.device));
  const std::unique_ptr search = on_gpu ? detail::gpu::make_bellman_ford(graph, options.device)
                                        : detail::cpu::make_bellman_ford(graph);
  std::uint64_t next_look = rounds_per_call;
  for (std::uint64_t rounds = rounds_per_call; !search->converges_within(rounds_per_call);
       rounds += rounds_per_call) {
    if (options.stop.stop_requested()) {
      throw Interrupted();
    }
    if (rounds >= next_look) {
      if (rounds > graph.vertex_count() || has_cycle(search->successors())) {
        return std::nullopt;
      }
      next_look *= 2;
    }
  }
  std::vector<double> potentials = search->potentials();
  if (!std::ranges::all_of(potentials, is_finite)) {
    throw InputError("a path's length is too far below zero for a double");
  }
  return potentials;
}

}  // namespace gpusssp
