"""Results that have a raster's shape."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from .. import _arrays
from .._arrays import Array
from .._bulk_results import KNearest
from .._core import InputError
from .._results import Tree
from .cells import Cells

if TYPE_CHECKING:
    import pandas

NO_DIRECTION: Final = 255
"""Stands where no step leads back: at a source, and at a cell that is not reached."""


def _flat(array: Array) -> NDArray[Any]:
    return np.asarray(array).reshape(-1)


def _name_sources(
    nearest: NDArray[np.uint32],
    sources: NDArray[np.uint32],
    labels: NDArray[Any] | None,
    starting_costs: NDArray[np.float64] | None = None,
) -> NDArray[Any]:
    """Each one's label, or else its position among the sources; -1 for none. Of several in one
    cell, the first with the least starting cost counts."""
    names = np.arange(len(sources), dtype=np.int32) if labels is None else labels
    dtype = np.int64 if names.dtype == np.uint64 else np.promote_types(names.dtype, np.int8)
    table = np.empty(int(sources.max()) + 2, dtype)
    if starting_costs is not None:
        order = np.argsort(starting_costs, kind="stable")
        sources, names = sources[order], names[order]
    table[sources[::-1]], table[-1] = names[::-1], -1
    named = _arrays.map_parts(lambda part: table.take(part, mode="clip"), _flat(nearest), dtype)
    return named.reshape(nearest.shape)


@dataclass(frozen=True, eq=False)
class Surface(Tree):
    """A raster's tree. Its arrays have the shape of the costs, and a DataArray's coordinates. Those
    named `indices` count the cells in C's order."""

    _labels: Cells = field(repr=False)
    directions: Array = None
    """The row of `Raster.steps` that leads back towards a source, or NO_DIRECTION."""
    _steps: Array = field(default=None, repr=False)
    _source_labels: NDArray[Any] | None = field(default=None, repr=False)
    _starting_costs: NDArray[np.float64] | None = field(default=None, repr=False)

    @cached_property
    def predecessors(self) -> Array:
        """The same as `predecessor_indices`."""
        return self.predecessor_indices

    @cached_property
    def nearest_sources(self) -> Array:
        """Its label if the sources were a raster of labels, and otherwise its position in
        `sources`; -1 at cells that are not reached."""
        if self.nearest_source_indices is None:
            return None
        nearest = _flat(self.nearest_source_indices)
        names = _name_sources(
            nearest, self.source_indices, self._source_labels, self._starting_costs
        )
        return self._labels.lay_out(names, "nearest_source")

    @property
    def reached(self) -> Array:
        return self.distances != np.inf

    def distance_to(self, target: Hashable) -> float:
        return float(_flat(self.distances)[self._labels.find_one(target, "target")[0]])

    def distances_to(self, targets: Iterable[Hashable]) -> NDArray[Any]:
        return np.asarray(_flat(self.distances)[self._labels.find(targets, "targets")])

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each cell, under its indices or coordinates."""
        import pandas

        axes = self._labels.axes
        levels: Array = map(np.arange, self._labels.shape) if axes is None else axes.centres
        index = pandas.MultiIndex.from_product(list(levels))
        columns = {
            "distance": self.distances,
            "nearest_source": self.nearest_sources,
            "direction": self.directions,
        }
        given = {name: _flat(column) for name, column in columns.items() if column is not None}
        return pandas.DataFrame(given, index if axes is None else index.set_names(axes.dims))

    def _path(self, target: Hashable) -> NDArray[np.uint32]:
        if self.directions is None:
            raise InputError("this surface has no way back; solve with directions=True")
        shape, directions = self._labels.shape, _flat(self.directions)
        offsets = (self._steps @ np.cumprod((1, *shape[:0:-1]))[::-1]).tolist()
        path = self._labels.find_one(target, "target").tolist()
        while (direction := directions.item(path[-1])) != NO_DIRECTION:
            path.append(path[-1] + offsets[direction])
        return np.array(path[::-1] if _flat(self.distances)[path[-1]] < np.inf else [], np.uint32)


@dataclass(frozen=True, eq=False)
class KNearestOfCells(KNearest):
    """Each array has the raster's shape, and one more axis from the nearest source on."""

    _labels: Cells = field(repr=False)
    _source_indices: NDArray[np.uint32] = field(repr=False)
    _source_labels: NDArray[Any] | None = field(repr=False)

    @property
    def sources(self) -> Array:
        """As `Surface.nearest_sources`."""
        rows = np.reshape(np.asarray(self.indices), (self._labels.count, -1))
        names = _name_sources(rows, self._source_indices, self._source_labels)
        return self._labels.lay_out(names, "source")

    def to_frame(self) -> "pandas.DataFrame":
        rows = (_flat(a).reshape(self._labels.count, -1) for a in (self.indices, self.distances))
        return KNearest(next(rows), next(rows), self._labels).to_frame()
