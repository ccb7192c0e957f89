#include "io/tables/column_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/text/lines.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

// Lists of words, with spaces between.
constexpr std::string_view tail_words = "from source src start origin orig";
constexpr std::string_view head_words = "to target dst dest destination end";
constexpr std::string_view weight_words =
    "weight weights wt cost length len distance dist duration time traveltime seconds minutes "
    "hours km miles meters metres";
constexpr std::string_view no_weight_words =
    "id key osmid fid gid uid code timestamp tstamp ts date datetime epoch unixtime "
    "year created at type label name layer class category oneway";

bool is_among(std::string_view word, std::string_view list) {
  for (Fields words(list); !words.at_end();) {
    if (words.next() == word) {
      return true;
    }
  }
  return false;
}

bool has_word(std::span<const std::string> words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

std::string joined(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    text += word;
  }
  return text;
}

/// Neo4j writes `km:int`, `:START_ID(Place)` and `person:END_ID`.
std::string_view without_annotations(std::string_view name) {
  name = trim(name.substr(0, name.find('(', 1)));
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

/// Without a closing "id", "node" or "vertex".
std::string stem_of(std::string_view name) {
  std::string stem = plain_name(name);
  for (const std::string_view suffix : {"id", "node", "vertex"}) {
    if (stem.ends_with(suffix)) {
      stem.resize(stem.size() - suffix.size());
    }
  }
  return stem;
}

/// An end, and what a partner's name must share with this one's.
struct HalfPair {
  End end;
  std::string shared;
};

std::optional<HalfPair> half_pair(std::string_view name) {
  if (const std::optional end = end_named(name)) {
    return HalfPair{*end, ""};
  }
  const std::string stem = stem_of(name);
  for (const std::string_view pair : {"uv", "od"}) {
    if (stem.size() == 1 && pair.find(stem) != std::string_view::npos) {
      return HalfPair{pair.starts_with(stem) ? End::tail : End::head, concat(' ', pair)};
    }
  }
  std::vector<std::string> words = words_of(name);
  const auto take = [&](std::string_view list) {
    return std::erase_if(words, [&](const std::string& word) { return is_among(word, list); });
  };
  const std::size_t tails = take(tail_words);
  if (tails + take(head_words) != 1 ||
      has_word(words, "time date timestamp year lat lon lng latitude longitude x y port")) {
    return std::nullopt;
  }
  return HalfPair{tails == 1 ? End::tail : End::head, joined(words)};
}

std::vector<std::size_t> columns_named(std::span<const std::string> names, std::string_view name) {
  const auto matches = [&](const auto& spell) {
    const auto wanted = spell(name);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < names.size() && !wanted.empty(); ++column) {
      if (spell(names[column]) == wanted) {
        columns.push_back(column);
      }
    }
    return columns;
  };
  std::vector found = matches(trim);
  if (found.empty()) {
    found = matches([](std::string_view text) { return lower_case(trim(text)); });
  }
  return found.empty() ? matches(plain_name) : found;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_letter_or_digit = [&](char c) {
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || (c & 0x80) != 0;
  };
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : without_annotations(name)) {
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

std::string plain_name(std::string_view name) {
  return joined(words_of(name));
}

std::optional<End> end_named(std::string_view name) {
  const std::string stem = stem_of(name);
  const std::string whole = plain_name(name);
  if (is_among(stem, tail_words) || is_among(stem, "tail init node1 id1 nodefrom") ||
      is_among(whole, "anode fnode")) {
    return End::tail;
  }
  if (is_among(stem, head_words) || is_among(stem, "head node2 id2 nodeto") ||
      is_among(whole, "bnode tnode termnode")) {
    return End::head;
  }
  return std::nullopt;
}

std::optional<End> end_suggested(std::string_view name) {
  const std::optional half = half_pair(name);
  // A lone letter suggests nothing: `v,w` runs from v.
  return half && !half->shared.starts_with(' ') ? std::optional(half->end) : std::nullopt;
}

std::optional<EndColumns> find_ends(std::span<const std::string> names) {
  std::map<std::string, std::array<std::vector<std::size_t>, 2>> groups;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (const std::optional half = half_pair(names[column])) {
      groups[half->shared].at(static_cast<std::size_t>(half->end)).push_back(column);
    }
  }
  std::vector<EndColumns> pairs;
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
    if (shared.empty()) {
      break;  // plain `from` and `to` outrank `from_name` and `to_name`
    }
  }
  return pairs.size() == 1 ? std::optional(pairs.front()) : std::nullopt;
}

bool names_weight(std::string_view name) {
  return has_word(words_of(name), weight_words) && !names_no_weight(name);
}

bool names_no_weight(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) {
    return false;
  }
  // A `cost_class` may be a cost, and `trips_per_year` is no year.
  return (is_among(words.back(), no_weight_words) &&
          !has_word(words, "weight cost length distance per")) ||
         is_among(joined(words), no_weight_words) || names_row_id(name);
}

bool names_row_id(std::string_view name) {
  return is_among(plain_name(name),
                  "id index idx key no nr fid gid eid objectid rowid edge edgeid link linkid arc "
                  "arcid unnamed0");
}

bool names_reverse_weight(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return is_among(joined(words), "rcost revcost reversecost") ||
         (has_word(words, "reverse rev backward backwards back bwd") &&
          has_word(words, weight_words));
}

Likelihood names_vertices(std::string_view name) {
  const std::string whole = plain_name(name);
  if (end_named(name) || is_among(whole, "vertex vertexid vertices vid node nodeid nodes osmid")) {
    return Likelihood::surely;
  }
  const bool is_usual =
      is_among(whole, "id ids x u v v1 sources targets origins destinations") ||
      is_among(stem_of(name),
               "zone taz label name station stop depot site facility place location");
  return is_usual ? Likelihood::perhaps : Likelihood::no;
}

std::size_t Columns::find(std::string_view column) const {
  if (const std::optional position = parse<std::size_t>(column)) {
    if (*position == 0 || *position > names.size() - uncounted) {
      throw InputError(concat("there is no column ", column, "; positions run from 1 to ",
                              names.size() - uncounted));
    }
    return *position - 1 + uncounted;
  }
  const std::vector matches = columns_named(names, column);
  if (matches.size() != 1) {
    std::string all;
    for (const std::string& name : names) {
      append(all, all.empty() || name.empty() ? "" : ",", name);
    }
    throw InputError(concat("there ", matches.empty() ? "is no column" : "are several columns",
                            " named ", quote(column), " among ", quote(all)));
  }
  return matches.front();
}

bool Columns::has(std::string_view column) const {
  return is_position(column) || !columns_named(names, column).empty();
}

std::string Columns::spell(std::size_t column) const {
  const std::string& name = names.at(column);
  return name.empty() || is_position(name) ? concat(column + 1 - uncounted) : printable(name);
}

bool is_position(std::string_view column) {
  return parse<std::size_t>(column).has_value();
}

}  // namespace gpusssp::detail::io
