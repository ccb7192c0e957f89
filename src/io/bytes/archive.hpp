#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "io/bytes/input.hpp"

namespace gpusssp::detail::io {

/// If `input` is a tar or zip archive, replaces it with the one file of data inside, and returns
/// that file's name. Throws InputError if there is none, or several.
[[nodiscard]] std::optional<std::string> unpack(Input& input, const std::stop_token& stop);

}  // namespace gpusssp::detail::io
