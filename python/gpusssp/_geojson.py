"""Results as GeoJSON. This says what to draw of each, and the library writes it."""

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import NO_ARC, NO_VERTEX
from ._bulk_results import Catchments, Loads, Pairs
from ._core import InputError
from ._frames import merged
from ._graph import Graph
from ._labels import Labels
from ._results import Route, Tree, require_own
from ._streets.places import Places, WithPlaces

Result: TypeAlias = Route | Pairs | Tree | Catchments | Loads | Places
Features: TypeAlias = tuple[list[tuple[str, NDArray[Any]]], list[NDArray[Any]], NDArray[Any]]


def to_geojson(graph: Graph, *results: Result, streets: bool = False) -> dict[str, Any]:
    """A FeatureCollection, for `json.dump` or `GeoDataFrame.from_features`.

    It has a line for each route and each arc with a load, a point where each place landed, and one
    for each vertex that a tree or catchment reaches. With `streets`, a tree that has its arcs gives
    the last street to each vertex instead. The coordinates must be longitudes and latitudes.
    """
    located, features = graph._located(), []
    for result in results:
        if not isinstance(result, Result):
            raise TypeError(f"a {type(result).__name__} has no place on a map")
        places = result if isinstance(result, Places) else result.places
        labels = graph._labels if places is None else WithPlaces(graph._labels, [places])
        names = labels.values, (labels.values if labels.places is None else labels.places.ids)

        def json_of_vertex(index: int, names: tuple[NDArray[Any], NDArray[Any]] = names) -> str:
            place = index - len(names[0])
            label = names[0].item(index) if place < 0 else names[1].item(place)
            return json.dumps(label if isinstance(label, str | int | float) else str(label))

        table = _features_of(graph, labels, result, streets)
        text = _core.geojson(table, located.shapes(labels.places), json_of_vertex)
        features += json.loads(text)["features"]
    return {"type": "FeatureCollection", "features": features}


def _features_of(graph: Graph, labels: Labels, result: Result, streets: bool) -> Features:
    if isinstance(result, Route):
        return _lines(labels, [result])
    if isinstance(result, Pairs):
        if result.routes is None:
            raise InputError("these pairs have no paths; ask with paths=True")
        return _lines(labels, result.routes)
    if isinstance(result, Tree):
        require_own(len(result.distances), graph.vertex_count)
        return _tree(result, streets)
    if isinstance(result, Catchments):
        require_own(result._labels.count, graph.vertex_count)
        if streets:
            raise InputError("streets=True needs a tree that was solved with arcs=True")
        sources = labels.positions(result.sources).repeat(np.diff(result.offsets))
        return _points(result.indices, sources, result.distances, result.sums)
    if isinstance(result, Places):
        ids = labels.find(result, "places")
        return _features({"id": ids, "snap_metres": result.metres}, {}, [ids])
    require_own(len(result.arcs), len(graph._arcs))
    is_used = result.each_way != 0
    tails, heads = map(_vertices, graph._arcs.ends_of(is_used))
    arcs = np.ascontiguousarray(is_used.nonzero()[0])
    own = {"arc": arcs, "from": tails, "to": heads, "load": result.each_way[is_used]}
    return _features(own, {}, [tails, heads, arcs])


def _tree(tree: Tree, streets: bool) -> Features:
    is_drawn, before = tree.reached, tree.predecessor_indices
    steps = []
    if streets:
        if tree.arcs is None or before is None:
            raise InputError("streets=True needs a tree that was solved with arcs=True")
        is_drawn = before != NO_VERTEX
        steps = [before[is_drawn], _vertices(np.flatnonzero(is_drawn)), tree.arcs[is_drawn]]
    vertices, nearest = np.flatnonzero(is_drawn), tree.nearest_source_indices
    sources = tree.source_indices.repeat(len(vertices)) if nearest is None else nearest[vertices]
    sums = {name: column[vertices] for name, column in tree.sums.items()}
    properties, points, offsets = _points(vertices, sources, tree.distances[vertices], sums)
    return properties, steps or points, offsets


def _lines(labels: Labels, routes: Iterable[Route]) -> Features:
    found = [route for route in routes if route.path]
    courses = [route._course_in(labels) for route in found]
    path = np.concatenate([np.zeros(0, np.uint32), *(course.vertices for course in courses)])
    arcs = np.concatenate([np.zeros(0, np.int64), *(course.arcs for course in courses)])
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
    # For the library, no arc is the largest unsigned integer.
    steps = [path, np.where(arcs == NO_ARC, -1, arcs)] if len(arcs) > 0 else [path]
    return _features(own, sums, steps, offsets)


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
