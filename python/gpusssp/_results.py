"""What one search returns."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _frames
from ._arrays import NO_ARC, NO_VERTEX
from ._core import InputError
from ._distances import unreached
from ._labels import Label, Labels
from ._stored import Stored
from ._streets.places import Places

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
class Tree(Stored):
    """The result of one search. Each array but the sources has an element for each vertex, in the
    order of `graph.labels`. Arrays that were not asked for are None."""

    distances: NDArray[Any]
    """`Solver.unreached` where there is no path."""
    summary: Summary
    source_indices: NDArray[np.uint32]
    predecessor_indices: NDArray[np.uint32] | None
    nearest_source_indices: NDArray[np.uint32] | None
    arcs: NDArray[np.int64] | None
    """The last arc on the way to each vertex; NO_ARC at sources and unreached vertices."""
    sums: dict[Hashable, NDArray[np.float64]]
    """Infinity where there is no path."""
    _labels: Labels = field(repr=False)
    _arrivals: tuple[NDArray[Any], ...] | None = field(default=None, repr=False)
    """With turns or places, the vertex, previous arrival and arc of each, as in the library."""

    @property
    def places(self) -> Places | None:
        """Where the sources landed, if they are places."""
        return self._labels.places

    @property
    def sources(self) -> NDArray[Any]:
        return self._labels.take(self.source_indices)

    @cached_property
    def predecessors(self) -> NDArray[Any] | None:
        """Labels; NO_VERTEX at sources and unreached vertices. With turns they form no chains, and
        only `path_to` gives paths."""
        indices = self.predecessor_indices
        return None if indices is None else self._labels.take_optional(indices)

    @cached_property
    def nearest_sources(self) -> NDArray[Any] | None:
        """Labels; NO_VERTEX at unreached vertices."""
        indices = self.nearest_source_indices
        return None if indices is None else self._labels.take_optional(indices)

    @property
    def reached(self) -> NDArray[np.bool_]:
        """A mask over the vertices."""
        return np.asarray(self.distances != unreached(self.distances.dtype))

    def distance_to(self, target: Hashable) -> float:
        """Infinity if there is no path."""
        distance: float = self.distances[self._labels.find_one(target, "target")].item()
        return math.inf if distance == unreached(self.distances.dtype) else distance

    def distances_to(self, targets: Iterable[Hashable]) -> NDArray[Any]:
        return np.asarray(self.distances[self._labels.find(targets, "targets")])

    def path_to(self, target: Hashable) -> list[Label]:
        """The path from a source to `target`, both included; empty if there is none."""
        steps = self._path(target)
        path = steps if self._arrivals is None else self._arrivals[0][steps]
        return list(self._labels.take(path).tolist())

    def arcs_to(self, target: Hashable) -> list[int]:
        """The arcs of that path."""
        if self.arcs is None:
            raise InputError("this tree has no arcs; solve with arcs=True")
        arcs = self.arcs if self._arrivals is None else self._arrivals[2]
        return list(arcs[self._path(target)[1:]].tolist())

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each vertex, under its label."""
        columns: dict[Hashable, Any] = {"distance": self.distances}
        for name, indices in (
            ("predecessor", self.predecessor_indices),
            ("nearest_source", self.nearest_source_indices),
        ):
            if indices is not None:
                columns[name] = _frames.optional_labels(self._labels, indices)
        if self.arcs is not None:
            columns["arc"] = _frames.optional(self.arcs, self.arcs == NO_ARC)
        return _frames.frame(columns, self.sums, index=("vertex", self._labels.values))

    def _path(self, target: Hashable) -> NDArray[np.uint32]:
        """The vertices of a path, or its arrivals if there are any."""
        if self.predecessor_indices is None:
            raise InputError("this tree has no predecessors; solve with predecessors=True")
        previous = self.predecessor_indices if self._arrivals is None else self._arrivals[1]
        path = self._labels.find_one(target, "target").tolist()
        is_reached = self.distances[path[0]] != unreached(self.distances.dtype)
        while (step := previous.item(path[-1])) != NO_VERTEX:
            path.append(step)
        return np.array(path[::-1] if is_reached else [], np.uint32)


LabelledTree = Tree  # Stored pickles name it; see _stored.py.


class Course(NamedTuple):
    """A path as the library draws it: by index, and the way of its arcs."""

    vertices: NDArray[np.uint32]
    arcs: NDArray[np.int64]
    """The one before each vertex; empty if they are not known."""

    def reversed(self) -> "Course":
        return Course(self.vertices[::-1], np.roll(self.arcs[::-1], 1))


@dataclass(frozen=True)
class Route(Stored):
    """The way to one target."""

    distance: float
    """An exact int for integer weights; `math.inf` if there is no path."""
    path: list[Label]
    """From the source to the target, both included; empty if there is none."""
    arcs: list[int] | None = None
    """If they were asked for, one less than the path's vertices."""
    sums: dict[Hashable, float] = field(default_factory=dict)
    places: Places | None = field(default=None, compare=False, repr=False)
    """Where the query's places landed, if it had any."""
    _course: "Course | None" = field(default=None, compare=False, repr=False)

    def _course_in(self, labels: Labels) -> Course:
        return self._course or Course(labels.find(self.path, "path"), np.zeros(0, np.int64))

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each step: `from`, `to` and, if they were asked for, its `arc`."""
        steps: dict[Hashable, Any] = {"from": self.path[:-1], "to": self.path[1:]}
        return _frames.frame(steps if self.arcs is None else steps | {"arc": self.arcs})


def require_own(size_of_result: int, size_of_graph: int) -> None:
    if size_of_result != size_of_graph:
        raise InputError("this result belongs to another graph")
