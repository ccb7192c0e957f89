#pragma once

#include <gpusssp/tree.hpp>

namespace gpusssp::cli {

/// Calls `visit(name, member)` for each count that adds up over searches.
template <class Visit>
void for_each_count(const Visit& visit) {
  visit("rounds", &Statistics::rounds);
  visit("relaxations", &Statistics::relaxations);
  visit("extracted", &Statistics::extracted);
  visit("extracted_from_levels", &Statistics::extracted_from_levels);
  visit("entries_merged", &Statistics::entries_merged);
  visit("heap_rebuilds", &Statistics::heap_rebuilds);
  visit("push_sweeps", &Statistics::push_sweeps);
  visit("pull_sweeps", &Statistics::pull_sweeps);
}

}  // namespace gpusssp::cli
