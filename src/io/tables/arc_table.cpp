#include "io/tables/arc_table.hpp"

#include <cmath>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/text/formula_guard.hpp"
#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

/// Among names, numbers are names too, so that a stray cell makes a vertex of its own.
void check_mixture(const Labels& labels, bool are_quoted, std::vector<std::string>& notices) {
  std::optional<std::string> integer;
  std::optional<std::string> other;
  for (Vertex vertex = 0; !labels.all_integers() && vertex < labels.size(); ++vertex) {
    std::string label = labels[vertex];
    std::optional digits = whole_number(label);
    for (const char mark : {'.', ','}) {
      digits =
          digits || label[0] > '9' ? digits : whole_number(reading(trim(label), mark).value_or(""));
    }
    if (digits && digits != label && !are_quoted && labels.find(*digits)) {
      throw InputError(
          concat(quote(label), " and ", *digits, " may be one vertex or two; write them alike"));
    }
    (digits == label ? integer : other) = std::move(label);
  }
  if (integer && other) {
    notices.push_back(concat("the labels mix integers such as ", *integer, " with text such as ",
                             quote(*other), ", so they are compared as text"));
  }
}

/// The columns of the BPR curves, under TNTP's names. Elsewhere a capacity may be that of one lane,
/// and "b" may be anything.
std::vector<std::pair<std::size_t, std::string>> find_congestion(const Columns& columns,
                                                                 bool is_tntp) {
  const std::array<std::pair<const char*, const char*>, 3> wanted{
      {{"capacity", is_tntp || !columns.has("lanes") ? "capacity" : ""},
       {"b", columns.has("power") ? "b alpha vdfalpha" : "alpha vdfalpha"},
       {"power", "power beta vdfbeta"}}};
  std::vector<std::pair<std::size_t, std::string>> found;
  for (const auto& role : wanted) {
    const auto column = std::ranges::find_if(columns.names, [&](std::string_view name) {
      const std::string word = plain_name(name.substr(0, name.find('(')));
      return !word.empty() && is_among(word, role.second);
    });
    if (column != columns.names.end()) {
      found.emplace_back(column - columns.names.begin(), role.first);
    }
  }
  return found;
}

}  // namespace

ArcTable::ArcTable(const Columns& columns, ArcLayout layout, CellRules rules,
                   const ReadOptions& options)
    : columns_(columns),
      layout_(std::move(layout)),
      rules_(rules),
      options_(options),
      styles_(columns.names.size()) {
  const auto find_styles = [&](std::optional<std::size_t> own, std::optional<std::size_t> back) {
    for (const std::optional column : {own, back}) {
      if (column) {
        styles_[*column] = NumberStyle(columns, *column, rules.delimiter, options.decimal_mark);
      }
    }
  };
  find_styles(layout_.weight, layout_.reverse_weight);
  const auto keep = [&](std::size_t column) {
    find_styles(column, kept_.emplace_back(column, layout_.reverse_of(column, columns)).second);
  };
  for (const std::string& name : options.kept_columns) {
    keep(columns.find(name));
  }
  if ((rules.is_tntp || options.congestion) && keeps_positions(options)) {
    for (const auto& [column, name] : find_congestion(columns, rules.is_tntp)) {
      keep(column);
      congestion_.push_back(name);
    }
  }
  if (is_one_way_ && kept_.empty() && styles_.size() <= widest_plain_row &&
      rules.missing_weight.empty()) {
    plain_width_ = styles_.size();
  }
}

void ArcTable::add_row(TablePart& part, std::span<const std::string_view> cells) {
  const Vertex tail = end_of(part, cells, layout_.tail);
  const Vertex head = end_of(part, cells, layout_.head);
  Ways ways = layout_.reverse_weight ? Ways::both : Ways::forward;
  if (layout_.direction) {
    ways = layout_.direction->ways_of(cells[layout_.direction->column]);
  }
  const bool is_street =
      ways == Ways::both && layout_.direction && layout_.direction->may_list_way_back();
  const bool goes_back =
      ways == Ways::backward || (ways == Ways::both && (tail != head || layout_.reverse_weight));
  const bool is_open = ways != Ways::backward && add_arc(part, cells, {tail, head}, false, false);
  const bool is_open_back = goes_back && add_arc(part, cells, {head, tail}, true, is_street);

  const auto keep = [&](std::size_t column, bool is_needed) {
    const std::string_view cell = number_in(part, cells, column);
    const std::string_view name = columns_.names[column];
    part.kept.push_back(is_needed ? parse_number(cell, name.empty() ? "number" : name)
                                  : parse<double>(cell).value_or(NAN));
  };
  for (std::size_t index = 0; index < kept_.size(); ++index) {
    const auto& [column, back] = kept_[index];
    const bool is_asked = index < options_.kept_columns.size();
    keep(column, is_asked && (is_open || (is_open_back && !back)));
    if (back) {
      keep(*back, is_asked && is_open_back);
    }
  }
  ++part.rows;
}

Vertex ArcTable::end_of(TablePart& part, std::span<const std::string_view> cells,
                        std::size_t column) {
  const std::string_view label = without_formula_guard(cells[column]);
  const Vertex code = labels_.code_of(label);
  if (code >= LabelTable::first_drawn_code && means_missing(label) && !options_.keep_na &&
      !part.splitter.was_quoted(column)) {
    throw InputError(message("a vertex is missing, as its cell says ", label,
                             "; drop the row, or if that is a name, pass ", Option::keep_na));
  }
  return code;
}

std::string_view ArcTable::number_in(TablePart& part, std::span<const std::string_view> cells,
                                     std::size_t column) const {
  return styles_[column].plain(cells[column], part.spare);
}

/// Returns false if the arc is closed.
bool ArcTable::add_arc(TablePart& part, std::span<const std::string_view> cells, VertexPair ends,
                       bool is_backward, bool is_street) const {
  const bool has_reverse = layout_.reverse_weight.has_value();
  const std::optional column = is_backward && has_reverse ? layout_.reverse_weight : layout_.weight;
  std::string_view weight =
      column && (has_reverse || !options_.unweighted) ? number_in(part, cells, *column) : "1";
  weight = weight.empty() ? rules_.missing_weight : weight;
  const bool is_closed = is_infinity(weight) || (has_reverse && weight.starts_with('-') &&
                                                 parse<double>(weight).value_or(0) < 0);
  const std::size_t list =
      (is_street ? TablePart::open_back : TablePart::open) + (is_closed ? 1 : 0);
  const auto [small, length] = leading_digits(weight);
  if (is_closed || (length > 0 && length == weight.size())) {
    part.arcs[list].add(ends.source, ends.target, small);
  } else {
    part.arcs[list].add(ends.source, ends.target, weight);
  }
  if (is_closed || (!is_one_way_ && keeps_positions(options_))) {
    part.sides[list].push_back(side_at(part.rows, is_backward));
  }
  return !is_closed;
}

void ArcTable::set_parts(std::vector<TablePart> parts) {
  parts_ = std::move(parts);
  for (TablePart& part : parts_) {
    std::ranges::move(part.arcs, std::back_inserter(batches_));
    for (std::vector<Side>& sides : part.sides) {
      std::ranges::for_each(sides, [&](Side& side) { side += side_at(row_count_); });
    }
    row_count_ += part.rows;
  }
}

Vertex ArcTable::largest_code(std::uint64_t skipped) {
  Vertex largest = 0;
  std::uint64_t seen = 0;
  for (ArcBatch& batch : batches_) {
    batch.for_each_ends([&](Vertex tail, Vertex head) {
      largest = seen++ < skipped ? 0 : std::max({largest, tail, head});
    });
  }
  return largest;
}

bool ArcTable::lists_way_back() {
  std::vector<VertexPair> streets;
  for (std::size_t index = 0; index < parts_.size() * TablePart::list_count; ++index) {
    if (index % TablePart::list_count >= TablePart::open_back) {
      batches_[index].for_each_ends(
          [&](Vertex tail, Vertex head) { streets.push_back({tail, head}); });
    }
  }
  return layout_.direction && layout_.direction->lists_way_back(std::move(streets));
}

/// That list of open arcs, and the closed ones that go with it.
void ArcTable::hand_over(TablePart::List list, ListedArcs& listed) {
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const std::span arcs = std::span(batches_).subspan((index * TablePart::list_count) + list);
    const std::span sides = std::span(parts_[index].sides).subspan(list);
    listed.batches.push_back(std::move(arcs[0]));
    std::ranges::copy(std::exchange(sides[0], {}), std::back_inserter(listed.sides));
    const Side* side = sides[1].data();
    arcs[1].for_each_ends(
        [&](Vertex tail, Vertex head) { listed.closed.push_back({tail, head, *side++}); });
  }
}

void ArcTable::hand_over_kept(ListedArcs& listed) const {
  std::vector<std::size_t> owners;
  for (const auto& [column, back] : kept_) {
    owners.insert(owners.end(), back ? 2 : 1, listed.kept_columns.size());
    listed.kept_columns.push_back({columns_.spell(column)});
  }
  for (const TablePart& part : parts_) {
    for (std::size_t cell = 0; cell < part.kept.size(); ++cell) {
      listed.kept_columns[owners[cell % owners.size()]].values.push_back(part.kept[cell]);
    }
  }
  const std::size_t asked = options_.kept_columns.size();
  for (std::size_t index = 0; index < congestion_.size(); ++index) {
    listed.congestion.push_back(
        {congestion_[index], std::move(listed.kept_columns[asked + index].values)});
  }
  listed.kept_columns.resize(asked);
}

void ArcTable::finish(ListedArcs& listed) && {
  listed.labels = std::move(labels_).resolve(batches_, options_.threads);
  listed.vertex_count = static_cast<Vertex>(listed.labels->size());
  listed.edge_count = row_count_;
  listed.has_two_weights = layout_.reverse_weight && !options_.unweighted;
  check_mixture(*listed.labels, rules_.labels_are_quoted, listed.notices);
  hand_over(TablePart::open, listed);
  if (!is_one_way_ && !lists_way_back()) {
    hand_over(TablePart::open_back, listed);
  }
  if (is_one_way_ && !listed.closed.empty() && keeps_positions(options_)) {
    auto closed = listed.closed.begin();
    for (Side side = 0; side < side_at(row_count_); side += side_at(1)) {
      if (closed != listed.closed.end() && closed->side == side) {
        ++closed;
      } else {
        listed.sides.push_back(side);
      }
    }
  }
  hand_over_kept(listed);

  const auto spell = [&](std::optional<std::size_t> column) {
    return column ? columns_.spell(*column) : "";
  };
  listed.columns = {spell(layout_.tail), spell(layout_.head),
                    options_.unweighted ? "" : spell(layout_.weight), spell(layout_.reverse_weight),
                    layout_.direction ? layout_.direction->name : ""};
  if (!layout_.weight && !options_.unweighted) {
    listed.notices.emplace_back("there is no weight column, so every arc has weight 1");
  }
  if (!listed.closed.empty() && !layout_.reverse_weight) {
    listed.notices.push_back(
        concat("arcs that have no finite weight, and are closed: ", listed.closed.size()));
  }
}

}  // namespace gpusssp::detail::io
