#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <gpusssp/query.hpp>

namespace gpusssp::detail::brandes {

/// The vertices that a query's paths start at, in rising order.
[[nodiscard]] inline std::vector<Vertex> choose_sources(const Query& query, Vertex vertex_count) {
  std::vector<Vertex> sources(query.sources.begin(), query.sources.end());
  if (sources.empty()) {
    sources.resize(vertex_count);
    std::iota(sources.begin(), sources.end(), 0);
  }
  std::ranges::sort(sources);
  const PathCounting& counting = query.counting;
  if (counting.sample != 0 && counting.sample < sources.size()) {
    // Unlike this engine, `std::sample` may differ from one standard library to the next.
    std::mt19937_64 random(counting.seed);
    for (std::size_t index = 0; index < counting.sample; ++index) {
      std::swap(sources[index], sources[index + (random() % (sources.size() - index))]);
    }
    sources.resize(counting.sample);
    std::ranges::sort(sources);
  }
  if (!counting.source_weights.empty()) {
    std::erase_if(sources, [&](Vertex source) { return counting.source_weights[source] == 0; });
  }
  return sources;
}

/// What each vertex weighs as a target; empty if each weighs 1.
[[nodiscard]] inline std::vector<double> weigh_targets(const PathCounting& counting,
                                                       Vertex vertex_count) {
  const std::span given = counting.target_weights;
  if (counting.targets.empty()) {
    return {given.begin(), given.end()};
  }
  std::vector<double> weights(vertex_count);
  for (const Vertex target : counting.targets) {
    weights[target] += given.empty() ? 1 : given[target];
  }
  return weights;
}

/// How many sources each of the plan's stands for.
[[nodiscard]] inline double sampling_factor(const Query& query, Vertex vertex_count) {
  const std::size_t all = query.sources.empty() ? vertex_count : query.sources.size();
  const std::size_t sample = query.counting.sample;
  return sample == 0 || sample >= all ? 1 : static_cast<double>(all) / static_cast<double>(sample);
}

}  // namespace gpusssp::detail::brandes
