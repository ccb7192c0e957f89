"""How many shortest paths pass each vertex and each arc."""

import operator
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import _frames
from .._arrays import Array
from .._bulk_results import Loads
from .._core import InputError
from .._solving.amounts import values_by_vertex
from .._solving.session import Session
from .._values import Column

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Betweenness:
    """It counts ordered pairs, and is not normalised."""

    vertices: NDArray[np.float64]
    """In the order of `graph.labels`. A path's two ends get nothing from it."""
    loads: Loads
    """That of the arcs, to draw, to write as GeoJSON or to make a frame of."""

    @property
    def arcs(self) -> NDArray[np.float64]:
        """In the input's order. For a row that leads both ways, the sum."""
        return self.loads.arcs

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each vertex, under its label: `betweenness`."""
        labels = self.loads._graph.labels
        return _frames.frame({"betweenness": self.vertices}, index=("vertex", labels))


def count_paths(
    session: Session,
    sources: Iterable[Hashable] | None,
    targets: Iterable[Hashable] | None,
    *,
    source_weights: Column = None,
    target_weights: Column = None,
    sample: int | None = None,
    seed: int = 0,
    **query: Array,
) -> Betweenness:
    graph, labels = session.graph, session.graph._labels
    if sample is not None and not 0 < operator.index(sample) < 2**64:
        raise InputError(f"sample must be 1 or more, not {sample}")
    if not 0 <= operator.index(seed) < 2**64:
        raise InputError(f"seed must be a whole number from 0 up to 2^64, not {seed}")
    for name, given in (("source_weights", source_weights), ("target_weights", target_weights)):
        if given is not None:
            query[name] = values_by_vertex(labels, given, name)
    starts = labels.find(() if sources is None else sources, "sources")
    ends = labels.find(() if targets is None else targets, "targets")
    # The library takes none for all.
    if (sources is not None and len(starts) == 0) or (targets is not None and len(ends) == 0):
        query["source_weights"] = np.zeros(labels.count)
    query |= {"counted_targets": ends, "sample": int(sample or 0), "seed": int(seed)}
    found = session.ask(starts, betweenness=True, **query)
    by_side = found["each_way"] if len(found["each_way"]) > 0 else found["loads"]
    return Betweenness(found["passing"], Loads._of(graph, by_side))
