#pragma once

// Formats that are not read. Each is refused by its name, with a way to get its data in.

#include <string_view>

namespace gpusssp::detail::io {

/// Throws InputError unless a file's first bytes can be UTF-8 text.
void refuse_binary(std::string_view start);

/// Throws InputError if a text's first bytes are those of a graph language or of markup.
void refuse_foreign_text(std::string_view start);

}  // namespace gpusssp::detail::io
