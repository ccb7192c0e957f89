"""New weights and closures for a live solver."""

import threading
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._arrays import Array
from ._core import InputError
from ._session import Session


class WeightSetter:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        # Integers have no infinity, so the arcs that one closed go into every later mask.
        self._infinite: NDArray[np.bool_] | None = None

    def set(self, weights: Array, closed: Array) -> None:
        session, numbers = self._session, self._session.graph._arc_numbers
        with self._lock:
            infinite = self._infinite
            if weights is not None:
                weights, infinite = self._weights(weights)
            session.core.set_weights(
                _arrays.export(weights, session.stream),
                _arrays.export(self._mask(closed, infinite), session.stream),
                None if numbers is None else numbers.astype(np.uint64, copy=False),
            )
            self._infinite = infinite

    def _weights(self, given: Array) -> tuple[Array, NDArray[np.bool_] | None]:
        dtype = self._session.weight_type
        if _arrays.gpu_of(given) is not None:
            self._require_usable(given, "weights", {dtype.name, dtype.name.removeprefix("u")})
            _arrays.require_non_negative(given, "weights")
            return given, None
        column = self._session.column(given) if isinstance(given, str) else given
        weights = self._session.per_entry(column, "weights")
        _require(weights >= 0, weights, "a weight must be zero or more")
        infinite = np.isposinf(weights)
        if dtype.kind == "f":
            _require(infinite | (weights <= np.finfo(dtype).max), weights, f"too large for {dtype}")
            return np.ascontiguousarray(weights, dtype), None
        weights = np.where(infinite, 0, weights)
        with np.errstate(invalid="ignore"):
            whole = weights.astype(dtype)
        _require(whole == weights, weights, f"not a {dtype}; make the graph with real weights")
        return whole, infinite if infinite.any() else None

    def _mask(self, closed: Array, infinite: NDArray[np.bool_] | None) -> Array:
        if closed is None:
            return infinite
        if _arrays.gpu_of(closed) is not None:
            if infinite is not None:
                raise InputError("with integer weights of inf, the mask must be on the host")
            self._require_usable(closed, "closed", {"bool", "uint8"})
            return closed
        mask = np.asarray(closed)
        if mask.dtype != bool:  # it may be a list of arcs
            raise TypeError(f"closed must be a mask of True and False, not {mask.dtype}")
        self._session.require_per_entry(mask, "closed")
        return np.ascontiguousarray(mask) if infinite is None else mask | infinite

    def _require_usable(self, array: Array, name: str, dtypes: Collection[str]) -> None:
        _arrays.require_layout(array, name, sorted(dtypes))
        self._session.require_reachable(array, name)
        self._session.require_per_entry(array, name)


def _require(is_good: NDArray[np.bool_], weights: NDArray[Any], why: str) -> None:
    if not is_good.all():
        arc = is_good.argmin()
        raise InputError(f"arc {arc} has the weight {weights[arc]}: {why}")
