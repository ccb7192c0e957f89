#pragma once

// What the tags of a way, a node or a relation mean under one profile.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <gpusssp/maps.hpp>

#include "io/maps/profiles.hpp"
#include "io/maps/tags.hpp"

namespace gpusssp::detail::io {

/// Along a way's nodes, and against them.
template <class Value>
using BothWays = std::array<Value, 2>;

struct Street {
  BothWays<profiles::Access> access{};
  /// In km/h.
  BothWays<double> speed{};
  /// Seconds for the whole way, in place of the speeds; zero if there are none.
  double duration = 0;
  bool takes_places = true;
  bool is_roundabout = false;
  bool drives_on_left = false;
};

/// A barrier or a traffic signal.
struct Obstacle {
  BothWays<double> seconds{};
  profiles::Access access = profiles::Access::open;
};

enum class Rule : std::uint8_t { no, only };

class Traveller {
 public:
  /// It refers to `speeds`, and counts in `left_out`. Throws InputError for a bad speed.
  Traveller(Profile profile, const Speeds& speeds, LeftOut& left_out);

  /// Each gives nothing for an object that does not concern this traveller.
  [[nodiscard]] std::optional<Street> street(Tags tags) const;
  [[nodiscard]] std::optional<Obstacle> obstacle(Tags tags) const;
  [[nodiscard]] std::optional<Rule> restriction(Tags tags) const;

 private:
  using Access = profiles::Access;

  [[nodiscard]] std::optional<Access> access_by(std::string_view value) const;
  /// By the keys that name the traveller, and so not by `access`.
  [[nodiscard]] std::optional<Access> own_access(Tags tags, std::string_view direction = {}) const;
  [[nodiscard]] Access access(Tags tags, std::string_view direction, Access usual) const;
  [[nodiscard]] BothWays<bool> directions(Tags tags) const;
  [[nodiscard]] bool is_impassable(Tags tags) const;
  [[nodiscard]] bool is_too_small(Tags tags) const;
  [[nodiscard]] double usual_speed(Tags tags, std::string_view name, double of_class) const;
  [[nodiscard]] double speed(Tags tags, std::string_view direction, double usual,
                             bool is_given) const;
  [[nodiscard]] double barrier_seconds(Tags tags) const;
  void count_conditionals(Tags tags) const;
  /// Counts a `value` that has no `meaning`.
  template <class Value>
  std::optional<Value> checked(std::string_view value, std::optional<Value> meaning) const;

  Profile profile_;
  std::size_t column_ = static_cast<std::size_t>(profile_);
  std::span<const std::string_view> keys_;
  const Speeds& speeds_;
  LeftOut& left_out_;
};

}  // namespace gpusssp::detail::io
