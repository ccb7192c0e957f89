"""Trees: solved in batches, and handed out one at a time."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._core import Pairing
from ._options import Progress, listening
from ._results import Statistics, Summary, Tree
from ._session import Found, Session

# A batch has enough searches for the GPU to run them side by side.
_DISTANCES_PER_BATCH = 2**26
_MIN_BATCH = 32
_MAX_BATCH = 2**16


@dataclass(frozen=True)
class TreeQuery:
    session: Session
    dtype: np.dtype[Any]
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
        count = self.session.labels.count
        tree_bytes = count * (8 + 4 * self.predecessors + 16 * self.arcs + 8 * len(self.sums))
        free_bytes = os.sysconf("SC_AVPHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        affordable = min(_MIN_BATCH, free_bytes // (4 * tree_bytes))
        return min(max(1, affordable, _DISTANCES_PER_BATCH // count), _MAX_BATCH)

    def _batch(self, sources: NDArray[np.uint32], pairing: Pairing) -> Iterator[Tree]:
        nearest = pairing is Pairing.nearest
        count = 1 if nearest else len(sources)
        found = self._ask(sources, pairing, count)

        def own(cells: NDArray[Any], row: int, dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
            """A copy unless it is the only row, so that a kept tree does not keep its batch."""
            part, dtype = cells.reshape(count, -1)[row], cells.dtype if dtype is None else dtype
            if count == 1:
                return _arrays.converted(part, dtype)
            return _arrays.copy_distances(part, np.empty(part.shape, dtype))

        for row, summary in enumerate(summaries(found)):
            yield Tree(
                sources if nearest else sources[[row]],
                own(found["distances"], row, self.dtype),
                own(found["predecessors"], row) if self.predecessors else None,
                own(found["nearest_sources"], row) if nearest else None,
                summary,
                own(found["arcs"], row) if self.arcs else None,
                {name: own(cells, row) for name, cells in found["sums"].items()},
                self.session.labels,
            )

    def _ask(self, sources: NDArray[np.uint32], pairing: Pairing, count: int) -> Found:
        nearest = pairing is Pairing.nearest
        if self.arcs or self.sums:
            return self.session.ask(
                sources,
                pairing=pairing,
                predecessors=self.predecessors,
                nearest_sources=nearest,
                arcs=self.arcs,
                sums=self.sums,
                cutoff=self.cutoff,
            )
        # Plain trees can go straight into arrays of ours.
        shape = count, self.session.labels.count
        into = {
            "distances": _arrays.allocate_result(shape, self.session.distance_type),
            "predecessors": _arrays.allocate_result(shape, np.uint32)
            if self.predecessors
            else None,
            "nearest_sources": _arrays.allocate_result(shape, np.uint32) if nearest else None,
        }
        arrays = tuple(into.values())
        return self.session.ask(sources, pairing=pairing, into=arrays, cutoff=self.cutoff) | into


def summaries(found: Found) -> list[Summary]:
    costs = (found[name].tolist() for name in ("solve_ms", "copy_ms", "rounds", "relaxations"))
    totals = (found[name].tolist() for name in ("reached", "max_distance", "checksum"))
    return list(map(Summary, *totals, map(Statistics, *costs)))
