"""Rows and sides over a binding that still takes CSR arrays. It goes once the library has them."""
# mypy: ignore-errors
# ruff: noqa: ANN001, ANN003, ANN202, ANN204, ANN206

import numpy as np

from . import _core
from ._arrays import NO_ARC


def _at(values, sides):
    return values.reshape(-1)[sides] if values.shape[1:] == (2,) else values.reshape(-1)[sides >> 1]


class Graph:
    sides = None
    on_device = False

    @classmethod
    def view(cls, offsets, heads, weights, on_device):
        graph = cls()
        graph.arrays, graph.on_device = (offsets, heads, weights), on_device
        return graph

    @classmethod
    def from_rows(cls, vertex_count, tails, heads, weights, ways, closed):
        graph = cls()
        if weights.dtype.kind == "i":
            weights = weights.view(f"u{weights.itemsize}")
        graph.given = tails, heads, weights, ways, closed
        all_ways = np.ones(len(tails), np.uint8) if ways is None else ways
        sides = np.flatnonzero(np.column_stack((all_ways & 1, all_ways & 2)))
        sides = sides[_at(weights, sides) < np.inf]
        if closed is not None:
            sides = sides[~_at(closed, sides)]
        ends = np.column_stack((tails, heads)).reshape(-1)
        graph.sides = sides = sides[np.argsort(ends[sides], kind="stable")]
        offsets = np.searchsorted(ends[sides], np.arange(vertex_count + 1))
        graph.arrays = offsets, ends[sides ^ 1], _at(weights, sides)
        graph.vertex_count, graph.arc_count, graph.row_count = vertex_count, len(sides), len(tails)
        return graph

    def csr(self):
        return self.arrays

    def rows(self):
        if self.sides is not None:
            return self.given
        degrees = np.diff(self.arrays[0].view(np.int64))
        return (np.repeat(np.arange(len(degrees), dtype=np.uint32), degrees),)


class Solver(_core.Solver):
    def __init__(self, graph, row_count, **options):
        super().__init__(*graph.arrays, on_device=graph.on_device, **options)
        self.sides = 2 * np.arange(row_count) if graph.sides is None else graph.sides
        self.row_count = row_count

    def ask(self, sources, sums=(), **query):
        found = super().ask(sources, sums=[_at(each, self.sides) for each in sums], **query)
        for key in ("arcs", "path_arcs"):
            is_arc = found[key] < NO_ARC
            arcs = np.full(len(is_arc), NO_ARC)
            arcs[is_arc] = self.sides[found[key][is_arc]] >> 1
            found[key] = arcs
        if len(found["loads"]) > 0:
            found["loads"] = np.bincount(self.sides, found["loads"], 2 * self.row_count)
        return found

    def set_weights(self, weights, closed):
        arrays = (None if each is None else _at(each, self.sides) for each in (weights, closed))
        super().set_weights(*arrays, None)
