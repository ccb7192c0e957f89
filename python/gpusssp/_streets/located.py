"""A graph with its coordinates, as the library takes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arcs import Arcs
from .._core import InputError
from .lines import Lines
from .places import Places
from .turns import Turns

_NONE = np.zeros(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Located:
    """What is derived from these parts of a graph is kept until one of them is replaced."""

    arcs: Arcs
    coordinates: NDArray[np.float64]
    lines: Lines | None
    no_stopping: NDArray[np.uint64] | None
    is_projected: bool
    turns: Turns | None
    zones: NDArray[np.uint32] | None

    def has_parts(self, *parts: object) -> bool:
        own = (getattr(self, name) for name in self.__dataclass_fields__)
        return all(one is other for one, other in zip(own, parts, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    def locate(self, graph: _core.Graph) -> _core.Graph:
        no_stopping = _NONE if self.no_stopping is None else self.no_stopping
        return _core.with_geometry(
            graph, self._vertices, *self._bends, no_stopping, self.is_projected
        )

    def snap(
        self, ids: NDArray[Any], coordinates: NDArray[np.float64], max_metres: float
    ) -> NDArray[np.float64]:
        names = [str(each).encode(errors="replace").decode() for each in ids.tolist()]
        return self._snapper.snap(coordinates, names, max_metres).reshape(-1, 5)

    def shapes(self, places: Places | None) -> _core.Shapes:
        return self._shapes if places is None else self._shapes.with_places(places._landings)

    @cached_property
    def _vertices(self) -> NDArray[np.float64]:
        return np.ascontiguousarray(self.coordinates, np.float64)

    @cached_property
    def _bends(self) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        if self.lines is None:
            return _NONE, np.zeros(0)
        return self.lines.bends(self._vertices[np.column_stack(self.arcs.edges[:2])])

    def _graph(self) -> _core.Graph:
        graph = self.arcs.for_solver(np.dtype(np.float64), 0) if self.arcs.device is None else None
        if not isinstance(graph, _core.Graph):
            raise InputError("places and turns need a graph on the host")
        return self.locate(graph)

    @cached_property
    def _snapper(self) -> _core.Snapper:
        graph = self._graph()
        graph = graph if self.turns is None else _core.with_turns(graph, *self.turns)
        return _core.Snapper.of(graph, 0 if self.zones is None else len(self.zones))

    @cached_property
    def _shapes(self) -> _core.Shapes:
        if self.lines is None:
            return _core.Shapes.between(self._vertices)
        return _core.Shapes.of(self._graph())
