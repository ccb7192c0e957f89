"""Distances are float64 with infinity, unless another type is asked for."""

from typing import Any, Final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._core import InputError, convert_to_reals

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
    if not convert_to_reals(distances):
        raise too_long()
    return distances.view(dtype)
