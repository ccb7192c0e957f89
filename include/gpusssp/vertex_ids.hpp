#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/labels.hpp>
#include <gpusssp/message.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

class Raster;

enum class IdBase : std::uint8_t { zero, one };

/// How a user writes one graph's vertices: by label if it has labels, and otherwise by number.
/// It does not keep the graph's arcs alive.
class VertexIds {
 public:
  /// Throws InputError for `IdBase::one` on a graph with labels.
  template <Weight W>
  explicit VertexIds(const Graph<W>& graph, IdBase base = IdBase::zero)
      : VertexIds(graph.vertex_count(), graph.labels(), base) {}
  /// For a graph whose vertices are only numbered.
  explicit VertexIds(Vertex vertex_count, IdBase base = IdBase::zero)
      : VertexIds(vertex_count, nullptr, base) {}
  VertexIds(Vertex vertex_count, std::shared_ptr<const Labels> labels, IdBase base);
  /// A cell is written `ROW:COLUMN`, or with three indices.
  explicit VertexIds(const Raster& raster, IdBase base = IdBase::zero);

  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }
  /// Null if the vertices are numbered.
  [[nodiscard]] const Labels* labels() const { return labels_.get(); }
  /// The number of the first vertex, where they are numbered.
  [[nodiscard]] Vertex base() const { return base_; }
  [[nodiscard]] bool all_integers() const {
    return labels_ ? labels_->all_integers() : shape_.empty();
  }
  [[nodiscard]] bool is_numbered() const { return !labels_ && shape_.empty(); }
  /// Empty but for a raster.
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }

  /// The same, with an id for each of `Query::places`. Only `id_of` knows those.
  [[nodiscard]] VertexIds with_places(std::vector<std::string> ids) const;
  [[nodiscard]] Vertex place_count() const;
  [[nodiscard]] bool is_place(Vertex vertex) const {
    return vertex >= vertex_count_ && vertex - vertex_count_ < place_count();
  }
  /// Whether all ids of its kind are integers, and so need no quotes.
  [[nodiscard]] bool is_integer(Vertex vertex) const {
    return is_place(vertex) ? places_are_integers_ : all_integers();
  }

  [[nodiscard]] std::string id_of(Vertex vertex) const;
  /// An accent may be composed or not, and a whole number may have any spelling, such as `8.0` or
  /// `1e+05`.
  [[nodiscard]] std::optional<Vertex> find(std::string_view id) const;
  /// As `find`, but throws an InputError that gives the valid ids.
  [[nodiscard]] Vertex index_of(std::string_view id) const;

 private:
  std::shared_ptr<const std::vector<std::string>> places_;
  bool places_are_integers_ = false;
  Vertex vertex_count_;
  std::shared_ptr<const Labels> labels_;
  Vertex base_;
  std::vector<std::size_t> shape_;
};

/// What stands before the fraction of a number in a table.
enum class DecimalMark : std::uint8_t { point, comma };

struct QueryFileOptions {
  /// The columns of the vertices, and perhaps those of the numbers after them: each a name, a
  /// position from 1, or empty. By default the header's names decide.
  std::vector<std::string> columns{};
  /// These three are as in ReadOptions.
  std::optional<bool> comments = std::nullopt;
  std::string encoding{};
  std::optional<DecimalMark> decimal_mark = std::nullopt;
  /// For a GMNS network, its table of nodes, which gives the node of each `zone_id`. By default a
  /// `node.csv` beside the query file does, if there is one.
  std::optional<std::filesystem::path> node_file = std::nullopt;
  /// How notices spell the options that they name.
  Wording wording = library_wording;
  /// As in GraphFile. A TNTP trip table with another number is refused.
  std::optional<std::uint64_t> tntp_zones = std::nullopt;
};

/// The entries of a query file, in order and with their repeats. There is at least one.
template <class Entry>
struct QueryFile {
  std::vector<Entry> entries;
  /// A DIMACS file counts from 1; a plain list follows the `VertexIds`.
  bool is_dimacs = false;
  /// What the reader assumed or skipped, for the user to see.
  std::vector<std::string> notices{};
};

/// Reads a DIMACS `.ss` file, or a list or table with a vertex in each row.
[[nodiscard]] QueryFile<Vertex> read_vertices(const std::filesystem::path& path,
                                              const VertexIds& ids,
                                              const QueryFileOptions& options = {});

/// Reads a DIMACS `.p2p` file, or a table with a source and a target in each row.
[[nodiscard]] QueryFile<VertexPair> read_pairs(const std::filesystem::path& path,
                                               const VertexIds& ids,
                                               const QueryFileOptions& options = {});

}  // namespace gpusssp
