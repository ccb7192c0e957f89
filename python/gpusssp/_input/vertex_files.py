"""Files that speak of a graph's vertices: demand, coordinates and turns; and of places."""

import os
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._labels import FileLabels, Labels, Numbers, as_array, spell
from .._options import choose, column_list, warn

Path: TypeAlias = str | os.PathLike[str]


class FileOptions(TypedDict, total=False):
    columns: Sequence[str | int]
    encoding: str | None
    decimal: Literal["point", "comma"] | None
    comments: bool | None


def read_demand(
    path: Path, labels: Labels, reading: FileOptions
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]:
    names, vertices = spelled(labels)
    options = _options(labels, **reading)
    *ends, amounts, notices = _core.read_demand(path, labels.count, names, options)
    _mention(notices)
    return vertices[ends[0]], vertices[ends[1]], amounts


def read_coordinates(path: Path, labels: Labels, reading: FileOptions) -> NDArray[np.float64]:
    """NaN for a vertex that the file leaves out."""
    names, vertices = spelled(labels)
    options = _options(labels, **reading)
    longitudes, latitudes, notices = _core.read_coordinates(path, labels.count, names, options)
    _mention(notices)
    places = np.empty((labels.count, 2))
    places[vertices] = np.column_stack((longitudes, latitudes))
    return places


def read_turns(
    path: Path, labels: Labels, names: _core.Labels | None, reading: FileOptions
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """Rows of three vertices, in the order of `names`, and their costs."""
    *ends, costs, notices = _core.read_turns(path, labels.count, names, _options(labels, **reading))
    _mention(notices)
    return np.column_stack(ends), costs


def read_places(path: Path, reading: FileOptions) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """The ids, which are integers if they all look so, and the coordinates."""
    rows, notices = _core.read_places(path, _options(Numbers(0), **reading))
    _mention(notices)
    ids = [row[0] for row in rows]
    are_integers = all(each.isdecimal() and str(int(each)) == each for each in ids)
    return as_array(map(int, ids) if are_integers else ids, "ids"), np.array([r[1:] for r in rows])


def _options(
    labels: Labels,
    columns: Sequence[str | int] = (),
    encoding: str | None = None,
    decimal: str | None = None,
    comments: bool | None = None,
) -> _core.QueryFileOptions:
    options = _core.QueryFileOptions()
    options.columns = column_list(columns)
    options.encoding = encoding or ""
    if decimal is not None:
        options.decimal_mark = choose(_core.DecimalMark, decimal, "decimal")
    if comments is not None:
        options.comments = comments
    if labels.node_file is not None:
        options.node_file = labels.node_file
    if labels.tntp_zones is not None:
        options.tntp_zones = labels.tntp_zones
    return options


def spelled(labels: Labels) -> tuple[_core.Labels | None, NDArray[Any]]:
    """The labels as a file would write them, in the library's order, and the index of each."""
    vertices = np.arange(labels.count, dtype=np.uint32)
    if isinstance(labels, Numbers):
        return None, vertices
    if isinstance(labels, FileLabels):
        return labels.core, vertices
    names = FileLabels.from_texts(spell(labels.values))
    return names.core, np.argsort(names.positions(labels.values)).astype(np.uint32)


def _mention(notices: list[str]) -> None:
    for notice in notices:
        warn(notice, UserWarning)
