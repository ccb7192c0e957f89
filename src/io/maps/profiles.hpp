#pragma once

// The facts of the profiles. Who may go where follows the OpenStreetMap wiki's pages "Key:access"
// and "OSM tags for routing/Access restrictions"; speeds and delays are those of OSRM.

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace gpusssp::detail::io::profiles {

/// For a car, a bicycle and a pedestrian, as `Profile` numbers them.
template <class Value>
using Each = std::array<Value, 3>;

template <class Value>
struct Row {
  /// Tag values, with spaces between them.
  std::string_view values;
  Value meaning;
};

inline constexpr double any = std::numeric_limits<double>::infinity();

// clang-format off

/// km/h by `highway`. Zero keeps a class closed, except where a way's tags invite the traveller.
inline constexpr auto highways = std::to_array<Row<Each<double>>>({
    {"motorway",                           {90,  0, 0}},
    {"motorway_link",                      {45,  0, 0}},
    {"trunk",                              {85, 15, 5}},
    {"trunk_link",                         {40, 15, 5}},
    {"primary",                            {65, 15, 5}},
    {"primary_link",                       {30, 15, 5}},
    {"secondary",                          {55, 15, 5}},
    {"secondary_link",                     {25, 15, 5}},
    {"tertiary",                           {40, 15, 5}},
    {"tertiary_link",                      {20, 15, 5}},
    {"unclassified residential",           {25, 15, 5}},
    {"service",                            {15, 15, 5}},
    {"living_street",                      {10, 15, 5}},
    {"road",                               { 0, 15, 5}},
    {"track",                              { 0, 12, 5}},
    {"path",                               { 0, 13, 5}},
    {"cycleway",                           { 0, 15, 0}},
    {"footway pedestrian steps",           { 0,  0, 5}},
    {"platform corridor elevator",         { 0,  0, 5}},
    {"bridleway busway",                   { 0,  0, 0}},
});
/// The same by `route`, where no `duration` is given.
inline constexpr auto routes = std::to_array<Row<Each<double>>>({
    {"ferry",                              { 5,  5,  5}},
    {"shuttle_train",                      {10,  0,  0}},
});
inline constexpr Each<double> invited_speed{10, 15, 5};
/// For `bicycle=dismount`.
inline constexpr double pushing_speed = 4;
/// A car goes at this share of a speed limit, whatever the class.
inline constexpr double share_of_limit = 0.8;

/// The most km/h, by `surface`, `tracktype` or `smoothness`.
inline constexpr auto surfaces = std::to_array<Row<Each<double>>>({
    {"cement intermediate",                {80, any, any}},
    {"compacted",                          {80,  10, any}},
    {"fine_gravel",                        {80,  10, 3.75}},
    {"grade1",                             {60, any, any}},
    {"paving_stones metal bricks",         {60,  10, any}},
    {"grade2 bad tartan",                  {40, any, any}},
    {"wood ground",                        {40,  10, any}},
    {"sett",                               {40,   9, any}},
    {"dirt",                               {40,   8, any}},
    {"unpaved grass grass_paver",          {40,   6, any}},
    {"gravel pebblestone",                 {40,   6, 3.75}},
    {"grade3 clay snow",                   {30, any, any}},
    {"cobblestone unhewn_cobblestone",     {30,   7, any}},
    {"grade4",                             {25, any, any}},
    {"grade5 very_bad stone rocky ice",    {20, any, any}},
    {"earth",                              {20,   6, any}},
    {"sand",                               {20,   3, 2.5}},
    {"horrible",                           {10,  10, any}},
    {"mud",                                {10,   3, 2.5}},
    {"very_horrible",                      { 5,   5, any}},
    {"impassable",                         { 0,   0, any}},
});

/// Speed limits in words, in km/h. The first row that fits holds, with or without a country.
inline constexpr auto limits = std::to_array<Row<double>>({
    {"none de:motorway bg:motorway pl:motorway",                                    140},
    {"be:motorway ch:motorway es:motorway pt:motorway pl:expressway",               120},
    {"gb:nsl_dual gb:motorway uk:nsl_dual uk:motorway",                         112.654},
    {"by:motorway no:motorway ru:motorway",                                         110},
    {"at:rural de:rural za:rural at:trunk ch:trunk nl:trunk ro:trunk",              100},
    {"gb:nsl_single uk:nsl_single",                                              96.561},
    {"ch:rural dk:rural fr:rural nl:rural no:rural",                                 80},
    {"by:urban ru:urban za:urban",                                                   60},
    {"ru:living_street",                                                             20},
    {"walk living_street",                                                            7},
    {"urban",                                                                        50},
    {"rural",                                                                        90},
    {"trunk",                                                                       110},
    {"motorway",                                                                    130},
});

/// The keys that grant or deny access, from the most specific on. All but `access` also name the
/// traveller in `oneway:*`, `restriction:*` and `except`.
inline constexpr auto car_keys = std::to_array<std::string_view>({"motorcar", "motor_vehicle", "vehicle"});
inline constexpr auto bicycle_keys = std::to_array<std::string_view>({"bicycle", "vehicle"});
inline constexpr auto foot_keys = std::to_array<std::string_view>({"foot"});

enum class Access : std::uint8_t { closed, destination, open };

inline constexpr auto accesses = std::to_array<Row<Access>>({
    {"yes permissive designated official public discouraged dismount optional_sidepath", Access::open},
    {"destination private delivery customers permit residents unknown",                  Access::destination},
    {"no agricultural forestry emergency military restricted use_sidepath",              Access::closed},
    {"psv bus taxi share_taxi minibus",                                                  Access::closed},
});

/// Seconds to pass a `barrier` that has no access tag; `any` is never.
inline constexpr auto barriers = std::to_array<Row<Each<double>>>({
    {"no entrance toll_booth border_control cattle_grid sally_port arch",  {  0,   0,   0}},
    {"height_restrictor",                                                  {  0,   0,   0}},
    {"gate lift_gate",                                                     { 60,   0,   0}},
    {"stile turnstile full-height_turnstile kissing_gate",                 {any, any,   0}},
    {"yes wall fence hedge",                                               {any, any, any}},
});
/// Such as `bollard`, `block` and `cycle_barrier`.
inline constexpr Each<double> other_barriers{any, 0, 0};
/// With `locked=yes` a barrier needs a key, by the wiki's "Key:locked", and so stops every car. One
/// can walk or cycle round these, and round any whose own tag, such as `foot=yes`, says so.
inline constexpr std::string_view barriers_with_gaps =
    "lift_gate swing_gate bollard block chain rope bar height_restrictor";

/// What a car needs of `maxheight` and `maxwidth` in metres, and of `maxweight` in tonnes.
inline constexpr auto car_sizes = std::to_array<Row<double>>({
    {"maxheight", 2}, {"maxwidth", 1.9}, {"maxweight", 2},
});

inline constexpr double signal_seconds = 2;
inline constexpr Each<double> u_turn_seconds{20, 20, 0};

/// Seconds for a turn at a junction, by every 15 degrees from straight on to all the way back.
using Delays = std::array<double, 13>;
inline constexpr Each<Delays> to_the_kerb{{
    {0, 0,   0,   0.1, 0.4, 0.9, 2.1, 3.9, 5.6, 6.7, 7.2, 7.4, 7.5},
    {0, 0,   0.1, 0.3, 0.5, 0.7, 1.1, 1.5, 1.9, 2.4, 3.0, 3.6, 4.3},
    {},
}};
inline constexpr Each<Delays> across_traffic{{
    {0, 0.2, 0.7, 1.5, 3.0, 5.1, 7.3, 8.6, 9.2, 9.4, 9.5, 9.5, 9.5},
    {0, 0.1, 0.2, 0.5, 0.9, 1.5, 2.1, 2.9, 3.7, 4.7, 5.8, 7.1, 8.4},
    {},
}};

// clang-format on

}  // namespace gpusssp::detail::io::profiles
