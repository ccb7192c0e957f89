#include "io/maps/traveller.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <gpusssp/error.hpp>

#include "io/text/lines.hpp"
#include "support/message.hpp"

namespace gpusssp {

std::string_view name_of(Profile profile) {
  constexpr std::array names{"car", "bicycle", "foot"};
  return names.at(static_cast<std::size_t>(profile));
}

namespace detail::io {
namespace {

constexpr BothWays<std::string_view> direction_keys{"forward", "backward"};

template <class Value, std::size_t Size>
std::optional<Value> look_up(const std::array<profiles::Row<Value>, Size>& table,
                             std::string_view value) {
  for (const auto& row : table) {
    if (!value.empty() && is_among(value, row.values)) {
      return row.meaning;
    }
  }
  return std::nullopt;
}

std::span<const std::string_view> keys_of(Profile profile) {
  using namespace profiles;
  return Each<std::span<const std::string_view>>{car_keys, bicycle_keys, foot_keys}.at(
      static_cast<std::size_t>(profile));
}

/// The first that is not empty.
std::string_view first_of(std::initializer_list<std::string_view> values) {
  const auto* const found = std::ranges::find(values, false, &std::string_view::empty);
  return found == values.end() ? "" : *found;
}

bool is_roundabout(Tags tags) {
  return is_among(tags("junction"), "roundabout circular");
}

bool has_contraflow_lane(Tags tags) {
  return std::ranges::any_of(tags.all, [](const Tag& tag) {
    return tag.key.starts_with("cycleway") && (tag.value.starts_with("opposite") ||
                                               (tag.key.ends_with(":oneway") && tag.value == "-1"));
  });
}

}  // namespace

Traveller::Traveller(Profile profile, const Speeds& speeds, LeftOut& left_out)
    : profile_(profile), keys_(keys_of(profile)), speeds_(speeds), left_out_(left_out) {
  for (const auto& [name, speed] : speeds) {
    if (!look_up(profiles::highways, name) && !look_up(profiles::routes, name)) {
      std::string known;
      for (const auto& row : profiles::highways) {
        append(known, row.values, ' ');
      }
      throw InputError(message(Option::speeds, " names ", quote(name),
                               ", but the classes are: ", known, "ferry shuttle_train"));
    }
    if (!std::isfinite(speed) || speed < 0) {
      throw InputError(
          message(Option::speeds, " needs zero or more km/h for ", name, ", not ", speed));
    }
  }
}

template <class Value>
std::optional<Value> Traveller::checked(std::string_view value,
                                        std::optional<Value> meaning) const {
  left_out_.unreadable_tags += !value.empty() && !meaning ? 1 : 0;
  return meaning;
}

/// Zero for a class that is closed, unless the way's tags invite the traveller.
double Traveller::usual_speed(Tags tags, std::string_view name, double of_class) const {
  const auto given = speeds_.find(std::string(name));
  const double usual = given == speeds_.end() ? of_class : given->second;
  const bool is_barred = profile_ != Profile::car && tags("motorroad") == "yes";
  if ((usual > 0 && !is_barred) || (usual == 0 && given != speeds_.end())) {
    return usual;
  }
  const bool is_open_to_all =
      is_among(name, "track road") && access(tags, "", Access::closed) == Access::open;
  if (own_access(tags) != Access::open && !is_open_to_all) {
    return 0;
  }
  return usual > 0 ? usual : profiles::invited_speed.at(column_);
}

std::optional<Street> Traveller::street(Tags tags) const {
  const std::optional route = look_up(profiles::routes, tags("route"));
  const std::string_view name = route ? tags("route") : tags("highway");
  const std::optional row = route ? route : look_up(profiles::highways, name);
  if (!row) {
    return std::nullopt;
  }
  const double usual = usual_speed(tags, name, row->at(column_));
  if (usual == 0) {
    return std::nullopt;
  }
  const bool is_given = speeds_.contains(std::string(name));

  // What is unreadable in one direction is so in the other, and counts once.
  const BothWays<bool> leads = is_impassable(tags) ? BothWays<bool>{} : directions(tags);
  const std::uint64_t unreadable = left_out_.unreadable_tags;
  Street street{.is_roundabout = is_roundabout(tags),
                .drives_on_left = tags("driving_side") == "left"};
  for (const std::size_t side : {0, 1}) {
    if (leads.at(side)) {
      left_out_.unreadable_tags = unreadable;
      street.speed.at(side) = speed(tags, direction_keys.at(side), usual, is_given || route);
      street.access.at(side) = street.speed.at(side) > 0
                                   ? access(tags, direction_keys.at(side), Access::open)
                                   : Access::closed;
    }
  }
  count_conditionals(tags);
  if (std::ranges::max(street.access) == Access::closed) {
    ++left_out_.closed_ways;
    return std::nullopt;
  }
  if (route) {
    street.duration = checked(tags("duration"), parse_duration(tags("duration"))).value_or(0);
  }
  const bool is_private =
      first_of({tags(keys_.front()), tags("motor_vehicle"), tags("access")}) == "private";
  const bool is_driveway =
      name == "service" && is_private && std::ranges::max(street.access) != Access::open;
  street.takes_places = !route && !is_driveway;
  return street;
}

std::optional<profiles::Access> Traveller::access_by(std::string_view value) const {
  std::optional<Access> widest;
  for (const std::string_view item : items_of(value)) {
    widest = std::max(widest, look_up(profiles::accesses, item));
  }
  return checked(value, widest);
}

std::optional<profiles::Access> Traveller::own_access(Tags tags, std::string_view direction) const {
  for (const std::string_view key : keys_) {
    if (const std::optional found = access_by(first_of({tags(key, direction), tags(key)}))) {
      return found;
    }
  }
  return std::nullopt;
}

profiles::Access Traveller::access(Tags tags, std::string_view direction, Access usual) const {
  const std::optional own = own_access(tags, direction);
  return own ? *own
             : access_by(first_of({tags("access", direction), tags("access")})).value_or(usual);
}

BothWays<bool> Traveller::directions(Tags tags) const {
  std::string_view oneway;
  for (const std::string_view key : keys_) {
    oneway = first_of({oneway, tags("oneway", key)});
  }
  const bool is_exempt =
      profile_ == Profile::foot || (profile_ == Profile::bicycle && has_contraflow_lane(tags));
  const bool is_implied = is_roundabout(tags) || tags("highway") == "motorway";
  const std::string_view implied = is_implied && !is_exempt ? "yes" : "no";
  static constexpr auto meanings = std::to_array<profiles::Row<BothWays<bool>>>({
      {"yes true 1", {true, false}},
      {"-1 reverse", {false, true}},
      {"no false 0 alternating", {true, true}},
      {"reversible", {false, false}},
  });
  oneway = first_of({oneway, is_exempt ? "" : tags("oneway"), implied});
  return checked(oneway, look_up(meanings, oneway)).value_or(BothWays<bool>{true, implied == "no"});
}

bool Traveller::is_impassable(Tags tags) const {
  const std::string_view works = tags("construction");
  return tags("impassable") == "yes" || (!works.empty() && !is_among(works, "no minor widening")) ||
         (profile_ == Profile::car && (tags("area") == "yes" || tags("highway") == "steps" ||
                                       tags("service") == "emergency_access")) ||
         is_too_small(tags);
}

bool Traveller::is_too_small(Tags tags) const {
  return profile_ == Profile::car && std::ranges::any_of(profiles::car_sizes, [&](const auto& row) {
           const std::string_view value = tags(row.values);
           return !value.empty() &&
                  checked(value, parse_size(value)).value_or(profiles::any) < row.meaning;
         });
}

/// A speed that `is_given` is only ever lowered.
double Traveller::speed(Tags tags, std::string_view direction, double usual, bool is_given) const {
  const std::string_view posted = first_of({tags("maxspeed", direction), tags("maxspeed")});
  std::optional limit = checked(posted, parse_speed_limit(posted));
  for (const std::string_view key : {"source:maxspeed", "maxspeed:type"}) {
    limit = limit ? limit : parse_speed_limit(tags(key));
  }
  if (const std::optional advised = parse_speed_limit(tags("maxspeed:advisory"))) {
    limit = std::min(*advised, limit.value_or(*advised));
  }
  double speed = usual;
  if (limit) {
    speed = profile_ == Profile::car && !is_given ? profiles::share_of_limit * *limit
                                                  : std::min(usual, *limit);
  }
  for (const std::string_view key : {"surface", "tracktype", "smoothness"}) {
    if (const std::optional most = look_up(profiles::surfaces, tags(key))) {
      speed = std::min(speed, most->at(column_));
    }
  }
  const bool is_pushed =
      profile_ == Profile::bicycle && (tags("bicycle") == "dismount" || tags("highway") == "steps");
  return is_pushed ? std::min(speed, profiles::pushing_speed) : speed;
}

std::optional<Obstacle> Traveller::obstacle(Tags tags) const {
  Obstacle obstacle;
  // At a crossing, access tags speak of those who cross the street.
  if (!tags("barrier").empty() && tags("highway") != "crossing") {
    count_conditionals(tags);
    const std::optional own = own_access(tags);
    const std::optional granted = own ? own : access_by(tags("access"));
    const double seconds = barrier_seconds(tags);
    const bool slips_past =
        profile_ != Profile::car &&
        (own == Access::open || is_among(tags("barrier"), profiles::barriers_with_gaps));
    const bool is_locked_out = tags("locked") == "yes" && !slips_past;
    // A permissive estate's bollard still stops a car, unless its tags name cars.
    const bool is_blocked = is_locked_out || is_too_small(tags) ||
                            (std::isinf(seconds) && !own && tags("access") != "yes");
    obstacle.access = is_blocked ? Access::closed : granted.value_or(Access::open);
    obstacle.seconds.fill(granted || is_blocked ? 0 : seconds);
  }
  if (tags("highway") == "traffic_signals") {
    const std::string_view only = tags("traffic_signals:direction");
    for (const std::size_t side : {0, 1}) {
      obstacle.seconds.at(side) +=
          only == direction_keys.at(1 - side) ? 0 : profiles::signal_seconds;
    }
  }
  const bool matters = obstacle.access != Access::open || std::ranges::max(obstacle.seconds) > 0;
  return matters ? std::optional(obstacle) : std::nullopt;
}

double Traveller::barrier_seconds(Tags tags) const {
  if (tags("bollard") == "rising" || is_among(tags("kerb"), "lowered flush")) {
    return 0;
  }
  return look_up(profiles::barriers, tags("barrier"))
      .value_or(profiles::other_barriers)
      .at(column_);
}

std::optional<Rule> Traveller::restriction(Tags tags) const {
  const auto names_traveller = [&](std::string_view key) {
    return std::ranges::count(keys_, key) > 0;
  };
  constexpr std::string_view type = "restriction";
  if (!tags("type").starts_with(type) ||
      std::ranges::any_of(items_of(tags("except")), names_traveller)) {
    return std::nullopt;
  }
  std::string_view kind;
  for (const std::string_view subkey : keys_) {
    kind = first_of({kind, tags(type, subkey)});
  }
  // An older form is `type=restriction:hgv`.
  const std::string_view whose = tags("type").substr(type.size());
  const bool is_meant =
      whose.empty() ? profile_ != Profile::foot : names_traveller(whose.substr(1));
  kind = first_of({kind, is_meant ? tags(type) : ""});
  if (is_meant || !kind.empty()) {
    count_conditionals(tags);
  }
  if (kind.starts_with("only_") || (kind.starts_with("no_") && !kind.ends_with("_on_red"))) {
    return kind.starts_with("only_") ? Rule::only : Rule::no;
  }
  left_out_.unreadable_tags += kind.empty() ? 0 : 1;
  return std::nullopt;
}

void Traveller::count_conditionals(Tags tags) const {
  left_out_.conditional_tags += std::ranges::count_if(tags.all, [](const Tag& tag) {
    return tag.key.ends_with(":conditional") || tag.key == "hour_on" || tag.key == "day_on";
  });
}

}  // namespace detail::io
}  // namespace gpusssp
