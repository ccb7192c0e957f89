#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>

namespace gpusssp::detail {

inline void append(std::string& text, std::string_view part) {
  text += part;
}

inline void append(std::string& text, char part) {
  text += part;
}

/// Reals get the fewest digits that read back as the same value.
template <class Number>
  requires std::is_arithmetic_v<Number>
void append(std::string& text, Number number) {
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  text.append(digits.data(), end - digits.data());
}

template <class... Parts>
  requires(sizeof...(Parts) > 1)
void append(std::string& text, const Parts&... parts) {
  (append(text, parts), ...);
}

/// Strings and numbers, one after the other. Most calls build an error, so they stay out of line.
template <class... Parts>
[[nodiscard, gnu::noinline]] std::string concat(const Parts&... parts) {
  std::string text;
  append(text, parts...);
  return text;
}

[[nodiscard]] bool is_utf8(std::string_view text);

[[nodiscard]] inline bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

/// One spelling for names that look alike: accents are composed (NFC), no-break spaces are spaces,
/// and a number in full-width digits has plain ones. What is not UTF-8 stays as it is.
[[nodiscard]] std::string canonical(std::string_view text);

/// Valid UTF-8 on one line: a stray byte becomes `\xE9`, and a control character `?`.
[[nodiscard]] std::string printable(std::string_view text);

/// Text from a file, made short and safe enough for a message.
[[nodiscard]] std::string quote(std::string_view text);

/// Of ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The number that all of `text` spells, if it does and the type can hold it.
template <class Number>
[[nodiscard]] std::optional<Number> parse(std::string_view text) {
  Number value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// As `parse`, but only if printing the value gives `text` again.
[[nodiscard]] inline std::optional<std::uint64_t> parse_plain_unsigned(std::string_view text) {
  return text.size() > 1 && text.front() == '0' ? std::nullopt : parse<std::uint64_t>(text);
}

/// The plain digits of a whole number, however it is spelt: "100000" for `1e+05`, and "8" for
/// `8.0`. Nothing for other text, and for a number with leading zeros, which is a name.
[[nodiscard]] std::optional<std::string> whole_number(std::string_view text);

}  // namespace gpusssp::detail
