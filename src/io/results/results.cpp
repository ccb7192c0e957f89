#include <gpusssp/results.hpp>

#include <algorithm>

#include <gpusssp/error.hpp>

#include "io/bytes/output_file.hpp"
#include "io/results/result_formats.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {

using detail::concat;

namespace {

bool needs_answers(const ResultLayout& layout) {
  return layout.arcs || layout.paths || !layout.sum_names.empty() || layout.k_nearest != 0;
}

/// Whether the answer has all that the layout writes of its `cells`.
template <Weight W>
bool fills(const ResultLayout& layout, const Answer<W>& answer, std::size_t cells) {
  const auto has = [&](bool is_needed, const auto& array) {
    return !is_needed || array.size() == cells;
  };
  const Paths& paths = answer.paths;
  const bool has_arcs =
      layout.content == ResultLayout::Content::trees
          ? has(layout.arcs, answer.arcs) && has(layout.predecessors, answer.predecessors)
          : (!(layout.paths || layout.arcs) || paths.offsets.size() == cells + 1) &&
                (!layout.arcs || paths.arcs.size() == paths.vertices.size());
  return has_arcs && has(layout.nearest_sources, answer.nearest_sources) &&
         (layout.sum_names.empty() || answer.sums.size() == cells * layout.sum_names.size());
}

/// Whether the tree has all that the layout writes beside distances, for this many vertices.
template <Weight W>
bool fills(const ResultLayout& layout, const Tree<W>& tree, std::size_t vertices) {
  return layout.content == ResultLayout::Content::trees && !tree.sources.empty() &&
         !needs_answers(layout) && (!layout.predecessors || tree.predecessors.size() == vertices) &&
         (!layout.nearest_sources || tree.nearest_sources.size() == vertices);
}

template <Weight W>
detail::io::OpenWriter<W> open_writer(const std::filesystem::path& path,
                                      const detail::io::ResultSubject<W>& graph,
                                      const ResultLayout& layout) {
  switch (result_format(path)) {
    case ResultFormat::npy:
      return detail::io::open_npy(path, graph, layout);
    case ResultFormat::chk:
      return detail::io::open_chk(path, graph, layout);
    case ResultFormat::geojson:
      return detail::io::open_geojson(path, graph, layout);
    default:
      return detail::io::open_csv(path, graph, layout);
  }
}

}  // namespace

ResultFormat result_format(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".csv" || (extension.empty() && detail::io::descriptor_named(path))) {
    return ResultFormat::csv;
  }
  if (extension == ".npy") {
    return ResultFormat::npy;
  }
  if (extension == ".chk") {
    return ResultFormat::chk;
  }
  if (extension == ".geojson") {
    return ResultFormat::geojson;
  }
  throw InputError(concat("cannot tell a format from the name ", path.string(),
                          "; use .csv, .npy, .chk or .geojson, or - for CSV on standard output"));
}

template <Weight W>
std::unique_ptr<ResultWriter<W>> ResultWriter<W>::open(const std::filesystem::path& path,
                                                       const Graph<W>& graph,
                                                       const ResultLayout& layout) {
  return open_writer(path, detail::io::ResultSubject<W>(graph, layout.base), layout);
}

template <Weight W>
std::unique_ptr<ResultWriter<W>> ResultWriter<W>::open(const std::filesystem::path& path,
                                                       const GraphOutline<W>& graph,
                                                       const ResultLayout& layout) {
  return open_writer(path, detail::io::ResultSubject<W>(graph, layout.base), layout);
}

template <Weight W>
void ResultWriter<W>::add(const Tree<W>& tree) {
  if (next_vertex_ != 0 || !fills(layout_, tree, ids_.vertex_count()) ||
      (needs_distances() && tree.distances.size() != ids_.vertex_count())) {
    throw InputError("the tree does not match the layout of the results");
  }
  write_tree(tree);
  ++added_;
}

template <Weight W>
void ResultWriter<W>::add_piece(const Tree<W>& piece) {
  const std::size_t vertices = piece.distances.size();
  if (vertices == 0 || vertices > ids_.vertex_count() - next_vertex_ ||
      !fills(layout_, piece, vertices)) {
    throw InputError("the piece of a tree does not match the layout of the results");
  }
  write_piece(piece, next_vertex_);
  next_vertex_ += static_cast<Vertex>(vertices);
  if (next_vertex_ == ids_.vertex_count()) {
    next_vertex_ = 0;
    ++added_;
  }
}

template <Weight W>
void ResultWriter<W>::add(VertexPair pair, Distance<W> distance) {
  if (layout_.content != ResultLayout::Content::pairs || needs_answers(layout_)) {
    throw InputError("a pair does not match the layout of the results");
  }
  write_pair(pair, distance);
  ++added_;
}

template <Weight W>
void ResultWriter<W>::add(const Query& query, const Answer<W>& answer) {
  const bool has_targets = query.pairing == Pairing::pairs || !query.targets.empty();
  const std::size_t vertex_cells =
      query.reached_only ? answer.vertices.size()
                         : ids_.vertex_count() * std::max<std::size_t>(query.k_nearest, 1);
  const std::size_t cells = has_targets ? query.targets.size() : vertex_cells;
  const bool has_cells =
      (answer.distances.size() == cells || !(has_targets || needs_distances())) &&
      fills(layout_, answer, cells) && layout_.k_nearest == query.k_nearest &&
      (layout_.reached_only || !query.reached_only || !needs_distances());
  if (has_targets != (layout_.content == ResultLayout::Content::pairs) ||
      (query.pairing != Pairing::pairs && answer.sources.empty()) ||
      (layout_.content == ResultLayout::Content::totals ? query.vertex_values.empty()
                                                        : !has_cells)) {
    throw InputError("the answer does not match the layout of the results");
  }
  write_answer(query, answer);
  added_ += has_targets ? cells : 1;
}

template <Weight W>
void ResultWriter<W>::write_answer(const Query& /*query*/, const Answer<W>& /*answer*/) {
  throw InputError("this writer takes only trees and pairs");
}

template <Weight W>
void ResultWriter<W>::write_piece(const Tree<W>& /*piece*/, Vertex /*first_vertex*/) {
  throw InputError("this writer takes only whole trees");
}

template <Weight W>
void ResultWriter<W>::commit() {
  if (next_vertex_ != 0) {
    throw InputError(concat("the last tree lacks its pieces from vertex ", next_vertex_, " on"));
  }
  if (added_ != layout_.count) {
    throw InputError(
        concat("the layout promises ", layout_.count, " results, but there are ", added_));
  }
  if (layout_.stop.stop_requested()) {
    throw Interrupted();
  }
  commit_files();
}

#define GPUSSSP_INSTANTIATE(W) template class ResultWriter<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
