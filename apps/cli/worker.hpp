#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "result.hpp"

namespace gpusssp::cli {

/// Answers one process's share of a query, with --repeat and --verify.
template <Weight W>
class Worker {
 public:
  using Sink = std::function<void(Result<W>&)>;

  struct Settings {
    SolveOptions<W> options;
    std::optional<unsigned> repeat;
    /// Null without --verify.
    Verifier<W>* verifier = nullptr;
  };

  Worker(Solver<W>& solver, const VertexIds& ids, Settings settings)
      : solver_(solver), ids_(ids), settings_(std::move(settings)) {}

  void answer(const Query& query, const Sink& sink) {
    if (query.pairing != Pairing::each) {
      Result<W> result = timed(query);
      finish(query, result, sink);
    } else if (settings_.repeat) {
      Query one = query;
      for (const Vertex& source : query.sources) {
        one.sources = {&source, 1};
        Result<W> result = timed(one);
        finish(one, result, sink);
      }
    } else {
      solver_.ask(
          query,
          [&](Answer<W>&& answer) {
            Result<W> result{std::move(answer)};
            finish(query, result, sink);
            answer = std::move(result.answer);  // The solver fills its arrays again.
          },
          settings_.options);
    }
  }

 private:
  [[nodiscard]] Result<W> solve(const Query& query) {
    Result<W> result;
    result.loads = solver_.ask(
        query, [&](Answer<W>&& answer) { result.answer = std::move(answer); }, settings_.options);
    return result;
  }

  /// With --repeat, the last of many results, given their median time.
  [[nodiscard]] Result<W> timed(const Query& query) {
    Result<W> result = solve(query);
    if (settings_.repeat) {
      std::vector<double> times;
      while (times.size() < *settings_.repeat) {
        result = solve(query);
        times.push_back(result.answer.statistics.solve_ms);
      }
      result.answer.statistics.solve_ms = median(times);
    }
    return result;
  }

  void finish(const Query& query, Result<W>& result, const Sink& sink) {
    // Asking for a route's nearest source would cost a whole tree, and its path names it anyway.
    if (Answer<W>& route = result.answer;
        query.pairing == Pairing::nearest && query.paths && !query.nearest_sources) {
      route.nearest_sources = {route.paths.vertices.empty() ? no_vertex
                                                            : route.paths.vertices.front()};
    }
    result.backend = solver_.info().backend;
    result.hierarchy = solver_.hierarchy();
    if (const auto difference =
            settings_.verifier != nullptr ? verify(query, result) : std::nullopt) {
      result.fault = describe(*difference, ids_);
    }
    sink(result);
  }

  [[nodiscard]] std::optional<Difference> verify(const Query& query, const Result<W>& result) {
    Verifier<W>& verifier = *settings_.verifier;
    verifier.allow_rounding(result.hierarchy.rounds_reals);
    return verifier.check(query, result.answer, settings_.options, result.loads);
  }

  Solver<W>& solver_;
  const VertexIds& ids_;
  Settings settings_;
};

}  // namespace gpusssp::cli
