#include <algorithm>
#include <vector>

#include <gpusssp/raster.hpp>
#include <gpusssp/verify.hpp>

#include "query/arithmetic.hpp"
#include "search/raster/given_costs.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using namespace detail::raster;

/// Each cell must have the least of its own starting distance and of what its neighbours offer.
std::optional<Difference> check_offers(const Raster& raster, bool reverse, const Query& query,
                                       std::span<const double> distances, double cutoff) {
  const Grid grid(raster, reverse);
  std::vector<double> cells(grid.cell_count);
  GivenCosts(raster).copy(grid, 0, cells.size(), true, cells.data());
  std::vector<double> least(grid.cell_count, infinity);
  for (std::size_t index = 0; index < query.sources.size(); ++index) {
    double& start = least[query.sources[index]];
    start = std::min(start, query.starting_costs.empty() ? 0 : query.starting_costs[index]);
  }
  for (Vertex cell = 0; cell < grid.cell_count; ++cell) {
    const Position position = grid.position_of(cell);
    for (int direction = 0; direction < grid.step_count; ++direction) {
      if (grid.stays_inside(position, direction)) {
        const Vertex from = grid.neighbour(cell, direction);
        const double weight = grid.weight({cells.data(), true}, from, grid.opposite(direction));
        least[cell] = smaller(least[cell], distances[from] + weight);
      }
    }
    if (distances[cell] != (least[cell] <= cutoff ? least[cell] : infinity)) {
      return Difference{cell, detail::concat("the distance is ", distances[cell],
                                             ", but the best offer is ", least[cell])};
    }
  }
  return std::nullopt;
}

}  // namespace

RasterVerifier::RasterVerifier(const Raster& raster, bool reverse)
    : raster_(raster),
      reverse_(reverse),
      reference_(raster, {.backend = Backend::cpu, .reverse = reverse}) {}

std::optional<Difference> RasterVerifier::check(const Query& query, const Answer<double>& answer,
                                                const SolveOptions<double>& options) {
  Query own = query;
  if (query.pairing == Pairing::each) {
    const auto source = std::ranges::search(query.sources, answer.sources);
    if (source.size() != 1) {
      return Difference{no_vertex, "the answer is for none of the query's sources"};
    }
    own.sources = source;
    if (!query.starting_costs.empty()) {
      own.starting_costs = query.starting_costs.subspan(source.begin() - query.sources.begin(), 1);
    }
  }
  const bool is_tree = query.targets.empty() && query.k_nearest == 0 &&
                       answer.distances.size() == raster_.vertex_count();
  const double cutoff = detail::reach_of<double>(options.cutoff).value_or(infinity);
  std::optional difference =
      is_tree ? check_offers(raster_, reverse_, own, answer.distances, cutoff) : std::nullopt;

  const auto compare = [&](const ColumnName& name, const auto& given, const auto& right) {
    if (const auto row = std::ranges::mismatch(given, right).in1 - given.begin();
        !difference && given != right) {
      difference = {is_tree && row < std::ssize(given) ? static_cast<Vertex>(row) : no_vertex,
                    detail::concat("the ", name.name, " are not those of Dijkstra's algorithm")};
    }
  };
  const Answer<double> right = reference_.ask_one(
      own, {options.distances, options.predecessors, options.cutoff, {}, options.stop});
  for_each_column(compare, answer, right);
  if (!difference &&
      (answer.totals != right.totals || answer.summary.reached != right.summary.reached ||
       answer.summary.max_distance != right.summary.max_distance)) {
    difference = {no_vertex, "the totals are not those of Dijkstra's algorithm"};
  }
  return difference;
}

}  // namespace gpusssp
