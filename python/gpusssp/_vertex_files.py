"""Files that speak of a graph's vertices: demand and coordinates."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._labels import FileLabels, Labels, Numbers, spell
from ._options import column_list, warn

Path: TypeAlias = str | os.PathLike[str]


def read_demand(
    path: Path, labels: Labels, columns: Sequence[str | int]
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]:
    spelled, vertices = _spelled(labels)
    *ends, amounts, notices = _core.read_demand(path, labels.count, spelled, column_list(columns))
    _mention(notices)
    return vertices[ends[0]], vertices[ends[1]], amounts


def read_coordinates(path: Path, labels: Labels) -> NDArray[np.float64]:
    """NaN for a vertex that the file leaves out."""
    spelled, vertices = _spelled(labels)
    longitudes, latitudes, notices = _core.read_coordinates(path, labels.count, spelled)
    _mention(notices)
    places = np.empty((labels.count, 2))
    places[vertices] = np.column_stack((longitudes, latitudes))
    return places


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
