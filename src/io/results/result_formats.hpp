#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <gpusssp/results.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {

/// The graph that results speak of: all of it, or only its outline.
template <Weight W>
class ResultSubject {
 public:
  ResultSubject(const Graph<W>& graph, IdBase base) : ids_(graph, base), graph_(graph) {}
  ResultSubject(const GraphOutline<W>& outline, IdBase base)
      : ids_(outline.vertex_count, base), outline_(outline) {}

  [[nodiscard]] const VertexIds& ids() const { return ids_; }
  [[nodiscard]] Vertex vertex_count() const { return ids_.vertex_count(); }
  [[nodiscard]] const Labels* labels() const { return ids_.labels(); }

  /// This may read every weight.
  [[nodiscard]] GraphOutline<W> outline() const {
    if (!graph_) {
      return outline_;
    }
    const auto [lightest, heaviest] = graph_->arc_count() == 0
                                          ? std::ranges::minmax_result<W>{}
                                          : std::ranges::minmax(graph_->weights());
    return {vertex_count(), graph_->arc_count(), lightest, heaviest};
  }

 private:
  VertexIds ids_;
  std::optional<Graph<W>> graph_;
  GraphOutline<W> outline_;
};

/// A tree, a pair or an answer, as rows of a table. The layout says which of its arrays to write.
template <Weight W>
struct ResultRows {
  std::size_t count = 0;
  /// One for each row, or one for all.
  std::span<const Vertex> sources{};
  /// The vertex or target of each row. Without them, the rows go through all vertices in turn.
  std::span<const Vertex> vertices{};
  std::size_t rows_per_vertex = 1;
  std::span<const Distance<W>> distances{};
  std::span<const Vertex> predecessors{};
  std::span<const Vertex> nearest_sources{};
  std::span<const ArcIndex> arcs{};
  std::span<const double> sums{};
  const Paths* paths = nullptr;
  double total = 0;
  Summary<W> summary{};
  /// Not zero for the later pieces of a tree.
  Vertex first_vertex = 0;

  [[nodiscard]] Vertex source(std::size_t row) const {
    return sources[sources.size() == 1 ? 0 : row];
  }
  [[nodiscard]] Vertex vertex(std::size_t row) const {
    if (!vertices.empty()) {
      return vertices[row];
    }
    // Most rows are spared the division.
    return first_vertex + static_cast<Vertex>(rows_per_vertex == 1 ? row : row / rows_per_vertex);
  }
  [[nodiscard]] bool has_paths() const {
    return paths != nullptr && paths->offsets.size() == count + 1;
  }
  [[nodiscard]] bool is_unreached(std::size_t row) const {
    return !distances.empty() && distances[row] == unreached<W>;
  }
};

/// A writer that takes all results in that one form.
template <Weight W>
class RowWriter : public ResultWriter<W> {
 protected:
  using ResultWriter<W>::ResultWriter;

 private:
  virtual void write(const ResultRows<W>& rows) = 0;

  void write_tree(const Tree<W>& tree) final { write_piece(tree, 0); }

  void write_piece(const Tree<W>& tree, Vertex first_vertex) final {
    write({.count = tree.distances.size(),
           .sources = std::span(tree.sources).first(1),
           .distances = tree.distances,
           .predecessors = tree.predecessors,
           .nearest_sources = tree.nearest_sources,
           .summary = tree.summary,
           .first_vertex = first_vertex});
  }

  void write_pair(VertexPair pair, Distance<W> distance) final {
    write({.count = 1,
           .sources = {&pair.source, 1},
           .vertices = {&pair.target, 1},
           .distances = {&distance, 1},
           .nearest_sources = {&pair.source, 1}});
  }

  void write_answer(const Query& query, const Answer<W>& answer) final {
    const ResultLayout& layout = this->layout();
    std::span<const Vertex> sources =
        query.pairing == Pairing::pairs ? query.sources : std::span(answer.sources).first(1);
    if (layout.content == ResultLayout::Content::totals) {
      write({.count = 1, .sources = sources, .total = answer.total});
      return;
    }
    if (layout.content == ResultLayout::Content::pairs && layout.nearest_sources) {
      sources = answer.nearest_sources;
    }
    write({answer.distances.size(), sources,
           query.targets.empty() ? answer.vertices : query.targets,
           std::max<std::size_t>(layout.k_nearest, 1), answer.distances, answer.predecessors,
           answer.nearest_sources, answer.arcs, answer.sums, &answer.paths, answer.total,
           answer.summary});
  }
};

template <Weight W>
using OpenWriter = std::unique_ptr<ResultWriter<W>>;

template <Weight W>
OpenWriter<W> open_csv(const std::filesystem::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout);
template <Weight W>
OpenWriter<W> open_geojson(const std::filesystem::path& path, const ResultSubject<W>& graph,
                           const ResultLayout& layout);
template <Weight W>
OpenWriter<W> open_npy(const std::filesystem::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout);
template <Weight W>
OpenWriter<W> open_chk(const std::filesystem::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout);

template <Weight W>
void append_distance(std::string& text, Distance<W> distance) {
  if (distance == unreached<W>) {
    text += "inf";
  } else {
    append(text, distance);
  }
}

}  // namespace gpusssp::detail::io
