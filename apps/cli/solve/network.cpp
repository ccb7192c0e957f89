#include "cli/solve/network.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <variant>

#include <gpusssp/error.hpp>
#include <gpusssp/places.hpp>

#include "cli/report/console.hpp"

namespace gpusssp::cli {
namespace {

/// The graph itself if its weights are reals already, or too large for them.
template <Weight W>
AnyGraph with_real_weights(const Graph<W>& graph) {
  if constexpr (std::is_integral_v<W>) {
    const Edges<W> edges = graph.edges();
    if (std::ranges::all_of(edges.weights, [](std::uint64_t each) { return each >> 53 == 0; })) {
      const std::vector<double> weights(edges.weights.begin(), edges.weights.end());
      const Graph real =
          Graph<double>::from_edges(graph.vertex_count(),
                                    {edges.tails, edges.heads, weights, edges.ways, edges.infinite})
              .with_zones(graph.zone_count());
      return graph.labels() ? real.with_labels(*graph.labels()) : real;
    }
  }
  return graph;
}

Vertex vertex_count_of(const AnyGraph& graph) {
  return std::visit([](const auto& typed) { return typed.vertex_count(); }, graph);
}

}  // namespace

const Geometry* Network::geometry() const {
  return std::visit([](const auto& typed) { return typed.geometry().get(); }, graph);
}

std::span<const Place> Network::coordinates() const {
  return geometry() != nullptr ? geometry()->vertices : given_coordinates;
}

bool Network::has_bends() const {
  return geometry() != nullptr && !geometry()->bends.empty();
}

bool Network::has_turns() const {
  return std::visit([](const auto& typed) { return typed.turns() != nullptr; }, graph);
}

void Network::locate(std::vector<Place> coordinates) {
  if (geometry() != nullptr) {
    throw InputError("--coordinates does not apply to a map, which has its own");
  }
  given_coordinates = std::move(coordinates);
}

Vertex Network::add(const NamedPlace& place) {
  const auto [known, is_new] =
      numbers_.try_emplace({place.id, place.place.longitude, place.place.latitude},
                           static_cast<Vertex>(vertex_count_of(graph) + places_.size()));
  if (is_new) {
    place_ids.push_back(place.id);
    places_.push_back(place.place);
  }
  return known->second;
}

void Network::check_use(const SolveArguments& arguments) const {
  if (arguments.writes_geojson() && coordinates().empty()) {
    throw InputError("-o OUT.geojson needs --coordinates");
  }
  if (arguments.coordinates_file && !arguments.writes_geojson() && places_.empty() &&
      !arguments.sources_file && !arguments.targets_file) {
    throw InputError("--coordinates needs places, or -o OUT.geojson");
  }
  if (places_.empty() && (arguments.snapped_file || !arguments.place_columns.empty())) {
    throw InputError("--snapped and --place-columns need places, as rows of id,lon,lat");
  }
}

void Network::complete(const SolveArguments& arguments, std::vector<std::string>& notices) {
  check_use(arguments);
  const bool has_real_costs = std::ranges::any_of(
      turns, [](const VertexTurn& turn) { return turn.cost != std::floor(turn.cost); });
  if ((has_real_costs || !places_.empty()) && !arguments.graph.options.weight_type) {
    const std::size_t type = graph.index();
    graph = std::visit([](const auto& typed) { return with_real_weights(typed); }, graph);
    if (graph.index() != type) {
      notices.push_back(std::string("the weights are added as reals, since ") +
                        (has_real_costs ? "the costs of turns are" : "places lie along arcs"));
    }
  }
  std::visit(
      [&](auto& typed) {
        if (!turns.empty()) {
          typed = typed.with_turns(turns);
        }
        if (!places_.empty()) {
          typed = given_coordinates.empty() ? typed : typed.with_geometry({given_coordinates});
          const Clock::time_point start = Clock::now();
          landings = Snapper(typed).snap(places_, place_ids, arguments.max_snap);
          snap_ms = milliseconds_since(start);
        }
      },
      graph);
  if (has_turns() && arguments.predecessors && !arguments.writes_geojson()) {
    notices.emplace_back(
        "with turns, each predecessor is right for its own vertex, but they form no chains; "
        "--paths gives whole paths");
  }
}

void Network::write_landings(const std::string& path, const ResultLayout& layout) const {
  std::vector<Vertex> ids(landings.size());
  std::iota(ids.begin(), ids.end(), vertex_count_of(graph));
  const Column id{"id", Meaning::vertex, std::span<const Vertex>(ids)};
  std::vector<double> numbers;
  for (const Landing& landing : landings) {
    numbers.insert(numbers.end(),
                   {landing.point.longitude, landing.point.latitude, landing.metres});
  }
  Table table{ids.size(), {id}, {id}};
  for (const char* const heading : {"lon", "lat", "snap_metres"}) {
    table.columns.push_back({.heading = heading,
                             .values = std::span<const double>(numbers),
                             .array = "landings",
                             .width = 3,
                             .first = table.columns.size() - 1});
  }
  ResultWriter writer =
      std::visit([&](const auto& typed) { return ResultWriter(path, typed, layout); }, graph);
  writer.add(table);
  writer.commit();
}

}  // namespace gpusssp::cli
