#include "support/text.hpp"

#include <algorithm>

namespace gpusssp::detail {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
  return concat('\'', shown, text.size() > longest ? "...'" : "'");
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

}  // namespace gpusssp::detail
