#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <gpusssp/edges.hpp>
#include <gpusssp/geometry.hpp>
#include <gpusssp/labels.hpp>
#include <gpusssp/turns.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

namespace detail {
template <Weight W>
class CsrBuffers;
struct ArcOrder;
}  // namespace detail

template <Weight W>
struct Arc {
  Vertex tail;
  Vertex head;
  W weight;

  friend bool operator==(const Arc&, const Arc&) = default;
};

struct VertexPair {
  Vertex source;
  Vertex target;

  friend bool operator==(const VertexPair&, const VertexPair&) = default;
};

/// Whether a graph remembers where each arc stood in its input, for 8 bytes an arc. One that
/// does not is its own input: each of its arcs is an edge, in the order of `heads()`.
enum class ArcPositions : std::uint8_t { drop, keep };

/// A directed graph in compressed sparse rows: the arcs that leave `v` lie in `heads()` and
/// `weights()` from `offsets()[v]` up to `offsets()[v + 1]`.
///
/// It has at least one vertex, and its weights are finite and not below zero (-0.0 may occur).
/// Parallel arcs and self-loops are allowed. It never changes, so copies share their arrays and
/// threads may share a graph.
template <Weight W>
class Graph {
 public:
  using weight_type = W;

  /// Each row keeps its arcs in the order given. Throws InputError on a bad id or weight.
  [[nodiscard]] static Graph from_arcs(Vertex vertex_count, std::span<const Arc<W>> arcs,
                                       ArcPositions positions = ArcPositions::keep);

  /// Likewise, from edges that may lead both ways or be closed.
  [[nodiscard]] static Graph from_edges(Vertex vertex_count, const EdgeView<W>& edges);

  /// Checks the caller's arrays and refers to them, so they must outlive the graph and its copies.
  /// `offsets` has one entry more than there are vertices.
  [[nodiscard]] static Graph view(std::span<const ArcIndex> offsets, std::span<const Vertex> heads,
                                  std::span<const W> weights);

  /// The same arcs, with one label for each vertex.
  [[nodiscard]] Graph with_labels(Labels labels) const;

  /// The same arcs, in a network whose first `count` vertices are zones, as TNTP has them. A path
  /// may start or end at a zone, but no solver passes one.
  [[nodiscard]] Graph with_zones(Vertex count) const;

  /// The same arcs, with these rules beside those that it has. Every query of a solver obeys them.
  /// Throws InputError for arcs that the graph lacks or that do not meet, and for a cost that is
  /// negative or no `W`.
  [[nodiscard]] Graph with_turns(Turns turns) const;
  [[nodiscard]] Graph with_turns(std::span<const VertexTurn> turns) const;

  /// The same arcs, lying there. A solver of such a graph takes places, and keeps a copy of the
  /// graph for that, so the arrays of a view must outlive it.
  [[nodiscard]] Graph with_geometry(Geometry geometry) const;

  /// Null if it has none.
  [[nodiscard]] const std::shared_ptr<const Turns>& turns() const { return turns_; }
  [[nodiscard]] const std::shared_ptr<const Geometry>& geometry() const { return geometry_; }

  [[nodiscard]] Vertex zone_count() const { return zone_count_; }
  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(offsets_.size() - 1); }
  [[nodiscard]] ArcIndex arc_count() const { return heads_.size(); }
  [[nodiscard]] std::span<const ArcIndex> offsets() const { return offsets_; }
  [[nodiscard]] std::span<const Vertex> heads() const { return heads_; }
  [[nodiscard]] std::span<const W> weights() const { return weights_; }

  /// The rows of the input, closed ones included.
  [[nodiscard]] ArcIndex edge_count() const;
  /// Whether some edge leads backward.
  [[nodiscard]] bool is_two_way() const;
  /// The input again. It has two weights for each edge if the input had.
  [[nodiscard]] Edges<W> edges() const;
  [[nodiscard]] const std::shared_ptr<const detail::ArcOrder>& arc_order() const { return order_; }

  /// Null if the vertices are only numbered; `label` and `index_of` then spell the index itself.
  [[nodiscard]] const std::shared_ptr<const Labels>& labels() const { return labels_; }

  /// These throw InputError if the graph has no such vertex.
  [[nodiscard]] std::string label(Vertex vertex) const;
  [[nodiscard]] Vertex index_of(std::string_view label) const;
  [[nodiscard]] Vertex index_of(std::uint64_t label) const;

 private:
  friend class detail::CsrBuffers<W>;

  Graph(std::span<const ArcIndex> offsets, std::span<const Vertex> heads,
        std::span<const W> weights, std::shared_ptr<const void> owner);

  std::span<const ArcIndex> offsets_;
  std::span<const Vertex> heads_;
  std::span<const W> weights_;
  std::shared_ptr<const detail::ArcOrder> order_;
  Vertex zone_count_ = 0;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const Labels> labels_;
  std::shared_ptr<const Turns> turns_;
  std::shared_ptr<const Geometry> geometry_;
};

/// A graph whose weight type is known only at run time. The order is that of `WeightType`.
using AnyGraph =
    std::variant<Graph<std::uint32_t>, Graph<std::uint64_t>, Graph<float>, Graph<double>>;

enum class WeightType : std::uint8_t { u32, u64, f32, f64 };

template <Weight W>
inline constexpr WeightType weight_type_of =
    static_cast<WeightType>((std::is_integral_v<W> ? 0 : 2) + (sizeof(W) == 4 ? 0 : 1));

/// "u32", "u64", "f32" or "f64".
[[nodiscard]] std::string_view name_of(WeightType type);

}  // namespace gpusssp
