#pragma once

// One source's part in Brandes' method, for the host and for kernels. The walk goes out along the
// tight arcs and counts paths, and then comes back and shares the targets' weights among them.
//
// It goes level by level through a queue, in which the counts and flows travel. So the way back
// reads memory in order, and only ties, which are rare on roads, keep anything by vertex. Each sum
// is made by one thread in the order of the arcs, and so has the same bits in every run.
//
// A `Team` is the threads that share a walk: a block, or one thread of the host.
//   share(begin, end, work)  calls `work(index)` for each index, on any of its threads;
//   append(count)            reserves so many entries of the queue, and returns the first;
//   wait()                   waits for all, and publishes their writes;
//   publish()                the same, and returns the queue's length;
//   restart()                empties the queue;
//   add, lower               act on a shared word, and return what it held.

#include <cfloat>
#include <cstddef>
#include <cstdint>

#include "outputs/betweenness/tight_arcs.hpp"

namespace gpusssp::detail::brandes {

/// Sums in fixed point, so that the order of the sources has no part in them. The two words of one
/// need no carry between them, and whole amounts touch only the first.
struct Tallies {
  std::uint64_t* coarse;
  std::uint64_t* fine;
  /// Powers of two: an amount's unit in the first word, and that word's in the second.
  double coarse_scale;
  double fine_scale;

  template <class Team>
  GPUSSSP_HOST_DEVICE void add(Team& team, std::size_t index, double amount) const {
    const double scaled = amount * coarse_scale;
    const auto whole = static_cast<std::uint64_t>(scaled);
    if (whole != 0) {
      team.add(coarse[index], whole);
    }
    if (const double rest = scaled - static_cast<double>(whole); rest != 0) {
      team.add(fine[index], static_cast<std::uint64_t>(rest * fine_scale));
    }
  }
};

/// What the walks of a query share.
template <Weight D>
struct Study {
  PathRules<D> rules;
  /// Per vertex; null if each weighs 1.
  const double* source_weights;
  const double* target_weights;
  /// As the plan's, or null.
  const Vertex* first_states;
  bool splits_evenly;
  /// What each arc of `rules.leaving` carries, and after those what starts at each vertex.
  Tallies tallies;
  ArcIndex arc_count;
  /// What the walks visited, and how many path counts outgrew a double.
  std::uint64_t* visited;
  std::uint64_t* overflows;
};

/// A team's arrays, with an element for each place and one more.
struct Scratch {
  struct alignas(8) Entry {
    Place place;
    Marks marks;
    /// Which of the marked arcs lead to ties.
    Marks to_ties;
  };

  Entry* entries;
  /// Per entry: on the way out its paths, and on the way back its flow.
  double* values;
  /// Per entry: where those lie that it alone leads to.
  std::uint32_t* first_children;
  std::uint32_t* level_ends;
  /// Per place: on the way out the paths to a tie's tail, and on the way back a tie's flow per
  /// path.
  double* at_ties;
};

[[nodiscard]] GPUSSSP_HOST_DEVICE inline unsigned lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

template <Weight D, class Team>
class Walk {
 public:
  GPUSSSP_HOST_DEVICE Walk(const Study<D>& study, const Reach<D>& reach, const Scratch& scratch,
                           Team& team)
      : study_(study),
        reach_(reach),
        scratch_(scratch),
        team_(team),
        first_at_home_(study.first_states == nullptr ? reach.source
                                                     : study.first_states[reach.source]) {}

  /// Fills the ranks, which have all bits set, by a breadth-first search for each rank in turn.
  GPUSSSP_HOST_DEVICE void rank() {
    Reach<D> unranked = reach_;
    unranked.ranks = nullptr;
    const auto spread = [&](std::uint32_t begin, std::uint32_t end, Tightness over,
                            std::uint32_t rank) {
      const auto offer = [&](ArcIndex /*arc*/, Place head, Tightness tightness) {
        if (tightness == over && team_.lower(reach_.ranks[head], rank) == nowhere) {
          scratch_.entries[team_.append(1)].place = head;
        }
      };
      team_.share(begin, end, [&](std::uint32_t index) {
        for_each_tight<true>(study_.rules, unranked, scratch_.entries[index].place, offer);
      });
      return team_.publish();  // The ranks and entries that were found.
    };
    std::uint32_t end = start([&](Place root) {
      reach_.ranks[root] = 0;
      scratch_.entries[0].place = root;
    });
    for (std::uint32_t begin = 0, rank = 0; begin < end; ++rank) {
      const std::uint32_t first_of_rank = begin;
      while (begin < end) {
        const std::uint32_t next_end = spread(begin, end, Tightness::tight, rank);
        begin = end;
        end = next_end;
      }
      end = spread(first_of_rank, end, Tightness::idle, rank + 1);
    }
  }

  /// Needs the marks.
  GPUSSSP_HOST_DEVICE void run() {
    std::uint32_t end = start([&](Place root) {
      scratch_.entries[0] = {root, reach_.marks[root], 0};
      scratch_.values[0] = 1;
      scratch_.level_ends[0] = 0;
    });
    std::uint32_t level = 0;
    for (std::uint32_t begin = 0; begin < end;) {
      ++level;
      team_.share(begin, end, [&](std::uint32_t index) {
        if (index == begin) {
          scratch_.level_ends[level] = end;
        }
        go_out(index);
      });
      begin = end;
      end = team_.publish();  // The next level's entries, and the paths to the tails of ties.
    }
    team_.share(0, 1, [&](std::uint32_t /*only*/) { team_.add(*study_.visited, end); });
    for (; level > 0; --level) {
      const std::uint32_t begin = scratch_.level_ends[level - 1];
      team_.share(begin, end, [&](std::uint32_t index) { come_back(index); });
      end = begin;
      team_.wait();  // Publishes this level's flows.
    }
  }

 private:
  using Entry = Scratch::Entry;

  /// Returns the queue's length: zero for a search that gave up, and is to come again.
  template <class Plant>
  GPUSSSP_HOST_DEVICE std::uint32_t start(const Plant& plant) {
    team_.restart();
    team_.share(0, 1, [&](std::uint32_t /*only*/) {
      if (const End<D> root = end_at(reach_, reach_.source); root.distance != unreached<D>) {
        team_.append(1);
        plant(root.place);
      }
    });
    return team_.publish();  // The root's entry.
  }

  /// Calls `visit(arc, bit, place of its head)` for each tight arc; `bit` is zero in a long row.
  template <class Visit>
  GPUSSSP_HOST_DEVICE void for_each_child(const Entry& entry, const Visit& visit) const {
    if ((entry.marks & has_long_row) != 0) {
      for_each_tight<true>(study_.rules, reach_, entry.place,
                           [&](ArcIndex arc, Place head, Tightness) { visit(arc, 0U, head); });
      return;
    }
    for_each_marked(entry, [&](ArcIndex arc, unsigned bit) { visit(arc, bit, head_of(arc)); });
  }

  template <class Visit>
  GPUSSSP_HOST_DEVICE void for_each_marked(const Entry& entry, const Visit& visit) const {
    const ArcIndex first = study_.rules.leaving.offsets[reach_.vertex_at(entry.place)];
    for (unsigned bits = entry.marks & (has_long_row - 1U); bits != 0; bits &= bits - 1) {
      visit(first + lowest_bit(bits), 1U << lowest_bit(bits));
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Place head_of(ArcIndex arc) const {
    return reach_.place_of(study_.rules.leaving.ends[arc]);
  }

  /// The source, or another state at its vertex. Paths neither end there nor count as passing.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_home(Vertex vertex) const {
    return vertex >= first_at_home_ && vertex <= reach_.source;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double weight_of(Place target) const {
    const Vertex vertex = reach_.vertex_at(target);
    if (is_home(vertex)) {
      return 0;
    }
    return study_.target_weights == nullptr ? 1 : study_.target_weights[vertex];
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool splits_evenly(Place tie) const {
    return study_.splits_evenly && weight_of(tie) == 0;
  }

  /// Every tail lies in an earlier level.
  [[nodiscard]] GPUSSSP_HOST_DEVICE double count_paths_to(Place tie) {
    double paths = 0;
    for_each_tight<false>(study_.rules, reach_, tie, [&](ArcIndex, Place tail, Tightness) {
      paths += scratch_.at_ties[tail];
    });
    if (paths > DBL_MAX) {
      team_.add(*study_.overflows, 1);
      return 1;
    }
    return paths;
  }

  /// The last to arrive at a tie queues it.
  GPUSSSP_HOST_DEVICE void go_out(std::uint32_t index) {
    Entry entry = scratch_.entries[index];
    if ((entry.marks & is_tie) != 0) {
      scratch_.values[index] = count_paths_to(entry.place);
    }
    const double paths = scratch_.values[index];
    std::uint32_t children = 0;
    for_each_child(entry, [&](ArcIndex /*arc*/, unsigned bit, Place head) {
      const Marks marks = reach_.marks[head];
      if ((marks & is_tie) == 0) {
        ++children;
        return;
      }
      entry.to_ties = static_cast<Marks>(entry.to_ties | bit);
      scratch_.at_ties[entry.place] = paths;
      if (team_.add(reach_.awaited[head], ~std::uint32_t{0}) == 1) {
        scratch_.entries[team_.append(1)] = {head, marks, 0};
      }
    });
    if (entry.to_ties != 0) {
      scratch_.entries[index] = entry;
    }
    std::uint32_t child = children == 0 ? 0 : team_.append(children);
    scratch_.first_children[index] = child;
    if (children != 0) {
      for_each_child(entry, [&](ArcIndex /*arc*/, unsigned /*bit*/, Place head) {
        if (const Marks marks = reach_.marks[head]; (marks & is_tie) == 0) {
          scratch_.entries[child] = {head, marks, 0};
          scratch_.values[child++] = paths;
        }
      });
    }
  }

  GPUSSSP_HOST_DEVICE void come_back(std::uint32_t index) {
    const Entry entry = scratch_.entries[index];
    const Vertex vertex = reach_.vertex_at(entry.place);
    const double paths = scratch_.values[index];
    const double scale =
        study_.source_weights == nullptr ? 1 : study_.source_weights[reach_.source];
    std::uint32_t child = scratch_.first_children[index];
    double flow = weight_of(entry.place);
    const auto carry = [&](ArcIndex arc, Place tie) {
      const double amount = tie == nowhere
                                ? scratch_.values[child++]
                                : scratch_.at_ties[tie] * (splits_evenly(tie) ? 1 : paths);
      flow += amount;
      study_.tallies.add(team_, arc, amount * scale);
      if (is_home(vertex)) {
        study_.tallies.add(team_, study_.arc_count + vertex, amount * scale);
      }
    };
    if ((entry.marks & has_long_row) != 0) {
      for_each_tight<true>(study_.rules, reach_, entry.place,
                           [&](ArcIndex arc, Place head, Tightness) {
                             carry(arc, (reach_.marks[head] & is_tie) != 0 ? head : nowhere);
                           });
    } else {
      for_each_marked(entry, [&](ArcIndex arc, unsigned bit) {
        carry(arc, (entry.to_ties & bit) != 0 ? head_of(arc) : nowhere);
      });
    }
    scratch_.values[index] = flow;
    if ((entry.marks & is_tie) != 0) {
      scratch_.at_ties[entry.place] =
          flow / (splits_evenly(entry.place) ? count_arcs_to(entry.place) : paths);
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double count_arcs_to(Place tie) const {
    double arcs = 0;
    for_each_tight<false>(study_.rules, reach_, tie, [&](ArcIndex, Place, Tightness) { ++arcs; });
    return arcs;
  }

  const Study<D>& study_;
  const Reach<D>& reach_;
  const Scratch& scratch_;
  Team& team_;
  Vertex first_at_home_;
};

}  // namespace gpusssp::detail::brandes
