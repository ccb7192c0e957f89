#pragma once

#include <stop_token>

namespace gpusssp::cli {

inline constexpr int interrupted_status = 130;

/// From now on SIGINT and SIGTERM request a stop. Call it before any other thread starts.
[[nodiscard]] std::stop_token stop_on_signals();

}  // namespace gpusssp::cli
