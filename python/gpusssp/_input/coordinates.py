"""Where the vertices lie."""

import os
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import NO_VERTEX
from .._core import InputError
from .._labels import Labels, as_array
from .tables import AnyTable, Table
from .vertex_files import FileOptions, read_coordinates

if TYPE_CHECKING:
    import networkx


def of_nodes(graph: "networkx.Graph[Any]") -> NDArray[np.float64] | None:
    """From OSMnx's `x` and `y`, or the `pos` of NetworkX's generators, if all nodes have them."""
    nodes = graph.nodes.values()
    try:
        places = np.array([(n["x"], n["y"]) if "x" in n else n["pos"] for n in nodes], np.float64)
    except (KeyError, TypeError, ValueError):
        return None
    return places if places.shape == (len(graph), 2) else None


def by_vertex(
    given: AnyTable,
    labels: Labels,
    x: Hashable,
    y: Hashable,
    label: Hashable | None,
    reading: FileOptions,
) -> NDArray[np.float64]:
    """Places of labels that the graph lacks are left out; a vertex without a place is an error."""
    if label is None and isinstance(given, str | os.PathLike):
        ids, places = None, read_coordinates(given, labels, reading)
    elif reading:
        raise TypeError(f"{next(iter(reading))}= is only for a text file, without label=")
    elif hasattr(given, "iloc") and given.ndim == 1:
        ids, places = as_array(given.index, "the index"), np.array(given.tolist(), np.float64)
    elif label is not None or hasattr(given, "iloc"):
        table = Table(given)
        ids = as_array(given.index, "the index") if label is None else table.ids(label)
        places = np.column_stack((table.numbers(x), table.numbers(y)))
    elif isinstance(given, Mapping):
        ids, places = as_array(given, "coordinates"), np.array(list(given.values()), np.float64)
    elif isinstance(given, np.ndarray | list | tuple):
        ids, places = None, np.asarray(given, np.float64)
    else:
        raise InputError("say which column of the coordinates holds the labels, with label=")
    shape = (labels.count if ids is None else len(ids), 2)
    if places.shape != shape:
        raise InputError(f"the coordinates must have the shape {shape}, not {places.shape}")
    if ids is not None:
        vertices = labels.positions(ids)
        is_known = vertices != NO_VERTEX
        listed, places = places[is_known], np.full((labels.count, 2), np.nan)
        places[vertices[is_known]] = listed
    for vertex in np.flatnonzero(~np.isfinite(places).all(axis=1))[:1]:
        raise InputError(f"vertex {labels.take(vertex[None]).item()!r} has no coordinates")
    return places
