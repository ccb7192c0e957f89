// The caller's choice decides first, then a header's names, and then positions.

#include "io/tables/table_layout.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/bytes/input_file.hpp"
#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

using Header = TableLayout::Header;

constexpr std::size_t weighted_width = 3;

class LayoutDetector {
 public:
  LayoutDetector(const TableSample& sample, const ReadOptions& options)
      : sample_(sample), options_(options), first_row_(sample.rows.front().cells) {}

  TableLayout detect() && {
    drop_padding();
    find_header();
    layout_.take_given_columns(options_);
    find_direction();
    if (options_.columns.empty()) {
      choose_columns();
    }
    check_roles();
    layout_.bare_na_is_missing = ends_are_numbers_or_quoted();
    return std::move(layout_);
  }

 private:
  [[nodiscard]] const Cells& names() const { return layout_.columns.names; }
  [[nodiscard]] const Cells& attributes() const { return sample_.dialect.attributes; }

  [[nodiscard]] std::span<const SampleRow> arc_rows() const {
    return layout_.header == Header::first_row ? sample_.later_rows() : sample_.rows;
  }

  /// Whether `test` holds for any of the sample's cells in that column.
  template <class Test>
  [[nodiscard]] static bool any_cell(std::span<const SampleRow> rows, std::size_t column,
                                     const Test& test) {
    return std::ranges::any_of(rows, [&](const SampleRow& row) {
      return column < row.cells.size() && test(row.cells[column]);
    });
  }

  /// Spreadsheets pad rows with empty cells, but `1,2,` is an arc whose weight is missing.
  void drop_padding() {
    const std::size_t least = sample_.dialect.delimiter == '\t' ? 0 : weighted_width;
    while (options_.columns.empty() && attributes().empty() && first_row_.size() > least &&
           first_row_.back().empty()) {
      first_row_.pop_back();
    }
    if (first_row_.size() < 2 + attributes().size()) {
      throw InputError(
          "an edge list needs two columns, between commas, semicolons, tabs or spaces");
    }
  }

  [[nodiscard]] Cells wanted_names() const {
    Cells wanted = options_.columns;
    wanted.insert(wanted.end(), options_.kept_columns.begin(), options_.kept_columns.end());
    if (options_.reverse_weight) {
      wanted.push_back(*options_.reverse_weight);
    }
    std::erase_if(wanted, is_position);
    return wanted;
  }

  void find_header() {
    Columns& columns = layout_.columns;
    columns.names.resize(first_row_.size());
    if (!attributes().empty()) {
      std::ranges::copy_backward(attributes(), columns.names.end());
      layout_.has_attributes = true;
      layout_.header = options_.header == true ? Header::first_row : Header::none;
      return;
    }
    const Cells wanted = wanted_names();
    const auto has_wanted = [&](const Cells& names) {
      return std::ranges::all_of(
          wanted, [in = Columns{names}](const std::string& name) { return in.has(name); });
    };
    const std::optional comment = sample_.comment_header(first_row_.size());
    const bool comment_fits =
        comment && (wanted.empty() ? is_header_comment(*comment) : has_wanted(*comment));
    const auto guess = [&] {
      return wanted.empty() ? first_row_is_header() : !comment_fits || has_wanted(first_row_);
    };
    if (options_.header ? *options_.header : guess()) {
      layout_.header = Header::first_row;
      columns = {first_row_, sample_.has_row_names ? 1U : 0U};
    } else if (comment_fits) {
      layout_.header = Header::last_comment;
      columns.names = *comment;
    } else if (!wanted.empty()) {
      throw InputError(message("without a header, ", Option::columns, " must give positions"));
    }
  }

  /// Prose such as "# edges from to" can have the right number of words.
  [[nodiscard]] bool is_header_comment(const Cells& words) const {
    const std::optional ends = find_ends(words);
    const bool is_delimited = sample_.comments.back().find_first_of(",;\t") != std::string::npos;
    if (!ends) {
      return is_delimited && std::ranges::any_of(words, names_weight) &&
             std::ranges::none_of(words, [](const std::string& word) {
               return word.empty() || word.find(' ') != std::string::npos;
             });
    }
    for (std::size_t column = 0; column < words.size() && !is_delimited; ++column) {
      if (column != ends->tail && column != ends->head && !names_weight(words[column]) &&
          !names_no_weight(words[column])) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool first_row_is_header() const {
    if (sample_.has_row_names || (first_row_.front().empty() && sample_.first_row_counts(1))) {
      return true;
    }
    TableLayout guess{.columns = {Cells(first_row_.size())}};
    guess.take_given_columns({.columns = options_.columns});
    if (options_.columns.empty() && first_row_.size() >= weighted_width) {
      guess.weight = 2;
    }
    const std::string& tail = first_row_[guess.tail];
    const std::string& head = first_row_[guess.head];
    if (is_number(tail) || is_number(head) ||
        (guess.weight && is_number(first_row_[*guess.weight]))) {
      return false;
    }
    const auto has = [&](End end) {
      return std::ranges::any_of(first_row_,
                                 [&](const auto& cell) { return end_named(cell) == end; });
    };
    const auto any_later_end = [&](const auto& test) {
      return any_cell(sample_.later_rows(), guess.tail, test) ||
             any_cell(sample_.later_rows(), guess.head, test);
    };
    if (has(End::tail) && has(End::head)) {
      return true;
    }
    if (any_later_end([&](const std::string& label) { return label == tail || label == head; })) {
      return false;
    }
    if (guess.weight) {
      return !first_row_[*guess.weight].empty();
    }
    if (sample_.later_rows().empty()) {
      return false;
    }
    if (find_ends(first_row_) || !any_later_end([](const std::string& label) {
          return !is_number(label) && !means_missing(label);
        })) {
      return true;
    }
    throw InputError(message("this row may be a header or an arc; pass ", Option::header, " or ",
                             Option::no_header));
  }

  /// OSMnx's `oneway` is no such column, since it lists both arcs.
  void find_direction() {
    for (std::size_t column = 0; column < layout_.width(); ++column) {
      const std::string name = plain_name(names()[column]);
      const bool is_gephis =
          (name == "type" || name == "direction") &&
          any_cell(arc_rows(), column, [](const std::string& cell) {
            return lower_case(cell).ends_with("directed") && runs_both_ways(cell);
          });
      if (is_gephis || name == "directed" || name == "isdirected") {
        layout_.direction = column;
      }
      if (names_reverse_weight(names()[column]) && !options_.reverse_weight) {
        layout_.unused_reverse_weight = column;
      }
    }
  }

  void choose_columns() {
    if (!attributes().empty()) {
      choose_attribute();
    } else if (const std::optional ends = find_ends(names())) {
      layout_.tail = ends->tail;
      layout_.head = ends->head;
      choose_weight();
    } else {
      choose_by_position();
    }
  }

  void choose_attribute() {
    const std::size_t first_key = layout_.width() - attributes().size();
    if (first_key != 2) {
      ask(concat("there are ", first_key, " columns before the dictionary"));
    }
    const std::size_t weight = layout_.columns.find("weight");
    if (any_cell(arc_rows(), weight, [](const std::string& cell) { return !cell.empty(); })) {
      layout_.weight = weight;
      return;
    }
    for (std::size_t column = first_key; column < layout_.width(); ++column) {
      if (!options_.unweighted && any_cell(arc_rows(), column, is_number)) {
        ask("no attribute is named 'weight'", concat("1,2,", layout_.columns.spell(column)));
      }
    }
    layout_.weight = weight;  // later rows may have one
  }

  /// With the ends named: a column called `weight`, or the only one left if it can be one.
  void choose_weight() {
    std::vector<std::size_t> others;
    for (std::size_t column = 0; column < layout_.width(); ++column) {
      const bool is_index = column == 0 && names()[0].empty();
      if (!is_index && column != layout_.tail && column != layout_.head &&
          column != layout_.direction && column != layout_.reverse_weight) {
        others.push_back(column);
      }
    }
    // Beside a reverse weight, even an unused weight says whether its arc is open.
    if (others.empty() || (options_.unweighted && !layout_.reverse_weight)) {
      return;
    }
    const auto is_weight = [&](std::size_t column) {
      return plain_name(names()[column]) == "weight";
    };
    if (std::ranges::count_if(others, is_weight) == 1) {
      layout_.weight = *std::ranges::find_if(others, is_weight);
      return;
    }
    if (others.size() == 1 && can_be_weight(others[0])) {
      layout_.weight = others[0];
      return;
    }
    const std::string ends =
        concat(layout_.columns.spell(layout_.tail), ',', layout_.columns.spell(layout_.head));
    if (others.size() == 1) {
      ask(concat("the column ", quote(names()[others[0]]), " does not look like a weight"), ends);
    }
    const auto likely = std::ranges::find_if(
        others, [&](std::size_t column) { return names_weight(names()[column]); });
    ask(concat("there are ", layout_.width(), " columns"),
        concat(ends, ',', likely == others.end() ? "WEIGHT" : layout_.columns.spell(*likely)));
  }

  /// A log's `time` counts the seconds since 1970.
  [[nodiscard]] bool can_be_weight(std::size_t column) const {
    constexpr double year_1973 = 1e8;
    const std::string& name = names()[column];
    const bool is_clock =
        plain_name(name) == "time" &&
        !any_cell(arc_rows(), column,
                  [&](const std::string& cell) { return parse<double>(cell) < year_1973; }) &&
        !arc_rows().empty();
    return !names_no_weight(name) && !end_named(name) && !is_clock;
  }

  void choose_by_position() {
    const std::size_t first = layout_.columns.uncounted;
    const std::size_t width = layout_.width() - first;
    if (width > weighted_width || width < 2) {
      throw InputError(message("there are ", width, " columns; choose among them with ",
                               Remedy{Option::columns, "FROM,TO,WEIGHT"}, ", or name another ",
                               Option::format));
    }
    layout_.tail = first;
    layout_.head = first + 1;
    if (width == weighted_width && layout_.direction != first + 2) {
      layout_.weight = first + 2;
    }
    if (layout_.header != Header::none) {
      check_names_allow_positions();
    }
  }

  /// `id,from,x` must not be read as the arc from `id` to `from`, nor `cost,a,b` as one from
  /// `cost`.
  void check_names_allow_positions() const {
    const auto refuse = [&](std::size_t column) {
      ask(concat("the header has ", quote(names()[column]), " in column ",
                 column + 1 - layout_.columns.uncounted));
    };
    const std::optional weight = layout_.weight;
    const bool weight_is_named = weight && names_weight(names()[*weight]);
    for (const auto& [column, end] :
         {std::pair(layout_.tail, End::tail), {layout_.head, End::head}}) {
      const std::string& name = names()[column];
      const bool is_no_end =
          names_weight(name) || names_row_id(name) || plain_name(name) == "timestamp";
      if (end_suggested(name).value_or(end) != end || (name.empty() && column == 0) ||
          (weight && is_no_end && !weight_is_named)) {
        refuse(column);
      }
    }
    if (weight &&
        (options_.unweighted ? end_named(names()[*weight]).has_value() : !can_be_weight(*weight))) {
      refuse(*weight);
    }
  }

  [[noreturn]] static void ask(std::string_view cause, std::string example = "FROM,TO,WEIGHT") {
    throw InputError(message(cause, "; choose the columns with, say, ",
                             Remedy{Option::columns, std::move(example)}));
  }

  void check_roles() {
    const auto is_taken = [&](std::optional<std::size_t> column) {
      return column == layout_.tail || column == layout_.head ||
             (column && column == layout_.weight);
    };
    if (is_taken(layout_.reverse_weight) || (layout_.reverse_weight && !layout_.weight)) {
      throw InputError(message(Option::reverse_weight,
                               " needs a column of its own, beside that of the weights"));
    }
    if (is_taken(layout_.direction) || options_.direction || layout_.reverse_weight) {
      layout_.direction.reset();
    }
    if (is_taken(layout_.unused_reverse_weight)) {
      layout_.unused_reverse_weight.reset();
    }
  }

  [[nodiscard]] bool ends_are_numbers_or_quoted() const {
    return std::ranges::all_of(arc_rows(), [&](const SampleRow& row) {
      return std::ranges::all_of(std::array{layout_.tail, layout_.head}, [&](std::size_t column) {
        return column >= row.cells.size() || row.quoted[column] || is_number(row.cells[column]) ||
               means_missing(row.cells[column]);
      });
    });
  }

  const TableSample& sample_;
  const ReadOptions& options_;
  Cells first_row_;
  TableLayout layout_;
};

}  // namespace

void TableLayout::take_given_columns(const ReadOptions& options) {
  if (options.reverse_weight) {
    reverse_weight = columns.find(*options.reverse_weight);
  }
  for (const std::string& column : options.kept_columns) {
    kept.push_back(columns.find(column));
  }
  const std::vector<std::string>& given = options.columns;
  if (given.empty()) {
    return;
  }
  if (given.size() != 2 && given.size() != weighted_width) {
    throw InputError(message(Option::columns, " takes FROM,TO or FROM,TO,WEIGHT"));
  }
  tail = columns.find(given[0]);
  head = columns.find(given[1]);
  weight = given.size() == weighted_width ? std::optional(columns.find(given[2])) : std::nullopt;
  if (tail == head || weight == tail || weight == head) {
    throw InputError(message(Option::columns, " names one column twice"));
  }
}

TableLayout detect_layout(const TableSample& sample, const ReadOptions& options) {
  try {
    return LayoutDetector(sample, options).detect();
  } catch (const InputError& cause) {
    throw LineError(sample.rows.front().line, cause.message());
  }
}

std::optional<bool> runs_both_ways(std::string_view cell) {
  const std::string word = lower_case(cell);
  const auto is_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (is_any({"undirected", "mutual", "false", "f", "no", "n", "0", "0.0"})) {
    return true;
  }
  if (is_any({"directed", "true", "t", "yes", "y", "1", "1.0"})) {
    return false;
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail::io
