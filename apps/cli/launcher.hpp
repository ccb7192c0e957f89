#pragma once

#include <cstdint>

namespace gpusssp::cli {

/// What the environment says about how this process was started.
enum class Launch : std::uint8_t {
  /// By no launcher that we know, or by one that started this process only.
  alone,
  /// By hand, in a shell that a launcher started. No other process will join it.
  interactive,
  /// As the first of a number of processes that only MPI can tell.
  perhaps_several,
  several,
};

[[nodiscard]] Launch detect_launch();

}  // namespace gpusssp::cli
