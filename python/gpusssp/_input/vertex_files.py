"""Files that speak of a graph's vertices: demand and coordinates."""

import os
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._labels import FileLabels, Labels, Numbers, spell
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
    spelled, vertices = _spelled(labels)
    options = _options(labels, **reading)
    *ends, amounts, notices = _core.read_demand(path, labels.count, spelled, options)
    _mention(notices)
    return vertices[ends[0]], vertices[ends[1]], amounts


def read_coordinates(path: Path, labels: Labels, reading: FileOptions) -> NDArray[np.float64]:
    """NaN for a vertex that the file leaves out."""
    spelled, vertices = _spelled(labels)
    options = _options(labels, **reading)
    longitudes, latitudes, notices = _core.read_coordinates(path, labels.count, spelled, options)
    _mention(notices)
    places = np.empty((labels.count, 2))
    places[vertices] = np.column_stack((longitudes, latitudes))
    return places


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
    return options


def _spelled(labels: Labels) -> tuple[_core.Labels | None, NDArray[Any]]:
    """The labels as a file would write them, in the library's order, and the index of each."""
    vertices = np.arange(labels.count, dtype=np.uint32)
    if isinstance(labels, Numbers):
        return None, vertices
    if isinstance(labels, FileLabels):
        return labels.core, vertices
    spelled = FileLabels.from_texts(spell(labels.values))
    return spelled.core, np.argsort(spelled.positions(labels.values)).astype(np.uint32)


def _mention(notices: list[str]) -> None:
    for notice in notices:
        warn(notice, UserWarning)
