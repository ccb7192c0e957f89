#pragma once

// What a person sees: notices, progress, and numbers made readable.

#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <variant>

namespace gpusssp::cli {

using Clock = std::chrono::steady_clock;

[[nodiscard]] double milliseconds_since(Clock::time_point start);

/// One line on standard error.
void notice(std::string_view text);

/// Throws OutputError if standard output does not take what was written, so that a run stops.
void flush_output();

/// A line on standard error that rewrites itself: only on a terminal, and only once the work has
/// taken long enough for a person to wait.
class Progress {
 public:
  enum class Unit : std::uint8_t { bytes, searches, iterations };

  Progress(std::string activity, Unit unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `total` is zero if unknown.
  void update(std::uint64_t done, std::uint64_t total, std::string_view remark = {});
  /// Makes way for other output, until the next update.
  void clear();

 private:
  std::string activity_;
  Unit unit_;
  Clock::time_point next_update_;
  bool is_shown_ = false;
};

/// A distance, weight or checksum of any type.
using Number = std::variant<std::uint64_t, float, double>;

/// The fewest digits that read back as the same value.
[[nodiscard]] std::string exact(Number number);
/// "264,346"
[[nodiscard]] std::string grouped(std::uint64_t count);
[[nodiscard]] std::string fixed(double value, int decimals);
/// "1.25 ms", "310 ms", "2.40 s"
[[nodiscard]] std::string duration(double milliseconds);

/// One line of a summary.
void print_field(std::ostream& out, std::string_view caption, std::string_view value);

}  // namespace gpusssp::cli
