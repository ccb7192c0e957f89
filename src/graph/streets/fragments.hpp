#pragma once

#include <vector>

#include "graph/streets/expansion.hpp"

namespace gpusssp::detail {

/// For each edge, whether a path can both come to it from a main part of the network, and leave it
/// for one. The main parts are the largest strong component and any other of 1,000 arcs or more,
/// such as an island's. `is_open` has an element for each side.
[[nodiscard]] std::vector<bool> connected_edges(const Expansion& expansion,
                                                const std::vector<bool>& is_open);

}  // namespace gpusssp::detail
