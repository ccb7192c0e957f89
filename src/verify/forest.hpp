#pragma once

// The search over tight arcs, which proves a tree right or derives one from final distances.
//
// It works on a *part*: a whole graph, or one rank's share of one. A part numbers its own vertices
// from zero, and a *slot* is such a number or, after all of those, a ghost's. It has:
//
//   first_vertex(), vertex_count(), ghost_count(), arc_count(), vertex_in(slot)
//   for_each_arc(tail, visit)    calls `visit(arc, slot, weight)`
//   for_tails(task)              calls `task(begin, end)` for ranges of tails, perhaps at once
//   attempt(work)                for work that may throw in this part alone
//
// and these, which all parts call together:
//
//   gather_all(value)            each part's value
//   with_ghosts(values)          the `SlotValues` for its own vertices' values
//   exchange(links, attach)      calls `attach(link)` in the part that owns the link's vertex
//   first_of(finding)            that of the least vertex

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// A value for each slot: those of a part's own vertices, and copies of its ghosts'.
template <class T>
struct SlotValues {
  std::span<const T> own;
  std::vector<T> ghosts{};

  [[nodiscard]] T operator[](Vertex slot) const {
    return slot < own.size() ? own[slot] : ghosts[slot - own.size()];
  }
};

/// How a vertex hangs in a forest. All three are vertices of the whole graph.
struct Link {
  Vertex vertex;
  Vertex predecessor;
  Vertex root;
};

/// For each own vertex; `no_vertex` where it was not found.
struct Forest {
  std::vector<Vertex> predecessors;
  std::vector<Vertex> roots;
};

/// Finds all that some arcs lead to from the sources. A vertex hangs from the one that found it,
/// which was found earlier, so not even arcs of weight zero can close a cycle.
template <class Part>
class ForestSearch {
 public:
  explicit ForestSearch(Part& part) : part_(part) {}

  /// It takes the arcs for which `follows(tail, arc, slot, weight)` holds.
  template <class Follows>
  [[nodiscard]] Forest grow(std::span<const Vertex> sources, const Follows& follows) && {
    part_.attempt([&] { plant(sources); });
    do {
      part_.attempt([&] { spread(follows); });
      part_.exchange(outbox_, [&](const Link& link) { attach(link); });
    } while (std::ranges::max(part_.gather_all(found_.size())) > 0);
    return std::move(forest_);
  }

 private:
  void plant(std::span<const Vertex> sources) {
    forest_.predecessors.assign(part_.vertex_count(), no_vertex);
    forest_.roots.assign(part_.vertex_count(), no_vertex);
    is_sent_.resize(part_.ghost_count());
    for (const Vertex source : sources) {
      if (source - part_.first_vertex() < part_.vertex_count()) {
        attach({source, no_vertex, source});
      }
    }
  }

  void attach(const Link& link) {
    if (const Vertex own = link.vertex - part_.first_vertex(); forest_.roots[own] == no_vertex) {
      forest_.predecessors[own] = link.predecessor;
      forest_.roots[own] = link.root;
      found_.push_back(own);
    }
  }

  /// Goes as far as the part does, and fills the outbox.
  template <class Follows>
  void spread(const Follows& follows) {
    const Vertex own = part_.vertex_count();
    outbox_.clear();
    for (std::vector<Vertex> level; !found_.empty(); level.clear()) {
      level.swap(found_);
      for (const Vertex tail : level) {
        part_.for_each_arc(tail, [&](ArcIndex arc, Vertex slot, auto weight) {
          if (!follows(tail, arc, slot, weight)) {
            return;
          }
          const Link link{part_.vertex_in(slot), part_.vertex_in(tail), forest_.roots[tail]};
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

  Part& part_;
  Forest forest_;
  /// Whose arcs have yet to be followed.
  std::vector<Vertex> found_;
  std::vector<bool> is_sent_;
  std::vector<Link> outbox_;
};

}  // namespace gpusssp::detail
