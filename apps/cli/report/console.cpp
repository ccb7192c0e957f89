#include "cli/report/console.hpp"

#include <unistd.h>

#include <array>
#include <charconv>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

#include <gpusssp/error.hpp>

namespace gpusssp::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void notice(std::string_view text) {
  // In one piece, since other processes of a job may share the stream.
  std::cerr << "gpusssp: " + std::string(text) + '\n';
}

void flush_output() {
  if (!std::cout.flush()) {
    throw OutputError("cannot write to standard output");
  }
}

Progress::Progress(std::string activity, Unit unit)
    : activity_(std::move(activity)),
      unit_(unit),
      next_update_(::isatty(STDERR_FILENO) == 1 ? Clock::now() + 300ms : Clock::time_point::max()) {
}

void Progress::update(std::uint64_t done, std::uint64_t total, std::string_view remark) {
  if (Clock::now() < next_update_) {
    return;
  }
  next_update_ = Clock::now() + 100ms;
  const std::uint64_t scale = unit_ == Unit::bytes ? 1'000'000 : 1;
  std::cerr << erase_line << activity_ << ' ' << grouped(done / scale)
            << (total > 0 ? " of " + grouped(total / scale) : "")
            << std::array{" MB", " searches", ""}.at(static_cast<std::size_t>(unit_)) << remark;
  is_shown_ = true;
}

void Progress::clear() {
  if (std::exchange(is_shown_, false)) {
    std::cerr << erase_line;
    next_update_ = Clock::now();
  }
}

std::string exact(Number number) {
  std::array<char, 32> digits{};
  const auto print = [&](auto value) {
    return std::to_chars(digits.begin(), digits.end(), value).ptr;
  };
  return {digits.data(), std::visit(print, number)};
}

std::string grouped(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t position = text.size(); position > 3; position -= 3) {
    text.insert(position - 3, 1, ',');
  }
  return text;
}

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string duration(double milliseconds) {
  if (milliseconds >= 1000) {
    return fixed(milliseconds / 1000, 2) + " s";
  }
  if (milliseconds < 1) {
    return fixed(milliseconds, 3) + " ms";
  }
  return fixed(milliseconds, milliseconds < 100 ? 2 : 0) + " ms";
}

void print_field(std::ostream& out, std::string_view caption, std::string_view value) {
  out << std::left << std::setw(9) << caption << ' ' << value << '\n';
}

}  // namespace gpusssp::cli
