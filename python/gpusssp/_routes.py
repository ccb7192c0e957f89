"""Many routes, which stay in flat arrays until one is looked at."""

import math
import operator
from collections.abc import Sequence
from typing import Any, overload

from ._labels import Labels
from ._results import Course, Route


class Routes(Sequence[Route]):
    """As a list. Making Python's objects for every vertex would take longer than the search."""

    def __init__(
        self, labels: Labels, found: dict[str, Any], with_arcs: bool, is_reversed: bool | None
    ) -> None:
        """`is_reversed` is that of the search, or None if routes need no course to be drawn."""
        self._labels, self._with_arcs, self._is_reversed = labels, with_arcs, is_reversed
        self._offsets, self._vertices = found["list_offsets"], found["path_vertices"]
        self._arcs = found["path_arcs"]
        # The caller goes on to convert these, and hands them out.
        self._distances = found["distances"].copy()
        self._sums = {name: column.copy() for name, column in found["sums"].items()}
        self._made: list[Route | None] = [None] * len(self._distances)

    def __len__(self) -> int:
        return len(self._made)

    @overload
    def __getitem__(self, index: int) -> Route: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[operator.index(index)]
        route = self._made[row] = self._made[row] or self._make(row)
        return route

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Routes) and self[:] == other[:]

    def __add__(self, other: Sequence[Route]) -> list[Route]:
        return [*self, *other]

    def __radd__(self, other: Sequence[Route]) -> list[Route]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(self[:])

    def __reduce__(self) -> tuple[type[list[Route]], tuple[list[Route]]]:
        return list, (self[:],)

    def _make(self, row: int) -> Route:
        first, last = self._offsets[row : row + 2].tolist()
        course = None
        if self._is_reversed is not None:
            course = Course(self._vertices[first:last].copy(), self._arcs[first:last].copy())
        return Route(
            self._distances[row].item() if first < last else math.inf,
            self._labels.take(self._vertices[first:last]).tolist(),
            self._arcs[first + 1 : last].tolist() if self._with_arcs else None,
            {name: float(column[row]) for name, column in self._sums.items()},
            self._labels.places,
            course.reversed() if course and self._is_reversed else course,
        )
