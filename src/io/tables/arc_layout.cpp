#include "io/tables/arc_layout.hpp"

#include <algorithm>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/text/lines.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

using Kind = DirectionColumn::Kind;

std::optional<Kind> kind_of(const Columns& columns, std::size_t column) {
  const std::string name = plain_name(columns.names[column]);
  const auto is_gephis = [](const std::string& cell) {
    return is_among(lower_case(cell), "directed undirected mutual");
  };
  if (is_among(name, "directed isdirected") ||
      (name == "type" && columns.any_cell(column, is_gephis))) {
    return Kind::directed;
  }
  if (is_among(name, "oneway isoneway")) {
    return Kind::one_way;
  }
  if (is_among(name,
               "twoway istwoway bidirectional isbidirectional bidir bothways bothdirections "
               "undirected")) {
    return Kind::two_way;
  }
  return is_among(name, "direction dir") ? std::optional(Kind::sign) : std::nullopt;
}

std::optional<std::size_t> named_reverse_of(std::size_t column, const Cells& names) {
  const auto back = std::ranges::find_if(
      names, [&](const std::string& name) { return names_reverse_of(names[column], name); });
  return back == names.end() ? std::nullopt : std::optional<std::size_t>(back - names.begin());
}

/// The "(Place)" of Neo4j's `:START_ID(Place)`.
std::string_view id_space(std::string_view name) {
  const std::size_t mark = name.find("_ID(");
  return mark == std::string_view::npos ? "" : name.substr(mark + 3);
}

/// The columns that tell of the rows' directions, and so hold neither the ends nor the weight.
struct Signs {
  std::vector<DirectionColumn> directions;
  /// A weight for the way back, and one that has such a partner.
  std::optional<std::size_t> back;
  std::optional<std::size_t> paired;
  std::vector<std::size_t> columns;
};

Signs find_signs(const Columns& columns) {
  Signs signs;
  for (std::size_t column = 0; column < columns.names.size(); ++column) {
    if (const std::optional kind = kind_of(columns, column)) {
      signs.directions.push_back({column, *kind, columns.spell(column)});
      signs.columns.push_back(column);
    } else if (fit_as_weight(columns.names[column]) > Fit::unknown) {
      std::optional back = named_reverse_of(column, columns.names);
      signs.paired = back ? signs.paired.value_or(column) : signs.paired;
      back = has_word(columns.names[column], "reverse rev backward bwd") ? column : back;
      if (back) {
        signs.back = signs.columns.emplace_back(*back);
      }
    }
  }
  return signs;
}

void choose_directions(ArcLayout& layout, Signs signs, const Columns& columns) {
  if (layout.weight && !layout.reverse_weight) {
    layout.reverse_weight = named_reverse_of(*layout.weight, columns.names);
  }
  std::erase_if(signs.directions, [&](const DirectionColumn& each) {
    return each.column == layout.tail || each.column == layout.head ||
           each.column == layout.weight || (layout.reverse_weight && each.kind == Kind::directed);
  });
  if (signs.directions.size() > 1 && !layout.reverse_weight) {
    throw InputError(message(
        "both ", quote(signs.directions[0].name), " and ", quote(signs.directions[1].name),
        " give directions; drop one, or pass ", Option::directed, " or ", Option::undirected));
  }
  if (!signs.directions.empty()) {
    layout.direction = signs.directions.front();
    layout.direction->has_fallback = layout.reverse_weight.has_value();
  } else if (signs.back && !layout.reverse_weight) {
    const std::string back = columns.spell(*signs.back);
    throw InputError(
        message(quote(back), " says that rows lead back, but not at what weight; pass ",
                Option::reverse_weight, ", ", Option::directed, " or ", Option::undirected));
  }
}

}  // namespace

Ways DirectionColumn::ways_of(std::string_view cell) const {
  // In a shapefile `F` and `T` are forward and backward, while PostgreSQL's are false and true.
  const bool is_doubtful = kind == Kind::one_way && (cell == "F" || cell == "T");
  const std::string word = whole_number(cell).value_or(is_doubtful ? "" : plain_name(cell));
  const bool is_flag = kind != Kind::sign;
  const bool is_true = word == "1" || (is_flag && is_among(word, "true t yes y"));
  const bool is_false = word == "0" || (is_flag && is_among(word, "false f no n"));
  if ((kind == Kind::two_way ? is_false : is_true) || is_among(word, "directed forward oneway")) {
    return Ways::forward;
  }
  if ((kind == Kind::one_way || kind == Kind::sign) &&
      is_among(word, "-1 backward reverse reversed")) {
    return Ways::backward;
  }
  if (is_true || is_false || has_fallback ||
      is_among(word, "undirected mutual both twoway bidirectional")) {
    return Ways::both;
  }
  throw InputError(message("the direction ", quote(cell), " under ", quote(name),
                           " is not understood; pass ", Option::directed, " or ",
                           Option::undirected, " to ignore that column"));
}

bool DirectionColumn::lists_way_back(std::vector<VertexPair> streets) const {
  const auto key = [](VertexPair street) { return std::pair(street.source, street.target); };
  std::erase_if(streets, [](VertexPair street) { return street.source == street.target; });
  std::ranges::sort(streets, {}, key);
  const auto listed = std::ranges::count_if(streets, [&](VertexPair street) {
    return std::ranges::binary_search(streets, std::pair(street.target, street.source), {}, key);
  });
  if (listed != 0 && listed != std::ssize(streets)) {
    throw InputError(message("of the ", streets.size(), " rows that ", quote(name),
                             " calls two-way, only ", listed, " have a row for the way back; list ",
                             "all once or all twice, or pass ", Option::directed,
                             " to take the rows as they are"));
  }
  return listed != 0;
}

std::optional<std::size_t> ArcLayout::reverse_of(std::size_t column, const Columns& columns) const {
  if (column == weight) {
    return reverse_weight;
  }
  return reverse_weight || direction ? named_reverse_of(column, columns.names) : std::nullopt;
}

Shape arc_shape(const ReadOptions& options) {
  // Beside a reverse weight, even an unused weight says whether its arc is open.
  const bool is_ignored = options.unweighted && !options.reverse_weight;
  return {{{"FROM"}, {"TO"}, {"WEIGHT", fit_as_weight}},
          2,
          "two vertices and perhaps a weight",
          is_ignored ? Shape::Numbers::ignored : Shape::Numbers::optional};
}

ArcLayout choose_arc_layout(const Columns& columns, const Shape& shape,
                            const ReadOptions& options) {
  Signs signs = find_signs(columns);
  ArcLayout layout;
  if (options.reverse_weight) {
    layout.reverse_weight = signs.columns.emplace_back(columns.find(*options.reverse_weight));
  }
  const std::vector chosen = choose_columns(columns, shape, options.columns, signs.columns);
  layout.tail = chosen[0];
  layout.head = chosen[1];
  if (chosen.size() > 2) {
    layout.weight = chosen[2];
  } else if (options.unweighted) {
    layout.weight = signs.paired;
  }
  if (layout.reverse_weight && (!layout.weight || options.direction == Direction::undirected ||
                                std::ranges::count(chosen, *layout.reverse_weight) > 0)) {
    throw InputError(message(Option::reverse_weight, " needs a column of its own, beside that of ",
                             "the weights, and does not go with ", Option::undirected));
  }
  if (id_space(columns.names[layout.tail]) != id_space(columns.names[layout.head])) {
    throw InputError(
        "the two ends have different ID spaces, so one id may be two vertices; make the ids "
        "distinct, and take the spaces out of the header");
  }
  if (!options.direction) {
    choose_directions(layout, std::move(signs), columns);
  }
  return layout;
}

}  // namespace gpusssp::detail::io
