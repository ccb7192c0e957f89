#include "support/text.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <utility>

#include <boost/locale/utf.hpp>

namespace gpusssp::detail {
namespace {

/// The bytes in the first character of `text`, or zero if it is not UTF-8.
std::size_t character_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  const auto* end = text.begin();
  const utf::code_point point = utf::utf_traits<char>::decode(end, text.end());
  return point == utf::illegal || point == utf::incomplete ? 0 : end - text.begin();
}

/// Consumes characters until `shown` has `limit` bytes.
void append_printable(std::string& shown, std::string_view& rest, std::size_t limit) {
  constexpr std::string_view hex_digits = "0123456789ABCDEF";
  while (!rest.empty() && shown.size() < limit) {
    const auto first = static_cast<unsigned char>(rest.front());
    const std::size_t length = character_length(rest);
    if (length == 0) {
      append(shown, "\\x", hex_digits[first / 16], hex_digits[first % 16]);
    } else {
      shown += first < ' ' && first != '\t' ? "?" : rest.substr(0, length);
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

std::string_view take_digits(std::string_view& rest) {
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  return digits;
}

/// Consumes the first character if it is one of `choices`.
bool take_one_of(std::string_view& rest, std::string_view choices) {
  const bool matches = !rest.empty() && choices.find(rest.front()) != std::string_view::npos;
  rest.remove_prefix(matches ? 1 : 0);
  return matches;
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (const std::size_t length = character_length(text)) {
    text.remove_prefix(length);
  }
  return text.empty();
}

std::string canonical(std::string_view text) {
  if (is_ascii(text) || !is_utf8(text)) {
    return std::string(text);
  }
  const auto plain_space = [](utf8proc_int32_t point, void* /*data*/) {
    return point == 0xA0 || point == 0x202F ? ' ' : point;
  };
  const bool is_wide_number =
      text.find_first_not_of("０１２３４５６７８９") == std::string_view::npos;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                      (is_wide_number ? UTF8PROC_COMPAT : 0));
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &composed, options, plain_space, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(composed, std::free);
  if (length < 0) {
    throw std::bad_alloc();
  }
  return {composed, composed + length};
}

std::string printable(std::string_view text) {
  std::string shown;
  append_printable(shown, text, std::string::npos);
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown;
  append_printable(shown, text, longest);
  return concat('\'', shown, text.empty() ? "'" : "...'");
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') {
      c += 'a' - 'A';
    }
  }
  return lowered;
}

// By moving digits, since a double would round a long id into its neighbour.
std::optional<std::string> whole_number(std::string_view text) {
  constexpr int largest_exponent = 30;
  const bool is_negative = text.starts_with('-');
  take_one_of(text, "+-");
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take_one_of(text, ".") ? take_digits(text) : "";
  std::optional<int> exponent = 0;
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+");
    exponent = parse<int>(std::exchange(text, {}));
  }
  if (!text.empty() || whole.empty() || (whole.size() > 1 && whole.front() == '0') || !exponent ||
      *exponent > largest_exponent || *exponent < -largest_exponent) {
    return std::nullopt;
  }
  std::string digits = concat(whole, fraction);
  const auto length =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(std::ssize(whole) + *exponent, 0));
  if (digits.find_first_not_of('0', length) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(length, '0');
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.empty() ? "0" : concat(is_negative ? "-" : "", digits);
}

}  // namespace gpusssp::detail
