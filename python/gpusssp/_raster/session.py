"""The binding's solver of a raster, which has one type of weight and no arcs."""

import copy
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._arrays import Array
from .._core import InputError
from .._options import warn
from .._solving.session import Found, Session, Sums
from .raster import Raster

# So many sources make a wide front even in a maze, unless it is tiny.
_MANY_SOURCES = 256
_FEW_CELLS = 10_000


class BlockedSourceWarning(RuntimeWarning):
    """A source lies on a barrier, and so reaches no other cell."""


def refuse(what: str) -> NoReturn:
    raise InputError(f"a raster has no {what}")


class RasterSession(Session):
    def __init__(self, raster: Raster, options: _core.SolverOptions, stream: int) -> None:
        network: Array = raster
        self.graph, self.raster, self.dtype = network, raster, np.dtype(np.float64)
        may_wait = self._may_wait(options, stream)
        self._is_waiting = may_wait and raster._for_solver(stream).suits_one_core()
        if self._is_waiting:  # the user's arrays may change before a GPU's turn
            self.raster = copy.copy(raster)
            self.raster._costs, self.raster._mask = map(copy.copy, (raster._costs, raster._mask))
        self._start(options, stream, self.dtype)

    def fill(self, sources: NDArray[np.uint32], arrays: tuple[Array, ...], **query: Array) -> Found:
        """The fourth array is for directions."""
        self._foresee(sources, query)
        into = tuple(_arrays.export(array, self._stream) for array in arrays)
        return self._ask(self.core, self.dtype, sources, distances=False, into=into, **query)

    def resolve(self, sums: Sums) -> Mapping[Any, ArrayLike]:
        return refuse("sums") if len(list(sums)) > 0 else {}

    def _needs_gpu(self, sources: NDArray[np.uint32], query: Mapping[str, Any]) -> bool:
        """A GPU takes a raster's searches one by one, and the CPU one on each core."""
        is_one = query.get("pairing") is _core.Pairing.nearest and "k_nearest" not in query
        return is_one and len(sources) >= _MANY_SOURCES and self.raster._labels.count > _FEW_CELLS

    def _prepare_again(self) -> None:
        self._core = self._prepare(self.dtype)

    def _network(self, weight_type: np.dtype[Any]) -> Array:
        self._cells = self.raster._for_solver(self._stream)
        return self._cells

    def _ask(
        self,
        core: _core.Solver,
        weight_type: np.dtype[Any],
        sources: NDArray[np.uint32],
        **query: Array,
    ) -> Found:
        found = super()._ask(core, weight_type, sources, **query)
        if self.raster.device is None and (blocked := self._cells.barriers_among(sources)):
            first = self.raster._labels.take(np.array(blocked[:1]))[0]
            warn(
                f"{len(blocked)} source(s) lie on a barrier, as {first} does, and so reach no "
                "other cell",
                BlockedSourceWarning,
            )
        return found

    def _core_for(self, distances: Array) -> tuple[_core.Solver, np.dtype[Any]]:
        return self.core, self.dtype

    def _require_arcs(self) -> None:
        refuse("arcs")
