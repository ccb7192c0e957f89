"""The binding's solver of a raster, which has one type of weight and no arcs."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._arrays import Array
from .._core import InputError
from .._solving.session import Found, Session, Sums
from .raster import Raster


def refuse(what: str) -> NoReturn:
    raise InputError(f"a raster has no {what}")


class RasterSession(Session):
    def __init__(self, raster: Raster, options: _core.SolverOptions, stream: int) -> None:
        network: Array = raster
        self.graph, self.raster, self.dtype = network, raster, np.dtype(np.float64)
        self._start(options, stream, self.dtype)

    def fill(self, sources: NDArray[np.uint32], arrays: tuple[Array, ...], **query: Array) -> Found:
        """The fourth array is for directions."""
        into = tuple(_arrays.export(array, self._stream) for array in arrays)
        return self._ask(self.core, self.dtype, sources, distances=False, into=into, **query)

    def resolve(self, sums: Sums) -> Mapping[Any, ArrayLike]:
        return refuse("sums") if len(list(sums)) > 0 else {}

    def _network(self, weight_type: np.dtype[Any]) -> Array:
        return self.raster._for_solver(self._stream)

    def _core_for(self, distances: Array) -> tuple[_core.Solver, np.dtype[Any]]:
        return self.core, self.dtype

    def _require_arcs(self) -> None:
        refuse("arcs")
