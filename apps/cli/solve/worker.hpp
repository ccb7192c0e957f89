#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>

#include "cli/report/report.hpp"
#include "cli/solve/question.hpp"

namespace gpusssp::cli {

template <Weight W>
struct Result {
  Answer<W> answer;
  Loads loads{};
  Circumstances circumstances{};
  /// What --verify found wrong; empty if nothing.
  std::string fault{};
};

template <Weight W>
using TakeResult = std::function<void(Result<W>&)>;

/// Answers one process's part of a question, with --repeat and --verify.
template <Weight W, class AnySolver = Solver<W>>
class Worker {
 public:
  using Check = std::function<std::optional<Difference>(const Query&, const Result<W>&)>;

  /// `check` serves --verify.
  Worker(AnySolver& solver, const Question& question, const SolveOptions<W>& options, Check check)
      : solver_(solver), question_(question), options_(options), check_(std::move(check)) {}

  void answer(const Query& query, const TakeResult<W>& take) {
    if (query.pairing != Pairing::each) {
      finish(query, timed(query), take);
    } else if (question_.arguments.repeat) {
      Query one = query;
      for (const Vertex& source : query.sources) {
        one.sources = {&source, 1};
        finish(one, timed(one), take);
      }
    } else {
      // The solver gets its arrays back, to fill them again.
      const auto take_answer = [&](Answer<W>&& answer) {
        answer = finish(query, {std::move(answer)}, take).answer;
      };
      solver_.ask(query, take_answer, options_);
    }
  }

 private:
  /// With --repeat, the last of many results, given their median time. Only one is held at a time.
  [[nodiscard]] Result<W> timed(const Query& query) {
    Result<W> result;
    std::vector<double> times;
    while (times.size() <= question_.arguments.repeat.value_or(0)) {
      result = {};
      result.loads = solver_.ask(
          query, [&](Answer<W>&& answer) { result.answer = std::move(answer); }, options_);
      times.push_back(result.answer.statistics.solve_ms);
    }
    if (const std::span warm = std::span(times).subspan(1); !warm.empty()) {
      std::ranges::sort(warm);
      result.answer.statistics.solve_ms = (warm[(warm.size() - 1) / 2] + warm[warm.size() / 2]) / 2;
    }
    return result;
  }

  Result<W> finish(const Query& query, Result<W> result, const TakeResult<W>& take) {
    // Asking for a route's nearest source would cost a whole tree, and its path names it anyway.
    if (Answer<W>& route = result.answer;
        query.pairing == Pairing::nearest && question_.arguments.target) {
      route.nearest_sources = {route.paths.vertices.empty() ? no_vertex
                                                            : route.paths.vertices.front()};
    }
    result.circumstances = {solver_.info().backend, solver_.hierarchy(),
                            solver_.peak_device_bytes()};
    if (const auto difference = question_.arguments.verify ? check_(query, result) : std::nullopt) {
      const auto name = [&](const char* before, Vertex vertex, const char* after) {
        return vertex == no_vertex ? "" : before + question_.ids.id_of(vertex) + after;
      };
      result.fault = name("at vertex ", difference->vertex, ", ") + difference->cause +
                     name(" from source ", difference->source, "");
    }
    take(result);
    return result;
  }

  AnySolver& solver_;
  const Question& question_;
  const SolveOptions<W>& options_;
  Check check_;
};

}  // namespace gpusssp::cli
