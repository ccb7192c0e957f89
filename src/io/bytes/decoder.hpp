#pragma once

#include <string>

#include "io/bytes/input.hpp"

namespace gpusssp::detail::io {

/// Replaces `input` with its text in UTF-8. A byte-order mark says what the text is, or else
/// `encoding`, by iconv's name for it. With neither, it is UTF-8 already.
void decode(Input& input, const std::string& encoding);

}  // namespace gpusssp::detail::io
