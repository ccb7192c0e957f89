#pragma once

// Which of two equally short ways a path takes. A tree gives each vertex the arc from its closest
// tail, and then from the smallest. So, going back from their end, two ways part at some vertex,
// and the heavier arc into that wins. This needs no distances, and can be settled for shortcuts
// before any search. A way that runs out first wins too: the other passes its start.
//
// Between two arcs of weight zero a tree chooses by other means, and with rounding a loop may look
// like a tie. A step or a node that meets either is *in doubt*, and its search needs a whole tree.

#include <cstdint>
#include <type_traits>

#include "search/hierarchy/levels.hpp"
#include "search/steps.hpp"

namespace gpusssp::detail::gpu {

/// A link's arc from its row's vertex, and that to it.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline Step step_up(LinkIndex link) {
  return 2 * link;
}
[[nodiscard]] GPUSSSP_HOST_DEVICE inline Step step_down(LinkIndex link) {
  return (2 * link) + 1;
}

/// One step, or two in a row.
struct Way {
  Step before;
  Step last;
};

struct Verdict {
  bool first_wins;
  bool is_in_doubt;
};

template <class Key>
struct Ties {
  Levels<Key> levels;
  Steps steps;
  /// Not zero for each step in doubt.
  std::uint8_t* doubts;
  /// The order of addition may change a sum.
  bool rounds;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Key weight_of(Step step) const {
    return (step % 2 == 0 ? levels.up : levels.down)[step / 2].weight();
  }

  /// `key` is less than `far`.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_tight(Key offer, Key key) const {
    constexpr std::uint64_t last_digits = 32;
    const std::uint64_t slack = std::is_floating_point_v<Key> && rounds ? last_digits : 0;
    return to_ordinal(offer) + slack - to_ordinal(key) <= 2 * slack;
  }

  /// Against an arc of this weight and tail into the same vertex.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Verdict compare_arc(Step arc, Key weight, Vertex tail) const {
    const Key own = weight_of(arc);
    return {own > weight || (own == weight && steps.tail_of(arc) < tail),
            !rounds && own == 0 && weight == 0};
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Verdict compare(Way one, Way other) const {
    const std::uint32_t length = length_of(one);
    const std::uint32_t other_length = length_of(other);
    for (std::uint32_t shared = 0; shared < smaller(length, other_length);) {
      Step mine = part_before(one, shared);
      Step theirs = part_before(other, shared);
      while (mine != theirs) {
        Step& longer = steps.lengths[mine] >= steps.lengths[theirs] ? mine : theirs;
        if (steps.lengths[longer] == 1) {
          return compare_arc(mine, weight_of(theirs), steps.tail_of(theirs));
        }
        longer = steps.halves[longer].second;
      }
      shared += steps.lengths[mine];
    }
    return {length < other_length || (length == other_length && one.last < other.last), false};
  }

  /// Whether `step`, which ends at `head`, may return to a vertex by arcs that are lost in a sum as
  /// large as `whole`. `earlier(i)` is the arc that comes `i` before it, from zero, or `no_step`.
  template <class Earlier>
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool may_close_loop(Step step, Vertex head, Key whole,
                                                        const Earlier& earlier) const {
    constexpr std::uint32_t most_arcs = 16;
    const auto is_lost = [&](Step arc) {
      return arc != no_step && is_negligible(weight_of(arc), whole);
    };
    const std::uint32_t length = steps.lengths[step];
    for (std::uint32_t taken = 1;
         rounds && taken <= length && is_lost(steps.arc_before(step, length - taken)); ++taken) {
      const Vertex reached =
          taken == length ? head : steps.tail_of(steps.arc_before(step, length - taken - 1));
      for (std::uint32_t back = 0; is_lost(earlier(back)); ++back) {
        if (taken + back > most_arcs || steps.tail_of(earlier(back)) == reached) {
          return true;
        }
      }
      if (taken > most_arcs) {
        break;
      }
    }
    return false;
  }

 private:
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t length_of(Way way) const {
    return steps.lengths[way.last] + (way.before == no_step ? 0 : steps.lengths[way.before]);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Step part_before(Way way, std::uint32_t later) const {
    const std::uint32_t length = steps.lengths[way.last];
    return later < length ? steps.part_before(way.last, later)
                          : steps.part_before(way.before, later - length);
  }
};

}  // namespace gpusssp::detail::gpu
