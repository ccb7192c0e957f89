#include "question.hpp"

#include <charconv>
#include <initializer_list>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <gpusssp/error.hpp>

#include "wording.hpp"

namespace gpusssp::cli {
namespace {

Vertex vertex_argument(const std::string& option, std::string_view id, const VertexIds& ids) {
  try {
    return ids.index_of(id);
  } catch (const InputError& error) {
    throw InputError(option + ": " + error.what());
  }
}

std::vector<Vertex> listed_sources(const std::vector<std::string>& lists, const VertexIds& ids) {
  std::vector<Vertex> sources;
  for (const std::string& list : lists) {
    // A label may itself hold a comma.
    if (list.empty() || ids.find(list)) {
      sources.push_back(vertex_argument("--source", list, ids));
      continue;
    }
    for (const auto id : std::views::split(list, ',')) {
      sources.push_back(vertex_argument("--source", {id.begin(), id.end()}, ids));
    }
  }
  return sources;
}

// What chooses the columns of each kind of file.
constexpr std::string_view of_sources = "--source-column";
constexpr std::string_view of_targets = "--target-column";
constexpr std::string_view of_pairs = "--source-column and --target-column";
constexpr std::string_view of_demand = "--demand-columns";
constexpr std::string_view of_total = "--total-columns";
constexpr std::string_view of_coordinates = "--coordinate-columns";
constexpr std::string_view of_no_through = "a copy that has only the vertices, under 'vertex'";

template <const std::string_view& Columns>
std::string as_flag_for_file(const Remedy& remedy) {
  if (remedy.option == Option::query_columns) {
    const bool takes_value = Columns.find(' ') == std::string_view::npos;
    return std::string(Columns) +
           (takes_value ? as_flag(remedy).substr(flag_of(remedy.option).size()) : "");
  }
  const bool is_encoding = remedy.option == Option::encoding;
  return as_flag(remedy) + (is_encoding ? " (--query-encoding, if the graph has another)" : "");
}

std::vector<std::string> given(std::initializer_list<std::optional<std::string>> columns) {
  std::vector<std::string> names;
  for (const std::optional<std::string>& column : columns) {
    if (column) {
      names.push_back(*column);
    }
  }
  return names;
}

}  // namespace

/// Reads query files, and keeps what there is to say about them.
class Question::Files {
 public:
  Files(const VertexIds& ids, QueryFileOptions options, std::vector<std::string>& notices)
      : ids_(ids), options_(std::move(options)), notices_(notices) {}

  template <const std::string_view& Columns>
  auto read(const auto& reader, const std::string& path, std::vector<std::string> columns = {}) {
    options_.columns = std::move(columns);
    auto file = [&] {
      try {
        return reader(path, ids_, options_);
      } catch (const InputError& error) {
        throw InputError(error.message().text(as_flag_for_file<Columns>));
      }
    }();
    for (const std::string& text : file.notices) {
      notices_.push_back((path + ": ").append(text));
    }
    // A plain list does not say where it counts from.
    if (!file.is_dimacs && ids_.labels() == nullptr && !std::exchange(has_named_base_, true)) {
      notices_.emplace_back(ids_.base() == 0
                                ? "ids in a plain list count from 0; --one-based counts from 1"
                                : "ids in a plain list count from 1, as --one-based asks");
    }
    return std::move(file.entries);
  }

 private:
  const VertexIds& ids_;
  QueryFileOptions options_;
  std::vector<std::string>& notices_;
  bool has_named_base_ = false;
};

Question::Question(const SolveArguments& arguments, const VertexIds& ids,
                   const std::optional<std::filesystem::path>& node_file) {
  const ReadOptions& reading = arguments.graph.options;
  Files files(ids,
              {.comments = reading.comments,
               .encoding = arguments.query_encoding.value_or(reading.encoding),
               .decimal_mark = reading.decimal_mark,
               .node_file = node_file,
               .wording = as_flag},
              notices);
  read_ends(arguments, files, ids);
  if (arguments.no_through_file) {
    no_through = files.read<of_no_through>(read_vertices, *arguments.no_through_file);
  }
  if (arguments.total_file) {
    vertex_values_ =
        files.read<of_total>(read_vertex_values, *arguments.total_file, arguments.total_columns);
  }
  if (arguments.coordinates_file) {
    places = files.read<of_coordinates>(read_coordinates, *arguments.coordinates_file,
                                        arguments.coordinate_columns);
  }
  describe(arguments);
}

Question::Question(const SolveArguments& arguments, const GraphFile& graph, const VertexIds& ids)
    : Question(arguments, ids, graph.node_file) {
  for (const ArcColumn& column : graph.kept_columns) {
    sum_names.push_back(column.name);
    columns_.push_back(column.values);
  }
  describe(arguments);
}

void Question::read_ends(const SolveArguments& arguments, Files& files, const VertexIds& ids) {
  const std::vector both_columns = given({arguments.source_column, arguments.target_column});
  if (arguments.demand_file) {
    kind = Kind::loads;
    for (const Trip& trip :
         files.read<of_demand>(read_demand, *arguments.demand_file,
                               both_columns.empty() ? arguments.demand_columns : both_columns)) {
      sources_.push_back(trip.origin);
      targets_.push_back(trip.destination);
      demand_.push_back(trip.amount);
    }
  } else if (arguments.pairs_file) {
    kind = Kind::pairs;
    for (const VertexPair pair :
         files.read<of_pairs>(read_pairs, *arguments.pairs_file, both_columns)) {
      sources_.push_back(pair.source);
      targets_.push_back(pair.target);
    }
  } else if (arguments.sources_file) {
    sources_ = files.read<of_sources>(read_vertices, *arguments.sources_file,
                                      given({arguments.source_column}));
  } else {
    sources_ =
        arguments.sources.empty() ? std::vector<Vertex>{0} : listed_sources(arguments.sources, ids);
  }

  if (arguments.target) {
    kind = Kind::routes;
    targets_.push_back(vertex_argument("--target", *arguments.target, ids));
  } else if (arguments.targets_file) {
    kind = Kind::matrix;
    targets_ = files.read<of_targets>(read_vertices, *arguments.targets_file,
                                      given({arguments.target_column}));
  }
}

void Question::describe(const SolveArguments& arguments) {
  query = {.sources = sources_,
           .targets = targets_,
           .sums = {columns_.begin(), columns_.end()},
           .vertex_values = vertex_values_,
           .demand = demand_,
           .k_nearest = arguments.k_nearest,
           .sum_names = sum_names};
  if (kind == Kind::pairs || kind == Kind::loads) {
    query.pairing = Pairing::pairs;
  } else if (arguments.nearest) {
    query.pairing = Pairing::nearest;
  }
  // --verify needs to see the arcs behind sums, and the vertices behind a total.
  query.arcs = arguments.arcs || (arguments.verify && !columns_.empty());
  const bool is_mapped = !places.empty() && kind != Kind::loads;
  if (kind == Kind::trees) {
    const bool has_total = !vertex_values_.empty();
    const bool lists_vertices = arguments.verify || (arguments.writes_distances() && !has_total);
    query.nearest_sources = arguments.nearest && lists_vertices;
    query.reached_only = lists_vertices && arguments.k_nearest == 0 &&
                         (arguments.reached_only || is_mapped || has_total);
  } else {
    query.nearest_sources = arguments.nearest && kind == Kind::matrix;
    query.paths = kind == Kind::routes || arguments.paths || query.arcs || is_mapped;
  }
}

template <Weight W>
std::optional<Distance<W>> parse_cutoff(const std::optional<std::string>& text) {
  if (!text) {
    return std::nullopt;
  }
  // A long double holds every 64-bit integer.
  std::conditional_t<std::is_integral_v<W>, long double, W> value = 0;
  const char* const end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, value);
  if (error != std::errc() || stop != end || !(value >= 0)) {
    throw InputError("--cutoff needs a distance of zero or more, not '" + *text + "'");
  }
  return value < unreached<W> ? static_cast<Distance<W>>(value) : unreached<W>;
}

template std::optional<std::uint64_t> parse_cutoff<std::uint32_t>(
    const std::optional<std::string>&);
template std::optional<std::uint64_t> parse_cutoff<std::uint64_t>(
    const std::optional<std::string>&);
template std::optional<float> parse_cutoff<float>(const std::optional<std::string>&);
template std::optional<double> parse_cutoff<double>(const std::optional<std::string>&);

}  // namespace gpusssp::cli
