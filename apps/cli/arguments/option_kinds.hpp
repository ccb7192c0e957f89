#pragma once

// Kinds of option that CLI11 lacks.

#include <charconv>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include <gpusssp/graph.hpp>
#include <gpusssp/maps.hpp>

namespace gpusssp::cli {

template <class Value>
using Choices = std::map<std::string, Value>;

template <class Enum>
Choices<Enum> by_name(std::initializer_list<Enum> values) {
  Choices<Enum> choices;
  for (const Enum value : values) {
    choices.emplace(name_of(value), value);
  }
  return choices;
}

inline Choices<WeightType> weight_types() {
  return by_name({WeightType::u32, WeightType::u64, WeightType::f32, WeightType::f64});
}

template <class Target, class Value>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const Choices<Value>& choices, const std::string& help) {
  const auto choose = [&target, choices](const std::string& choice) {
    target = choices.at(choice);
  };
  return app.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(choices))
      ->type_name("");
}

/// Its values have commas between them.
inline CLI::Option* add_list(CLI::App& app, const std::string& name,
                             std::vector<std::string>& target, const std::string& help) {
  return app.add_option(name, target, help)->delimiter(',')->allow_extra_args(false);
}

/// Two flags that set an option one way or the other.
template <class Value>
void add_switch(CLI::App& app, std::optional<Value>& target,
                const std::pair<std::string, Value>& one,
                const std::pair<std::string, Value>& other, const std::string& one_help,
                const std::string& other_help) {
  auto* first = app.add_flag_callback(one.first, [&target, one] { target = one.second; }, one_help);
  app.add_flag_callback(
         other.first, [&target, other] { target = other.second; }, other_help)
      ->excludes(first);
}

/// Bytes, or with K, M, G or T powers of 1,024 of them. CLI11's own sizes cannot be 1.5G.
inline CLI::Option* add_size(CLI::App& app, const std::string& name,
                             std::optional<std::size_t>& target, const std::string& help) {
  const auto parse = [&target, name](const std::string& text) {
    double number = 0;
    const char* end = text.data() + text.size();
    const char* rest = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
    const std::string unit = CLI::detail::to_lower({rest, end});
    double bytes = unit.empty() || unit == "b" ? number : 0;
    for (const std::string letter : {"k", "m", "g", "t"}) {
      number *= 1024;
      bytes = unit == letter || unit == letter + "b" || unit == letter + "ib" ? number : bytes;
    }
    if (std::isnan(bytes) || bytes < 1 || bytes >= 0x1p63) {
      throw CLI::ValidationError(name, "'" + text + "' is not a size such as 400M or 1.5G");
    }
    target = static_cast<std::size_t>(bytes);
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name("SIZE");
}

inline CLI::Option* add_speeds(CLI::App& app, const std::string& name, Speeds& target,
                               const std::string& help) {
  const auto parse = [&target, name](const std::vector<std::string>& items) {
    for (const std::string& item : items) {
      const std::size_t sign = item.find('=');
      if (sign == std::string::npos || sign + 1 == item.size() ||
          !CLI::detail::lexical_cast(item.substr(sign + 1),
                                     target[CLI::detail::trim_copy(item.substr(0, sign))])) {
        throw CLI::ValidationError(
            name, "'" + item + "' is not a class and its km/h, such as residential=20");
      }
    }
  };
  return app.add_option_function<std::vector<std::string>>(name, parse, help)
      ->type_name("CLASS=KMH[,...]")
      ->delimiter(',')
      ->allow_extra_args(false);
}

/// CLI11's own ranges would print the bounds of a double.
inline CLI::Validator at_least(int lowest) {
  return CLI::Range(lowest, std::numeric_limits<int>::max()).description("");
}

}  // namespace gpusssp::cli
