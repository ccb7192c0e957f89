#pragma once

// What may be asked of a raster, and what of nothing else.

#include <algorithm>
#include <array>
#include <string_view>

#include <gpusssp/error.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/solver.hpp>

#include "graph/network.hpp"
#include "outputs/output.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {

/// Throws InputError, with the name of what does not suit the network.
inline void check_suits_network(const Query& query, bool fills_directions,
                                const NetworkOutline& network) {
  const bool has_directions = query.directions || fills_directions;
  const bool has_starts = !query.starting_costs.empty();
  if (!network.is_raster) {
    require(!has_directions, "directions need a raster; a graph has predecessors and arcs");
    require(!has_starts, "starting_costs need a raster");
    return;
  }
  const auto refuse_unless_known = [](std::string_view name, const auto& value) {
    constexpr std::array known{"nearest_sources", "paths",      "reached_only",   "vertex_values",
                               "k_nearest",       "directions", "starting_costs", "radii",
                               "decays",          "decay_rate"};
    bool is_asked = false;
    if constexpr (requires { value.empty(); }) {
      is_asked = !value.empty();
    } else if constexpr (requires { static_cast<bool>(value); }) {
      is_asked = static_cast<bool>(value);
    }
    if (is_asked && std::ranges::count(known, name) == 0) {
      throw InputError(concat("a raster has no ", name));
    }
  };
  for_each_parameter(query, refuse_unless_known);
  refuse_unless_known("places", query.places);
  require(!has_directions || (query.targets.empty() && !query.reached_only && query.k_nearest == 0),
          "directions come only with whole trees");
  if (has_starts) {
    require(query.pairing != Pairing::pairs && query.k_nearest == 0,
            "starting_costs go with neither pairs nor k_nearest");
    require_numbers(query.starting_costs, "the array of starting costs", query.sources.size(),
                    "source", 0);
  }
}

}  // namespace gpusssp::detail
