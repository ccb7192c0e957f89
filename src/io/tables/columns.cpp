#include "io/tables/columns.hpp"

#include <functional>
#include <optional>

#include <gpusssp/error.hpp>

#include "io/tables/number_style.hpp"
#include "io/text/formula_guard.hpp"
#include "io/text/table.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

std::string with_commas(const Cells& cells) {
  std::string text;
  for (const std::string& cell : cells) {
    append(text, text.empty() || cell.empty() ? "" : ",", cell);
  }
  return text;
}

std::vector<std::size_t> columns_named(const Cells& names, std::string_view name) {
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

template <std::size_t End>
Fit fit_as_end(std::string_view name) {
  const bool is_usual = end_suggested(name) == End || has_word(name, End == 0 ? "from" : "to");
  return is_usual ? Fit::surely : Fit::unknown;
}

Fit fit_as_via(std::string_view name) {
  const bool is_usual = has_word(name, "via through thru at junction intersection middle") ||
                        is_among(plain_name(name), "node nodeid vertex");
  return is_usual ? Fit::surely : Fit::unknown;
}

/// Under another name, such as `banned` or `allowed`, a number need not be a cost.
Fit fit_as_turn_cost(std::string_view name) {
  const Fit fit = has_word(name, "cost costs penalty delay") ? Fit::surely : fit_as_weight(name);
  return fit == Fit::unknown && !name.empty() ? Fit::no : fit;
}

class Chooser {
 public:
  Chooser(const Columns& columns, const Shape& shape, std::span<const std::size_t> reserved)
      : columns_(columns), names_(columns.names), shape_(shape), chosen_(shape.roles.size()) {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const bool is_filled = columns.any_cell(column, std::not_fn(&std::string::empty));
      if (std::ranges::count(reserved, column) == 0 &&
          (!names_[column].empty() || (is_filled && (column > 0 || !has_header_)))) {
        free_.push_back(column);
      }
    }
  }

  std::vector<std::size_t> choose(std::span<const std::string> given) && {
    take_given(given);
    if (const std::optional ends = find_ends(names_);
        ends && is_pair() && open_vertex_roles() == 2) {
      take(0, ends->front());
      take(1, ends->back());
    }
    if (shape_.numbers == Shape::Numbers::ignored && open_vertex_roles() == 0) {
      chosen_.resize(shape_.vertex_roles);
    }
    for (std::size_t role = chosen_.size(); role-- > (is_pair() ? 2 : 0);) {
      take_by_name(role);
    }
    take_by_position();
    std::vector<std::size_t> result;
    for (const std::optional column : chosen_) {
      if (column) {
        result.push_back(*column);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] Option option() const {
    if (shape_.vertex_roles == 0) {
      return Option::place_columns;
    }
    return shape_.ids == nullptr ? Option::columns : Option::query_columns;
  }

  [[nodiscard]] bool is_pair() const { return shape_.vertex_roles == 2; }

  [[nodiscard]] std::size_t open_vertex_roles() const {
    return std::ranges::count(std::span(chosen_).first(shape_.vertex_roles),
                              std::optional<std::size_t>());
  }

  void take(std::size_t role, std::size_t column) {
    if (std::ranges::count(chosen_, column) > 0) {
      throw InputError(message(option(), " names one column twice"));
    }
    chosen_[role] = column;
    std::erase(free_, column);
  }

  void take_given(std::span<const std::string> given) {
    if (given.size() == shape_.vertex_roles && shape_.numbers != Shape::Numbers::required) {
      chosen_.resize(given.size());
    }
    if (!given.empty() && given.size() != shape_.vertex_roles && given.size() != chosen_.size()) {
      throw InputError(message(option(), " takes the columns of ", shape_.row));
    }
    for (std::size_t role = 0; role < given.size(); ++role) {
      if (!given[role].empty()) {
        take(role, columns_.find(given[role]));
      }
    }
  }

  /// That of the name, unless the cells belie it.
  [[nodiscard]] Fit fit(std::size_t role, std::size_t column) const {
    const Fit named = shape_.roles[role].fit(names_[column]);
    const auto none = [&](const auto& test) {
      return !columns_.rows.empty() && !columns_.any_cell(column, test);
    };
    if (role < shape_.vertex_roles) {
      const auto is_vertex = [&](const std::string& cell) { return shape_.is_vertex(cell); };
      return named == Fit::likely && none(is_vertex) ? Fit::unknown : named;
    }
    // A log's `time` counts the seconds since 1970.
    static constexpr double year_1973 = 1e8;
    const bool is_clock = plain_name(names_[column]) == "time" && none([](const std::string& cell) {
                            return parse<double>(cell) < year_1973;
                          });
    return is_clock || (has_header_ && named == Fit::unknown && none(is_numeric)) ? Fit::no : named;
  }

  [[nodiscard]] std::optional<std::size_t> best_named(std::size_t role) const {
    const auto best =
        std::ranges::max_element(free_, {}, [&](std::size_t column) { return fit(role, column); });
    return best != free_.end() && fit(role, *best) > Fit::unknown ? std::optional(*best)
                                                                  : std::nullopt;
  }

  void take_by_name(std::size_t role) {
    const std::optional best = chosen_[role] ? std::nullopt : best_named(role);
    if (!best) {
      return;
    }
    const Fit best_fit = fit(role, *best);
    const auto count = [&](Fit wanted) -> std::size_t {
      return std::ranges::count(free_, wanted, [&](std::size_t each) { return fit(role, each); });
    };
    // Beside `length`, numbers under an unknown name may be the times that were meant.
    if (count(best_fit) > 1 ||
        (best_fit == Fit::perhaps && count(Fit::unknown) > open_vertex_roles())) {
      ask();
    }
    take(role, *best);
  }

  void take_by_position() {
    std::vector<std::size_t> open;
    for (std::size_t role = 0; role < chosen_.size(); ++role) {
      if (!chosen_[role]) {
        open.push_back(role);
      }
    }
    if (open.empty()) {
      return;
    }
    std::vector rest = free_;
    if (open_vertex_roles() == 0) {
      std::erase_if(rest, [&](std::size_t column) { return fit(open[0], column) == Fit::no; });
    }
    if (shape_.numbers != Shape::Numbers::required && free_.size() == open_vertex_roles()) {
      open.resize(free_.size());
    }
    if (rest.size() != open.size() || (has_header_ && names_object(open, rest))) {
      ask();
    }
    for (std::size_t index = 0; index < open.size(); ++index) {
      take(open[index], rest[index]);
    }
  }

  /// `id,a,b` must not be read as the arc from `id` to `a`, nor `beds,ward` as a vertex `beds`.
  [[nodiscard]] bool names_object(std::span<const std::size_t> roles,
                                  std::span<const std::size_t> columns) const {
    if (shape_.vertex_roles == 1) {
      const auto is_no_vertex = [&](const std::string& cell) { return !shape_.is_vertex(cell); };
      return roles.size() > 1 &&
             (shape_.roles.size() > 2 || !columns_.any_cell(columns[1], is_no_vertex));
    }
    if (!is_pair()) {
      // Only names tell a longitude from a latitude, and a turn's order is sure only as a whole.
      return shape_.vertex_roles == 0 || names_row(names_[columns[0]]) ||
             (roles.size() > 1 && !std::ranges::equal(roles, columns));
    }
    // An index that does not count may hold the tails.
    if (roles.size() == 2 && names_.size() == 3 && names_[0].empty() && columns_.uncounted == 0 &&
        !columns_.rows.empty() && columns_.rows[0][0] != "0" && !columns_.rows[0][0].empty()) {
      return true;
    }
    for (std::size_t index = 0; index < roles.size(); ++index) {
      const std::size_t role = roles[index];
      const std::string& name = names_[columns[index]];
      const bool is_ignored = shape_.numbers == Shape::Numbers::ignored && !end_suggested(name);
      if (role < 2
              ? end_suggested(name).value_or(role) != role || (names_row(name) && roles.size() > 2)
              : fit(role, columns[index]) == Fit::no && !is_ignored) {
        return true;
      }
    }
    return false;
  }

  [[noreturn]] void ask() const {
    if (names_.size() < shape_.vertex_roles ||
        (shape_.numbers == Shape::Numbers::required && names_.size() < chosen_.size())) {
      throw InputError(message("expected ", shape_.row,
                               ", between commas, semicolons, tabs or spaces", shape_.advice));
    }
    Cells example;
    for (std::size_t role = 0; role < chosen_.size(); ++role) {
      const bool is_end = is_pair() && role < 2;
      const std::optional column = chosen_[role] || is_end ? chosen_[role] : best_named(role);
      const auto may_fit = [&](std::size_t each) { return fit(role, each) != Fit::no; };
      if (column || is_end || shape_.numbers == Shape::Numbers::required ||
          std::ranges::any_of(free_, may_fit)) {
        example.emplace_back(column ? columns_.spell(*column) : shape_.roles[role].name);
      }
    }
    throw InputError(message("it is unclear which of the ", names_.size(), " columns ",
                             has_header_ ? quote(with_commas(names_)) + ' ' : "", "hold ",
                             shape_.row, "; choose with, say, ",
                             Remedy{option(), with_commas(example)}, shape_.advice));
  }

  const Columns& columns_;
  const Cells& names_;
  const Shape& shape_;
  bool has_header_ = filled_width(names_) > 0;
  std::vector<std::optional<std::size_t>> chosen_;
  /// All but those chosen, reserved or empty, and an unnamed first column, which is an index.
  std::vector<std::size_t> free_;
};

}  // namespace

std::size_t Columns::find(std::string_view column) const {
  const std::optional position = parse<std::size_t>(column);
  if (position && *position - 1 < names.size() - uncounted) {
    return *position - 1 + uncounted;
  }
  const std::vector matches = columns_named(names, column);
  if (matches.size() == 1) {
    return matches.front();
  }
  const std::string header = with_commas(names);
  if (position || header.empty()) {
    throw InputError(concat("there is no column ", quote(column), position ? "" : ", nor a header",
                            "; positions run from 1 to ", names.size() - uncounted));
  }
  throw InputError(message("there ", matches.empty() ? "is no column" : "are several columns",
                           " named ", quote(column), " among ", quote(header),
                           encoding_advice(header)));
}

bool Columns::has(std::string_view column) const {
  return !columns_named(names, column).empty();
}

std::string Columns::spell(std::size_t column) const {
  const std::string& name = names.at(column);
  return name.empty() || is_position(name) ? concat(column + 1 - uncounted) : printable(name);
}

bool Columns::holds_numbers(std::size_t column) const {
  return any_cell(column, is_numeric) && !any_cell(column, [](const std::string& cell) {
           return !cell.empty() && !means_missing(cell) && !is_numeric(cell);
         });
}

bool is_position(std::string_view column) {
  return parse<std::size_t>(column).has_value();
}

bool Shape::is_vertex(std::string_view cell) const {
  return ids != nullptr && ids->find(without_formula_guard(cell));
}

bool Shape::is_named_by(const Cells& header) const {
  const auto is_usual = [](const std::string& name) { return fit_as_vertex(name) > Fit::unknown; };
  return vertex_roles == 2 ? find_ends(header).has_value() : std::ranges::any_of(header, is_usual);
}

Shape turn_shape(const VertexIds* ids) {
  return {.roles = {{"FROM", fit_as_end<0>},
                    {"VIA", fit_as_via},
                    {"TO", fit_as_end<1>},
                    {"COST", fit_as_turn_cost, true}},
          .vertex_roles = 3,
          .row = "a from, a via and a to vertex, and a cost or inf",
          .ids = ids};
}

std::vector<std::size_t> choose_columns(const Columns& columns, const Shape& shape,
                                        std::span<const std::string> given,
                                        std::span<const std::size_t> reserved) {
  return Chooser(columns, shape, reserved).choose(given);
}

}  // namespace gpusssp::detail::io
