#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <gpusssp/results.hpp>

namespace gpusssp::detail::io {

/// Throws InputError for text that is not UTF-8, since replacing its bytes would make it another.
[[nodiscard]] std::string json_string(std::string_view text);

[[nodiscard]] AppendJsonId json_ids(VertexIds ids);

/// What the column has in this row: `null` for none, and an array for a list.
void append_json(std::string& text, const Column& column, std::size_t row,
                 const AppendJsonId& append_id);

}  // namespace gpusssp::detail::io
