"""The ids and coordinates of places, in whatever form they come."""

import importlib
import os
from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .._labels import as_array
from .._streets.places import Places
from .._values import as_doubles, is_pandas
from .tables import AnyTable, Table
from .vertex_files import FileOptions, read_places

Crs: TypeAlias = Any
"""Whatever pyproj takes for a coordinate reference system."""

Given: TypeAlias = tuple[NDArray[Any], NDArray[np.float64], Crs]

DEGREES = "EPSG:4326"


def holds_places(given: object) -> bool:
    """Whether it cannot be a label, or a collection of them."""
    kind = type(given)
    return kind is Places or hasattr(kind, "columns") or (is_pandas(given) and hasattr(kind, "crs"))


def places_in(given: AnyTable, crs: Crs, reading: FileOptions) -> tuple[NDArray[Any], NDArray[Any]]:
    """The ids, and the coordinates in this system, if both systems are known."""
    ids, coordinates, own_crs = _as_given(given, reading)
    if coordinates.shape != (len(ids), 2):
        raise InputError(f"places need two coordinates each, not the shape {coordinates.shape}")
    known: dict[Hashable, bytes] = {}
    for name, row in zip(ids.tolist(), coordinates, strict=True):
        if known.setdefault(name, row.tobytes()) != row.tobytes():
            raise InputError(
                f"two different places have the id {name!r}; "
                "graph.snap(places, columns=[id]) chooses another column"
            )
    if crs is not None and own_crs is not None and str(crs).upper() != str(own_crs).upper():
        projection = importlib.import_module("pyproj").Transformer.from_crs(
            own_crs, crs, always_xy=True
        )
        coordinates = np.column_stack(projection.transform(*coordinates.T.tolist()))
    return ids, np.ascontiguousarray(coordinates)


def _as_given(given: AnyTable, reading: FileOptions) -> Given:
    if isinstance(given, Places):
        return given.ids, given.coordinates, given._crs
    if isinstance(given, str | os.PathLike):
        ids, coordinates = read_places(given, reading)
    elif reading.keys() - {"columns"}:
        raise TypeError(f"{min(reading.keys() - {'columns'})}= is only for a file")
    elif holds_places(given) or (isinstance(given, Mapping) and {"lon", "lat"} <= given.keys()):
        return _of_table(given, list(reading.get("columns", ())))
    elif isinstance(given, Mapping):
        ids, coordinates = as_array(given, "ids"), as_doubles(list(given.values()), "places")
    else:
        coordinates = np.atleast_2d(as_doubles(given, "places"))
        ids = np.arange(len(coordinates))
    return ids, coordinates, _likely_crs(coordinates)


def _of_table(given: AnyTable, columns: list[Any]) -> Given:
    if len(columns) > 3:
        raise InputError("columns= takes those of an id, a longitude and a latitude")
    table = Table(given.to_frame() if getattr(given, "ndim", 2) == 1 else given)
    id_column, names = columns[: len(columns) % 2], columns[len(columns) % 2 :]
    if not names and hasattr(type(given), "geom_type"):
        points = given.geometry
        shapes = table.names[-1] if given.ndim == 1 else points.name
        ids = table.ids(*id_column) if id_column else _ids_in(table, given, [shapes])
        for name in ids[np.asarray(points.geom_type != "Point")][:1].tolist():
            raise InputError(f"place {name!r} is no point; representative_point() makes it one")
        return ids, np.column_stack((points.x, points.y)), points.crs
    names = names or [table.names[each] for each in _core.find_coordinates(table.header())]
    ids = table.ids(*id_column) if id_column else _ids_in(table, given, names)
    coordinates = np.column_stack([table.numbers(name) for name in names]).astype(np.float64)
    return ids, coordinates, _likely_crs(coordinates)


def _ids_in(table: Table, given: AnyTable, coordinates: list[Any]) -> NDArray[Any]:
    """A column that is named like ids; else an index of labels; else a first column that tells the
    rows apart; else the rows' numbers."""
    if (position := _core.find_place_ids(table.header())) is not None:
        return table.ids(table.names[position])
    index = as_array(given.index, "the index") if is_pandas(given) else np.arange(len(table))
    first = next(
        (name for name, cell in zip(table.names, table.header(), strict=True) if cell), None
    )
    if index.dtype == object or first is None or first in coordinates:
        return index
    texts, _ = table.distinct_texts(first)
    is_amount = first in table.numeric_names() and not all(map(str.isdigit, texts))
    return index if is_amount or len(texts) < len(table) or "" in texts else table.ids(first)


def could_be_degrees(coordinates: NDArray[np.float64]) -> bool:
    return not np.any(np.abs(coordinates) > 360)


def _likely_crs(coordinates: NDArray[np.float64]) -> Crs:
    return DEGREES if could_be_degrees(coordinates) else None
