#include <gpusssp/shapes.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include <gpusssp/error.hpp>

#include "graph/arc_order.hpp"
#include "graph/streets/surface.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

/// `no_arc` if there is none.
template <Weight W>
ArcIndex lightest_edge(const Graph<W>& graph, Vertex tail, Vertex head) {
  const detail::ArcOrderView order = graph.arc_order()->view();
  ArcIndex best = no_arc;
  for (ArcIndex slot = graph.offsets()[tail]; slot < graph.offsets()[tail + 1]; ++slot) {
    if (graph.heads()[slot] == head && order.prefers(slot, best, graph.weights().data())) {
      best = slot;
    }
  }
  return order.position_of(best);
}

}  // namespace

struct Shapes::Streets {
  detail::Surface surface;
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<Ways> ways;
  std::function<ArcIndex(Vertex tail, Vertex head)> lightest_edge;
};

/// The part of an edge between two vertices or places.
class Shapes::Step {
 public:
  Step(const Shapes& shapes, Vertex from, Vertex to, ArcIndex edge)
      : geometry_(*shapes.geometry_),
        streets_(*shapes.streets_),
        from_(end_at(shapes, from)),
        to_(end_at(shapes, to)),
        edge_(edge == no_arc ? likely_edge() : edge) {
    if (edge != no_arc && edge >= streets_.tails.size()) {
      throw InputError(detail::concat("a path takes edge ", edge, ", which the graph lacks"));
    }
  }

  void add_bends(std::vector<Place>& line) const {
    if (edge_ == no_arc) {
      return;
    }
    const auto [from, to] = fractions();
    std::span bends = geometry_.bends_of(edge_);
    if (from_.place != nullptr || to_.place != nullptr) {
      bends = bends_between(std::min(from, to), std::max(from, to));
    }
    from <= to ? line.insert(line.end(), bends.begin(), bends.end())
               : line.insert(line.end(), bends.rbegin(), bends.rend());
  }

 private:
  /// A vertex, or else a place inside an edge.
  struct End {
    Vertex vertex = no_vertex;
    const Landing* place = nullptr;
  };

  [[nodiscard]] End end_at(const Shapes& shapes, Vertex id) const {
    if (id < geometry_.vertices.size()) {
      return {id};
    }
    const Landing& place = shapes.places_.at(id - geometry_.vertices.size());
    return place.fraction == 0 || place.fraction == 1
               ? End{(place.fraction == 0 ? streets_.tails : streets_.heads).at(place.edge)}
               : End{no_vertex, &place};
  }

  [[nodiscard]] ArcIndex likely_edge() const {
    const Landing* const place = from_.place != nullptr ? from_.place : to_.place;
    return place != nullptr ? place->edge : streets_.lightest_edge(from_.vertex, to_.vertex);
  }

  /// A place may have landed on the edge's twin, which has the same course in either direction.
  [[nodiscard]] double fraction_of(const Landing& place) const {
    const bool runs_alike =
        streets_.tails.at(place.edge) == streets_.tails[edge_] &&
        std::ranges::equal(geometry_.bends_of(place.edge), geometry_.bends_of(edge_));
    return runs_alike ? place.fraction : 1 - place.fraction;
  }

  [[nodiscard]] std::pair<double, double> fractions() const {
    const Vertex tail = streets_.tails[edge_];
    const auto of = [&](const End& end) {
      return end.place != nullptr ? fraction_of(*end.place)
                                  : static_cast<double>(end.vertex != tail);
    };
    std::pair both(of(from_), of(to_));
    if (tail == streets_.heads[edge_]) {
      // A loop's vertex is at both its ends. One that leads both ways is left by the nearer.
      const Ways ways = streets_.ways[edge_];
      const double inside = std::max(both.first, both.second);
      const bool is_forward =
          ways == Ways::both ? (inside > 0.5) == (from_.place != nullptr) : ways == Ways::forward;
      both.first += from_.place == nullptr && !is_forward ? 1 : 0;
      both.second += to_.place == nullptr && is_forward ? 1 : 0;
    }
    return both;
  }

  [[nodiscard]] std::span<const Place> bends_between(double low, double high) const {
    const std::span bends = geometry_.bends_of(edge_);
    const detail::Surface& surface = streets_.surface;
    std::vector<double> lengths;
    double length = 0;
    detail::Point last = surface.point_of(geometry_.vertices[streets_.tails[edge_]]);
    const auto go_to = [&](Place place) {
      const detail::Point point = surface.point_of(place);
      return length += surface.distance(std::exchange(last, point), point);
    };
    for (const Place bend : bends) {
      lengths.push_back(go_to(bend));
    }
    go_to(geometry_.vertices[streets_.heads[edge_]]);
    const auto first = std::ranges::upper_bound(lengths, low * length);
    const auto end = std::lower_bound(first, lengths.end(), high * length);
    return bends.subspan(first - lengths.begin(), end - first);
  }

  const Geometry& geometry_;
  const Streets& streets_;
  End from_;
  End to_;
  ArcIndex edge_;
};

Shapes::Shapes(std::span<const Place> vertices)
    : geometry_(std::make_shared<const Geometry>(Geometry{{vertices.begin(), vertices.end()}})) {}

template <Weight W>
Shapes::Shapes(const Graph<W>& graph) : geometry_(graph.geometry()) {
  if (!geometry_) {
    throw InputError("the graph has no coordinates");
  }
  if (!geometry_->bends.empty()) {
    Edges<W> edges = graph.edges();
    streets_ = std::make_shared<const Streets>(
        Streets{detail::Surface::of(*geometry_), std::move(edges.tails), std::move(edges.heads),
                std::move(edges.ways), std::bind_front(lightest_edge<W>, graph)});
  }
}

Shapes Shapes::with_places(std::span<const Landing> places) const {
  Shapes shapes = *this;
  shapes.places_.assign(places.begin(), places.end());
  return shapes;
}

Place Shapes::point_of(Vertex vertex) const {
  const std::size_t count = geometry_->vertices.size();
  if (vertex < count) {
    return geometry_->vertices[vertex];
  }
  return vertex - count < places_.size() ? places_[vertex - count].point : Place();
}

std::vector<Place> Shapes::line_of(std::span<const Vertex> path,
                                   std::span<const ArcIndex> arcs) const {
  if (!arcs.empty() && arcs.size() + 1 != path.size()) {
    throw InputError(
        detail::concat("a path of ", path.size(), " vertices cannot have ", arcs.size(), " arcs"));
  }
  std::vector<Place> line;
  for (std::size_t index = 0; index < path.size(); ++index) {
    if (path[index] >= geometry_->vertices.size() + places_.size()) {
      throw InputError(detail::concat("a path has ", path[index], ", which is no vertex or place"));
    }
    if (index > 0 && streets_) {
      Step(*this, path[index - 1], path[index], arcs.empty() ? no_arc : arcs[index - 1])
          .add_bends(line);
    }
    line.push_back(point_of(path[index]));
  }
  return line;
}

#define GPUSSSP_INSTANTIATE(W) template Shapes::Shapes(const Graph<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
