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
  std::size_t arc_count;
  /// What the walks visited, and how many path counts outgrew a double.
  std::uint64_t* visited;
  std::uint64_t* overflows;
};

/// A team's arrays, with an element for each place and one more.
struct Scratch {
  struct alignas(16) Entry {
    Place place;
    /// Of its row.
    Link first_arc;
    Marks marks;
    /// Which of the marked arcs lead to ties.
    Marks to_ties;
    /// Where the entries lie that it alone leads to.
    std::uint32_t first_child;
  };

  Entry* entries;
  /// Per entry: on the way out its paths, and on the way back its flow.
  double* values;
  std::uint32_t* level_ends;
  /// Per place: on the way out the paths to a tie's tail, and on the way back a tie's flow per
  /// path.
  double* at_ties;
};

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
      const auto offer = [&](Link /*arc*/, Place head, Tightness tightness) {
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
      scratch_.entries[0] = entry_of(root);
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

  [[nodiscard]] GPUSSSP_HOST_DEVICE Entry entry_of(Place place) const {
    return {place, study_.rules.leaving.offsets[reach_.vertex_at(place)], reach_.marks[place], 0,
            0};
  }

  /// Calls `visit(bit, entry of its head)` for each tight arc; `bit` is zero in a long row.
  template <class Visit>
  GPUSSSP_HOST_DEVICE void for_each_child(const Entry& entry, const Visit& visit) const {
    if ((entry.marks & has_long_row) != 0) {
      for_each_tight<true>(study_.rules, reach_, entry.place,
                           [&](Link, Place head, Tightness) { visit(0U, entry_of(head)); });
      return;
    }
    // Two at a time, so that their loads overlap. Few vertices of a road map have more.
    for (unsigned bits = marked_bits(entry); bits != 0;) {
      const unsigned first = lowest_bit(bits);
      bits &= bits - 1;
      const unsigned second = bits == 0 ? first : lowest_bit(bits);
      bits &= bits - 1;
      const Entry one = entry_of(head_of(entry.first_arc + first));
      const Entry other = entry_of(head_of(entry.first_arc + second));
      visit(1U << first, one);
      if (second != first) {
        visit(1U << second, other);
      }
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE static unsigned marked_bits(const Entry& entry) {
    return entry.marks & (has_long_row - 1U);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Place head_of(Link arc) const {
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
    for_each_tight<false>(study_.rules, reach_, tie,
                          [&](Link, Place tail, Tightness) { paths += scratch_.at_ties[tail]; });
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
    for_each_child(entry, [&](unsigned bit, const Entry& child) {
      if ((child.marks & is_tie) == 0) {
        ++children;
        return;
      }
      entry.to_ties = static_cast<Marks>(entry.to_ties | bit);
      scratch_.at_ties[entry.place] = paths;
      if (team_.add(reach_.awaited[child.place], ~std::uint32_t{0}) == 1) {
        scratch_.entries[team_.append(1)] = child;
      }
    });
    if (children != 0) {
      std::uint32_t next = entry.first_child = team_.append(children);
      for_each_child(entry, [&](unsigned /*bit*/, const Entry& child) {
        if ((child.marks & is_tie) == 0) {
          scratch_.entries[next] = child;
          scratch_.values[next++] = paths;
        }
      });
    }
    if (children != 0 || entry.to_ties != 0) {
      scratch_.entries[index] = entry;
    }
  }

  GPUSSSP_HOST_DEVICE void come_back(std::uint32_t index) {
    const Entry entry = scratch_.entries[index];
    const Vertex vertex = reach_.vertex_at(entry.place);
    const bool meets_ties = entry.to_ties != 0 || (entry.marks & (has_long_row | is_tie)) != 0;
    const double paths = meets_ties ? scratch_.values[index] : 0;
    const double scale =
        study_.source_weights == nullptr ? 1 : study_.source_weights[reach_.source];
    std::uint32_t child = entry.first_child;
    double flow = weight_of(entry.place);
    const auto carry = [&](Link arc, Place tie) {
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
      for_each_tight<true>(study_.rules, reach_, entry.place, [&](Link arc, Place head, Tightness) {
        carry(arc, (reach_.marks[head] & is_tie) != 0 ? head : nowhere);
      });
    } else {
      for (unsigned bits = marked_bits(entry); bits != 0; bits &= bits - 1) {
        const Link arc = entry.first_arc + lowest_bit(bits);
        carry(arc, ((entry.to_ties >> lowest_bit(bits)) & 1U) != 0 ? head_of(arc) : nowhere);
      }
    }
    scratch_.values[index] = flow;
    if ((entry.marks & is_tie) != 0) {
      scratch_.at_ties[entry.place] =
          flow / (splits_evenly(entry.place) ? count_arcs_to(entry.place) : paths);
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double count_arcs_to(Place tie) const {
    double arcs = 0;
    for_each_tight<false>(study_.rules, reach_, tie, [&](Link, Place, Tightness) { ++arcs; });
    return arcs;
  }

  const Study<D>& study_;
  const Reach<D>& reach_;
  const Scratch& scratch_;
  Team& team_;
  Vertex first_at_home_;
};

}  // namespace gpusssp::detail::brandes
