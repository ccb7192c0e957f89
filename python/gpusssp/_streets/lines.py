"""The course of each arc."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Lines(NamedTuple):
    """The points of row `i` lie from `offsets[i]` up to `offsets[i + 1]`, with its two ends and in
    either direction. A straight one needs none."""

    offsets: NDArray[np.int64]
    points: NDArray[np.float64]

    @classmethod
    def of_geometries(cls, geometries: Iterable[Any]) -> "Lines | None":
        """From Shapely's lines, as OSMnx has them. Anything else counts as straight."""
        is_bent, lines = [], []
        for each in geometries:
            is_bent.append(getattr(each, "geom_type", None) == "LineString" and not each.is_empty)
            if is_bent[-1]:
                lines.append(np.asarray(each.coords, np.float64)[:, :2])
        if not lines:
            return None
        counts = np.zeros(len(is_bent) + 1, np.int64)
        counts[1:][is_bent] = list(map(len, lines))
        return cls(np.cumsum(counts), np.concatenate(lines))

    @classmethod
    def of_bends(
        cls, offsets: NDArray[Any], bends: NDArray[np.float64], ends: NDArray[np.float64]
    ) -> "Lines":
        """`ends` has each row's tail and head, and their x and y."""
        offsets = offsets.astype(np.int64)
        points = np.insert(bends, offsets.repeat(2)[1:-1], ends.reshape(-1, 2), axis=0)
        return cls(offsets + 2 * np.arange(len(offsets)), points)

    def bends(self, ends: NDArray[np.float64]) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        """The inverse of `of_bends`. A line that lies elsewhere than its ends, as after a change of
        projection, has none."""
        first = np.minimum(self.offsets[:-1], len(self.points) - 1)
        last = self.offsets[1:] - 1
        own = self.points[np.column_stack((first, last))]
        along, against = (np.abs(each - ends).sum(axis=(1, 2)) for each in (own, own[:, ::-1]))
        size = np.abs(ends[:, 0] - ends[:, 1]).sum(axis=1) + 1e-7 * np.abs(ends).sum(axis=(1, 2))
        counts = np.where(np.minimum(along, against) <= size, np.diff(self.offsets) - 2, 0).clip(0)
        offsets = np.concatenate(([0], np.cumsum(counts)))
        rows = np.repeat(np.arange(len(counts)), counts)
        steps = np.arange(len(rows)) - offsets[rows] + 1
        chosen = np.where((against < along)[rows], last[rows] - steps, first[rows] + steps)
        return offsets.astype(np.uint64), self.points[chosen]
