#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "answer.hpp"
#include "query.hpp"

namespace gpusssp::cli {

/// Solves one process's share of a query, with --repeat and --verify.
template <Weight W>
class Worker {
 public:
  using Sink = std::function<void(Answer<W>&)>;

  struct Settings {
    SolveOptions<W> options;
    std::optional<unsigned> repeat;
    /// Null without --verify.
    Verifier<W>* verifier = nullptr;
  };

  Worker(Solver<W>& solver, const Query& query, const VertexIds& ids, Settings settings);

  /// One answer for each source, in order; or for a nearest query, one for all.
  void answer_sources(std::span<const Vertex> sources, const Sink& sink);
  /// One answer for all.
  void answer_pairs(std::span<const VertexPair> pairs, const Sink& sink);

 private:
  void solve_each(std::span<const Vertex> sources, const Sink& sink);
  [[nodiscard]] Answer<W> solve_nearest(std::span<const Vertex> sources);
  [[nodiscard]] Answer<W> solve_pairs(std::span<const VertexPair> pairs);
  [[nodiscard]] Answer<W> from_route(std::span<const Vertex> sources, Route<W> route) const;

  /// With --repeat, the last of many answers, given their median time.
  [[nodiscard]] Answer<W> timed(const std::function<Answer<W>()>& solve) const;
  void finish(Answer<W>& answer, const Sink& sink);
  [[nodiscard]] std::optional<Difference> verify(const Answer<W>& answer);
  [[nodiscard]] std::optional<Difference> verify_pairs(const Answer<W>& answer);

  Solver<W>& solver_;
  const Query& query_;
  const VertexIds& ids_;
  Settings settings_;
  std::span<const VertexPair> own_pairs_;
};

}  // namespace gpusssp::cli
