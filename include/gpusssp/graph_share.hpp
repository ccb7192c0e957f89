#pragma once

// The part of a graph that one of several processes holds. Nothing here needs MPI.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <gpusssp/read.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

namespace detail {
template <Weight W>
struct Share;
}  // namespace detail

/// Consecutive vertices of a graph, perhaps none, and the arcs that leave them. It never changes,
/// so copies share their arrays.
template <Weight W>
class GraphShare {
 public:
  /// Copies compressed sparse rows, the first of which is that of `first_vertex`. `offsets` start
  /// at zero and have one entry more than there are rows; `heads` are vertices of the whole graph.
  /// Throws InputError on a bad id, offset or weight.
  [[nodiscard]] static GraphShare from_rows(Vertex graph_vertex_count, Vertex first_vertex,
                                            std::span<const ArcIndex> offsets,
                                            std::span<const Vertex> heads,
                                            std::span<const W> weights);

  explicit GraphShare(std::shared_ptr<const detail::Share<W>> rows) : rows_(std::move(rows)) {}

  [[nodiscard]] Vertex graph_vertex_count() const;
  [[nodiscard]] Vertex first_vertex() const;
  [[nodiscard]] Vertex vertex_count() const;
  [[nodiscard]] ArcIndex arc_count() const;

  /// For the library's own use.
  [[nodiscard]] const detail::Share<W>& rows() const { return *rows_; }

 private:
  std::shared_ptr<const detail::Share<W>> rows_;
};

/// A share whose weight type is known only at run time. The order is that of `WeightType`.
using AnyGraphShare = std::variant<GraphShare<std::uint32_t>, GraphShare<std::uint64_t>,
                                   GraphShare<float>, GraphShare<double>>;

struct GraphShareFile {
  AnyGraphShare share;
  /// What the reader assumed, for the user to see. They are the same for every share.
  std::vector<std::string> notices;
  /// Those of the whole graph; null if its vertices are only numbered.
  std::shared_ptr<const Labels> labels = nullptr;
};

/// Reads share number `index` of `count` from an uncompressed Galois file, and no other arcs. The
/// shares take about the same memory, however the degrees are spread over the ids.
///
/// Of the options, `weight_type`, `unweighted`, `labels`, `threads`, `stop` and `wording` apply.
/// Throws InputError for another format, for zones, and for an option that would change the arcs.
[[nodiscard]] GraphShareFile read_graph_share_file(const std::filesystem::path& path, int index,
                                                   int count, const ReadOptions& options = {});

/// The same with weights of type `W`.
template <Weight W>
[[nodiscard]] GraphShare<W> read_graph_share(const std::filesystem::path& path, int index,
                                             int count, ReadOptions options = {}) {
  options.weight_type = weight_type_of<W>;
  return std::get<GraphShare<W>>(read_graph_share_file(path, index, count, options).share);
}

}  // namespace gpusssp
