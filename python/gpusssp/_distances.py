"""Distances are float64 with infinity, unless another type is asked for."""

from typing import Any, Final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import for_each_part
from ._core import InputError

LAST_EXACT: Final = 2**53
"""Past it, float64 no longer holds every integer."""


def chosen_type(asked: DTypeLike | None, weights: np.dtype[Any]) -> np.dtype[Any]:
    own = np.dtype(np.uint64) if weights.kind == "u" else weights
    chosen = np.dtype(np.uint64 if asked is int else asked or np.float64)
    if chosen not in (own, np.float64):
        choices = " or ".join(dict.fromkeys((own.name, "float64")))
        raise InputError(f"this graph's distances can be {choices}, not {chosen}")
    return chosen


def unreached(dtype: np.dtype[Any]) -> float:
    return np.inf if dtype.kind == "f" else 2**64 - 1


def too_long() -> InputError:
    return InputError(
        "a distance is past 2^53, where float64 would round it; "
        'ask for exact integers with dtype="uint64"'
    )


def as_reals(distances: NDArray[Any]) -> NDArray[Any]:
    """For a picture, which rounding does not harm."""
    return np.where(distances == unreached(distances.dtype), np.inf, distances)


def convert_in_place(distances: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Contiguous uint64 distances become float64, if that is `dtype`."""
    if distances.dtype == dtype:
        return distances
    exact = distances.reshape(-1)

    def convert(part: slice) -> None:
        if (exact[part] + np.uint64(1)).max() > LAST_EXACT + 1:  # unreached wraps round to zero
            raise too_long()
        signed = exact[part].view(np.int64)
        signed.view(np.float64)[:] = np.where(signed < 0, np.inf, signed)

    for_each_part(exact.size, convert)
    return distances.view(dtype)
