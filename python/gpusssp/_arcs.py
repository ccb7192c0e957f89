"""Arcs as the input lists them, and how they are sorted into a graph."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import map_parts
from ._labels import Labels

WEIGHT_RULE = "weights must be finite and not negative"


@dataclass(frozen=True)
class Entries:
    """The input's rows or edges. An arc is known by the position of its entry, from 0, so both
    arcs of an entry that leads both ways have one number."""

    tails: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    keys: NDArray[Any] | None = None
    """What a NetworkX multigraph tells parallel edges by."""


@dataclass
class ArcList:
    labels: Labels
    entries: Entries
    weights: NDArray[Any]
    reverse_weights: NDArray[Any] | None = None
    """With these each entry leads both ways, except where a weight is negative."""
    columns: dict[Hashable, NDArray[Any]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def to_csr(self) -> tuple[NDArray[Any], ...]:
        """The offsets, heads, weights and arc numbers. Each row keeps the input's order."""
        tails, heads = self.entries.tails, self.entries.heads
        if self.reverse_weights is None:
            offsets, order = _sort_by_tail(tails, self.labels.count)
            return offsets, _gather(heads, order), _gather(self.weights, order), order
        # Entry i becomes the candidates 2i and 2i + 1.
        weights = np.column_stack((self.weights, self.reverse_weights)).reshape(-1)
        ends = np.column_stack((tails, heads)).reshape(-1)
        kept = np.flatnonzero(weights >= 0)
        offsets, order = _sort_by_tail(ends[kept], self.labels.count)
        order = kept[order]
        return offsets, _gather(ends, order ^ 1), _gather(weights, order), order >> 1


def column_names(columns: Iterable[Hashable]) -> list[Hashable]:
    """One name stands for a list of it."""
    return [columns] if isinstance(columns, str) else list(columns)


def first_bad_weight(weights: NDArray[Any], *, may_be_negative: bool = False) -> int | None:
    is_good = np.isfinite(weights) if may_be_negative else (weights >= 0) & (weights < np.inf)
    return None if is_good.all() else int(is_good.argmin())


def _gather(values: NDArray[Any], order: NDArray[Any]) -> NDArray[Any]:
    return map_parts(np.ascontiguousarray(values).take, order, values.dtype)


def _sort_by_tail(
    tails: NDArray[np.uint32], vertex_count: int
) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """CSR's offsets, and which arc goes into each slot."""
    if len(tails) > 2**32:
        order = np.argsort(tails, kind="stable")
        sorted_tails = tails[order]
    else:
        # NumPy sorts numbers with SIMD, but not their positions stably. So these ride along.
        packed = tails.astype(np.uint64) << np.uint64(32)
        packed |= np.arange(len(tails), dtype=np.uint32)
        packed.sort()
        order = packed.astype(np.uint32)
        packed >>= np.uint64(32)
        sorted_tails = packed.view(np.int64)
    offsets = np.zeros(vertex_count + 1, np.int64)
    np.cumsum(np.bincount(sorted_tails, minlength=vertex_count), out=offsets[1:])
    return offsets, order
