#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "io/formats/formats.hpp"
#include "io/maps/map_turns.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::string_view length_column = "metres";

void check_options(const ReadOptions& options) {
  if (options.unweighted || options.direction == Direction::undirected || options.labels) {
    const Option other = options.labels ? Option::labels : Option::undirected;
    throw InputError(message(options.unweighted ? Option::unweighted : other,
                             " does not apply to a map, whose ", Option::profile, " decides"));
  }
  if (options.weight_type.value_or(WeightType::f64) < WeightType::f32) {
    throw InputError(
        message("a map's seconds are real numbers; choose ", Remedy{Option::weight_type, "f64"}));
  }
  for (const std::string& name : options.kept_columns) {
    if (name != length_column) {
      throw InputError(message("a map has no column ", quote(name), "; for lengths, pass ",
                               Remedy{Option::kept_columns, std::string(length_column)}));
    }
  }
}

Labels labels_of(const std::vector<OsmId>& ids) {
  if (ids.front() >= 0) {
    return Labels::from_integers({ids.begin(), ids.end()});
  }
  std::vector<std::string> texts(ids.size());
  std::ranges::transform(ids, texts.begin(), [](OsmId id) { return concat(id); });
  return Labels::from_texts(std::move(texts));
}

template <Weight W>
AnyGraph build(const Extract& extract, Streets& streets, MapFacts& facts) {
  const Edges<double>& edges = streets.edges;
  const Graph<W> graph = Graph<W>::from_edges(
      static_cast<Vertex>(streets.node_ids.size()),
      {edges.tails, edges.heads, std::vector<W>(edges.weights.begin(), edges.weights.end()),
       edges.ways});
  const Sides sides(graph);
  Turns turns = rule_junctions(find_restrictions(extract.restrictions, streets, sides, facts),
                               streets, sides, facts.profile);
  return graph.with_labels(labels_of(streets.node_ids))
      .with_turns(std::move(turns))
      .with_geometry(std::move(streets.geometry));
}

}  // namespace

GraphFile read_map(Input& input, const ReadOptions& options) {
  check_options(options);
  MapFacts facts{options.profile.value_or(Profile::car)};
  Extract extract =
      read_extract(input, Traveller(facts.profile, options.speeds, facts.left_out), options);
  Streets streets(extract, facts.left_out);
  if (streets.metres.empty()) {
    throw InputError(
        concat("the map has no street for the profile ", name_of(facts.profile),
               facts.left_out.missing_nodes > 0 ? ", since it lacks their nodes" : ""));
  }
  extract = {.ways = std::move(extract.ways), .restrictions = std::move(extract.restrictions)};
  const bool is_narrow = options.weight_type == WeightType::f32;
  GraphFile file{(is_narrow ? build<float> : build<double>)(extract, streets, facts),
                 Format::osm,
                 Direction::directed,
                 {}};
  for (const std::string& name : options.kept_columns) {
    file.kept_columns.push_back({name, streets.metres});
  }
  facts.metres = std::move(streets.metres);
  file.map = std::move(facts);
  return file;
}

}  // namespace gpusssp::detail::io
