// Each thread owns a range of rows and picks that range's arcs out of the batches, so the sort
// needs neither atomics nor a histogram per thread. Most files are roughly ordered by tail, and
// there a thread can skip nearly every batch.

#include "graph/build.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/pages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {
namespace {

constexpr ArcIndex min_arcs_per_thread = 1 << 16;

struct RowRange {
  Vertex begin = no_vertex;
  Vertex end = 0;

  [[nodiscard]] bool contains(Vertex row) const { return row - begin < end - begin; }
  [[nodiscard]] bool overlaps(RowRange other) const {
    return begin < other.end && other.begin < end;
  }
  void include(Vertex row) {
    begin = std::min(begin, row);
    end = std::max(end, row + 1);
  }
};

/// The batches, and which rows each of them adds to.
template <Weight W>
class ArcSource {
 public:
  ArcSource(std::span<const std::span<const Arc<W>>> batches, const BuildOptions& options)
      : mirror_(options.mirror) {
    ArcIndex listed = 0;
    for (const std::span arcs : batches) {
      batches_.push_back({arcs, std::exchange(listed, listed + arcs.size())});
    }
    std::vector<ArcIndex> counts(batches.size());
    parallel_for(batches.size(), options.threads, [&](std::size_t batch) {
      RowRange rows;
      ArcIndex count = 0;
      visit_batch(batches_[batch], [&](const Arc<W>& arc, Side /*side*/) {
        rows.include(arc.tail);
        ++count;
      });
      batches_[batch].rows = rows;
      counts[batch] = count;
    });
    arc_count_ = std::reduce(counts.begin(), counts.end());
  }

  [[nodiscard]] ArcIndex arc_count() const { return arc_count_; }
  [[nodiscard]] RowRange rows_of(std::size_t batch) const { return batches_[batch].rows; }
  void shorten(std::size_t batch, std::size_t size) {
    batches_[batch].arcs = batches_[batch].arcs.first(size);
  }

  /// Calls `visit(arc, side)`, as if each listed arc were an edge.
  template <class Visit>
  void visit_rows(RowRange rows, const Visit& visit) const {
    for (const Batch& batch : batches_) {
      if (rows.overlaps(batch.rows)) {
        visit_batch(batch, [&](const Arc<W>& arc, Side side) {
          if (rows.contains(arc.tail)) {
            visit(arc, side);
          }
        });
      }
    }
  }

 private:
  struct Batch {
    std::span<const Arc<W>> arcs;
    ArcIndex first_number;
    RowRange rows{};
  };

  template <class Visit>
  void visit_batch(const Batch& batch, const Visit& visit) const {
    const bool mirror = mirror_;
    ArcIndex number = batch.first_number;
    for (const Arc<W>& arc : batch.arcs) {
      visit(arc, side_at(number));
      if (mirror && arc.tail != arc.head) {
        visit(Arc<W>{arc.head, arc.tail, arc.weight}, side_at(number, true));
      }
      ++number;
    }
  }

  std::vector<Batch> batches_;
  bool mirror_;
  ArcIndex arc_count_ = 0;
};

/// All of it but the sides, for which it has room.
std::shared_ptr<ArcOrder> start_order(const InputOrder& input, bool mirror, ArcIndex arc_count) {
  require_host_memory(static_cast<double>(arc_count) * sizeof(Side),
                      concat("the positions of ", arc_count, " arcs"));
  auto order = std::make_shared<ArcOrder>();
  order->edge_count = input.edge_count;
  order->has_two_weights = input.has_two_weights;
  order->sides = std::make_unique_for_overwrite<Side[]>(arc_count);
  prefer_huge_pages(std::as_writable_bytes(std::span(order->sides.get(), arc_count)));
  for (const ClosedArc& arc : input.closed) {
    order->closed.push_back(arc);
    if (mirror && arc.tail != arc.head) {
      order->closed.push_back({arc.head, arc.tail, arc.side ^ 1});
    }
  }
  const auto is_backward = [](Side side) { return side % 2 != 0; };
  order->is_two_way = mirror || std::ranges::any_of(input.sides, is_backward) ||
                      std::ranges::any_of(input.closed, is_backward, &ClosedArc::side);
  return order;
}

/// A row's cursor is in turn its degree, its start, and its end, which is the next row's offset.
template <Weight W>
class CountingSort {
 public:
  /// Leaves each cursor at its row's start.
  CountingSort(Vertex vertex_count, const ArcSource<W>& source, const BuildOptions& options)
      : source_(source),
        options_(options),
        csr_(vertex_count, source.arc_count()),
        cursors_(csr_.offsets.subspan(1)),
        parts_(std::clamp<std::size_t>(source.arc_count() / min_arcs_per_thread, 1,
                                       thread_count(options.threads))) {
    if (options.order) {
      order_ = start_order(*options.order, options.mirror, source.arc_count());
    }
    csr_.offsets[0] = 0;
    const auto rows_of = [&](std::size_t part) {
      return RowRange{static_cast<Vertex>(vertex_count * part / parts_),
                      static_cast<Vertex>(vertex_count * (part + 1) / parts_)};
    };
    std::vector<ArcIndex> part_starts(parts_);
    parallel_for(parts_, options.threads, [&](std::size_t part) {
      const std::span degrees = cursors_of(rows_of(part));
      std::ranges::fill(degrees, 0);
      source.visit_rows(rows_of(part), [cursors = cursors_](const Arc<W>& arc, Side /*side*/) {
        ++cursors[arc.tail];
      });
      part_starts[part] = std::reduce(degrees.begin(), degrees.end());
    });
    std::exclusive_scan(part_starts.begin(), part_starts.end(), part_starts.begin(), ArcIndex{0});
    parallel_for(parts_, options.threads, [&](std::size_t part) {
      const std::span degrees = cursors_of(rows_of(part));
      std::exclusive_scan(degrees.begin(), degrees.end(), degrees.begin(), part_starts[part]);
    });
  }

  /// Fills the next rows, up to the first that starts at or after `slot`, and returns that one.
  Vertex fill_until(ArcIndex slot) {
    const ArcIndex first_slot = csr_.offsets[filled_rows_];
    std::vector<Vertex> bounds{filled_rows_};
    for (std::size_t part = 1; part <= parts_; ++part) {
      const ArcIndex end = first_slot + ((std::max(slot, first_slot) - first_slot) * part / parts_);
      bounds.push_back(static_cast<Vertex>(
          std::ranges::lower_bound(cursors_.subspan(filled_rows_), end) - cursors_.begin()));
    }
    parallel_for(parts_, options_.threads,
                 [&](std::size_t part) { fill({bounds[part], bounds[part + 1]}); });
    filled_rows_ = bounds.back();
    return filled_rows_;
  }

  [[nodiscard]] Graph<W> finish() && {
    fill_until(source_.arc_count());
    return std::move(csr_).into_graph(std::move(order_));
  }

 private:
  [[nodiscard]] std::span<ArcIndex> cursors_of(RowRange rows) const {
    return cursors_.subspan(rows.begin, rows.end - rows.begin);
  }

  void fill(RowRange rows) {
    const auto place = [cursors = cursors_, heads = csr_.heads,
                        weights = csr_.weights](const Arc<W>& arc) {
      const ArcIndex slot = cursors[arc.tail]++;
      heads[slot] = arc.head;
      weights[slot] = arc.weight;
      return slot;
    };
    if (!options_.order) {
      source_.visit_rows(rows, [&](const Arc<W>& arc, Side /*side*/) { place(arc); });
      return;
    }
    const std::span given = options_.order->sides;
    source_.visit_rows(rows, [&, sides = order_->sides.get()](const Arc<W>& arc, Side side) {
      sides[place(arc)] = given.empty() ? side : given[side / 2] ^ (side % 2);
    });
  }

  const ArcSource<W>& source_;
  const BuildOptions& options_;
  CsrBuffers<W> csr_;
  std::shared_ptr<ArcOrder> order_;
  std::span<ArcIndex> cursors_;
  std::size_t parts_;
  Vertex filled_rows_ = 0;
};

/// Without a branch, which shuffled arcs would mispredict.
template <Weight W>
void drop_rows_below(std::vector<Arc<W>>& arcs, Vertex row) {
  std::size_t kept = 0;
  for (const Arc<W> arc : arcs) {
    arcs[kept] = arc;
    kept += arc.tail >= row ? 1 : 0;
  }
  shrink_in_place(arcs, kept);
}

}  // namespace

template <Weight W>
struct CsrBuffers<W>::Storage {
  std::unique_ptr<ArcIndex[]> offsets;
  std::unique_ptr<Vertex[]> heads;
  std::unique_ptr<W[]> weights;
};

template <Weight W>
CsrBuffers<W>::CsrBuffers(Vertex vertex_count, ArcIndex arc_count) {
  const std::size_t offset_count = std::size_t{vertex_count} + 1;
  require_host_memory((static_cast<double>(offset_count) * sizeof(ArcIndex)) +
                          (static_cast<double>(arc_count) * (sizeof(Vertex) + sizeof(W))),
                      concat("a graph of ", vertex_count, " vertices and ", arc_count, " arcs"));
  storage_ = std::make_shared<Storage>();
  storage_->offsets = std::make_unique_for_overwrite<ArcIndex[]>(offset_count);
  storage_->heads = std::make_unique_for_overwrite<Vertex[]>(arc_count);
  storage_->weights = std::make_unique_for_overwrite<W[]>(arc_count);
  offsets = {storage_->offsets.get(), offset_count};
  heads = {storage_->heads.get(), arc_count};
  weights = {storage_->weights.get(), arc_count};
  prefer_huge_pages(std::as_writable_bytes(offsets));
  prefer_huge_pages(std::as_writable_bytes(heads));
  prefer_huge_pages(std::as_writable_bytes(weights));
}

template <Weight W>
Graph<W> CsrBuffers<W>::into_graph(std::shared_ptr<const ArcOrder> order) && {
  Graph<W> graph(offsets, heads, weights, std::move(storage_));
  if (order) {
    graph.order_ = std::move(order);
  }
  return graph;
}

template <Weight W>
Graph<W> build_graph(Vertex vertex_count, std::span<const std::span<const Arc<W>>> batches,
                     const BuildOptions& options) {
  const ArcSource<W> source(batches, options);
  return CountingSort<W>(vertex_count, source, options).finish();
}

// Listed arcs take up to 1.5 times the graph's memory. Dropping those that are in place, half-way,
// keeps the sum within twice the graph's.
template <Weight W>
Graph<W> build_graph_consuming(Vertex vertex_count, std::vector<std::vector<Arc<W>>> batches,
                               const BuildOptions& options) {
  ArcSource<W> source(std::vector<std::span<const Arc<W>>>(batches.begin(), batches.end()),
                      options);
  CountingSort<W> sort(vertex_count, source, options);
  // A mirrored arc is needed until both its rows are filled, and positions go by the arcs' numbers.
  if (!options.mirror && !options.order) {
    const Vertex filled = sort.fill_until(source.arc_count() / 2);
    parallel_for(batches.size(), options.threads, [&](std::size_t batch) {
      if (const RowRange rows = source.rows_of(batch); rows.end <= filled) {
        shrink_in_place(batches[batch], 0);
      } else if (rows.begin < filled) {
        drop_rows_below(batches[batch], filled);
      }
      source.shorten(batch, batches[batch].size());
    });
  }
  return std::move(sort).finish();
}

template <Weight W>
Graph<W> reversed(const Graph<W>& graph) {
  std::vector<Arc<W>> arcs;
  arcs.reserve(graph.arc_count());
  for_each_arc(graph, [&](const Arc<W>& arc) { arcs.push_back({arc.head, arc.tail, arc.weight}); });
  const std::span<const Arc<W>> batch = arcs;
  return build_graph<W>(graph.vertex_count(), {&batch, 1});
}

template <Weight W>
Graph<W> mirrored(const Graph<W>& graph, ArcPositions positions) {
  std::vector<Arc<W>> arcs;
  arcs.reserve(graph.arc_count());
  for_each_arc(graph, [&](const Arc<W>& arc) { arcs.push_back(arc); });
  const std::span<const Arc<W>> batch = arcs;
  BuildOptions options{.mirror = true};
  if (positions == ArcPositions::keep) {
    options.order = InputOrder{arcs.size()};
  }
  return build_graph<W>(graph.vertex_count(), {&batch, 1}, options);
}

#define GPUSSSP_INSTANTIATE(W)                                                      \
  template Graph<W> reversed(const Graph<W>&);                                      \
  template Graph<W> mirrored(const Graph<W>&, ArcPositions);                        \
  template Graph<W> build_graph_consuming(Vertex, std::vector<std::vector<Arc<W>>>, \
                                          const BuildOptions&);                     \
  template class CsrBuffers<W>;                                                     \
  template Graph<W> build_graph(Vertex, std::span<const std::span<const Arc<W>>>,   \
                                const BuildOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
