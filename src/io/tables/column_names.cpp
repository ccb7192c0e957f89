#include "io/tables/column_names.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "io/text/lines.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view tail_words = "from source src start origin orig";
constexpr std::string_view head_words = "to target dst dest destination end";
constexpr std::string_view identifier_words =
    "id key osmid fid gid uid code timestamp tstamp ts date datetime epoch unixtime year created "
    "at "
    "type label name layer class category";

/// Neo4j writes `km:int`, `:START_ID(Place)` and `person:END_ID`.
std::string_view without_annotations(std::string_view name) {
  name = trim(name.substr(0, std::min(name.find('(', 1), name.find("（", 1))));
  const std::size_t colon = name.rfind(':');
  if (colon == std::string_view::npos || colon == 0) {
    return name;
  }
  const std::string type = lower_case(name.substr(colon + 1));
  if (type == "start_id" || type == "end_id") {
    return name.substr(colon);
  }
  return is_among(type, "int long short byte float double string boolean") ? name.substr(0, colon)
                                                                           : name;
}

Words words_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_letter_or_digit = [&](char c) {
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || (c & 0x80) != 0;
  };
  Words words;
  char previous = ' ';
  for (const char c : canonical(without_annotations(name))) {
    if (is_letter_or_digit(c)) {
      if (!is_letter_or_digit(previous) || (is_lower(previous) && is_upper(c))) {
        words.emplace_back();
      }
      words.back() += lower_case({&c, 1});
    }
    previous = c;
  }
  return words;
}

std::string joined(const Words& words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

/// Removes the words that `list` has, and counts them.
std::size_t take(Words& words, std::string_view list) {
  return std::erase_if(words, [&](const std::string& word) { return is_among(word, list); });
}

/// Without a closing "id", "node" or "vertex".
std::string stem_of(std::string_view name) {
  std::string stem = plain_name(name);
  for (const std::string_view suffix : {"id", "node", "vertex"}) {
    stem.resize(stem.size() - (stem.ends_with(suffix) ? suffix.size() : 0));
  }
  return stem;
}

/// An end, and what a partner's name must share with this one's: nothing for `from` or `head`.
struct HalfPair {
  std::size_t end;
  std::string shared;
};

std::optional<HalfPair> half_pair(std::string_view name) {
  const std::string stem = stem_of(name);
  if (is_among(stem, tail_words) || is_among(stem, "tail init node1 id1 nodefrom") ||
      is_among(plain_name(name), "anode fnode nodea")) {
    return HalfPair{0, ""};
  }
  if (is_among(stem, head_words) || is_among(stem, "head node2 id2 nodeto") ||
      is_among(plain_name(name), "bnode tnode termnode nodeb")) {
    return HalfPair{1, ""};
  }
  for (const std::string_view pair : {"uv", "od"}) {
    if (stem.size() == 1 && pair.find(stem) != std::string_view::npos) {
      return HalfPair{pair.find(stem), concat(' ', pair)};
    }
  }
  Words words = words_of(name);
  const std::size_t tails = take(words, tail_words) + take(words, "o");
  const std::size_t heads = take(words, head_words) + take(words, "d");
  if (tails + heads != 1 ||
      has_word(name,
               "time date timestamp year lat lon lng latitude longitude x y port cost distance")) {
    return std::nullopt;
  }
  return HalfPair{heads, joined(words)};
}

/// As a number, a column fits as `named` if its name has one of the `words`.
Fit fit_as_number(std::string_view name, std::string_view words, Fit named) {
  const Words own = words_of(name);
  const std::optional half = half_pair(name);
  // A `cost_class` may be a cost, and `trips_per_year` is no year.
  const bool is_identifier = !own.empty() && (is_among(joined(own), identifier_words) ||
                                              (is_among(own.back(), identifier_words) &&
                                               !has_word(name, "weight cost length distance per")));
  if (is_identifier || names_row(name) || (half && half->shared.empty())) {
    return Fit::no;
  }
  return has_word(name, words) ? named : Fit::unknown;
}

Fit fit_as_coordinate(std::string_view name, std::string_view degrees, std::string_view axis) {
  const Fit as_axis = has_word(name, axis) ? Fit::likely : Fit::unknown;
  return has_word(name, degrees) ? Fit::surely : as_axis;
}

}  // namespace

std::string plain_name(std::string_view name) {
  return joined(words_of(name));
}

bool has_word(std::string_view name, std::string_view list) {
  Words words = words_of(name);
  return take(words, list) > 0;
}

std::optional<std::size_t> end_suggested(std::string_view name) {
  const std::optional half = half_pair(name);
  // A lone letter suggests nothing: `v,w` runs from v.
  return half && !half->shared.starts_with(' ') ? std::optional(half->end) : std::nullopt;
}

std::optional<std::array<std::size_t, 2>> find_ends(std::span<const std::string> names) {
  std::map<std::string, std::array<std::vector<std::size_t>, 2>> groups;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (const std::optional half = half_pair(names[column])) {
      groups[half->shared].at(half->end).push_back(column);
    }
  }
  std::vector<std::array<std::size_t, 2>> pairs;
  for (const auto& [shared, group] : groups) {
    const auto& [tails, heads] = group;
    if (tails.empty() || heads.empty()) {
      continue;
    }
    // In a knowledge graph the `head` comes first, and is where the arc starts.
    if (tails.size() > 1 || heads.size() > 1 ||
        (heads[0] < tails[0] && stem_of(names[heads[0]]) == "head")) {
      return std::nullopt;
    }
    pairs.push_back({tails[0], heads[0]});
    if (shared.empty() || shared.starts_with(' ')) {
      break;  // `from` and `to`, or `u` and `v`, outrank `from_name` and `to_name`
    }
  }
  return pairs.size() == 1 ? std::optional(pairs.front()) : std::nullopt;
}

bool names_row(std::string_view name) {
  return is_among(plain_name(name),
                  "id index idx key no nr fid gid eid objectid rowid edge edgeid link linkid arc "
                  "arcid unnamed0 timestamp");
}

bool names_reverse_of(std::string_view name, std::string_view back) {
  Words own = words_of(name);
  Words other = words_of(back);
  if (joined(own) == "cost" && is_among(joined(other), "rcost revcost reversecost")) {
    return true;
  }
  take(own, "forward fwd ab ft");
  return take(other, "reverse rev backward backwards back bwd ba tf") == 1 && !own.empty() &&
         own == other;
}

Fit fit_as_vertex(std::string_view name) {
  const std::string whole = plain_name(name);
  const std::optional half = half_pair(name);
  if ((half && half->shared.empty()) ||
      is_among(whole, "vertex vertexid vertices vid node nodeid nodes osmid stopid")) {
    return Fit::surely;
  }
  if (is_among(whole, "id ids u v v1 sources targets origins destinations") ||
      is_among(stem_of(name),
               "zone taz tract geo label name station stop depot site facility place location")) {
    return Fit::likely;
  }
  return whole == "x" ? Fit::perhaps : Fit::unknown;  // R's name for a bare vector
}

Fit fit_as_weight(std::string_view name) {
  const Fit fit = fit_as_number(
      name,
      "weight weights wt cost impedance length len distance dist duration time traveltime fftt "
      "seconds minutes hours km miles meters metres",
      plain_name(name) == "weight" ? Fit::surely : Fit::perhaps);
  const bool is_other_measure =
      has_word(name, "lanes capacity speed maxspeed width grade bearing lat lon lng");
  return fit == Fit::unknown && is_other_measure ? Fit::no : fit;
}

Fit fit_as_amount(std::string_view name) {
  return fit_as_number(name, "amount demand trips flow volume", Fit::surely);
}

Fit fit_as_value(std::string_view name) {
  return fit_as_number(name, "value amount count total jobs population pop",
                       plain_name(name) == "value" ? Fit::surely : Fit::perhaps);
}

Fit fit_as_longitude(std::string_view name) {
  return fit_as_coordinate(name, "longitude lon lng long", "x xcoord east easting");
}

Fit fit_as_latitude(std::string_view name) {
  return fit_as_coordinate(name, "latitude lat", "y ycoord north northing");
}

}  // namespace gpusssp::detail::io
