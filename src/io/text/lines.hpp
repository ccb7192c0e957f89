#pragma once

// Text cut into lines, and lines into fields. These are the parsers' inner loops.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include <gpusssp/types.hpp>

namespace gpusssp::detail::io {

inline constexpr std::size_t npos = std::string_view::npos;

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

struct Digits {
  std::uint32_t value = 0;
  std::size_t length = 0;
};

/// Up to eight digits from the front of `text`, all at once in one little-endian word.
[[nodiscard]] inline Digits leading_digits(std::string_view text) {
  std::uint64_t word = 0;
  if (text.size() >= sizeof(word)) {
    std::memcpy(&word, text.data(), sizeof(word));
  } else {
    for (std::size_t index = text.size(); index-- > 0;) {
      word = (word << 8) | static_cast<unsigned char>(text[index]);
    }
  }
  // Digits become the bytes 0 to 9, and adding 0x76 sets the top bit of anything larger.
  word ^= 0x3030'3030'3030'3030;
  const std::uint64_t others = (word | (word + 0x7676'7676'7676'7676)) & 0x8080'8080'8080'8080;
  const std::size_t length = std::countr_zero(others) / 8;
  if (length == 0) {
    return {};
  }
  // Pad with leading zeros, then join neighbours into numbers of two, four and eight digits.
  word <<= 64 - (8 * length);
  word = ((word * 10) + (word >> 8)) & 0x00FF'00FF'00FF'00FF;
  word = ((word * 100) + (word >> 16)) & 0x0000'FFFF'0000'FFFF;
  return {static_cast<std::uint32_t>((word * 10'000) + (word >> 32)), length};
}

/// The lines of a text. Each ends in LF, CRLF or CR, and the last need not.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text), next_lf_(find('\n')), next_cr_(find('\r')) {}

  [[nodiscard]] bool at_end() const { return position_ >= text_.size(); }

  [[nodiscard]] std::optional<std::string_view> next() {
    return at_end() ? std::nullopt : std::optional(take());
  }

  /// The next line, which must exist.
  [[nodiscard]] std::string_view take() {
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
  std::string_view next() {
    return advance(std::ranges::find_if(rest_, [](char c) { return is_blank(c); }) - rest_.begin());
  }

  std::string_view required(std::string_view what) {
    if (at_end()) {
      throw_missing(what);
    }
    return next();
  }

  /// Consumes the next field only if it is a number of up to eight digits, as most are.
  bool try_small_number(std::uint32_t& value) {
    const auto [number, length] = leading_digits(rest_);
    if (length == 0 || (length < rest_.size() && !is_blank(rest_[length]))) {
      return false;
    }
    value = number;
    advance(length);
    return true;
  }

  std::uint64_t count(std::string_view what) {
    std::uint32_t small = 0;
    return try_small_number(small) ? small : parse_count(what, required(what));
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
    const std::string_view field(rest_.begin(), rest_.begin() + length);
    rest_.remove_prefix(length);
    rest_ = trim_front(rest_);
    return field;
  }

  static std::uint64_t parse_count(std::string_view what, std::string_view field);
  [[noreturn]] static void throw_missing(std::string_view what);

  [[noreturn]] static void throw_out_of_range(std::string_view what, std::uint64_t id,
                                              Vertex count);
  [[noreturn]] static void throw_unexpected(std::string_view rest);

  std::string_view rest_;
};

/// The first line, trimmed, that is neither blank nor starts with one of `comment_marks`.
[[nodiscard]] std::string_view first_line(Lines lines, std::string_view comment_marks = "");

/// Whether `list`, which has spaces between its words, has `word`.
[[nodiscard]] bool is_among(std::string_view word, std::string_view list);

/// Throws unless a file has as many records as its header says.
void check_count(std::uint64_t found, std::uint64_t declared, std::string_view records);
/// For a file that has more, and is not read to its end.
[[noreturn]] void throw_too_many(std::uint64_t declared, std::string_view records);

}  // namespace gpusssp::detail::io
