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
      : batches_(batches), mirror_(options.mirror), rows_(batches.size()) {
    std::vector<ArcIndex> counts(batches.size());
    parallel_for(batches.size(), options.threads, [&](std::size_t batch) {
      RowRange rows;
      ArcIndex count = 0;
      visit_batch(batch, [&](const Arc<W>& arc) {
        rows.include(arc.tail);
        ++count;
      });
      rows_[batch] = rows;
      counts[batch] = count;
    });
    arc_count_ = std::reduce(counts.begin(), counts.end());
  }

  [[nodiscard]] ArcIndex arc_count() const { return arc_count_; }

  template <class Visit>
  void visit_rows(RowRange rows, const Visit& visit) const {
    for (std::size_t batch = 0; batch < batches_.size(); ++batch) {
      if (rows.overlaps(rows_[batch])) {
        visit_batch(batch, [&](const Arc<W>& arc) {
          if (rows.contains(arc.tail)) {
            visit(arc);
          }
        });
      }
    }
  }

 private:
  template <class Visit>
  void visit_batch(std::size_t batch, const Visit& visit) const {
    const bool mirror = mirror_;
    for (const Arc<W>& arc : batches_[batch]) {
      visit(arc);
      if (mirror && arc.tail != arc.head) {
        visit(Arc<W>{arc.head, arc.tail, arc.weight});
      }
    }
  }

  std::span<const std::span<const Arc<W>>> batches_;
  bool mirror_;
  std::vector<RowRange> rows_;
  ArcIndex arc_count_ = 0;
};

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
Graph<W> CsrBuffers<W>::into_graph() && {
  return Graph<W>(offsets, heads, weights, std::move(storage_));
}

template <Weight W>
Graph<W> build_graph(Vertex vertex_count, std::span<const std::span<const Arc<W>>> batches,
                     const BuildOptions& options) {
  const ArcSource<W> source(batches, options);
  CsrBuffers<W> csr(vertex_count, source.arc_count());
  const std::size_t parts = std::clamp<std::size_t>(source.arc_count() / min_arcs_per_thread, 1,
                                                    thread_count(options.threads));
  const auto rows_of = [&](std::size_t part) {
    return RowRange{static_cast<Vertex>(vertex_count * part / parts),
                    static_cast<Vertex>(vertex_count * (part + 1) / parts)};
  };
  // A row's cursor is in turn its degree, its start, and its end, which is the next row's offset.
  csr.offsets[0] = 0;
  const std::span cursors = csr.offsets.subspan(1);

  std::vector<ArcIndex> part_starts(parts);
  parallel_for(parts, options.threads, [&](std::size_t part) {
    const RowRange rows = rows_of(part);
    const std::span degrees = cursors.subspan(rows.begin, rows.end - rows.begin);
    std::ranges::fill(degrees, 0);
    source.visit_rows(rows, [&](const Arc<W>& arc) { ++cursors[arc.tail]; });
    part_starts[part] = std::reduce(degrees.begin(), degrees.end());
  });
  std::exclusive_scan(part_starts.begin(), part_starts.end(), part_starts.begin(), ArcIndex{0});

  parallel_for(parts, options.threads, [&](std::size_t part) {
    const RowRange rows = rows_of(part);
    const std::span degrees = cursors.subspan(rows.begin, rows.end - rows.begin);
    std::exclusive_scan(degrees.begin(), degrees.end(), degrees.begin(), part_starts[part]);
    source.visit_rows(rows, [&](const Arc<W>& arc) {
      const ArcIndex slot = cursors[arc.tail]++;
      csr.heads[slot] = arc.head;
      csr.weights[slot] = arc.weight;
    });
  });
  return std::move(csr).into_graph();
}

template <Weight W>
Graph<W> reorient(const Graph<W>& graph, Orientation orientation) {
  std::vector<Arc<W>> reversed;
  reversed.reserve(graph.arc_count());
  for_each_arc(graph,
               [&](const Arc<W>& arc) { reversed.push_back({arc.head, arc.tail, arc.weight}); });
  const std::span<const Arc<W>> batch = reversed;
  return build_graph<W>(graph.vertex_count(), {&batch, 1},
                        {.mirror = orientation == Orientation::both_ways});
}

#define GPUSSSP_INSTANTIATE(W)                                                    \
  template Graph<W> reorient(const Graph<W>&, Orientation);                       \
  template class CsrBuffers<W>;                                                   \
  template Graph<W> build_graph(Vertex, std::span<const std::span<const Arc<W>>>, \
                                const BuildOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
