#include "worker.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "statistics.hpp"

namespace gpusssp::cli {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

template <Weight W>
Worker<W>::Worker(Solver<W>& solver, const Query& query, const VertexIds& ids, Settings settings)
    : solver_(solver), query_(query), ids_(ids), settings_(std::move(settings)) {}

template <Weight W>
void Worker<W>::answer_sources(std::span<const Vertex> sources, const Sink& sink) {
  if (query_.nearest) {
    Answer<W> answer = timed([&] { return solve_nearest(sources); });
    finish(answer, sink);
  } else if (settings_.repeat) {
    for (const Vertex& source : sources) {
      Answer<W> answer = timed([&] {
        Answer<W> only;
        solve_each({&source, 1}, [&](Answer<W>& found) { only = std::move(found); });
        return only;
      });
      finish(answer, sink);
    }
  } else {
    solve_each(sources, [&](Answer<W>& answer) { finish(answer, sink); });
  }
}

template <Weight W>
void Worker<W>::answer_pairs(std::span<const VertexPair> pairs, const Sink& sink) {
  own_pairs_ = pairs;
  Answer<W> answer = timed([&] { return solve_pairs(pairs); });
  finish(answer, sink);
}

template <Weight W>
void Worker<W>::solve_each(std::span<const Vertex> sources, const Sink& sink) {
  const auto take_tree = [&](Tree<W> tree) {
    Answer<W> answer;
    answer.tree = std::move(tree);
    sink(answer);
  };
  const auto take_route = [&, index = std::size_t{0}](Route<W> route) mutable {
    Answer<W> answer = from_route(sources.subspan(index++, 1), std::move(route));
    sink(answer);
  };
  const auto take_row = [&](DistanceRow<W> row) {
    Answer<W> answer;
    answer.tree.sources = {row.source};
    answer.tree.statistics = row.statistics;
    answer.distances = std::move(row.distances);
    sink(answer);
  };

  if (query_.kind == Query::Kind::trees) {
    solver_.solve_each(sources, take_tree, settings_.options);
  } else if (query_.kind == Query::Kind::routes) {
    solver_.route_each(sources, query_.targets.front(), take_route, settings_.options);
  } else {
    solver_.distance_matrix(sources, query_.targets, take_row, settings_.options);
  }
}

template <Weight W>
Answer<W> Worker<W>::solve_nearest(std::span<const Vertex> sources) {
  if (query_.kind == Query::Kind::routes) {
    return from_route(sources,
                      solver_.route_nearest(sources, query_.targets.front(), settings_.options));
  }
  // Only a whole tree tells which source is nearest to each of several targets.
  SolveOptions<W> options = settings_.options;
  options.distances = options.distances || !query_.targets.empty();
  Answer<W> answer;
  answer.tree = solver_.solve_nearest(sources, options);
  for (const Vertex target : query_.targets) {
    answer.nearest_sources.push_back(answer.tree.nearest_sources[target]);
    answer.distances.push_back(answer.tree.distances[target]);
  }
  return answer;
}

template <Weight W>
Answer<W> Worker<W>::solve_pairs(std::span<const VertexPair> pairs) {
  PairDistances<W> found = solver_.pair_distances(pairs, settings_.options);
  Answer<W> answer;
  answer.distances = std::move(found.distances);
  for (const Statistics& search : found.statistics) {
    accumulate(answer.tree.statistics, search);
  }
  return answer;
}

template <Weight W>
Answer<W> Worker<W>::from_route(std::span<const Vertex> sources, Route<W> route) const {
  Answer<W> answer;
  answer.tree.sources.assign(sources.begin(), sources.end());
  answer.tree.statistics = route.statistics;
  answer.nearest_sources.push_back(route.path.empty() ? no_vertex : route.path.front());
  answer.distances.push_back(route.distance);
  answer.path = std::move(route.path);
  return answer;
}

template <Weight W>
Answer<W> Worker<W>::timed(const std::function<Answer<W>()>& solve) const {
  Answer<W> answer = solve();
  if (settings_.repeat) {
    std::vector<double> times;
    while (times.size() < *settings_.repeat) {
      answer = solve();
      times.push_back(answer.tree.statistics.solve_ms);
    }
    answer.tree.statistics.solve_ms = median(std::move(times));
  }
  return answer;
}

template <Weight W>
void Worker<W>::finish(Answer<W>& answer, const Sink& sink) {
  answer.backend = solver_.info().backend;
  answer.hierarchy = solver_.hierarchy();
  if (const auto difference = settings_.verifier != nullptr ? verify(answer) : std::nullopt) {
    const bool names_vertex = difference->vertex != no_vertex;
    answer.fault = (names_vertex ? "at vertex " + ids_.id_of(difference->vertex) + ", " : "") +
                   difference->cause;
  }
  sink(answer);
}

template <Weight W>
std::optional<Difference> Worker<W>::verify(const Answer<W>& answer) {
  Verifier<W>& verifier = *settings_.verifier;
  verifier.allow_rounding(answer.hierarchy.rounds_reals);
  if (query_.kind == Query::Kind::routes) {
    return verifier.check_route(answer.tree.sources, query_.targets.front(),
                                {answer.distances.front(), answer.path, {}}, settings_.options);
  }
  if (query_.kind == Query::Kind::trees || query_.nearest) {
    return verifier.check_tree(answer.tree, settings_.options);
  }
  return verify_pairs(answer);
}

template <Weight W>
std::optional<Difference> Worker<W>::verify_pairs(const Answer<W>& answer) {
  std::map<Vertex, std::pair<std::vector<Vertex>, std::vector<Distance<W>>>> rows;
  for (std::size_t index = 0; index < answer.distances.size(); ++index) {
    const VertexPair pair =
        own_pairs_.empty() ? query_.pair_at(answer.tree.sources, index) : own_pairs_[index];
    auto& [targets, distances] = rows[pair.source];
    targets.push_back(pair.target);
    distances.push_back(answer.distances[index]);
  }
  for (const auto& [source, row] : rows) {
    if (auto difference = settings_.verifier->check_distances({&source, 1}, row.first, row.second,
                                                              settings_.options)) {
      difference->cause += " from source " + ids_.id_of(source);
      return difference;
    }
  }
  return std::nullopt;
}

template class Worker<std::uint32_t>;
template class Worker<std::uint64_t>;
template class Worker<float>;
template class Worker<double>;

}  // namespace gpusssp::cli
