"""Demand from an Open Matrix file."""

import os
from collections.abc import Hashable, Iterable
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from .._labels import Labels
from .._values import as_doubles


def read_omx(
    path: str | os.PathLike[str],
    labels: Labels,
    matrix: str | None,
    zones: str | Iterable[Hashable] | None,
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """The zones' indices, and the matrix."""
    with import_module("openmatrix").open_file(os.fspath(path)) as file:
        demand = as_doubles(file[_choose(file.list_matrices(), matrix, "matrix")][:], "the matrix")
        if isinstance(zones, str | None):
            entries = np.asarray(file.map_entries(_choose(file.list_mappings(), zones, "zones")))
            zones = (np.char.decode(entries) if entries.dtype.kind == "S" else entries).tolist()
    indices = labels.find(zones, "zones")
    if demand.shape != (len(indices), len(indices)):
        raise InputError(f"a matrix of the shape {demand.shape} does not fit {len(indices)} zones")
    return indices, demand


def _choose(names: list[str], given: str | None, keyword: str) -> str:
    if given is None and len(names) == 1:
        return names[0]
    if given is None or given not in names:
        besides = ", or list the zones' labels in the matrix's order" if keyword == "zones" else ""
        raise InputError(f"pass {keyword}= with one of the file's names {names}{besides}")
    return given
