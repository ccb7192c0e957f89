#pragma once

// A GPU's searches know nothing of zones. Each zone hands the arcs that searches leave it by to a
// *twin*, numbered after the graph's own vertices, which only a search from that zone starts at. So
// the first part of each result is the user's, but for the twins that it names.

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "graph/checks.hpp"
#include "query/method.hpp"

namespace gpusssp::detail {

class Zones {
 public:
  /// `zones` are in rising order, which is that of their twins.
  Zones(Vertex vertex_count, std::vector<Vertex> zones)
      : vertex_count_(vertex_count), zones_(std::move(zones)) {
    check_vertex_count(std::uint64_t{vertex_count} + zones_.size());
  }

  /// Without the twins.
  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }
  [[nodiscard]] std::span<const Vertex> list() const { return zones_; }

  /// The vertices that a search starts at, in rising order, each with its least distance of those
  /// `given`, if any are. A zone itself matters only if its distance is read.
  template <class D>
  [[nodiscard]] std::vector<std::pair<Vertex, D>> starts_of(const Search& search,
                                                            std::span<const D> given) const {
    const std::span targets = search.targets;
    const bool has_few_targets = !targets.empty() && targets.size() <= max_met_targets;
    std::vector<std::pair<Vertex, D>> starts;
    for (std::size_t index = 0; index < search.sources.size(); ++index) {
      const Vertex source = search.sources[index];
      const D distance = given.empty() ? 0 : given[index];
      const auto zone = std::ranges::lower_bound(zones_, source);
      const bool is_zone = zone != zones_.end() && *zone == source;
      if (is_zone) {
        starts.emplace_back(vertex_count_ + static_cast<Vertex>(zone - zones_.begin()), distance);
      }
      if (!is_zone || !has_few_targets || std::ranges::find(targets, source) != targets.end()) {
        starts.emplace_back(source, distance);
      }
    }
    std::ranges::sort(starts);
    const auto are_alike = [](const auto& one, const auto& next) {
      return one.first == next.first;
    };
    starts.erase(std::unique(starts.begin(), starts.end(), are_alike), starts.end());
    return starts;
  }

  /// From what the host got of a search from `starts_of`: its summary and its path.
  template <Weight W>
  void hide_twins(const Search& started, Answer<W>& answer) const {
    if (zones_.empty()) {
      return;
    }
    const auto is_twin = [&](Vertex vertex) { return vertex >= vertex_count_; };
    if (started.targets.empty()) {
      answer.summary.reached -= std::ranges::count_if(started.sources, is_twin);
    }
    if (std::vector<Vertex>& path = answer.paths.vertices; !path.empty() && is_twin(path.front())) {
      path.front() = zones_[path.front() - vertex_count_];
    }
  }

 private:
  Vertex vertex_count_;
  std::vector<Vertex> zones_;
};

/// Some searches, each from `Zones::starts_of`, and their request.
template <Weight W>
class SearchesFromTwins {
 public:
  SearchesFromTwins(const Zones& zones, std::span<const Search> given, Request<W> asked)
      : searches(given), request(std::move(asked)) {
    if (zones.list().empty()) {
      return;
    }
    const bool has_distances = !request.starting_costs.empty();
    sources_.reserve(2 * count_sources(given));  // so that they stay where they are
    for (const Search& search : given) {
      const std::size_t first = sources_.size();
      for (const auto& [vertex, distance] : zones.starts_of(search, request.starting_costs)) {
        sources_.push_back(vertex);
        distances_.resize(has_distances ? sources_.size() : 0, distance);
      }
      changed_.push_back({std::span(sources_).subspan(first), search.targets});
      request.pass({&search, 1}, 0);
    }
    searches = changed_;
    request.starting_costs = distances_;
  }
  SearchesFromTwins(const SearchesFromTwins&) = delete;
  SearchesFromTwins& operator=(const SearchesFromTwins&) = delete;

  std::span<const Search> searches;
  Request<W> request;

 private:
  std::vector<Vertex> sources_;
  std::vector<Distance<W>> distances_;
  std::vector<Search> changed_;
};

}  // namespace gpusssp::detail
