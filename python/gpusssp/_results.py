"""What one search returns."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _frames
from ._arrays import NO_ARC, NO_VERTEX
from ._core import InputError
from ._labels import Label, Labels, Numbers

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Statistics:
    """What one search cost."""

    solve_ms: float
    copy_ms: float
    rounds: int
    relaxations: int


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
    """The result of one search, by index. Arrays that were not asked for are None."""

    sources: NDArray[np.uint32]
    distances: NDArray[Any]
    """`Solver.unreached` where there is no path."""
    predecessors: NDArray[np.uint32] | None
    """NO_VERTEX at sources and unreached vertices."""
    nearest_sources: NDArray[np.uint32] | None
    """NO_VERTEX at unreached vertices."""
    summary: Summary
    arcs: NDArray[np.int64] | None = None
    """The last arc on the way to each vertex; NO_ARC at sources and unreached vertices."""
    sums: dict[Hashable, NDArray[np.float64]] = field(default_factory=dict)
    """Infinity where there is no path."""
    _labels: Labels | None = field(default=None, repr=False)

    @property
    def reached(self) -> NDArray[np.bool_]:
        """A mask over the vertices."""
        return np.asarray(self.distances != _arrays.unreached(self.distances.dtype))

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

    def arcs_to(self, target: int) -> list[int]:
        """The arcs of that path."""
        if self.arcs is None:
            raise InputError("this tree has no arcs; solve with arcs=True")
        return list(map(int, self.arcs[self.path_to(target)[1:]]))

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each vertex, under its label. Distances are reals, with infinity."""
        labels = self._labels or Numbers(len(self.distances))
        columns: dict[Hashable, Any] = {"distance": _arrays.as_reals(self.distances)}
        if self.predecessors is not None:
            columns["predecessor"] = _frames.optional_labels(labels, self.predecessors)
        if self.nearest_sources is not None:
            columns["nearest_source"] = _frames.optional_labels(labels, self.nearest_sources)
        if self.arcs is not None:
            columns["arc"] = _frames.optional(self.arcs, self.arcs == NO_ARC)
        return _frames.frame(columns, self.sums, index=("vertex", labels.values))


@dataclass(frozen=True, eq=False)
class LabelledTree:
    """The result of one search, by label."""

    by_index: Tree
    """Its arrays, in the order of `graph.labels`."""
    _labels: Labels = field(repr=False)

    @property
    def sources(self) -> NDArray[Any]:
        return self._labels.take(self.by_index.sources)

    @property
    def summary(self) -> Summary:
        return self.by_index.summary

    def distance_to(self, target: Hashable) -> float:
        """Infinity if there is no path."""
        return float(self.distances_to([target])[0])

    def distances_to(self, targets: Iterable[Hashable]) -> NDArray[Any]:
        return _arrays.as_reals(self.by_index.distances[self._labels.find(targets, "targets")])

    def path_to(self, target: Hashable) -> list[Label]:
        """The path from a source to `target`, both included; empty if there is none."""
        path = self.by_index.path_to(self._labels.find_one(target, "target"))
        return list(self._labels.take(np.array(path, np.uint32)).tolist())

    def arcs_to(self, target: Hashable) -> list[int]:
        return self.by_index.arcs_to(self._labels.find_one(target, "target"))

    def to_frame(self) -> "pandas.DataFrame":
        return self.by_index.to_frame()


@dataclass(frozen=True)
class Route:
    """The way to one target."""

    distance: float
    """An exact int for integer weights; `math.inf` if there is no path."""
    path: list[Any]
    """From the source to the target, both included; empty if there is none. It holds indices, or
    from a LabelledSolver labels."""
    arcs: list[int] | None = None
    """If they were asked for, one less than the path's vertices."""
    sums: dict[Hashable, float] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list, compare=False, repr=False)
    """The path as labels, from either solver."""

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each step: `from`, `to` and, if they were asked for, its `arc`."""
        steps: dict[Hashable, Any] = {"from": self.labels[:-1], "to": self.labels[1:]}
        return _frames.frame(steps if self.arcs is None else steps | {"arc": self.arcs})


def require_own(size_of_result: int, size_of_graph: int) -> None:
    if size_of_result != size_of_graph:
        raise InputError("this result belongs to another graph")
