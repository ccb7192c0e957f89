#pragma once

// An OpenStreetMap object's tags, and the values in them.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace gpusssp::detail::io {

struct Tag {
  std::string_view key;
  std::string_view value;
};

struct Tags {
  std::span<const Tag> all;

  /// Empty if there is none. With a `subkey`, that of `key:subkey`.
  [[nodiscard]] std::string_view operator()(std::string_view key,
                                            std::string_view subkey = {}) const;
};

/// The items of a value such as `bus; taxi`.
[[nodiscard]] std::vector<std::string_view> items_of(std::string_view value);

/// In km/h, from `50`, `30 mph`, `DE:urban` or `DE:zone30`; of several, the lowest.
[[nodiscard]] std::optional<double> parse_speed_limit(std::string_view value);

/// In metres or tonnes, from `2.1`, `2.1 m`, `6'6"`, `3.5 t` or `6000 lbs`.
[[nodiscard]] std::optional<double> parse_size(std::string_view value);

/// In seconds, from `MM`, `HH:MM`, `HH:MM:SS` or `PT1H30M`.
[[nodiscard]] std::optional<double> parse_duration(std::string_view value);

}  // namespace gpusssp::detail::io
