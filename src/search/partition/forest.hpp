#pragma once

// What follows from final distances, on the host: the values of ghosts, and trees across shares.

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "query/arithmetic.hpp"
#include "search/partition/communicator.hpp"
#include "search/partition/share_search.hpp"

namespace gpusssp::detail::partition {

/// A value for each slot of a share: its own vertices', and copies of its ghosts'.
template <class T>
struct SlotValues {
  std::span<const T> own;
  std::vector<T> ghosts{};

  [[nodiscard]] T operator[](Vertex slot) const {
    return slot < own.size() ? own[slot] : ghosts[slot - own.size()];
  }
};

/// Fetches values from their owners, for the ghosts to which an arc leads from a reached vertex.
template <Weight W>
class Halo {
 public:
  Halo(Communicator& ranks, const PlacedShare<W>& share, std::span<const Distance<W>> distances)
      : ranks_(ranks), share_(share) {
    ranks.attempt([&] {
      is_wanted_.resize(share.rows->ghosts.size());
      for (Vertex tail = 0; tail < distances.size(); ++tail) {
        if (distances[tail] != unreached<W>) {
          share.rows->for_each_crossing_arc(
              tail, [&](Vertex ghost, W /*weight*/) { is_wanted_[ghost] = true; });
        }
      }
      wanted_.reserve(std::count(is_wanted_.begin(), is_wanted_.end(), true));
      for (Vertex ghost = 0; ghost < is_wanted_.size(); ++ghost) {
        if (is_wanted_[ghost]) {
          wanted_.push_back(share.rows->ghosts[ghost]);
        }
      }
    });
  }

  /// Collective. The other ghosts' values mean nothing.
  template <class T>
  [[nodiscard]] SlotValues<T> extend(const std::vector<T>& own) const {
    SlotValues<T> values{own};
    ranks_.attempt([&] { values.ghosts.resize(is_wanted_.size()); });
    ranks_.ask(address(wanted_, share_.first_vertices, std::identity()), values.ghosts.data(),
               [&](Vertex vertex) { return own[vertex - share_.rows->first_vertex]; });
    // The answers lie side by side, and spread to their places from the last on.
    for (std::size_t ghost = is_wanted_.size(), left = wanted_.size(); left > 0;) {
      if (is_wanted_[--ghost]) {
        values.ghosts[ghost] = values.ghosts[--left];
      }
    }
    return values;
  }

 private:
  Communicator& ranks_;
  PlacedShare<W> share_;
  std::vector<bool> is_wanted_;
  std::vector<Vertex> wanted_;
};

/// Whether an arc lies on a shortest path.
template <Weight W>
[[nodiscard]] bool is_tight(const SlotValues<Distance<W>>& distances, Vertex tail, Vertex head,
                            W weight) {
  const Distance<W> distance = distances[head];
  return distance != unreached<W> && extend<W>(distances.own[tail], weight) == distance;
}

/// For each own vertex; `no_vertex` where it was not found.
struct Forest {
  std::vector<Vertex> predecessors;
  std::vector<Vertex> roots;
};

/// Finds all that some arcs lead to from the sources. A vertex hangs from the one that found it,
/// which was found earlier, so not even arcs of weight zero can close a cycle.
template <Weight W>
class ForestSearch {
 public:
  ForestSearch(Communicator& ranks, const PlacedShare<W>& share)
      : ranks_(ranks), placed_(share), share_(*share.rows) {}

  /// Collective. It takes the arcs for which `follows(tail, head's slot, weight)` holds.
  template <class Follows>
  [[nodiscard]] Forest grow(std::span<const Vertex> sources, const Follows& follows) && {
    ranks_.attempt([&] { plant(sources); });
    for (bool has_work = true; has_work;) {
      ranks_.attempt([&] { spread(follows); });
      ranks_.exchange(address(outbox_, placed_.first_vertices, std::mem_fn(&Link::vertex)),
                      inbox_.data(), [&](std::size_t count) {
                        std::ranges::for_each(std::span(inbox_).first(count),
                                              [&](const Link& link) { attach(link); });
                      });
      has_work = std::ranges::max(ranks_.gather_all(found_.size())) > 0;
    }
    return std::move(forest_);
  }

 private:
  struct Link {
    Vertex vertex;
    Vertex predecessor;
    Vertex root;
  };

  void plant(std::span<const Vertex> sources) {
    forest_.predecessors.assign(share_.vertex_count(), no_vertex);
    forest_.roots.assign(share_.vertex_count(), no_vertex);
    is_sent_.resize(share_.ghosts.size());
    inbox_.resize(placed_.inbox_size());
    for (const Vertex source : sources) {
      if (share_.owns(source)) {
        attach({source, no_vertex, source});
      }
    }
  }

  void attach(const Link& link) {
    if (const Vertex own = link.vertex - share_.first_vertex; forest_.roots[own] == no_vertex) {
      forest_.predecessors[own] = link.predecessor;
      forest_.roots[own] = link.root;
      found_.push_back(own);
    }
  }

  /// Goes as far as the share does, and fills the outbox.
  template <class Follows>
  void spread(const Follows& follows) {
    const Vertex own = share_.vertex_count();
    outbox_.clear();
    for (std::vector<Vertex> level; !found_.empty(); level.clear()) {
      level.swap(found_);
      for (const Vertex tail : level) {
        share_.for_each_arc(tail, [&](Vertex slot, W weight) {
          if (!follows(tail, slot, weight)) {
            return;
          }
          const Link link{share_.vertex_in(slot), share_.vertex_in(tail), forest_.roots[tail]};
          if (slot < own) {
            attach(link);
          } else if (!is_sent_[slot - own]) {
            is_sent_[slot - own] = true;
            outbox_.push_back(link);
          }
        });
      }
    }
    std::ranges::sort(outbox_, {}, &Link::vertex);
  }

  Communicator& ranks_;
  PlacedShare<W> placed_;
  const Share<W>& share_;
  Forest forest_;
  /// Whose arcs have yet to be followed.
  std::vector<Vertex> found_;
  std::vector<bool> is_sent_;
  std::vector<Link> outbox_;
  std::vector<Link> inbox_;
};

}  // namespace gpusssp::detail::partition
