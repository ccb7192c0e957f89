#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include <gpusssp/graph.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

enum class ResultFormat : std::uint8_t { csv, npy, chk };

/// By the extension; "-" is CSV on standard output. Throws InputError for any other name.
[[nodiscard]] ResultFormat result_format(const std::filesystem::path& path);

/// What a file of results will hold.
struct ResultLayout {
  enum class Content : std::uint8_t { trees, pairs };

  Content content = Content::trees;
  /// How many trees or pairs will be added.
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
};

/// Streams results into a file that appears on `commit`, or not at all. Throws OutputError if
/// writing fails, and InputError for what the format or the layout cannot hold.
template <Weight W>
class ResultWriter {
 public:
  [[nodiscard]] static std::unique_ptr<ResultWriter> open(const std::filesystem::path& path,
                                                          const Graph<W>& graph,
                                                          const ResultLayout& layout = {});
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;
  virtual ~ResultWriter() = default;

  /// False if a tree's summary is all that is written.
  [[nodiscard]] virtual bool needs_distances() const { return true; }

  void add(const Tree<W>& tree);
  /// The source is `no_vertex` where none reaches the target.
  void add(VertexPair pair, Distance<W> distance);
  void commit();

 protected:
  ResultWriter(const Graph<W>& graph, const ResultLayout& layout)
      : layout_(layout), ids_(graph, layout.base) {}

  [[nodiscard]] const ResultLayout& layout() const { return layout_; }
  [[nodiscard]] const VertexIds& ids() const { return ids_; }

 private:
  virtual void write_tree(const Tree<W>& tree) = 0;
  virtual void write_pair(VertexPair pair, Distance<W> distance) = 0;
  virtual void commit_files() = 0;

  ResultLayout layout_;
  VertexIds ids_;
  std::size_t added_ = 0;
};

}  // namespace gpusssp
