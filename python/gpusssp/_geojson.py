"""Results as GeoJSON. This says what to draw of each, and the library writes it."""

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._bulk_results import Catchments, Loads, Pairs
from ._core import InputError
from ._frames import merged
from ._graph import Graph
from ._results import Route, Tree, require_own

Result: TypeAlias = Route | Pairs | Tree | Catchments | Loads
Features: TypeAlias = tuple[list[tuple[str, NDArray[Any]]], list[NDArray[Any]], NDArray[Any]]


def to_geojson(graph: Graph, *results: Result) -> dict[str, Any]:
    """A FeatureCollection, for `json.dump` or `GeoDataFrame.from_features`.

    It has a line for each route and each arc with a load, and a point for each vertex that a tree
    or catchment reaches. The graph's coordinates must be longitudes and latitudes, in degrees.
    """
    places, labels = np.ascontiguousarray(graph._require_coordinates()), graph.labels

    def json_of_vertex(index: int) -> str:
        label = labels.item(index)
        return json.dumps(label if isinstance(label, str | int | float) else str(label))

    features = [_features_of(graph, result) for result in results]
    return dict(json.loads(_core.geojson(features, places, json_of_vertex)))


def _features_of(graph: Graph, result: Result) -> Features:
    if isinstance(result, Route):
        return _lines(graph, [result])
    if isinstance(result, Pairs):
        if result.routes is None:
            raise InputError("these pairs have no paths; ask with paths=True")
        return _lines(graph, result.routes)
    if isinstance(result, Tree):
        require_own(len(result.distances), graph.vertex_count)
        vertices, nearest = np.flatnonzero(result.reached), result.nearest_source_indices
        sources = (
            result.source_indices.repeat(len(vertices)) if nearest is None else nearest[vertices]
        )
        sums = {name: column[vertices] for name, column in result.sums.items()}
        return _points(vertices, sources, result.distances[vertices], sums)
    if isinstance(result, Catchments):
        require_own(result._labels.count, graph.vertex_count)
        sources = graph.indices_of(result.sources).repeat(np.diff(result.offsets))
        return _points(result.indices, sources, result.distances, result.sums)
    if isinstance(result, Loads):
        require_own(len(result.arcs), len(graph._arcs))
        is_used = result.each_way != 0
        tails, heads = map(_vertices, graph._arcs.ends_of(is_used))
        own: dict[str, NDArray[Any]] = {
            "arc": is_used.nonzero()[0],
            "from": tails,
            "to": heads,
            "load": result.each_way[is_used],
        }
        return _features(own, {}, [tails, heads])
    raise TypeError(f"a {type(result).__name__} has no place on a map")


def _lines(graph: Graph, routes: Iterable[Route]) -> Features:
    found = [route for route in routes if route.path]
    path = _vertices(graph.indices_of([label for route in found for label in route.path]))
    offsets = np.cumsum([0, *(len(route.path) for route in found)])
    distances = [route.distance for route in found]
    own = {
        "source": path[offsets[:-1]],
        "target": path[offsets[1:] - 1],
        "distance": np.array(
            distances, np.uint64 if all(isinstance(d, int) for d in distances) else float
        ),
    }
    sums = {
        name: np.array([r.sums[name] for r in found], float)
        for name in (found[0].sums if found else ())
    }
    return _features(own, sums, [path], offsets)


def _points(
    vertices: ArrayLike, sources: ArrayLike, distances: NDArray[Any], sums: Mapping[Hashable, Any]
) -> Features:
    own = {"vertex": _vertices(vertices), "source": _vertices(sources), "distance": distances}
    return _features(own, sums, [own["vertex"]])


def _features(
    own: Mapping[str, NDArray[Any]],
    sums: Mapping[Hashable, Any],
    geometry: list[NDArray[Any]],
    offsets: ArrayLike = (),
) -> Features:
    properties = [
        (str(name), np.ascontiguousarray(column, float if column.dtype.kind == "f" else None))
        for name, column in merged(own, sums).items()
    ]
    return properties, geometry, np.asarray(offsets, np.uint64)


def _vertices(indices: ArrayLike) -> NDArray[np.uint32]:
    return np.ascontiguousarray(indices, np.uint32)
