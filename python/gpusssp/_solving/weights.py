"""The weights and closures that are in force on a solver."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays
from .._arcs import WEIGHT_RULE, Arcs, by_side, refuse_first, unsigned
from .._arrays import Array
from .._core import InputError
from .._distances import LAST_EXACT

_UINT64 = np.dtype(np.uint64)


@dataclass(frozen=True)
class Weights:
    """They are copies, from which a solver for another type can be prepared at any time."""

    arcs: Arcs
    distance_type: np.dtype[Any]
    type: np.dtype[Any]
    values: Array = None
    """None for the graph's own."""
    infinite: NDArray[np.bool_] | None = None
    """Which of the host's values stand for infinity, which integers lack."""
    closed: Array = None
    stay_real: bool = False
    """Turns or places add fractions, even to whole weights."""

    def as_reals(self) -> "Weights":
        """Unless exact integers were asked for."""
        if self.distance_type == _UINT64 or self.stay_real:
            return self
        return replace(self, type=self.distance_type, stay_real=True)

    def with_values(self, given: Array) -> "Weights":
        return self._from_host(given) if _arrays.gpu_of(given) is None else self._from_gpu(given)

    def values_as(self, weight_type: np.dtype[Any]) -> tuple[Array, NDArray[np.bool_] | None]:
        """The weights, and for integers which of them are infinite."""
        values = _arrays.as_type(self.values, weight_type)
        if weight_type.kind == "u" or self.infinite is None:
            return values, self.infinite
        return np.where(self.infinite, weight_type.type(np.inf), values), None

    def _from_gpu(self, given: Array) -> "Weights":
        _arrays.require_non_negative(given, "weights")
        dtype = self._type_for(unsigned(_arrays.dtype_name(given)))
        return replace(self, type=dtype, values=_arrays.as_type(given, dtype, True), infinite=None)

    def _from_host(self, given: NDArray[Any]) -> "Weights":
        is_finite = np.ma.filled((given >= 0) & (given < np.inf), False)
        infinite, values = None, np.ma.getdata(given)
        if not is_finite.all():
            # A side that the input closed needs no number to stay closed.
            is_bad = ~by_side(np.ma.filled(given >= 0, False)) & self.arcs.is_open()
            refuse_first(is_bad, given, "weight", WEIGHT_RULE)
            infinite, values = np.ascontiguousarray(~is_finite), np.where(is_finite, values, 0)
        largest = values.max(initial=0).item()
        is_whole = values.dtype.kind != "f" or (
            self.type.kind == "u" and largest <= LAST_EXACT and not np.any(values % 1)
        )
        dtype = self._type_for(np.min_scalar_type(int(largest)) if is_whole else values.dtype)
        if dtype.kind == "f":
            most = LAST_EXACT if values.dtype.kind != "f" else np.finfo(dtype).max.item()
            if largest > most:
                refuse_first(by_side(values) > most, values, "weight", f"too large for {dtype}")
        values = values.astype(dtype, order="C")
        return replace(self, type=dtype, values=values, infinite=infinite)

    def _type_for(self, needed: np.dtype[Any]) -> np.dtype[Any]:
        """The type in force if it holds these weights, since another means preparing anew."""
        if self.arcs.weight_type.kind == "f" or self.stay_real:
            return self.type
        if needed.kind == "u":
            return np.promote_types(needed, self.type) if self.type.kind == "u" else _UINT64
        if self.distance_type == _UINT64:
            raise InputError('dtype="uint64" needs whole weights; for reals, leave it out')
        return np.dtype(np.float64)
