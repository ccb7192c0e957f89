#pragma once

// Dijkstra settles each vertex after its predecessor. So a pass in that order carries values away
// from the sources, and one against it carries them back.

#include <any>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "outputs/output.hpp"
#include "search/dijkstra/dijkstra.hpp"
#include "search/dijkstra/kept_arcs.hpp"

namespace gpusssp::detail::cpu {

/// It outlives the passes.
template <Weight W>
struct Job {
  const Plan<W>& plan;
  const BoostNetwork<W>& network;
  /// For the slots in `Reading::entering`.
  ArcOrderView order;
  /// Null unless the engine keeps them. They lead against the searches if `reverse`.
  const KeptArcs<W>* arcs;
  bool reverse;
  /// What the first pass of an output prepares for those of the other threads.
  mutable std::any shared{};

  /// Uninitialised, so that a small search pays only for the pages that it touches.
  template <class T>
  [[nodiscard]] std::unique_ptr<T[]> per_vertex() const {
    return std::make_unique_for_overwrite<T[]>(network.vertex_count());
  }
};

/// One finished search.
template <Weight W>
struct Reading {
  const SettledTree<W>& tree;
  /// With `Plan::reads_arcs`, the slot of the arc into each settled vertex.
  const ArcIndex* entering;
  /// The vertex of each row; empty if the rows are all vertices.
  std::span<const Vertex> rows;
  std::size_t row_count;
  /// Among those of all the plan's searches.
  std::size_t first_row;

  [[nodiscard]] Vertex vertex_of(std::size_t row) const {
    return rows.empty() ? static_cast<Vertex>(row) : rows[row];
  }

  /// From a value for each vertex that is reached to every `stride`-th element of `column`.
  template <class T, class ValueOf>
  void gather(const ValueOf& value_of, T if_unreached, T* column, std::size_t stride = 1) const {
    for (std::size_t row = 0; row < row_count; ++row) {
      const Vertex vertex = vertex_of(row);
      column[row * stride] = tree.reaches(vertex) ? value_of(vertex) : if_unreached;
    }
  }
};

/// An output's work on one thread's share of a query.
template <Weight W>
class Pass {
 public:
  explicit Pass(const Job<W>& given) : job(given), plan(given.plan) {}
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass() = default;

  /// Fills its columns from each search in turn.
  virtual void read(const Reading<W>& /*reading*/, Answer<W>& /*answer*/) {}
  /// Takes over what another thread's pass of the same output has gathered, before it concludes.
  virtual void absorb(Pass& /*other*/) {}
  virtual void conclude(Conclusion<W>& /*conclusion*/) {}
  /// If so the plan's searches do not run, and `conclude` does all.
  [[nodiscard]] virtual bool searches_by_itself() const { return false; }

  const Job<W>& job;
  const Plan<W>& plan;
};

}  // namespace gpusssp::detail::cpu
