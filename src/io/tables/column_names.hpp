#pragma once

// What people's tools call their columns. Every test looks past case and punctuation, a unit in
// parentheses, and the type that Neo4j adds after a colon.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpusssp::detail::io {

/// In lower case: "From_Node_ID" and "fromNodeId" both give "from", "node", "id".
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

/// Those words run together.
[[nodiscard]] std::string plain_name(std::string_view name);

enum class End : std::uint8_t { tail, head };

/// The end that a name such as `source` or `to_node_id` stands for, whatever stands beside it.
[[nodiscard]] std::optional<End> end_named(std::string_view name);

/// The same, but also for a name such as `from_stop`, which counts only with a partner.
[[nodiscard]] std::optional<End> end_suggested(std::string_view name);

struct EndColumns {
  std::size_t tail;
  std::size_t head;
};

/// The columns of tails and heads, if the names show exactly one pair: `source` and `target`,
/// `u` and `v`, or `from_stop` and `to_stop`.
[[nodiscard]] std::optional<EndColumns> find_ends(std::span<const std::string> names);

/// `weight`, `length_m` or `travel_time`.
[[nodiscard]] bool names_weight(std::string_view name);
/// `key`, `link_id` or `timestamp`: perhaps a number, but no weight.
[[nodiscard]] bool names_no_weight(std::string_view name);
/// `id`, `index` or `edge_id`.
[[nodiscard]] bool names_row_id(std::string_view name);
/// pgRouting's `reverse_cost`, and its kin.
[[nodiscard]] bool names_reverse_weight(std::string_view name);

/// How surely a query file's column holds vertices: `osmid` does, and `id` or `zone` may.
enum class Likelihood : std::uint8_t { no, perhaps, surely };
[[nodiscard]] Likelihood names_vertices(std::string_view name);

/// A table's columns, for the user to choose from.
struct Columns {
  /// One for each column; all are empty without a header.
  std::vector<std::string> names;
  /// Leading columns that positions do not count.
  std::size_t uncounted = 0;

  /// By name, or by position from 1. `find` throws InputError unless exactly one column fits.
  [[nodiscard]] std::size_t find(std::string_view column) const;
  [[nodiscard]] bool has(std::string_view column) const;
  /// What `find` would take: the name, or else the position.
  [[nodiscard]] std::string spell(std::size_t column) const;
};

[[nodiscard]] bool is_position(std::string_view column);

}  // namespace gpusssp::detail::io
