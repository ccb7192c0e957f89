#pragma once

#include <type_traits>

#include <gpusssp/message.hpp>

#include "support/text.hpp"

namespace gpusssp::detail {

template <class Part>
void append_part(Message& whole, const Part& part) {
  if constexpr (std::is_same_v<Part, Option>) {
    whole += Remedy{part};
  } else if constexpr (std::is_same_v<Part, Remedy> || std::is_same_v<Part, Message>) {
    whole += part;
  } else {
    whole += concat(part);
  }
}

/// As `concat`, but a part may also be an Option, a Remedy or another Message.
template <class... Parts>
[[nodiscard, gnu::noinline]] Message message(const Parts&... parts) {
  Message whole;
  (append_part(whole, parts), ...);
  return whole;
}

/// Ends a message about `text` from a file, if that is not UTF-8.
[[nodiscard]] inline Message encoding_advice(std::string_view text) {
  return is_utf8(text) ? Message()
                       : message("; the text is not UTF-8, so say what it is, as with ",
                                 Remedy{Option::encoding, "windows-1252"});
}

}  // namespace gpusssp::detail
