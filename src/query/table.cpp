#include <gpusssp/table.hpp>

#include <algorithm>

#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

Key listed(std::string_view heading, std::span<const Vertex> values) {
  return {.heading = heading, .count = values.size(), .values = values};
}

template <Weight W>
std::vector<Key> keys_of(const Query& query, const Answer<W>& answer) {
  std::vector<Key> keys;
  if (query.pairing == Pairing::pairs) {
    keys.push_back(listed("source", query.sources));
  } else if (query.pairing == Pairing::each) {
    keys.push_back(listed("source", answer.sources));
  } else if (!query.targets.empty()) {
    keys.push_back(listed("source", answer.nearest_sources));
  }
  const std::size_t ranks = std::max<std::size_t>(answer.ranks, 1);
  keys.push_back(query.pairing == Pairing::pairs || !query.targets.empty()
                     ? listed("target", query.targets)
                     : Key{"vertex", Meaning::vertex, answer.row_count / ranks, ranks,
                           answer.vertices, answer.first_vertex});
  if (answer.ranks != 0) {
    keys.push_back({.heading = "rank", .meaning = Meaning::number, .count = ranks, .first = 1});
  }
  std::erase_if(keys, [](const Key& key) { return key.count == 0; });
  return keys;
}

}  // namespace

template <Weight W>
Table table_of_rows(const Query& query, const Answer<W>& answer) {
  Table table{answer.row_count, keys_of(query, answer)};
  const auto add = [&]<class T>(const ColumnName& name, const std::vector<T>& values) {
    Column column{name, {std::string(name.heading)}, std::span(values)};
    if (name.is_list) {
      column.offsets = answer.paths.offsets;
    } else if (name.meaning == Meaning::number && !values.empty()) {
      column.headings = query.sum_names;
      column.headings.resize(values.size() / answer.row_count, std::string(name.heading));
    }
    // Lists are there even if all are empty.
    const bool is_there = name.is_list ? query.paths && (name.meaning != Meaning::arc || query.arcs)
                                       : !values.empty() && name.heading != "vertex";
    if (is_there) {
      table.columns.push_back(std::move(column));
    }
  };
  for_each_column(add, answer);
  return table;
}

template <Weight W>
Table table_of_totals(const Query& query, const Answer<W>& answer) {
  Table table{.row_count = 1};
  if (query.pairing == Pairing::each) {
    table.keys.push_back(listed("source", answer.sources));
  }
  const auto add = [&](const ColumnName& name, const auto& value) {
    table.columns.push_back({name, {std::string(name.heading)}, std::span(&value, 1)});
  };
  for_each_total(add, answer);
  return table;
}

#define GPUSSSP_INSTANTIATE(W)                                  \
  template Table table_of_rows(const Query&, const Answer<W>&); \
  template Table table_of_totals(const Query&, const Answer<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
