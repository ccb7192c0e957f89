#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

enum class ResultFormat : std::uint8_t { csv, npy, chk, geojson };

/// By the extension; "-" is CSV on standard output. Throws InputError for any other name.
[[nodiscard]] ResultFormat result_format(const std::filesystem::path& path);

/// What a file of results will hold.
struct ResultLayout {
  enum class Content : std::uint8_t { trees, pairs, totals };

  Content content = Content::trees;
  /// How many trees, pairs or totals will be added.
  std::size_t count = 1;
  /// For pairs that form a matrix, the length of its rows.
  std::optional<std::size_t> targets_per_source = std::nullopt;
  /// What is written of a tree beside its distances.
  bool source_column = false;
  bool predecessors = false;
  bool nearest_sources = false;
  IdBase base = IdBase::zero;
  /// In `.npy`, integer distances as `uint64` and not `float64`.
  bool npy_uint64 = false;
  /// The files that a `.chk` names.
  std::string graph_name = "-";
  std::string query_name = "-";
  /// A stop request ends any call with Interrupted.
  std::stop_token stop{};

  /// What is written of an `Answer`, which is then the only thing that can be added. Arcs go by
  /// their positions in the input, if the graph kept those.
  bool arcs = false;
  bool paths = false;
  std::vector<std::string> sum_names{};
  std::uint32_t k_nearest = 0;
  /// Leaves out the rows of what is unreached.
  bool reached_only = false;
  /// For GeoJSON: one for each vertex, which must outlive the writer, and `SolverOptions::reverse`.
  std::span<const Place> places{};
  bool reverse = false;
  /// Files that must be neither replaced nor removed; "-" is standard input.
  std::vector<std::filesystem::path> inputs{};
};

/// What is known of a graph that no one process holds. Its vertices are only numbered.
template <Weight W>
struct GraphOutline {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  /// Zero if there are no arcs.
  W lightest_weight = 0;
  W heaviest_weight = 0;
};

/// Streams results into a file that appears on `commit`, or not at all. Throws OutputError if
/// writing fails, and InputError for what the format or the layout cannot hold.
///
/// `add` copies what it needs, and other threads format and write that meanwhile. So a failure may
/// come from a later call, and from `commit` at the latest.
template <Weight W>
class ResultWriter {
 public:
  [[nodiscard]] static std::unique_ptr<ResultWriter> open(const std::filesystem::path& path,
                                                          const Graph<W>& graph,
                                                          const ResultLayout& layout = {});
  [[nodiscard]] static std::unique_ptr<ResultWriter> open(const std::filesystem::path& path,
                                                          const GraphOutline<W>& graph,
                                                          const ResultLayout& layout = {});
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;
  virtual ~ResultWriter() = default;

  /// False if a tree's summary is all that is written.
  [[nodiscard]] virtual bool needs_distances() const { return true; }

  void add(const Tree<W>& tree);
  /// A tree's arrays for its next vertices, from the first on. The piece that holds the last vertex
  /// completes the tree. Each needs its distances, and the whole tree's sources and summary.
  void add_piece(const Tree<W>& piece);
  /// The source is `no_vertex` where none reaches the target.
  void add(VertexPair pair, Distance<W> distance);
  /// As a tree or a total, or with targets as a pair for each.
  void add(const Query& query, const Answer<W>& answer);
  void commit();

 protected:
  ResultWriter(const Graph<W>& graph, const ResultLayout& layout)
      : layout_(layout), ids_(graph, layout.base) {}
  ResultWriter(VertexIds ids, ResultLayout layout)
      : layout_(std::move(layout)), ids_(std::move(ids)) {}

  [[nodiscard]] const ResultLayout& layout() const { return layout_; }
  [[nodiscard]] const VertexIds& ids() const { return ids_; }

 private:
  virtual void write_tree(const Tree<W>& tree) = 0;
  virtual void write_pair(VertexPair pair, Distance<W> distance) = 0;
  virtual void write_answer(const Query& query, const Answer<W>& answer);
  virtual void write_piece(const Tree<W>& piece, Vertex first_vertex);
  virtual void commit_files() = 0;

  ResultLayout layout_;
  VertexIds ids_;
  std::size_t added_ = 0;
  /// Of a tree that comes in pieces.
  Vertex next_vertex_ = 0;
};

/// Writes `arc,from,to,load` for each arc, in the order of the input, as CSV or GeoJSON. Of the
/// layout, only `base`, `places` and `stop` count.
template <Weight W>
void write_loads(const std::filesystem::path& path, const Graph<W>& graph, const Loads& loads,
                 const ResultLayout& layout = {});

}  // namespace gpusssp
