#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/read.hpp>

#include "graph/arc_order.hpp"
#include "io/text/lines.hpp"

namespace gpusssp::detail::io {

/// The arcs of one chunk of text. A pipe cannot be read twice, so unless the caller has fixed the
/// weight type, a batch starts narrow and widens when it meets a weight that needs it.
class ArcBatch {
 public:
  /// `declared` is the type that the file's header asks for, if any.
  explicit ArcBatch(const ReadOptions& options, std::optional<WeightType> declared = std::nullopt);

  void add(Vertex tail, Vertex head, std::string_view weight);

  void add(Vertex tail, Vertex head, std::uint32_t weight) {
    weight = unweighted_ ? 1 : weight;
    if (auto* const narrow = std::get_if<Arcs<std::uint32_t>>(&arcs_)) {
      narrow->emplace_back() = {tail, head, weight};
    } else {
      add_integer(tail, head, weight);
    }
  }

  /// Takes the weight from the next field.
  void add(Vertex tail, Vertex head, Fields& fields) {
    if (std::uint32_t small = 0; fields.try_small_number(small)) {
      add(tail, head, small);
    } else {
      add(tail, head, fields.required("weight"));
    }
  }

  void add_unit(Vertex tail, Vertex head) { add(tail, head, 1U); }

  /// Of each run of arcs with one tail.
  void drop_first_arcs();

  void reserve(std::size_t count);
  /// Gives back spare capacity, if there is much.
  void finish();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] WeightType type() const { return static_cast<WeightType>(arcs_.index()); }
  void widen(WeightType type);
  /// The first weight that would suffer as a real, unless the type is fixed.
  [[nodiscard]] std::optional<std::uint64_t> long_integer() const { return long_integer_; }

  /// Calls `visit(tail, head)` with references to each arc's ends.
  template <class Visit>
  void for_each_ends(const Visit& visit) {
    std::visit(
        [&](auto& arcs) {
          for (auto& arc : arcs) {
            visit(arc.tail, arc.head);
          }
        },
        arcs_);
  }

  template <Weight W>
  [[nodiscard]] std::vector<Arc<W>> take_arcs() {
    return std::move(std::get<Arcs<W>>(arcs_));
  }

 private:
  template <Weight W>
  using Arcs = std::vector<Arc<W>>;

  void add_integer(Vertex tail, Vertex head, std::uint32_t weight);

  // In the order of WeightType.
  std::variant<Arcs<std::uint32_t>, Arcs<std::uint64_t>, Arcs<float>, Arcs<double>> arcs_;
  std::optional<std::uint64_t> long_integer_;
  bool type_is_fixed_;
  bool unweighted_;
};

[[nodiscard]] ArcIndex count_arcs(std::span<const ArcBatch> batches);

/// The arcs that a text file lists, and what its header says of them.
struct ListedArcs {
  Vertex vertex_count = 0;
  std::vector<ArcBatch> batches;
  Direction direction = Direction::directed;
  std::optional<Labels> labels;
  std::vector<std::string> notices;

  // Only a table has these. Elsewhere each row is one arc.
  std::optional<ArcIndex> edge_count;
  std::vector<Side> sides;
  std::vector<ClosedArc> closed;
  bool has_two_weights = false;
  std::optional<std::filesystem::path> node_file;
  std::optional<TableColumns> columns;
  std::vector<ArcColumn> kept_columns;
  std::vector<ArcColumn> congestion;
  Vertex zone_count = 0;
  std::optional<std::uint64_t> tntp_zones;

  [[nodiscard]] ArcIndex arc_count() const { return count_arcs(batches); }
};

[[nodiscard]] inline bool keeps_positions(const ReadOptions& options) {
  return options.arc_positions == ArcPositions::keep || !options.kept_columns.empty();
}

/// Builds the graph, in the widest of the batches' weight types.
[[nodiscard]] GraphFile assemble(ListedArcs listed, Format format, const ReadOptions& options);

}  // namespace gpusssp::detail::io
