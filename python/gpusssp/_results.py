"""What queries return."""

from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._core import InputError, Statistics

NO_VERTEX: Final = 2**32 - 1
"""Stands where there is no vertex, such as the predecessor of a source."""


def unreached(dtype: np.dtype[Any]) -> float:
    return np.inf if dtype.kind == "f" else 2**64 - 1


@dataclass(frozen=True)
class Summary:
    """Totals over the vertices that a search reached. Integer weights give exact ints."""

    reached: int
    max_distance: float
    checksum: float
    """The sum of the distances; for integers modulo 2^62."""
    statistics: Statistics


@dataclass(frozen=True, eq=False)
class Tree:
    """The result of one search. Arrays that were not asked for are None."""

    sources: NDArray[np.uint32]
    distances: NDArray[Any]
    """`Solver.unreached` where there is no path."""
    predecessors: NDArray[np.uint32] | None
    """NO_VERTEX at sources and unreached vertices."""
    nearest_sources: NDArray[np.uint32] | None
    """NO_VERTEX at unreached vertices."""
    summary: Summary

    @property
    def reached(self) -> NDArray[np.bool_]:
        """A mask over the vertices."""
        return np.asarray(self.distances != unreached(self.distances.dtype))

    def path_to(self, target: int) -> list[int]:
        """The path from a source to `target`, both included; empty if there is none."""
        if self.predecessors is None:
            raise InputError("this tree has no predecessors; solve with predecessors=True")
        step = _arrays.vertex(target, "target", len(self.predecessors))
        if self.predecessors[step] == NO_VERTEX and step not in self.sources:
            return []
        path = []
        while step != NO_VERTEX:
            path.append(step)
            step = int(self.predecessors[step])
        return path[::-1]


@dataclass(frozen=True)
class Route:
    """The way to one target."""

    distance: float
    """An exact int for integer weights; `math.inf` if there is no path."""
    path: list[int]
    """From the source to the target, both included; empty if there is none."""
