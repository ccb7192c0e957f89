#include "solver/query_checks.hpp"

#include <cmath>
#include <limits>
#include <string_view>

#include "graph/checks.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail {
namespace {

void require(bool holds, const char* message) {
  if (!holds) {
    throw InputError(message);
  }
}

void check_numbers(std::span<const double> numbers, std::string_view name, std::size_t count,
                   std::string_view for_each, double lowest) {
  if (numbers.size() != count) {
    throw InputError(concat(name, " has ", numbers.size(), " numbers, but needs one for each ",
                            for_each, ", which makes ", count));
  }
  parallel_slices(count, 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      if (!std::isfinite(numbers[index]) || numbers[index] < lowest) {
        throw InputError(concat(name, " has ", numbers[index], " at position ", index,
                                "; its numbers must be finite",
                                lowest == 0 ? " and not negative" : ""));
      }
    }
  });
}

void check_combination(const Query& query) {
  if (query.pairing == Pairing::pairs) {
    require(query.sources.size() == query.targets.size(), "pairs need as many targets as sources");
  } else if (query.targets.empty()) {
    require(!query.paths, "paths need targets");
    require(query.demand.empty(), "demand needs targets");
  }
  require(query.targets.empty() || !query.arcs || query.paths, "with targets, arcs need paths");
  require(query.pairing != Pairing::nearest || !query.sources.empty(),
          "a search needs at least one source");
  require(query.targets.empty() || (!query.reached_only && query.vertex_values.empty()),
          "reached_only and vertex_values do not go with targets");
  if (query.k_nearest != 0) {
    Query rest = query;
    rest.k_nearest = 0;
    require(query.pairing == Pairing::nearest && asks_for_plain_trees(rest),
            "k_nearest needs the nearest pairing, and gives only distances and nearest sources");
  }
}

}  // namespace

void check_query(const Query& query, Vertex vertex_count, std::optional<ArcIndex> arc_count) {
  constexpr double any = std::numeric_limits<double>::lowest();
  check_combination(query);
  for (const Vertex source : query.sources) {
    check_vertex(source, vertex_count, "source");
  }
  for (const Vertex target : query.targets) {
    check_vertex(target, vertex_count, "target");
  }
  require(arc_count || !query.needs_arcs(),
          "arcs, sums and demand need a solver that keeps its arcs");
  for (const std::span column : query.sums) {
    check_numbers(column, "a column to sum", arc_count.value_or(0), "arc", any);
  }
  if (!query.vertex_values.empty()) {
    check_numbers(query.vertex_values, "the array of values", vertex_count, "vertex", any);
  }
  if (!query.demand.empty()) {
    const std::size_t answers = query.pairing == Pairing::each ? query.sources.size() : 1;
    check_numbers(query.demand, "the demand", answers * query.targets.size(), "pair", 0);
  }
  if (query.k_nearest != 0) {
    require_host_memory(12.0 * vertex_count * query.k_nearest, "each vertex's nearest sources");
  }
}

bool asks_for_plain_trees(const Query& query) {
  return query.targets.empty() && !query.needs_arcs() && !query.reached_only &&
         query.vertex_values.empty() && query.k_nearest == 0;
}

}  // namespace gpusssp::detail
