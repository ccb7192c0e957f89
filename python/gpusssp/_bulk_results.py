"""What many searches return together.

Vertices go by their labels, except in the arrays named `indices`, which are positions in
`graph.labels`. Distances are `Solver.unreached` where there is no path.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _frames
from ._arrays import NO_VERTEX, Array
from ._graph import Graph
from ._labels import Labels
from ._results import Route, require_own
from ._stored import Stored
from ._streets.places import Places

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each array has a row for each source and a column for each target."""

    sources: NDArray[Any]
    targets: NDArray[Any]
    distances: NDArray[Any]
    sums: dict[Hashable, NDArray[np.float64]]
    places: Places | None = None
    """Where the sources and targets landed, if any are places."""

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each pair: `source`, `target`, `distance` and the sums."""
        columns: dict[Hashable, Any] = {
            "source": np.repeat(self.sources, len(self.targets)),
            "target": np.tile(self.targets, len(self.sources)),
            "distance": self.distances.reshape(-1),
        }
        return _frames.frame(columns, {name: each.reshape(-1) for name, each in self.sums.items()})


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each array has an element for each pair."""

    sources: NDArray[Any]
    targets: NDArray[Any]
    distances: NDArray[Any]
    sums: dict[Hashable, NDArray[np.float64]]
    routes: Sequence[Route] | None
    """If paths or arcs were asked for."""
    places: Places | None = None
    """Where the sources and targets landed, if any are places."""

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each pair: `source`, `target`, `distance`, and whatever else was asked for."""
        columns: dict[Hashable, Any] = {
            "source": self.sources,
            "target": self.targets,
            "distance": self.distances,
        }
        if self.routes is not None:
            columns["path"] = [route.path for route in self.routes]
            if any(route.arcs is not None for route in self.routes):
                columns["arcs"] = [route.arcs for route in self.routes]
        return _frames.frame(columns, self.sums)


@dataclass(frozen=True, eq=False)
class Catchments:
    """What each source reaches, in compressed sparse rows: the entries of source `i` lie from
    `offsets[i]` up to `offsets[i + 1]`."""

    sources: NDArray[Any]
    offsets: NDArray[np.int64]
    indices: NDArray[np.uint32]
    """The vertices reached, in rising order for each source."""
    distances: NDArray[Any]
    sums: dict[Hashable, NDArray[np.float64]]
    _labels: Labels = field(repr=False)

    @property
    def places(self) -> Places | None:
        """Where the sources landed, if they are places."""
        return self._labels.places

    @property
    def vertices(self) -> NDArray[Any]:
        return self._labels.take(self.indices)

    def to_scipy(self) -> Array:
        """A `csr_array` of the distances, in which a stored zero is a vertex reached."""
        rows = self.distances, self.indices, self.offsets
        return scipy.sparse.csr_array(rows, shape=(len(self.sources), self._labels.count))

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each entry: `source`, `vertex`, `distance` and the sums."""
        entries: dict[Hashable, Any] = {
            "source": np.repeat(self.sources, np.diff(self.offsets)),
            "vertex": self.vertices,
            "distance": self.distances,
        }
        return _frames.frame(entries, self.sums)


@dataclass(frozen=True, eq=False)
class KNearest:
    """Each array has a row for each vertex, with its sources from the nearest on."""

    indices: NDArray[np.uint32]
    distances: NDArray[Any]
    _labels: Labels = field(repr=False)

    @property
    def places(self) -> Places | None:
        """Where the sources landed, if they are places."""
        return self._labels.places

    @property
    def sources(self) -> NDArray[Any]:
        """NO_VERTEX where fewer sources reach the vertex."""
        return self._labels.take_optional(self.indices)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each source that was found: `vertex`, `rank` from 1, `source`, `distance`."""
        vertices, ranks = np.nonzero(self.indices != NO_VERTEX)
        return _frames.frame(
            {
                "vertex": self._labels.take(vertices),
                "rank": ranks + 1,
                "source": self._labels.take(self.indices[vertices, ranks]),
                "distance": self.distances[vertices, ranks],
            }
        )


@dataclass(frozen=True, eq=False)
class Loads(Stored):
    """Where demand went."""

    arcs: NDArray[np.float64]
    """The amount on each arc, in the input's order. For a row that leads both ways, the sum."""
    each_way: NDArray[np.float64]
    """The same in two columns: forward and backward."""
    unserved: NDArray[np.int64]
    """The positions in the flattened demand of the amounts above zero that have no path."""
    unserved_amount: float
    _graph: Graph = field(repr=False)
    places: Places | None = None
    """Where the sources and targets landed, if any are places."""

    @classmethod
    def _of(
        cls,
        graph: Graph,
        amounts: NDArray[np.float64],
        unserved: NDArray[np.int64] | None = None,
        unserved_amount: float = 0,
    ) -> "Loads":
        """From one amount for each row, or two if some row leads backward."""
        count = len(graph._arcs)
        is_one_way = len(amounts) == count
        sides = (
            np.column_stack((amounts, np.zeros(count))) if is_one_way else amounts.reshape(-1, 2)
        )
        positions = np.zeros(0, np.int64) if unserved is None else unserved
        return cls(sides.sum(axis=1), sides, positions, unserved_amount, graph)

    def __sub__(self, other: "Loads") -> "Loads":
        """What each arc has gained, or if negative lost."""
        if not isinstance(other, Loads):
            return NotImplemented
        require_own(len(other.arcs), len(self.arcs))
        lost = self.unserved_amount - other.unserved_amount
        return Loads._of(self._graph, (self.each_way - other.each_way).reshape(-1), None, lost)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each arc and direction, in the input's order: `arc`, `from`, `to`, `load`."""
        arcs = self._graph._arcs
        frame = _frames.frame(self._columns(arcs.is_open() | (self.each_way != 0)))
        if self._graph._index is not None:  # unnamed, these numbers would pass for its labels
            frame.index.name = "position"
        return frame

    def _columns(self, chosen: NDArray[np.bool_]) -> dict[Hashable, NDArray[Any]]:
        tails, heads = map(self._graph._labels.take, self._graph._arcs.ends_of(chosen))
        return {
            "arc": chosen.nonzero()[0],
            "from": tails,
            "to": heads,
            "load": self.each_way[chosen],
        }
