"""Trees: solved in batches and handed out one at a time, or into the user's arrays."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays
from .._arrays import NO_VERTEX, Array
from .._core import InputError, Pairing
from .._distances import convert_in_place
from .._labels import Labels
from .._options import Progress, listening
from .._results import Statistics, Summary, Tree
from .session import Found, Session

# A batch has enough searches for the GPU to run them side by side.
_DISTANCES_PER_BATCH = 2**26
_MIN_BATCH = 32
_MAX_BATCH = 2**16

_ARRAY_NAMES = "distances", "predecessors", "nearest_sources"


@dataclass(frozen=True)
class TreeQuery:
    session: Session
    labels: Labels
    predecessors: bool
    arcs: bool
    sums: Mapping[Any, ArrayLike]
    cutoff: float | None

    def one(self, sources: NDArray[np.uint32], pairing: Pairing = Pairing.each) -> Tree:
        return next(self._batch(sources, pairing))

    def each(self, sources: NDArray[np.uint32], progress: Progress) -> Iterator[Tree]:
        size = self._batch_size()
        with listening(progress) as listener:
            for first in range(0, len(sources), size):
                trees = self._batch(sources[first : first + size], Pairing.each)
                for done, tree in enumerate(trees, first + 1):
                    if listener is not None:
                        listener(done, len(sources))
                    yield tree

    def _batch_size(self) -> int:
        """Below the minimum only to stay within a quarter of the free memory."""
        count = self.session.graph.vertex_count
        tree_bytes = count * (8 + 4 * self.predecessors + 16 * self.arcs + 8 * len(self.sums))
        free_bytes = os.sysconf("SC_AVPHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        affordable = min(_MIN_BATCH, free_bytes // (4 * tree_bytes))
        return min(max(1, affordable, _DISTANCES_PER_BATCH // count), _MAX_BATCH)

    def _batch(self, sources: NDArray[np.uint32], pairing: Pairing) -> Iterator[Tree]:
        nearest = pairing is Pairing.nearest
        count = 1 if nearest else len(sources)
        found = self._ask(sources, pairing, count)

        def own(column: NDArray[Any], row: int) -> NDArray[Any]:
            """A copy unless it is the only row, so that a kept tree does not keep its batch."""
            part: NDArray[Any] = column.reshape(count, -1)[row]
            return part if count == 1 else part.copy()

        distances = convert_in_place(found["distances"], self.session.dtype)
        for row, summary in enumerate(summaries(found)):
            yield Tree(
                own(distances, row),
                summary,
                sources if nearest else sources[[row]],
                own(found["predecessors"], row) if self.predecessors else None,
                own(found["nearest_sources"], row) if nearest else None,
                own(found["arcs"], row) if self.arcs else None,
                {name: own(column, row) for name, column in found["sums"].items()},
                self.labels,
                _arrivals_of(found, row),
            )

    def _ask(self, sources: NDArray[np.uint32], pairing: Pairing, count: int) -> Found:
        wanted = {"predecessors": self.predecessors, "nearest_sources": pairing is Pairing.nearest}
        query: dict[str, Any] = {"pairing": pairing, "cutoff": self.cutoff}
        query["places"] = self.labels.places
        has_chains = self.labels.places is None and self.session.graph._turns is None
        if self.arcs or self.sums or (self.predecessors and not has_chains):
            return self.session.ask(sources, arcs=self.arcs, sums=self.sums, **wanted, **query)
        # Plain trees can go straight into arrays of ours.
        shape = count, self.session.graph.vertex_count
        into = {"distances": _arrays.allocate_result(shape, self.session.dtype)} | {
            name: _arrays.allocate_result(shape, np.uint32) if is_wanted else None
            for name, is_wanted in wanted.items()
        }
        return self.session.fill(sources, tuple(into.values()), **query) | into | {"sums": {}}


def _arrivals_of(found: Found, row: int) -> tuple[NDArray[Any], ...] | None:
    if "arrivals" not in found:
        return None
    first, last = found["arrival_offsets"][row : row + 2]
    return tuple(column[first:last].copy() for column in found["arrivals"])


def fill_trees(
    session: Session,
    sources: NDArray[np.uint32],
    rows: tuple[int, ...],
    arrays: tuple[Array, Array, Array],
    indices: bool,
    **query: Array,
) -> list[Summary]:
    """Into the user's arrays of distances, predecessors and nearest sources."""
    labels = session.graph._labels
    shape = (*rows, labels.count)
    vertex_types = ("uint32", "int32") if labels.count <= 2**31 else ("uint32",)
    dtypes = session.fillable_types(), vertex_types, vertex_types
    for array, name, allowed in zip(arrays, _ARRAY_NAMES, dtypes, strict=True):
        require_fillable(session, array, name, allowed, shape)
    of_vertices = [array for array in arrays[1:] if array is not None]
    if of_vertices and not indices and query.get("places") is not None:
        raise InputError("with places, arrays of vertices need indices=True")
    of_labels = [] if indices or not of_vertices or labels.are_indices else of_vertices
    if not all(_can_hold(array, labels.values) for array in of_labels):
        raise InputError(
            "only a NumPy array can take labels, and only integers that fit it; "
            "indices=True fills it with positions in graph.labels"
        )
    found = session.fill(sources, arrays, **query)
    for array in of_labels:
        is_vertex = array.view(np.uint32) != NO_VERTEX
        array[is_vertex] = labels.values[array[is_vertex]]
    return summaries(found)


def require_fillable(
    session: Session, array: Array, name: str, dtypes: tuple[str, ...], shape: tuple[int, ...]
) -> None:
    if array is None:
        return
    _arrays.require_layout(array, name, dtypes)
    if tuple(array.shape) != shape:
        raise InputError(f"{name} must have the shape {shape}, not {tuple(array.shape)}")
    if isinstance(array, np.ndarray) and not array.flags.writeable:
        raise InputError(f"{name} must be writeable")
    session.require_reachable(array, name)


def _can_hold(array: Array, labels: NDArray[Any]) -> bool:
    if not isinstance(array, np.ndarray) or labels.dtype == object:
        return False
    return bool(labels.min() >= 0 and labels.max() < np.iinfo(array.dtype).max)


def summaries(found: Found) -> list[Summary]:
    costs = (found[name].tolist() for name in ("solve_ms", "copy_ms", "rounds", "relaxations"))
    totals = (found[name].tolist() for name in ("reached", "max_distance", "checksum"))
    return list(map(Summary, *totals, map(Statistics, *costs)))
