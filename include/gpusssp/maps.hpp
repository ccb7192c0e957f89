#pragma once

// How an OpenStreetMap file becomes a network, whose weights are seconds.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gpusssp {

/// Who travels.
enum class Profile : std::uint8_t { car, bicycle, foot };

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Profile profile);

/// In km/h, by the value of the tag `highway`, or for `ferry` and `shuttle_train` of `route`.
using Speeds = std::map<std::string, double>;

/// What a map has that its network does not.
struct LeftOut {
  /// Ways of a class that the profile takes, which their tags close to it.
  std::uint64_t closed_ways = 0;
  /// Nodes that a street names, but the file lacks. The street has a gap there.
  std::uint64_t missing_nodes = 0;
  /// Turn restrictions that name a way or node outside the network, or whose members do not meet.
  std::uint64_t broken_restrictions = 0;
  /// Tags such as `maxspeed:conditional`, which hold only at some times.
  std::uint64_t conditional_tags = 0;
  /// Values of access, speed, direction, size or duration that mean nothing to the profile.
  std::uint64_t unreadable_tags = 0;
};

/// Calls `visit(name, count)` for each member.
template <class Visit>
void for_each_count(const LeftOut& left_out, const Visit& visit) {
  visit("closed_ways", left_out.closed_ways);
  visit("missing_nodes", left_out.missing_nodes);
  visit("broken_restrictions", left_out.broken_restrictions);
  visit("conditional_tags", left_out.conditional_tags);
  visit("unreadable_tags", left_out.unreadable_tags);
}

struct MapFacts {
  Profile profile = Profile::car;
  /// The length of each edge.
  std::vector<double> metres{};
  /// The turn restrictions that are in force.
  std::uint64_t restrictions = 0;
  LeftOut left_out{};
};

}  // namespace gpusssp
