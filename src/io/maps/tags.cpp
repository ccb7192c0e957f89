#include "io/maps/tags.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <string>

#include "io/maps/profiles.hpp"
#include "io/text/lines.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

using Unit = profiles::Row<double>;

/// The sum of one or more numbers, each with a unit, as in `6'6"`. A lone number needs none.
std::optional<double> quantity(std::string_view text, std::span<const Unit> units) {
  double sum = 0;
  while (!text.empty()) {
    double number = 0;
    const auto [stop, error] =
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number,
                        std::chars_format::fixed);
    text.remove_prefix(stop - text.data());
    const std::string_view name = trim(text.substr(0, text.find_first_of("0123456789")));
    const auto unit =
        std::ranges::find_if(units, [&](const Unit& each) { return is_among(name, each.values); });
    const bool is_bare = sum == 0 && text.empty();
    if (error != std::errc() || (!is_bare && unit == units.end())) {
      return std::nullopt;
    }
    sum += number * (is_bare ? 1 : unit->meaning);
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  }
  return sum > 0 && std::isfinite(sum) ? std::optional(sum) : std::nullopt;
}

std::optional<double> one_speed_limit(std::string_view item) {
  constexpr auto units =
      std::to_array<Unit>({{"km/h kmh kph", 1}, {"mph", 1.609344}, {"knots", 1.852}});
  if (const std::optional speed = parse<unsigned>(item); speed > 0U) {
    return speed;
  }
  const std::string text = lower_case(item);
  // The last word of `de:urban` or `de:zone:30`.
  std::string_view word = std::string_view(text).substr(text.rfind(':') + 1);
  for (const auto& [values, speed] : profiles::limits) {
    if (is_among(text, values) || is_among(word, values)) {
      return speed;
    }
  }
  word.remove_prefix(word.starts_with("zone") ? 4 : 0);
  const std::optional speed = quantity(word, units);
  return speed && is_among(text.substr(0, 3), "gb: uk:") ? *speed * units[1].meaning : speed;
}

}  // namespace

std::string_view Tags::operator()(std::string_view key, std::string_view subkey) const {
  const std::size_t length = key.size() + (subkey.empty() ? 0 : 1 + subkey.size());
  for (const Tag& tag : all) {
    if (tag.key.size() == length && tag.key.starts_with(key) && tag.key.ends_with(subkey)) {
      return tag.value;
    }
  }
  return {};
}

std::vector<std::string_view> items_of(std::string_view value) {
  std::vector<std::string_view> items;
  while (!value.empty()) {
    const std::size_t end = std::min(value.find(';'), value.size());
    items.push_back(trim(value.substr(0, end)));
    value.remove_prefix(std::min(end + 1, value.size()));
  }
  return items;
}

std::optional<double> parse_speed_limit(std::string_view value) {
  std::optional<double> lowest;
  for (const std::string_view item : items_of(value)) {
    if (const std::optional speed = one_speed_limit(item)) {
      lowest = std::min(*speed, lowest.value_or(*speed));
    }
  }
  return lowest;
}

std::optional<double> parse_size(std::string_view value) {
  constexpr auto units = std::to_array<Unit>({{"m t", 1},
                                              {"' ft", 0.3048},
                                              {"\" in", 0.0254},
                                              {"st", 0.907185},
                                              {"kg", 0.001},
                                              {"lbs", 0.000453592}});
  return is_among(value, "none default below_default unsigned no_sign") ? profiles::any
                                                                        : quantity(value, units);
}

std::optional<double> parse_duration(std::string_view value) {
  constexpr auto units = std::to_array<Unit>({{"D DT", 86'400}, {"H", 3600}, {"M", 60}, {"S", 1}});
  if (value.starts_with('P')) {
    return quantity(value.substr(value.starts_with("PT") ? 2 : 1), units);
  }
  // Spell it as the above.
  const auto colons = std::ranges::count(value, ':');
  std::string text(value);
  for (const char unit : {'H', 'M'}) {
    if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
      text[colon] = unit;
    }
  }
  return quantity(text + (colons < 2 ? 'M' : 'S'), units);
}

}  // namespace gpusssp::detail::io
