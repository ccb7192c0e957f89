#pragma once

// The graph while it is contracted, and the decisions about single vertices and arcs.
//
// Two neighbours share one link, which holds the arc each way and stands in both their rows. So a
// directed graph costs no more than an undirected one, and one row tells all about a vertex.

#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"
#include "search/hierarchy/keys.hpp"

namespace gpusssp::detail::gpu {

/// A place among links. Graphs with more than it counts get no hierarchy.
using LinkIndex = std::uint32_t;

template <class Key>
struct alignas(2 * sizeof(Key)) Link {
  /// From the row's vertex to its neighbour, and back; `far` where there is no such arc.
  Key out = far<Key>;
  Key in = far<Key>;

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool exists() const { return out < far<Key> || in < far<Key>; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Link mirrored() const { return {in, out}; }
  /// Its longer arc; zero if it has none.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Key length() const {
    return larger(out < far<Key> ? out : 0, in < far<Key> ? in : 0);
  }
};

/// Merges parallel links.
struct Shorter {
  template <class Key>
  [[nodiscard]] GPUSSSP_HOST_DEVICE Link<Key> operator()(const Link<Key>& a,
                                                         const Link<Key>& b) const {
    return {smaller(a.out, b.out), smaller(a.in, b.in)};
  }
};

/// The way from one neighbour of a vertex to another, given their links in its row.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE Link<Key> join(const Link<Key>& to_first,
                                                 const Link<Key>& to_second) {
  return {smaller<Key>(to_first.in + to_second.out, far<Key>),
          smaller<Key>(to_second.in + to_first.out, far<Key>)};
}

/// Rows of links, each sorted by neighbour.
template <class Key>
struct LinkRows {
  LinkIndex* offsets = nullptr;
  Vertex* heads = nullptr;
  Link<Key>* links = nullptr;

  [[nodiscard]] GPUSSSP_HOST_DEVICE LinkIndex degree(Vertex vertex) const {
    return offsets[vertex + 1] - offsets[vertex];
  }

  /// The first link in [first, last) whose neighbour is not below `head`.
  [[nodiscard]] GPUSSSP_HOST_DEVICE LinkIndex lower_bound(LinkIndex first, LinkIndex last,
                                                          Vertex head) const {
    while (first < last) {
      const LinkIndex middle = first + ((last - first) / 2);
      if (heads[middle] < head) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }
};

/// Looking for a shorter way between two hubs would cost more than keeping their link.
inline constexpr LinkIndex max_witness_degree = 512;

/// `drop_beaten` for a way from the end with the shorter row.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE Link<Key> drop_beaten_from(const LinkRows<Key>& rows,
                                                             Vertex fewer, Vertex more,
                                                             Link<Key> way) {
  LinkIndex i = rows.offsets[fewer];
  LinkIndex j = rows.offsets[more];
  const LinkIndex i_end = rows.offsets[fewer + 1];
  const LinkIndex j_end = rows.offsets[more + 1];
  if (i_end - i > max_witness_degree) {
    return way;
  }
  const bool leaps = (j_end - j) / 16 > i_end - i;
  while (i < i_end && j < j_end && way.exists()) {
    const Vertex mine = rows.heads[i];
    const Vertex theirs = rows.heads[j];
    if (mine == theirs) {
      const Link<Key> first = rows.links[i];
      const Link<Key> second = rows.links[j];
      way.out = first.out + second.in < way.out ? far<Key> : way.out;
      way.in = second.out + first.in < way.in ? far<Key> : way.in;
    }
    i += mine <= theirs ? 1 : 0;
    j = leaps && theirs < mine ? rows.lower_bound(j, j_end, mine) : j + (theirs <= mine ? 1 : 0);
  }
  return way;
}

/// `way`, from `tail` to `head`, without the arcs that two others beat. They must be strictly
/// shorter: then no shortest path loses an arc, however many are dropped at once.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE Link<Key> drop_beaten(const LinkRows<Key>& rows, Vertex tail,
                                                        Vertex head, Link<Key> way) {
  // One call for both cases keeps a warp's lanes in the same loop.
  const bool mirrors = rows.degree(head) < rows.degree(tail);
  way = drop_beaten_from(rows, mirrors ? head : tail, mirrors ? tail : head,
                         mirrors ? way.mirrored() : way);
  return mirrors ? way.mirrored() : way;
}

/// Whether `way` has an arc that neither a link that is no longer, nor two others, can stand for.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE bool needs_shortcut(const LinkRows<Key>& rows, Vertex tail,
                                                      Vertex head, Link<Key> way) {
  const LinkIndex end = rows.offsets[tail + 1];
  const LinkIndex direct = rows.lower_bound(rows.offsets[tail], end, head);
  if (direct < end && rows.heads[direct] == head) {
    way.out = rows.links[direct].out <= way.out ? far<Key> : way.out;
    way.in = rows.links[direct].in <= way.in ? far<Key> : way.in;
  }
  return way.exists() && drop_beaten(rows, tail, head, way).exists();
}

/// The pairs of a vertex's links are dealt out evenly: each link takes those with the links that
/// follow it, half way round the row. A bit for each says whether the pair needs a shortcut.
using PairMask = std::uint64_t;
inline constexpr LinkIndex max_contracted_degree = 128;

[[nodiscard]] GPUSSSP_HOST_DEVICE inline unsigned partner_count(LinkIndex degree, LinkIndex place) {
  return (degree - (2 * place < degree ? 0 : 1)) / 2;
}
[[nodiscard]] GPUSSSP_HOST_DEVICE inline LinkIndex partner_of(LinkIndex degree, LinkIndex place,
                                                              unsigned bit) {
  const LinkIndex partner = place + 1 + bit;
  return partner < degree ? partner : partner - degree;
}

/// The pairs that `link`, in the row of `vertex`, would need shortcuts for if that were removed. It
/// tries every `stride`-th from `first_bit` on.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE PairMask needed_pairs(const LinkRows<Key>& rows, Vertex vertex,
                                                        LinkIndex link, unsigned first_bit = 0,
                                                        unsigned stride = 1) {
  const LinkIndex first = rows.offsets[vertex];
  const LinkIndex degree = rows.degree(vertex);
  PairMask mask = 0;
  for (unsigned bit = first_bit; bit < partner_count(degree, link - first); bit += stride) {
    const LinkIndex partner = first + partner_of(degree, link - first, bit);
    const Link<Key> way = join(rows.links[link], rows.links[partner]);
    mask |= PairMask{needs_shortcut(rows, rows.heads[link], rows.heads[partner], way)} << bit;
  }
  return mask;
}

/// A row's pairs grow as the square of its length, and few long rows are chosen in a round. So
/// those are scored from a sample, of about four pairs for each link.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline unsigned sampling_stride(LinkIndex degree) {
  return degree <= 24 ? 1 : degree / 8;
}

/// Vertices are removed lowest first. No two of one round have the same.
using Priority = std::uint64_t;
inline constexpr Priority never_removed = ~Priority{0};

/// `depth` is the longest chain of removed vertices below this one; counting it spreads the
/// removals evenly. A hash that loses no bit breaks ties.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline Priority priority_of(unsigned shortcut_pairs,
                                                              LinkIndex degree, unsigned depth,
                                                              Vertex vertex, unsigned round) {
  std::uint32_t hash = (vertex + (round * 7919U)) * 0x9E3779B1U;
  hash = (hash ^ (hash >> 15)) * 0x85EBCA77U;
  const unsigned score = (64 * shortcut_pairs / larger<LinkIndex>(degree, 1)) + (2 * depth);
  return (Priority{score} << 32) | (hash ^ (hash >> 13));
}
[[nodiscard]] GPUSSSP_HOST_DEVICE inline std::uint32_t score_of(Priority priority) {
  return static_cast<std::uint32_t>(priority >> 32);
}

}  // namespace gpusssp::detail::gpu
