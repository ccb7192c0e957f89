"""Amounts that belong to vertices or to pairs of them, however the user has labelled those."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from .._input.column_pairs import is_target_first, with_ends_as
from .._labels import Labels, as_array
from .._options import warn
from .._values import Column, aligned, as_doubles, has_rows, is_pandas, side_by_side


class UnservedDemandWarning(RuntimeWarning):
    """Some demand has no path, and so is on no arc."""


def mention_unserved(demand: NDArray[np.float64], unserved: NDArray[np.int64]) -> float:
    """Returns its amount."""
    lost = float(demand.reshape(-1)[unserved].sum())
    if len(unserved) > 0:
        message = f"{len(unserved)} pair(s) have no path, so {lost:g} of the demand is on no arc"
        warn(f"{message}; see Loads.unserved", UnservedDemandWarning)
    return lost


def values_by_vertex(labels: Labels, values: Column, name: str = "values") -> NDArray[np.float64]:
    places = values.index if is_pandas(values) else None
    if isinstance(values, Mapping):
        places, values = list(values), list(values.values())
    amounts = as_doubles(values, name)
    shape = (labels.count if places is None else len(places),)
    if amounts.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {amounts.shape}")
    if places is None:
        return amounts
    return np.bincount(labels.find(places, name), amounts, labels.count).astype(np.float64)


def demand_between(
    labels: Labels, origins: Iterable[Hashable], destinations: Iterable[Hashable], given: Column
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]:
    """The indices of the origins and destinations, and a matrix or an amount for each pair."""
    if has_rows(given) and any(map(is_pandas, given)):
        raise InputError("the rows of demand are pandas objects; make one DataFrame of them")
    is_labelled = is_pandas(given)
    is_by_pair = is_labelled and given.ndim == 1 and given.index.nlevels == 2
    if np.ndim(given) == 1:
        origins, destinations = side_by_side(origins=origins, destinations=destinations)
    starts, ends = labels.find(origins, "origins"), labels.find(destinations, "destinations")
    rows: Column = origins if is_pandas(origins) else destinations
    if is_labelled and given.ndim == 2:
        if is_target_first([given.index.name, given.columns.name]):
            given = given.T
        given = _by_ends(labels, given, [starts], "the origins")
        given = _by_ends(labels, given.T, [ends], "the destinations").T
    elif is_labelled and is_pandas(rows) and rows.index.nlevels == given.index.nlevels:
        given = aligned(given, rows.index, "demand", "the origins and destinations")
    elif is_by_pair and len(starts) == len(ends):
        given = _by_ends(labels, with_ends_as(given, ()), [starts, ends], "the pairs")
    elif is_labelled:
        import pandas

        given = aligned(given, pandas.RangeIndex(len(starts)), "demand", "the pairs' positions")
    amounts = as_doubles(given, "demand")
    is_matrix = amounts.shape == (len(starts), len(ends))
    if not is_matrix and not amounts.shape == starts.shape == ends.shape:
        raise InputError(
            f"demand of the shape {amounts.shape} does not fit "
            f"{len(starts)} origins and {len(ends)} destinations"
        )
    return starts, ends, amounts


def _by_ends(labels: Labels, given: Column, ends: list[NDArray[Any]], whose: str) -> Column:
    """`given` has vertices in its index. They compare by index, where 7 may be the label "7"."""
    import pandas

    levels = map(given.index.get_level_values, range(given.index.nlevels))
    found = [labels.positions(as_array(level, "the demand's labels")) for level in levels]
    own, wanted = (pandas.MultiIndex.from_arrays(each) for each in (found, ends))
    return aligned(given.set_axis(own), wanted, "demand", whose)
