#include <gpusssp/table.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

template <Weight W>
class TableMaker {
 public:
  TableMaker(const Query& query, const Answer<W>& answer, std::span<const std::string_view> hidden)
      : query_(query),
        answer_(answer),
        hidden_(hidden),
        table_{.row_count = answer.row_count, .reached_only = query.reached_only} {}

  Table make(Vertex vertex_count) && {
    add_keys(vertex_count);
    for_each_column(
        [&](const ColumnName& name, const auto& values) { add(name, std::span(values)); }, answer_);
    for_each_total([&](const ColumnName& name, const auto& value) { add_total(name, value); },
                   answer_);
    return std::move(table_);
  }

 private:
  static Column column_of(const ColumnName& name, Column::Values values) {
    return {std::string(name.heading), name.meaning, values, name.name};
  }

  [[nodiscard]] bool is_hidden(std::string_view array) const {
    return std::ranges::count(hidden_, array) > 0;
  }

  Column& add_key(const char* heading, std::span<const Vertex> vertices) {
    return table_.columns.emplace_back(Column{heading, Meaning::vertex, vertices});
  }

  void add_keys(Vertex vertex_count) {
    if (query_.pairing == Pairing::pairs) {
      add_key("source", query_.sources);
      add_key("target", query_.targets);
      table_.shape = {query_.targets.size()};
      return;
    }
    const std::size_t searches = query_.pairing == Pairing::each ? query_.sources.size() : 1;
    if (query_.pairing == Pairing::each && !is_hidden("sources")) {
      Column& source = add_key("source", answer_.sources);
      source.period = 1;
      source.axis = 0;
    }
    if (!query_.targets.empty()) {
      if (query_.pairing == Pairing::nearest && !answer_.nearest_sources.empty()) {
        add_key("source", answer_.nearest_sources).array = "nearest_sources";
      }
      add_key("target", query_.targets).axis = 1;
      table_.shape = {searches, query_.targets.size()};
      return;
    }
    Column& vertex = add_key("vertex", answer_.vertices);
    vertex.first = answer_.vertices.empty() ? answer_.first_vertex : 0;
    vertex.repeat = std::max<std::size_t>(answer_.ranks, 1);
    table_.geometry = {vertex};
    table_.shape = {searches, vertex_count};
    if (answer_.ranks != 0) {
      table_.columns.push_back({.heading = "rank", .first = 1, .period = answer_.ranks});
      table_.shape = {vertex_count, answer_.ranks};
    }
  }

  template <class T>
  void add(const ColumnName& name, std::span<const T> values) {
    Column column = column_of(name, values);
    if (name.is_list) {
      column.offsets = answer_.paths.offsets;
      if (name.meaning == Meaning::vertex && column.is_list()) {
        table_.geometry = {column};
      }
    }
    // Lists are there even if all are empty.
    const bool is_there = name.is_list
                              ? column.is_list() && (name.meaning != Meaning::arc || query_.arcs)
                              : (!values.empty() && table_.row_count > 0) ||
                                    (name.meaning == Meaning::distance && query_.reached_only &&
                                     table_.row_count == 0);
    if (is_there && name.meaning == Meaning::arc && (name.is_list || table_.geometry.size() > 1)) {
      table_.geometry.push_back(column);
    }
    const bool is_key = std::ranges::any_of(table_.columns, [&](const Column& key) {
      return key.array == name.name || (key.array.empty() && key.heading == name.heading);
    });
    if (!is_there || is_key || is_hidden(name.name)) {
      return;
    }
    if (name.name == "predecessors") {
      table_.geometry.insert(table_.geometry.begin(), column);
    }
    if (name.name == "sums") {
      add_sums(column, values.size() / table_.row_count);
    } else {
      table_.columns.push_back(std::move(column));
    }
  }

  /// They go by the user's own names, where those are free.
  void add_sums(Column column, std::size_t count) {
    const std::string heading = column.heading;
    for (column.width = count; column.first < count; ++column.first) {
      column.heading =
          column.first < query_.sum_names.size() ? query_.sum_names[column.first] : heading;
      while (std::ranges::count(table_.columns, column.heading, &Column::heading) > 0) {
        column.heading.insert(0, heading + '_');
      }
      table_.columns.push_back(column);
    }
  }

  template <class T>
  void add_total(const ColumnName& name, const T& value) {
    table_.totals.push_back(column_of(name, std::span(&value, 1)));
  }

  /// Their headings name whichever of column, radius and decay there are several of.
  void add_total(const ColumnName& name, const std::vector<double>& values) {
    const std::size_t decays = std::max<std::size_t>(query_.decays.size(), 1);
    const std::size_t radii = std::max<std::size_t>(query_.radii.size(), 1);
    for (std::size_t index = 0; index < values.size(); ++index) {
      add_total(name, values[index]);
      std::string& heading = table_.totals.back().heading;
      if (const std::size_t column = index / decays / radii; values.size() > decays * radii) {
        heading += '_' + (column < query_.value_names.size() ? query_.value_names[column]
                                                             : std::to_string(column));
      }
      heading += radii > 1 ? detail::concat('_', query_.radii[index / decays % radii]) : "";
      heading += decays > 1 ? detail::concat('_', name_of(query_.decays[index % decays])) : "";
    }
  }

  const Query& query_;
  const Answer<W>& answer_;
  std::span<const std::string_view> hidden_;
  Table table_;
};

}  // namespace

template <Weight W>
Table table_of(const Query& query, const Answer<W>& answer, Vertex vertex_count,
               std::span<const std::string_view> hidden) {
  return TableMaker<W>(query, answer, hidden).make(vertex_count);
}

std::string_view name_of(Decay decay) {
  constexpr std::array names{"none", "linear", "exponential", "inverse", "distance"};
  return names.at(static_cast<std::size_t>(decay));
}

Table total_of(const Table& table, std::string_view array) {
  Table total{.row_count = 1, .shape = {table.shape.at(0)}};
  std::ranges::copy_if(table.columns, std::back_inserter(total.geometry),
                       [](const Column& column) { return column.axis == 0; });
  total.columns = total.geometry;
  std::ranges::copy_if(table.totals, std::back_inserter(total.columns),
                       [&](const Column& column) { return column.array == array; });
  // Several lie side by side, and so make one array.
  const std::span own = std::span(total.columns).subspan(total.geometry.size());
  for (std::size_t index = 0; own.size() > 1 && index < own.size(); ++index) {
    const double* value = std::get<std::span<const double>>(own[index].values).data();
    own[index].values = std::span(value - index, own.size());
    own[index].width = own.size();
    own[index].first = index;
  }
  return total;
}

#define GPUSSSP_INSTANTIATE(W)                                    \
  template Table table_of(const Query&, const Answer<W>&, Vertex, \
                          std::span<const std::string_view>);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
