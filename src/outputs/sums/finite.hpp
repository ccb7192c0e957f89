#pragma once

#include <algorithm>
#include <cmath>
#include <variant>

#include <gpusssp/error.hpp>
#include <gpusssp/query.hpp>

#include "graph/network.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {

/// Throws InputError unless a column has a number wherever the input has an open arc. If `is_used`,
/// some sum of it was not finite, and arcs that were opened since are suspect too.
inline void require_finite(const Numbers& column, const NetworkOutline& network, bool is_used) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const auto find_first = [&](auto values) -> std::size_t {
    return std::ranges::find_if_not(
               values, [&](auto value) { return is_finite(static_cast<double>(value)); }) -
           values.begin();
  };
  const std::size_t first = std::visit(find_first, column.spans());
  if (first == column.size()) {
    return;
  }
  const ArcOrderView order = network.kept_order();
  const auto refuse = [&](std::size_t index) {
    throw InputError(concat("a column to sum has ", column[index], " at position ",
                            index / (column.size() / order.edge_count),
                            "; its numbers must be finite"));
  };
  for (ArcIndex slot = 0; slot < network.arc_count; ++slot) {
    if (const std::size_t index = order.index_of(slot, column.size()); !is_finite(column[index])) {
      refuse(index);
    }
  }
  if (is_used) {
    refuse(first);
  }
}

}  // namespace gpusssp::detail
