#pragma once

#include <ostream>
#include <string>
#include <variant>

#include <nlohmann/json.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/read.hpp>

#include "cli/report/console.hpp"

namespace gpusssp::cli {

using Json = nlohmann::ordered_json;

/// A float keeps the digits that a CSV gives it, and not those of the double nearest to it.
[[nodiscard]] inline Json to_json(Number number) {
  return std::holds_alternative<float>(number)
             ? Json::parse(exact(number))
             : std::visit([](auto value) { return Json(value); }, number);
}

[[nodiscard]] inline Json to_json(const TableColumns& columns) {
  const auto or_null = [](const std::string& column) {
    return column.empty() ? Json() : Json(column);
  };
  return {{"from", columns.tail},
          {"to", columns.head},
          {"weight", or_null(columns.weight)},
          {"reverse_weight", or_null(columns.reverse_weight)},
          {"direction", or_null(columns.direction)}};
}

/// Throws InputError on a label that is not UTF-8, since replacing its bytes would make it another.
inline void print_line(std::ostream& out, const Json& object) {
  try {
    out << object.dump() << '\n';
  } catch (const Json::type_error&) {
    throw InputError("JSON cannot hold a label that is not UTF-8; convert the file, or write CSV");
  }
  flush_output();
}

}  // namespace gpusssp::cli
