"""Columns from any library, as NumPy arrays: with their missing values, and in the right order."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import InputError

if TYPE_CHECKING:
    import pandas

Column: TypeAlias = Any
"""A list, or an array of NumPy, pandas, Polars or Arrow."""


def plain(values: Column) -> NDArray[Any]:
    """With None or NaN for what is missing. `np.asarray` would give whatever lies beneath."""
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        return np.where(values.mask, np.array(None), values.data)
    if hasattr(values, "to_pylist") and getattr(values, "null_count", 0) > 0:
        return np.fromiter(values.to_pylist(), object)
    if has_rows(values) and any(map(np.ma.isMaskedArray, values)):
        return np.array(list(map(plain, values)))
    return np.asarray(values)


def has_rows(values: Column) -> bool:
    """Whether it is a list of lists or arrays."""
    return isinstance(values, list | tuple) and len(values) > 0 and hasattr(values[0], "__len__")


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ == "NAType"  # pandas.NA


def narrowed(objects: NDArray[Any]) -> NDArray[Any]:
    """As 64-bit integers if they all fit those, and otherwise as they are."""
    kinds = set(map(type, objects))
    if kinds and all(kind is int or issubclass(kind, np.integer) for kind in kinds):
        for limits in (np.iinfo(np.int64), np.iinfo(np.uint64)):
            if limits.min <= int(objects.min()) and int(objects.max()) <= limits.max:
                return objects.astype(limits.dtype)
    return objects


def as_numbers(values: Column, name: str) -> NDArray[Any]:
    """With NaN for what is missing. Refuses text, dates and durations."""
    array = plain(values)
    if array.dtype == object:
        numbers = np.fromiter((np.nan if is_missing(each) else each for each in array.flat), object)
        if not all(issubclass(kind, Real | Decimal) for kind in set(map(type, numbers))):
            row = next(i for i, each in enumerate(numbers) if not isinstance(each, Real | Decimal))
            raise TypeError(f"{name} must hold numbers, but row {row} has {numbers[row]!r}")
        array = narrowed(numbers).reshape(array.shape)
        return array.astype(np.float64) if array.dtype == object else array
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    return array


def as_weights(values: Column, name: str = "weights") -> NDArray[Any]:
    """As `as_numbers`, but no long integer is rounded for standing beside a real."""
    weights = as_numbers(values, name)
    is_mixed = weights.dtype.kind == "f" and str(getattr(values, "dtype", "object")) == "object"
    if is_mixed and (is_long := weights >= 2**53).any():
        given = values.astype(object) if is_pandas(values) else values  # each column in its type
        refuse_rounding(np.asarray(given, object)[is_long])
    return weights


def refuse_rounding(weights: NDArray[Any]) -> None:
    """By the rule of files, for weights that are about to become reals."""
    for weight in (int(each) for each in weights if isinstance(each, Integral)):
        if float(weight) != weight and (weight >= 2**64 or _core.suffers_as_real(weight)):
            raise InputError(
                f"the weight {weight} stands among reals or beside inf, which would round it; "
                "give it as a float to accept that"
            )


def as_doubles(values: Column, name: str) -> NDArray[np.float64]:
    return np.ascontiguousarray(as_numbers(values, name), np.float64)


def as_summable(values: Column, name: str) -> NDArray[Any]:
    """In its own type if the library reads that, so that a query converts only what it meets."""
    array = as_numbers(values, name)
    is_read = array.dtype.isnative and array.dtype.itemsize in (4, 8) and array.flags.aligned
    return np.ascontiguousarray(array, None if is_read else np.float64)


def as_mask(values: Column, name: str) -> NDArray[np.bool_]:
    mask = plain(values)
    if mask.dtype == object and any(map(is_missing, mask.flat)):
        raise InputError(f"{name} has a missing value, which is neither True nor False")
    if mask.dtype == object:
        mask = np.array(mask.tolist())
    if mask.dtype != bool:  # it may be a list of arcs
        raise TypeError(f"{name} must be a mask of True and False, not {mask.dtype}")
    return mask


def is_pandas(values: object) -> bool:
    return hasattr(values, "iloc")


def aligned(values: Column, index: "pandas.Index[Any]", name: str, rows: str) -> Column:
    """A pandas object in the order of `index`, whose labels it must have. `rows` says whose."""
    if values.index.nlevels > 1 and set(values.index.names) == set(index.names) - {None}:
        values = values.reorder_levels(index.names)
    given = values.index
    if given.equals(index):
        return values
    if (len(given), given.nlevels) == (len(index), index.nlevels) and given.is_unique:
        order = given.get_indexer(index)
        if index.is_unique and np.all(order >= 0):
            return values.iloc[order]
    raise InputError(
        f"{name} is a pandas object, and its labels are not those of {rows}, once each; "
        "reindex it, or pass .to_numpy() to go by position"
    )


def in_one_order(columns: Mapping[Any, Column]) -> dict[Any, Column]:
    """The columns of one table: those from pandas take the order of the first of them."""
    first = next((name for name, column in columns.items() if is_pandas(column)), "")
    return {
        name: aligned(each, columns[first].index, name, first) if is_pandas(each) else each
        for name, each in columns.items()
    }


def side_by_side(**columns: Column) -> list[Column]:
    return list(in_one_order(columns).values())
