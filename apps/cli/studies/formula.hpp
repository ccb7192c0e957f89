#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/read.hpp>

#include "cli/studies/arguments.hpp"

namespace gpusssp::cli {

[[nodiscard]] inline std::vector<std::string> split(const std::string& text, char mark) {
  std::vector<std::string> parts;
  for (const auto range : std::views::split(text, mark)) {
    std::string& part = parts.emplace_back(range.begin(), range.end());
    part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
  }
  return parts;
}

[[nodiscard]] inline std::optional<double> as_number(const std::string& text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

/// Adds the formula's columns to those that are to be read.
inline void keep_columns(const std::optional<Formula>& formula, std::vector<std::string>& names) {
  for (const std::string& term : split(formula.value_or("0") + ' ', '+')) {
    for (const std::string& factor : split(term + ' ', '*')) {
      if (factor.empty()) {
        throw InputError("'" + formula.value_or("") + "' is no formula like 0.02*toll+0.04*length");
      }
      if (!as_number(factor) && std::ranges::count(names, factor) == 0) {
        names.push_back(factor);
      }
    }
  }
}

/// Two values for each edge. The columns were read under those names.
[[nodiscard]] inline std::vector<double> evaluate(const Formula& formula, std::size_t edge_count,
                                                  const std::vector<std::string>& names,
                                                  std::span<const ArcColumn> columns) {
  std::vector<double> sums(2 * edge_count);
  for (const std::string& term : split(formula, '+')) {
    std::vector<double> products(sums.size(), 1);
    for (const std::string& factor : split(term, '*')) {
      const std::optional number = as_number(factor);
      const std::vector values =
          number ? std::vector(edge_count, *number)
                 : columns[std::ranges::find(names, factor) - names.begin()].values;
      for (std::size_t side = 0; side < sums.size(); ++side) {
        products[side] *= values[values.size() == edge_count ? side / 2 : side];
      }
    }
    std::ranges::transform(sums, products, sums.begin(), std::plus());
  }
  return sums;
}

}  // namespace gpusssp::cli
