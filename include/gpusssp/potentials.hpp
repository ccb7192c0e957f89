#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <gpusssp/solver.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

struct PotentialOptions {
  Backend backend = Backend::automatic;
  int device = 0;
  /// A stop request ends the call with Interrupted.
  std::stop_token stop{};
};

/// Johnson's way round negative weights, for CSR arrays on the host that a `Graph` would refuse.
///
/// A vertex's potential `p` is the length of the shortest path that starts there, or zero if none
/// is negative. Give each arc the weight `(weight + p[head]) - p[tail]`, which is never negative:
/// shortest paths stay the same, and their true length is `distance + p[source] - p[target]`.
///
/// Returns nothing if a cycle has a negative length. Sums are rounded, so one of length zero may
/// count as negative unless the weights are whole. Throws InputError for a weight that is not
/// finite.
[[nodiscard]] std::optional<std::vector<double>> find_potentials(
    std::span<const ArcIndex> offsets, std::span<const Vertex> heads,
    std::span<const double> weights, const PotentialOptions& options = {});

}  // namespace gpusssp
