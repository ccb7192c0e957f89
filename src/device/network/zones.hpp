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

  /// The vertices that a search starts at. A zone itself matters only if its distance is read, and
  /// a meeting takes but one source.
  [[nodiscard]] std::vector<Vertex> starts_of(const Search& search) const {
    const std::span targets = search.targets;
    const bool has_few_targets = !targets.empty() && targets.size() <= max_met_targets;
    std::vector<Vertex> starts;
    for (const Vertex source : search.sources) {
      const auto zone = std::ranges::lower_bound(zones_, source);
      const bool is_zone = zone != zones_.end() && *zone == source;
      if (is_zone) {
        starts.push_back(vertex_count_ + static_cast<Vertex>(zone - zones_.begin()));
      }
      if (!is_zone || !has_few_targets || std::ranges::find(targets, source) != targets.end()) {
        starts.push_back(source);
      }
    }
    std::ranges::sort(starts);
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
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

/// Some searches, each from `Zones::starts_of`.
class SearchesFromTwins {
 public:
  SearchesFromTwins(const Zones& zones, std::span<const Search> searches) : searches_(searches) {
    if (!zones.list().empty()) {
      for (const Search& search : searches) {
        changed_.push_back({starts_.emplace_back(zones.starts_of(search)), search.targets});
      }
      searches_ = changed_;
    }
  }
  SearchesFromTwins(const SearchesFromTwins&) = delete;
  SearchesFromTwins& operator=(const SearchesFromTwins&) = delete;

  [[nodiscard]] std::span<const Search> get() const { return searches_; }

 private:
  std::vector<std::vector<Vertex>> starts_;
  std::vector<Search> changed_;
  std::span<const Search> searches_;
};

}  // namespace gpusssp::detail
