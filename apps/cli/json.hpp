#pragma once

#include <ostream>
#include <variant>

#include <nlohmann/json.hpp>

#include "console.hpp"

namespace gpusssp::cli {

using Json = nlohmann::ordered_json;

/// A float keeps the digits that a CSV gives it, and not those of the double nearest to it.
[[nodiscard]] inline Json to_json(Number number) {
  return std::holds_alternative<float>(number)
             ? Json::parse(exact(number))
             : std::visit([](auto value) { return Json(value); }, number);
}

/// JSON has no way to write a label that is not UTF-8, so its stray bytes become U+FFFD.
inline void print_line(std::ostream& out, const Json& object) {
  out << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace gpusssp::cli
