#pragma once

// Text cut into lines, and lines into fields. These are the parsers' inner loops.

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>

#include <gpusssp/types.hpp>

namespace gpusssp::detail::io {

[[nodiscard]] constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

[[nodiscard]] constexpr std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  return text;
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return trim_front(text);
}

/// The lines of a text. Each ends in LF, CRLF or CR, and the last need not.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text), next_lf_(find('\n')), next_cr_(find('\r')) {}

  [[nodiscard]] std::optional<std::string_view> next() {
    if (position_ >= text_.size()) {
      return std::nullopt;
    }
    const std::size_t end = std::min(next_lf_, next_cr_);
    const std::string_view line = text_.substr(position_, end - position_);
    position_ = (next_lf_ == end + 1 ? next_lf_ : end) + 1;
    // Remembering both means that a kind of line end which the text lacks is sought only once.
    if (next_lf_ < position_) {
      next_lf_ = find('\n');
    }
    if (next_cr_ < position_) {
      next_cr_ = find('\r');
    }
    ++count_;
    return line;
  }

  /// The lines handed out so far.
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  [[nodiscard]] std::size_t find(char c) const {
    return std::min(text_.find(c, position_), text_.size());
  }

  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t next_lf_;
  std::size_t next_cr_;
  std::uint64_t count_ = 0;
};

/// The fields of one line, between spaces and tabs. `what` names a field in an InputError.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(trim_front(line)) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  /// Whether the next field starts with this character, or with this letter in upper case.
  [[nodiscard]] bool starts_with(char c) const {
    return !at_end() && (rest_.front() == c || (c >= 'a' && rest_.front() == c - 'a' + 'A'));
  }

  /// Empty at the end of the line.
  std::string_view next() { return advance(std::ranges::find_if(rest_, is_blank) - rest_.begin()); }

  std::string_view required(std::string_view what) {
    if (at_end()) {
      throw_missing(what);
    }
    return next();
  }

  std::uint64_t count(std::string_view what) {
    std::uint64_t value = 0;
    const char* const start = std::to_address(rest_.begin());
    const auto [stop, error] = std::from_chars(start, start + rest_.size(), value);
    const auto length = static_cast<std::size_t>(stop - start);
    if (error != std::errc() || (length < rest_.size() && !is_blank(*stop))) {
      throw_not_a_count(what, required(what));
    }
    advance(length);
    return value;
  }

  /// Reads an id that counts from 1, and returns its index.
  Vertex vertex(std::string_view what, Vertex vertex_count) {
    const std::uint64_t id = count(what);
    if (id - 1 >= vertex_count) {
      throw_out_of_range(what, id, vertex_count);
    }
    return static_cast<Vertex>(id - 1);
  }

  Vertex vertex_count();

  void expect_end() const {
    if (!at_end()) {
      throw_unexpected(rest_);
    }
  }

 private:
  std::string_view advance(std::size_t length) {
    const std::string_view field = rest_.substr(0, length);
    rest_.remove_prefix(length);
    rest_ = trim_front(rest_);
    return field;
  }

  [[noreturn]] static void throw_missing(std::string_view what);
  [[noreturn]] static void throw_not_a_count(std::string_view what, std::string_view field);
  [[noreturn]] static void throw_out_of_range(std::string_view what, std::uint64_t id,
                                              Vertex count);
  [[noreturn]] static void throw_unexpected(std::string_view rest);

  std::string_view rest_;
};

/// Throws unless a file has as many records as its header says.
void check_count(std::uint64_t found, std::uint64_t declared, std::string_view records);

}  // namespace gpusssp::detail::io
