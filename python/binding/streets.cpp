// Turns, geometry, places and shapes. Python keeps them as arrays, which can be pickled.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/answer.hpp>
#include <gpusssp/places.hpp>
#include <gpusssp/shapes.hpp>

#include "bindings.hpp"
#include "graph.hpp"
#include "interruptible.hpp"
#include "streets.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;

template <class T>
std::vector<T> copy_of(const InputArray& array) {
  const std::span values = elements<const T>(array);
  return {values.begin(), values.end()};
}

std::vector<Place> places_of(const InputArray& array) {
  const std::span numbers = elements<const double>(array);
  std::vector<Place> places(numbers.size() / 2);
  for (std::size_t index = 0; index < places.size(); ++index) {
    places[index] = {numbers[2 * index], numbers[(2 * index) + 1]};
  }
  return places;
}

void append_places(std::vector<double>& numbers, std::span<const Place> places) {
  for (const Place place : places) {
    numbers.insert(numbers.end(), {place.longitude, place.latitude});
  }
}

template <class Change>
GraphHandle changed(const GraphHandle& handle, const Change& change) {
  return std::visit([&](const auto& graph) { return GraphHandle{change(graph)}; }, handle.graph);
}

GraphHandle with_turns(const GraphHandle& handle, const InputArray& from, const InputArray& to,
                       const InputArray& costs, const InputArray& offsets, const InputArray& sides,
                       const InputArray& is_only, const InputArray& destination_only) {
  Turns turns{.destination_only = copy_of<Side>(destination_only)};
  const std::span froms = elements<const Side>(from);
  const std::span tos = elements<const Side>(to);
  for (const double cost : elements<const double>(costs)) {
    turns.costs.push_back({froms[turns.costs.size()], tos[turns.costs.size()], cost});
  }
  const std::uint64_t* offset = elements<const std::uint64_t>(offsets).data();
  const Side* const all = elements<const Side>(sides).data();
  for (const std::uint8_t flag : elements<const std::uint8_t>(is_only)) {
    turns.restrictions.push_back({{all + offset[0], all + offset[1]}, flag != 0});
    ++offset;
  }
  return changed(handle, [&](const auto& graph) { return graph.with_turns(std::move(turns)); });
}

/// `labels` serve the messages.
nb::object turns_between(const GraphHandle& handle, const Labels* labels, const InputArray& rows,
                         const InputArray& costs) {
  std::vector<VertexTurn> turns;
  const Vertex* row = elements<const Vertex>(rows).data();
  for (const double cost : elements<const double>(costs)) {
    turns.push_back({row[0], row[1], row[2], cost});
    row += 3;
  }
  const auto& graph = std::get<Graph<double>>(handle.graph);
  return turns_to_numpy(
      (labels != nullptr ? graph.with_labels(*labels) : graph).with_turns(turns).turns().get());
}

GraphHandle with_geometry(const GraphHandle& handle, const InputArray& vertices,
                          const InputArray& offsets, const InputArray& bends,
                          const InputArray& no_stopping, bool is_projected) {
  Geometry geometry{places_of(vertices), copy_of<std::uint64_t>(offsets), places_of(bends),
                    copy_of<ArcIndex>(no_stopping), is_projected};
  return changed(handle,
                 [&](const auto& graph) { return graph.with_geometry(std::move(geometry)); });
}

Snapper snapper_of(const GraphHandle& handle, Vertex zone_count) {
  std::unique_ptr<Snapper> snapper;
  const auto make = [&](const auto& graph) {
    snapper = std::make_unique<Snapper>(graph.with_zones(zone_count));
  };
  run_interruptibly([&](const std::stop_token&) { std::visit(make, handle.graph); });
  return *snapper;
}

nb::object snap(const Snapper& snapper, const InputArray& places,
                const std::vector<std::string>& ids, double max_metres) {
  std::vector<double> numbers;
  run_interruptibly([&](const std::stop_token&) {
    for (const auto& [edge, fraction, point, metres] :
         snapper.snap(places_of(places), ids, max_metres)) {
      numbers.insert(numbers.end(), {static_cast<double>(edge), fraction, point.longitude,
                                     point.latitude, metres});
    }
  });
  return move_to_numpy(std::move(numbers));
}

/// The offsets and points of a line for each path, as `Paths` has those. The arcs may be empty.
nb::tuple lines_of(const Shapes& shapes, const InputArray& offsets, const InputArray& vertices,
                   const InputArray& arcs) {
  const Paths paths{copy_of<std::uint64_t>(offsets), copy_of<Vertex>(vertices),
                    copy_of<ArcIndex>(arcs)};
  std::vector<std::int64_t> ends{0};
  std::vector<double> numbers;
  for (std::size_t row = 0; row + 1 < paths.offsets.size(); ++row) {
    const std::span steps = paths.arcs.empty() ? std::span<const ArcIndex>() : paths.arcs_of(row);
    append_places(numbers, shapes.line_of(paths.vertices_of(row), steps));
    ends.push_back(static_cast<std::int64_t>(numbers.size() / 2));
  }
  return nb::make_tuple(move_to_numpy(std::move(ends)), move_to_numpy(std::move(numbers)));
}

}  // namespace

std::vector<Landing> landings_of(const InputArray& array) {
  std::vector<Landing> landings;
  for (std::span row = elements<const double>(array); !row.empty(); row = row.subspan(5)) {
    landings.push_back({static_cast<ArcIndex>(row[0]), row[1], {row[2], row[3]}, row[4]});
  }
  return landings;
}

nb::object turns_to_numpy(const Turns* turns) {
  if (turns == nullptr) {
    return nb::none();
  }
  std::vector<std::uint64_t> offsets{0};
  std::vector<Side> sides;
  for (const Restriction& restriction : turns->restrictions) {
    sides.insert(sides.end(), restriction.sides.begin(), restriction.sides.end());
    offsets.push_back(sides.size());
  }
  std::vector<std::uint8_t> is_only(turns->restrictions.size());
  std::ranges::transform(turns->restrictions, is_only.begin(), &Restriction::is_only);
  return nb::make_tuple(member_to_numpy(turns->costs, &TurnCost::from),
                        member_to_numpy(turns->costs, &TurnCost::to),
                        member_to_numpy(turns->costs, &TurnCost::cost),
                        move_to_numpy(std::move(offsets)), move_to_numpy(std::move(sides)),
                        move_to_numpy(std::move(is_only)), move_to_numpy(turns->destination_only));
}

nb::object geometry_to_numpy(const Geometry& geometry) {
  std::vector<double> vertices;
  std::vector<double> bends;
  append_places(vertices, geometry.vertices);
  append_places(bends, geometry.bends);
  return nb::make_tuple(move_to_numpy(std::move(vertices)), move_to_numpy(geometry.bend_offsets),
                        move_to_numpy(std::move(bends)), move_to_numpy(geometry.no_stopping));
}

void bind_streets(nb::module_& module) {
  // A graph may be a view of arrays, which its first handle keeps alive.
  module.attr("default_max_snap_metres") = default_max_snap_metres;
  module.def("with_turns", &with_turns, nb::keep_alive<0, 1>());
  module.def("with_geometry", &with_geometry, nb::keep_alive<0, 1>());
  module.def("turns_between", &turns_between, "graph"_a, "labels"_a.none(), "rows"_a, "costs"_a);
  nb::class_<Snapper>(module, "Snapper").def_static("of", &snapper_of).def("snap", &snap);
  nb::class_<Shapes>(module, "Shapes")
      .def_static("between", [](const InputArray& vertices) { return Shapes(places_of(vertices)); })
      .def_static(
          "of",
          [](const GraphHandle& handle) {
            return std::visit([](const auto& graph) { return Shapes(graph); }, handle.graph);
          },
          nb::keep_alive<0, 1>())
      .def(
          "with_places",
          [](const Shapes& shapes, const InputArray& places) {
            return shapes.with_places(landings_of(places));
          },
          nb::keep_alive<0, 1>())
      .def("lines_of", &lines_of);
}

}  // namespace gpusssp::python
