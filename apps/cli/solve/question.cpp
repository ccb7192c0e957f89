#include "cli/solve/question.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <ranges>
#include <string_view>
#include <utility>

#include <gpusssp/error.hpp>

#include "cli/arguments/wording.hpp"

namespace gpusssp::cli {
namespace {

/// The ids in the values of --source.
std::vector<std::string> listed_ids(const std::vector<std::string>& lists, const VertexIds& ids) {
  std::vector<std::string> listed;
  for (const std::string& list : lists) {
    // A label may itself hold a comma.
    if (list.empty() || ids.find(list)) {
      listed.push_back(list);
      continue;
    }
    for (const auto id : std::views::split(list, ',')) {
      listed.emplace_back(id.begin(), id.end());
    }
  }
  return listed;
}

constexpr auto read_only_places = [](const std::string& path, const VertexIds& /*ids*/,
                                     const QueryFileOptions& options) {
  return read_places(path, options);
};

auto read_values_in(const Network* network) {
  return [network](const std::string& path, const VertexIds& ids, const QueryFileOptions& options) {
    return read_vertex_values(
        path, ids, options, network != nullptr ? network->coordinates() : std::span<const Place>());
  };
}

// What chooses the columns of each kind of file.
constexpr std::string_view of_sources = "--source-column";
constexpr std::string_view of_targets = "--target-column";
constexpr std::string_view of_pairs = "--source-column and --target-column";
constexpr std::string_view of_demand = "--demand-columns";
constexpr std::string_view of_total = "--total-columns";
constexpr std::string_view of_coordinates = "--coordinate-columns";
constexpr std::string_view of_weights = "a copy that has only the vertices and their weights";
constexpr std::string_view of_turns = "--turn-columns";
constexpr std::string_view of_places = "--place-columns";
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
  Files(Question& question, const GraphFile* graph)
      : ids(question.ids),
        notices_(question.notices),
        must_name_base_(graph != nullptr && graph->format != Format::galois &&
                        ids.labels() == nullptr && ids.base() == 0) {
    const ReadOptions& reading = question.arguments.graph.options;
    options_ = {.comments = reading.comments,
                .encoding = question.arguments.query_encoding.value_or(reading.encoding),
                .decimal_mark = reading.decimal_mark,
                .node_file = graph == nullptr ? std::nullopt : graph->node_file,
                .wording = as_flag,
                .tntp_zones = graph == nullptr ? std::nullopt : graph->tntp_zones};
  }

  template <const std::string_view& Columns>
  auto read(const auto& reader, const std::string& path, std::vector<std::string> columns = {}) {
    options_.columns = std::move(columns);
    auto file = [&] {
      try {
        return reader(path, ids, options_);
      } catch (const InputError& error) {
        throw InputError(error.message().text(as_flag_for_file<Columns>) +
                         (named_places_.empty() ? "" : hint()));
      }
    }();
    for (const std::string& text : file.notices) {
      notices_.push_back((path + ": ").append(text));
    }
    has_read_places_ = has_read_places_ || has_places(file);
    if (!file.is_dimacs && !has_places(file) && std::exchange(must_name_base_, false)) {
      notices_.emplace_back("ids in a plain list count from 0; --one-based counts from 1");
    }
    return std::move(file.entries);
  }

  /// From now on ids are those of these places, and no longer the graph's.
  void name_places(const std::vector<NamedPlace>& places, Network& streets) {
    std::vector<std::string> names(places.size());
    std::ranges::transform(places, names.begin(), &NamedPlace::id);
    const auto labels = std::make_shared<const Labels>(Labels::from_texts(std::move(names)));
    ids = VertexIds(static_cast<Vertex>(labels->size()), labels, IdBase::zero);
    named_places_.resize(labels->size());
    place_coordinates.resize(labels->size());
    for (const NamedPlace& place : places) {
      const Vertex id = ids.index_of(place.id);
      named_places_[id] = streets.add(place);
      place_coordinates[id] = place.place;
    }
    must_name_base_ = false;
    options_.tntp_zones.reset();
  }

  /// What the query calls one of `ids`.
  [[nodiscard]] Vertex in_query(Vertex id) const {
    return named_places_.empty() ? id : named_places_[id];
  }

  [[nodiscard]] Vertex argument(const std::string& option, std::string_view id) const {
    try {
      return in_query(ids.index_of(id));
    } catch (const InputError& error) {
      throw InputError(option + ": " + error.what() + hint());
    }
  }

  VertexIds ids;
  /// For each of `ids`, once these are places.
  std::vector<Place> place_coordinates;

 private:
  template <class Entry>
  static bool has_places(const QueryFile<Entry>& file) {
    if constexpr (std::is_same_v<Entry, VertexOrPlace>) {
      return std::holds_alternative<NamedPlace>(file.entries.front());
    } else {
      return std::is_same_v<Entry, NamedPlace>;
    }
  }

  [[nodiscard]] std::string hint() const {
    if (!named_places_.empty()) {
      return " (with --places, the vertices are its places)";
    }
    return has_read_places_ ? " (to name places by their ids, pass --places FILE)" : "";
  }

  std::vector<Vertex> named_places_;
  bool has_read_places_ = false;
  QueryFileOptions options_;
  std::vector<std::string>& notices_;
  /// A plain list counts as --source and the output do, which is not how the graph's file does.
  bool must_name_base_;
};

Question::Question(const SolveArguments& parsed, VertexIds graph_ids, const GraphFile* graph)
    : arguments(parsed), ids(std::move(graph_ids)), query(parsed.query) {
  Files files(*this, graph);
  if (graph != nullptr) {
    read_network(files, *graph);
  }
  if (arguments.no_through_file) {
    no_through = files.read<of_no_through>(read_vertices, *arguments.no_through_file);
  }
  if (arguments.total_file) {
    query.vertex_values = vertex_values_ = files.read<of_total>(
        read_values_in(network.get()), *arguments.total_file, arguments.total_columns);
    query.radii = radii_ =
        arguments.radii.empty() ? std::vector{cutoff<double>()} : arguments.radii;
  }
  read_study(files);
  if (!arguments.study.equilibrium) {
    read_ends(files);
  }
  if (network) {
    network->complete(arguments, notices);
    query.places = network->landings;
    ids = ids.with_places(network->place_ids);
  }
  for (const ArcColumn& column :
       graph == nullptr ? std::span<const ArcColumn>() : graph->kept_columns) {
    query.sum_names.push_back(column.name);
    query.sums.emplace_back(column.values);
  }
  widen();
}

void Question::read_network(Files& files, const GraphFile& graph) {
  network = std::make_unique<Network>(graph.graph);
  if (arguments.coordinates_file) {
    network->locate(files.read<of_coordinates>(read_coordinates, *arguments.coordinates_file,
                                               arguments.coordinate_columns));
  }
  if (arguments.turns_file) {
    network->turns =
        files.read<of_turns>(read_turns, *arguments.turns_file, arguments.turn_columns);
  }
}

template <const std::string_view& Columns>
std::vector<Vertex> Question::read_list(Files& files, const std::string& path,
                                        const std::optional<std::string>& column) {
  std::vector<Vertex> list;
  if (!network) {
    list = files.read<Columns>(read_vertices, path, given({column}));
  } else if (!column && !arguments.places_file && !arguments.place_columns.empty()) {
    for (const NamedPlace& place :
         files.read<of_places>(read_only_places, path, arguments.place_columns)) {
      list.push_back(network->add(place));
    }
  } else {
    const auto read = [&](const std::string& file, const VertexIds& known, const auto& options) {
      return read_vertices_or_places(file, known,
                                     arguments.places_file
                                         ? std::span<const Place>(files.place_coordinates)
                                         : network->coordinates(),
                                     options);
    };
    for (const VertexOrPlace& entry : files.read<Columns>(read, path, given({column}))) {
      const auto* const place = std::get_if<NamedPlace>(&entry);
      list.push_back(place != nullptr ? network->add(*place)
                                      : files.in_query(std::get<Vertex>(entry)));
    }
  }
  return list;
}

void Question::read_ends(Files& files) {
  if (arguments.places_file) {
    files.name_places(
        files.read<of_places>(read_only_places, *arguments.places_file, arguments.place_columns),
        *network);
  }
  const std::vector both_columns = given({arguments.source_column, arguments.target_column});
  if (arguments.demand_file) {
    for (const Trip& trip :
         files.read<of_demand>(read_demand, *arguments.demand_file,
                               both_columns.empty() ? arguments.demand_columns : both_columns)) {
      sources_.push_back(files.in_query(trip.origin));
      targets_.push_back(files.in_query(trip.destination));
      demand_.push_back(trip.amount);
    }
  } else if (arguments.pairs_file) {
    for (const VertexPair pair :
         files.read<of_pairs>(read_pairs, *arguments.pairs_file, both_columns)) {
      sources_.push_back(files.in_query(pair.source));
      targets_.push_back(files.in_query(pair.target));
    }
  } else if (arguments.sources_file) {
    sources_ = read_list<of_sources>(files, *arguments.sources_file, arguments.source_column);
  } else if (arguments.sources.empty()) {
    sources_ = {arguments.places_file ? ids.vertex_count() : 0};
  } else {
    for (const std::string& id : listed_ids(arguments.sources, files.ids)) {
      sources_.push_back(files.argument("--source", id));
    }
  }

  if (arguments.target) {
    targets_.push_back(files.argument("--target", *arguments.target));
  } else if (arguments.targets_file) {
    targets_ = read_list<of_targets>(files, *arguments.targets_file, arguments.target_column);
  }
  query.sources = sources_;
  query.targets = targets_;
  query.demand = demand_;
}

void Question::read_study(Files& files) {
  const StudyArguments& study = arguments.study;
  if (study.source_weights_file) {
    source_weights =
        files.read<of_weights>(read_values_in(network.get()), *study.source_weights_file);
  }
  if (study.target_weights_file) {
    target_weights =
        files.read<of_weights>(read_values_in(network.get()), *study.target_weights_file);
  }
  const std::vector both_columns = given({arguments.source_column, arguments.target_column});
  for (const ClassArguments& own : study.classes) {
    trips.push_back(
        files.read<of_demand>(read_demand, own.demand_file,
                              both_columns.empty() ? arguments.demand_columns : both_columns));
  }
}

ResultLayout Question::layout() const {
  ResultLayout layout = arguments.layout;
  if (network) {
    layout.places = network->given_coordinates;
    layout.landings = network->landings;
    layout.place_ids = network->place_ids;
  }
  return layout;
}

std::vector<std::string> Question::unchecked() const {
  std::vector<std::string> parts;
  for (const auto& [name, is_asked] : {std::pair("paths", query.paths),
                                       {"arcs", query.arcs},
                                       {"predecessors", arguments.predecessors},
                                       {"nearest_sources", query.pairing == Pairing::nearest},
                                       {"sums", !query.sums.empty()},
                                       {"loads", wants_loads()}}) {
    if (is_asked && has_turns_or_places()) {
      parts.emplace_back(name);
    }
  }
  return parts;
}

bool Question::lists_vertices() const {
  return arguments.verify || (arguments.writes_distances() && !arguments.total_file);
}

void Question::widen() {
  // --verify needs to see the arcs behind sums, and the vertices behind a total.
  query.arcs = query.arcs || (arguments.verify && !query.sums.empty());
  const bool is_mapped = arguments.writes_geojson() && !wants_loads();
  // Only its arcs tell which of two streets between the same vertices a line follows.
  query.arcs = query.arcs || (is_mapped && network && network->has_bends() &&
                              (arguments.predecessors || !query.targets.empty()));
  const bool is_nearest = query.pairing == Pairing::nearest;
  if (query.targets.empty()) {
    query.nearest_sources = is_nearest && lists_vertices();
    // The writers leave rows out by themselves. Not to fetch them pays only over many searches.
    query.reached_only = (query.reached_only || is_mapped || arguments.total_file) &&
                         lists_vertices() && !is_nearest && !arguments.partition;
  } else {
    query.nearest_sources = is_nearest && !arguments.target;
    query.paths = query.paths || arguments.target || query.arcs || is_mapped;
    query.reached_only = false;
  }
}

template <class Real>
Real Question::cutoff() const {
  const std::string text = arguments.cutoff.value_or("inf");
  Real value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size() || !(value >= 0)) {
    throw InputError("--cutoff needs a distance of zero or more, not '" + text + "'");
  }
  return value;
}

template float Question::cutoff() const;
template double Question::cutoff() const;
template long double Question::cutoff() const;

}  // namespace gpusssp::cli
