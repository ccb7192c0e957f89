#pragma once

// The turns of a map: its restrictions, the delays at its junctions, and its through traffic.

#include <span>
#include <vector>

#include <gpusssp/maps.hpp>
#include <gpusssp/turns.hpp>

#include "graph/streets/sides.hpp"
#include "io/maps/streets.hpp"

namespace gpusssp::detail::io {

/// Counts in `facts` those that are in force, and those that are broken.
[[nodiscard]] std::vector<Restriction> find_restrictions(
    std::span<const Extract::Relation> relations, const Streets& streets, const Sides& sides,
    MapFacts& facts);

/// With these restrictions, all the rules.
[[nodiscard]] Turns rule_junctions(std::vector<Restriction> restrictions, const Streets& streets,
                                   const Sides& sides, Profile profile);

}  // namespace gpusssp::detail::io
