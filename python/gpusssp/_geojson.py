"""Results as GeoJSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._bulk_results import Catchments, Loads, Pairs
from ._core import InputError
from ._frames import merged
from ._graph import Graph
from ._results import Route, Tree, require_own

Json: TypeAlias = dict[str, Any]


def to_geojson(graph: Graph, *results: Route | Pairs | Tree | Catchments | Loads) -> Json:
    """A FeatureCollection, for `json.dump` or `GeoDataFrame.from_features`.

    It has a line for each route and each arc with a load, and a point for each vertex that a tree
    or catchment reaches. The graph's coordinates should be longitudes and latitudes.
    """
    features: list[Json] = []
    for result in results:
        if isinstance(result, Route):
            features.extend(_routes(graph, [result]))
        elif isinstance(result, Pairs):
            if result.routes is None:
                raise InputError("these pairs have no paths; ask with paths=True")
            features.extend(_routes(graph, result.routes))
        elif isinstance(result, Tree):
            features.extend(_tree(graph, result))
        elif isinstance(result, Catchments):
            sources = np.repeat(result.sources, np.diff(result.offsets))
            columns = {"source": sources, "distance": result.distances}
            features.extend(_points(graph, result.indices, columns, result.sums))
        elif isinstance(result, Loads):
            features.extend(_loads(graph, result))
        else:
            raise TypeError(f"a {type(result).__name__} has no place on a map")
    return {"type": "FeatureCollection", "features": features}


def _routes(graph: Graph, routes: Iterable[Route]) -> Iterator[Json]:
    for route in (route for route in routes if route.path):
        line = graph._require_coordinates()[graph.indices_of(route.path)].tolist()
        own = {"source": route.path[0], "target": route.path[-1], "distance": route.distance}
        # A line needs two positions, even from a vertex to itself.
        yield _feature("LineString", line if len(line) > 1 else 2 * line, merged(own, route.sums))


def _tree(graph: Graph, tree: Tree) -> Iterator[Json]:
    require_own(len(tree.distances), graph.vertex_count)
    vertices = np.flatnonzero(tree.reached)
    nearest = tree.nearest_source_indices
    sources = (
        np.repeat(tree.source_indices, len(vertices)) if nearest is None else nearest[vertices]
    )
    columns = {"source": graph.labels_of(sources), "distance": tree.distances[vertices]}
    return _points(graph, vertices, columns, {name: s[vertices] for name, s in tree.sums.items()})


def _points(
    graph: Graph, vertices: NDArray[Any], own: Json, sums: Mapping[Any, NDArray[Any]]
) -> Iterator[Json]:
    columns = merged({"vertex": graph.labels_of(vertices), **own}, sums)
    return _features("Point", graph._require_coordinates()[vertices], columns)


def _loads(graph: Graph, loads: Loads) -> Iterator[Json]:
    require_own(len(loads.arcs), len(graph._arcs))
    is_used = loads.each_way > 0
    lines = graph._require_coordinates()[np.column_stack(graph._arcs.ends_of(is_used))]
    return _features("LineString", lines, loads._columns(is_used))


def _features(
    kind: str, places: NDArray[Any], columns: Mapping[Any, NDArray[Any]]
) -> Iterator[Json]:
    for place, *values in zip(
        places.tolist(), *(c.tolist() for c in columns.values()), strict=True
    ):
        yield _feature(kind, place, dict(zip(columns, values, strict=True)))


def _feature(kind: str, coordinates: list[Any], properties: Mapping[Any, object]) -> Json:
    return {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": {
            str(name): value if isinstance(value, str | int | float) else str(value)
            for name, value in properties.items()
        },
    }
