#pragma once

// A share's search on the CPU. It keeps lists, so that an exchange costs only as much as it
// changes.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "query/arithmetic.hpp"
#include "search/dijkstra/dijkstra.hpp"
#include "search/partition/share_search.hpp"

namespace gpusssp::detail::partition {

/// A set of numbers below a bound, in the order of their insertion.
class VertexSet {
 public:
  void reset(std::size_t bound) {
    is_member_.assign(bound, false);
    members_.clear();
  }
  void insert(Vertex vertex) {
    if (!is_member_[vertex]) {
      is_member_[vertex] = true;
      members_.push_back(vertex);
    }
  }
  template <class Leaves>
  void erase_if(const Leaves& leaves) {
    std::erase_if(members_, [&](Vertex vertex) {
      is_member_[vertex] = !leaves(vertex);
      return !is_member_[vertex];
    });
  }
  [[nodiscard]] const std::vector<Vertex>& members() const { return members_; }

 private:
  std::vector<bool> is_member_;
  std::vector<Vertex> members_;
};

template <Weight W>
class HostSearch final : public ShareSearch<W> {
 public:
  HostSearch(const PlacedShare<W>& share, SolverInfo& info)
      : share_(*share.rows),
        first_vertices_(share.first_vertices),
        network_({share_.engine_offsets(), share_.inner.heads, share_.inner.weights}),
        dijkstra_(network_.vertex_count()),
        inbox_(share.inbox_size()) {
    info.device_name = cpu::dijkstra_name;
  }

  void start(std::span<const Vertex> sources) override {
    estimates_.assign(share_.vertex_count(), unreached<W>);
    ghost_estimates_.assign(share_.ghosts.size(), unreached<W>);
    is_visited_.assign(estimates_.size(), false);
    pending_.reset(estimates_.size());
    open_.reset(estimates_.size());
    unsent_.reset(ghost_estimates_.size());
    for (const Vertex source : sources) {
      lower(source, 0);
    }
  }

  Statistics advance(const Request<W>& request) override {
    const Distance<W> before = std::exchange(horizon_, request.cutoff.value_or(unreached<W>));
    if (horizon_ < before) {
      is_visited_.assign(estimates_.size(), false);
    }
    run_engine(horizon_ > before, request);
    standing_ = {};
    open_.erase_if([&](Vertex vertex) { return !is_open(vertex); });
    pending_.erase_if([&](Vertex vertex) {
      if (estimates_[vertex] > horizon_) {
        standing_.lowest = std::min(standing_.lowest, estimates_[vertex]);
        return false;
      }
      visit(vertex);
      return true;
    });
    return {};
  }

  Mail<Offer<W>> collect() override {
    outbox_.clear();
    unsent_.erase_if([&](Vertex ghost) {
      const Distance<W> estimate = ghost_estimates_[ghost];
      if (estimate > horizon_) {
        standing_.lowest = std::min(standing_.lowest, estimate);
        return false;
      }
      outbox_.push_back({share_.ghosts[ghost], estimate});
      return true;
    });
    const auto vertex_of = [](const Offer<W>& offer) { return offer.vertex; };
    std::ranges::sort(outbox_, {}, vertex_of);
    return address(outbox_, first_vertices_, vertex_of);
  }

  Offer<W>* inbox() noexcept override { return inbox_.data(); }

  void absorb(std::size_t count) override {
    for (const Offer<W>& offer : std::span(inbox_).first(count)) {
      if (const Distance<W> estimate = offer.distance;
          lower(offer.vertex - share_.first_vertex, estimate)) {
        standing_.lowest = std::min(standing_.lowest, estimate);
      }
    }
  }

  Standing<W> standing(Vertex target) override {
    standing_.has_open = !open_.members().empty();
    standing_.target = target == no_vertex ? unreached<W> : estimates_[target];
    return standing_;
  }

  void scan_estimates(const std::function<void(std::span<const Distance<W>>)>& visit) override {
    visit(estimates_);
  }

  std::vector<Distance<W>> take_estimates() override {
    outbox_ = std::vector<Offer<W>>();
    ghost_estimates_ = std::vector<Distance<W>>();
    return std::move(estimates_);
  }

 private:
  bool lower(Vertex vertex, Distance<W> estimate) {
    if (estimate >= estimates_[vertex]) {
      return false;
    }
    estimates_[vertex] = estimate;
    pending_.insert(vertex);
    return true;
  }

  [[nodiscard]] bool is_open(Vertex vertex) const {
    W heaviest = 0;
    share_.inner.for_each_arc(
        vertex, [&](Vertex /*head*/, W weight) { heaviest = std::max(heaviest, weight); });
    return extend<W>(estimates_[vertex], heaviest) > horizon_;
  }

  void run_engine(bool has_risen, Request<W> request) {
    std::vector<Vertex> sources = pending_.members();
    if (has_risen) {
      sources.insert(sources.end(), open_.members().begin(), open_.members().end());
    }
    std::erase_if(sources, [&](Vertex source) { return estimates_[source] > horizon_; });
    if (sources.empty()) {
      return;
    }
    std::vector<Distance<W>> starts(sources.size());
    std::ranges::transform(sources, starts.begin(),
                           [&](Vertex source) { return estimates_[source]; });
    request.starting_costs = starts;
    const cpu::SettledTree<W>& tree = dijkstra_.run(network_, {sources, {}}, request, estimates_);
    for (const Vertex vertex : tree.settled) {
      lower(vertex, tree.distances[vertex]);
    }
  }

  void visit(Vertex vertex) {
    ++(is_visited_[vertex] ? standing_.revisits : standing_.first_visits);
    is_visited_[vertex] = true;
    if (is_open(vertex)) {
      open_.insert(vertex);
    }
    share_.for_each_crossing_arc(vertex, [&, start = estimates_[vertex]](Vertex ghost, W weight) {
      if (const Distance<W> estimate = extend<W>(start, weight);
          estimate < ghost_estimates_[ghost]) {
        ghost_estimates_[ghost] = estimate;
        unsent_.insert(ghost);
      }
    });
  }

  const Share<W>& share_;
  std::span<const Vertex> first_vertices_;
  cpu::BoostNetwork<W> network_;
  cpu::Dijkstra<W> dijkstra_;

  Distance<W> horizon_ = 0;
  std::vector<Distance<W>> estimates_;
  std::vector<Distance<W>> ghost_estimates_;
  std::vector<bool> is_visited_;
  VertexSet pending_;
  VertexSet open_;
  /// Of ghosts.
  VertexSet unsent_;
  Standing<W> standing_;

  std::vector<Offer<W>> outbox_;
  std::vector<Offer<W>> inbox_;
};

}  // namespace gpusssp::detail::partition
