#include "io/tables/arc_table.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

bool is_negative(std::string_view weight) {
  return weight.starts_with('-') && parse<double>(weight).value_or(0) < 0;
}

/// One stray cell, or `7` beside `07`, makes a vertex of its own.
std::optional<Message> mixed_labels_notice(const Labels& labels) {
  std::optional<std::string> integer;
  std::optional<std::string> other;
  for (Vertex vertex = 0; !labels.all_integers() && vertex < labels.size(); ++vertex) {
    std::string label = labels[vertex];
    (parse_plain_unsigned(label) ? integer : other) = std::move(label);
  }
  if (!integer || !other) {
    return std::nullopt;
  }
  return message("the labels mix integers such as ", *integer, " with text such as ", quote(*other),
                 ", so they are compared as text");
}

}  // namespace

void RowTallies::merge(const RowTallies& later) {
  closed_arcs += later.closed_arcs;
  two_way_rows += later.two_way_rows;
  unsaid_directions += later.unsaid_directions;
  unsaid_weights += later.unsaid_weights;
  missing_words.merge(later.missing_words);
}

ArcTable::ArcTable(TableLayout layout, const ReadOptions& options)
    : layout_(std::move(layout)),
      options_(options),
      keeps_positions_(keeps_positions(options)),
      may_have_plain_rows_(layout_.width() <= widest_plain_row && !keeps_positions_ &&
                           !layout_.direction && !layout_.reverse_weight &&
                           !layout_.has_attributes) {
  for (const std::size_t column : layout_.kept) {
    kept_columns_.push_back({layout_.columns.spell(column)});
  }
}

void ArcTable::add_row(TablePart& part, std::span<const std::string_view> cells) {
  const Vertex tail = end_of(part, cells, layout_.tail);
  const Vertex head = end_of(part, cells, layout_.head);
  const std::string_view weight = layout_.weight ? cells[*layout_.weight] : "1";
  int arc_count = add_arc(part, tail, head, weight) ? 1 : 0;
  if (layout_.reverse_weight) {
    arc_count += add_arc(part, head, tail, cells[*layout_.reverse_weight]) ? 1 : 0;
  } else if (layout_.direction && says_both_ways(part, cells[*layout_.direction]) && tail != head) {
    arc_count += add_arc(part, head, tail, weight) ? 1 : 0;
  }
  if (arc_count == 0) {
    part.closed.add_unit(tail, head);
  }
  if (keeps_positions_) {
    keep_row(part, cells, arc_count);
  }
  ++part.rows;
}

Vertex ArcTable::end_of(TablePart& part, std::span<const std::string_view> cells,
                        std::size_t column) {
  const std::string_view label = cells[column];
  const Vertex code = labels_.code_of(label);
  if (code >= LabelTable::first_drawn_code && means_missing(label) &&
      !part.splitter.was_quoted(column)) {
    if (layout_.bare_na_is_missing) {
      throw InputError(concat("a vertex is missing, as its cell says ", label,
                              "; drop the row, or put the cell in quotes if it is a name"));
    }
    part.tallies.missing_words.add(label);
  }
  return code;
}

/// Returns false if the arc is closed.
bool ArcTable::add_arc(TablePart& part, Vertex from, Vertex to, std::string_view weight) const {
  if (layout_.reverse_weight && is_negative(weight)) {
    return false;
  }
  if (is_infinity(weight) && !options_.unweighted) {
    ++part.tallies.closed_arcs;
    return false;
  }
  if (layout_.unused_reverse_weight && is_negative(weight) && !options_.unweighted) {
    throw InputError(message(
        "the weight ", quote(weight),
        " is negative; if that closes the arc, as in pgRouting, pass ",
        Remedy{Option::reverse_weight, layout_.columns.spell(*layout_.unused_reverse_weight)}));
  }
  // NetworkX's own rule for an edge without the attribute.
  if (weight.empty() && layout_.has_attributes) {
    ++part.tallies.unsaid_weights;
    weight = "1";
  }
  if (const auto [small, length] = leading_digits(weight); length > 0 && length == weight.size()) {
    part.arcs.add(from, to, small);
  } else {
    part.arcs.add(from, to, weight);
  }
  return true;
}

bool ArcTable::says_both_ways(TablePart& part, std::string_view cell) {
  if (cell.empty() || means_missing(cell)) {
    ++part.tallies.unsaid_directions;
    return false;
  }
  const std::optional answer = runs_both_ways(cell);
  if (!answer) {
    throw InputError(message("the direction ", quote(cell), " is not understood; pass ",
                             Option::directed, " or ", Option::undirected,
                             " to ignore its column"));
  }
  part.tallies.two_way_rows += *answer ? 1 : 0;
  return *answer;
}

void ArcTable::keep_row(TablePart& part, std::span<const std::string_view> cells,
                        int arc_count) const {
  part.arc_counts.push_back(static_cast<std::uint8_t>(arc_count));
  for (std::size_t index = 0; index < layout_.kept.size(); ++index) {
    part.kept_cells.push_back(
        arc_count == 0 ? std::numeric_limits<double>::quiet_NaN()
                       : parse_number(cells[layout_.kept[index]], kept_columns_[index].name));
  }
}

void ArcTable::append(TablePart part) {
  for (std::size_t row = 0; row < part.arc_counts.size(); ++row) {
    positions_.insert(positions_.end(), part.arc_counts[row], row_count_ + row);
  }
  for (std::size_t cell = 0; cell < part.kept_cells.size(); ++cell) {
    kept_columns_[cell % kept_columns_.size()].values.push_back(part.kept_cells[cell]);
  }
  row_count_ += part.rows;
  tallies_.merge(part.tallies);
  batches_.push_back(std::move(part.arcs));
  add_vertices(std::move(part.closed));
}

void ArcTable::add_vertices(ArcBatch ends) {
  if (ends.size() > 0) {
    other_vertices_.push_back(std::move(ends));
  }
}

Vertex ArcTable::largest_code(std::uint64_t skipped) {
  Vertex largest = 0;
  std::uint64_t seen = 0;
  for (std::vector<ArcBatch>* const batches : {&batches_, &other_vertices_}) {
    for (ArcBatch& batch : *batches) {
      batch.for_each_ends([&](Vertex tail, Vertex head) {
        largest = seen++ < skipped ? 0 : std::max({largest, tail, head});
      });
    }
  }
  return largest;
}

void ArcTable::finish(ListedArcs& listed) && {
  std::vector<Message> messages = notices();
  const std::size_t arc_batches = batches_.size();
  std::ranges::move(other_vertices_, std::back_inserter(batches_));
  ResolvedLabels resolved = std::move(labels_).resolve(batches_, options_.threads);
  batches_.resize(arc_batches, ArcBatch(options_));
  if (resolved.rounded) {
    messages.push_back(message(
        "labels such as ", quote(*resolved.rounded),
        " were saved as reals, and may have been rounded into one another; save them as text"));
  }
  if (std::optional mixed = mixed_labels_notice(resolved.labels)) {
    messages.push_back(std::move(*mixed));
  }
  std::ranges::move(messages, std::back_inserter(listed.notices));
  listed.vertex_count = static_cast<Vertex>(resolved.labels.size());
  listed.labels = std::move(resolved.labels);
  listed.batches = std::move(batches_);
  listed.row_count = row_count_;
  listed.positions = std::move(positions_);
  listed.kept_columns = std::move(kept_columns_);
  listed.columns = describe_columns();
}

TableColumns ArcTable::describe_columns() const {
  const auto spell = [&](std::optional<std::size_t> column) {
    return column ? layout_.columns.spell(*column) : "";
  };
  return {spell(layout_.tail), spell(layout_.head),
          options_.unweighted ? "" : spell(layout_.weight), spell(layout_.reverse_weight),
          spell(layout_.direction)};
}

std::vector<Message> ArcTable::notices() const {
  std::vector<Message> notices;
  const auto count = [&](std::string_view what, std::uint64_t times) {
    if (times > 0) {
      notices.push_back(message(what, ": ", times));
    }
  };
  if (!layout_.weight && !options_.unweighted) {
    notices.push_back(message("there is no weight column, so every arc has weight 1"));
  }
  if (layout_.unused_reverse_weight) {
    const std::string name = layout_.columns.spell(*layout_.unused_reverse_weight);
    notices.push_back(message("the column ", quote(name),
                              " was not used; to add the arcs back, pass ",
                              Remedy{Option::reverse_weight, name}));
  }
  count("arcs that a weight of inf closes", tallies_.closed_arcs);
  count("rows that are marked as undirected, and run both ways", tallies_.two_way_rows);
  count("rows that give no direction, and run one way", tallies_.unsaid_directions);
  count("rows that lack the weight's attribute, and have weight 1",
        options_.unweighted ? 0 : tallies_.unsaid_weights);
  count(concat("cells such as ", tallies_.missing_words.first,
               ", which may mean that a vertex is missing, but were read as its name"),
        tallies_.missing_words.count);
  return notices;
}

}  // namespace gpusssp::detail::io
