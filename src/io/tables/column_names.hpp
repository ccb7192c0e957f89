#pragma once

// What people's tools call their columns. Every test looks past case and punctuation, a unit in
// parentheses, and the type that Neo4j adds after a colon.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpusssp::detail::io {

/// "From_Node_ID" and "fromNodeId" both give "fromnodeid".
[[nodiscard]] std::string plain_name(std::string_view name);

/// Whether `list`, which has spaces between its words, has one of those that make up `name`.
[[nodiscard]] bool has_word(std::string_view name, std::string_view list);

/// 0 if a name such as `source` or `from_stop` suggests a tail, and 1 if a head.
[[nodiscard]] std::optional<std::size_t> end_suggested(std::string_view name);

/// The columns of tails and heads, if the names show one pair: `source` and `target`, `u` and `v`,
/// or `from_stop` and `to_stop`.
[[nodiscard]] std::optional<std::array<std::size_t, 2>> find_ends(
    std::span<const std::string> names);

/// `id`, `edge_id` or `timestamp`, which tell rows apart.
[[nodiscard]] bool names_row(std::string_view name);

/// Whether `back` is to the way back what `name` is to the way there: `reverse_cost` to `cost`,
/// or `time_ba` to `time_ab`.
[[nodiscard]] bool names_reverse_of(std::string_view name, std::string_view back);

/// How well a column's name fits what is sought. `unknown` says nothing either way.
enum class Fit : std::uint8_t { no, unknown, perhaps, likely, surely };

[[nodiscard]] Fit fit_as_vertex(std::string_view name);
[[nodiscard]] Fit fit_as_weight(std::string_view name);
[[nodiscard]] Fit fit_as_amount(std::string_view name);
[[nodiscard]] Fit fit_as_value(std::string_view name);
[[nodiscard]] Fit fit_as_longitude(std::string_view name);
[[nodiscard]] Fit fit_as_latitude(std::string_view name);

}  // namespace gpusssp::detail::io
