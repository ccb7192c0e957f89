"""The arcs in a table."""

from collections.abc import Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arcs import BOTH, WEIGHT_RULE, Rows, column_names, first_bad_weight
from ._core import InputError
from ._labels import ListedLabels
from ._tables import Table


def arcs_of_table(
    table: Table,
    tail: Hashable,
    head: Hashable,
    weight: Hashable | None,
    directed: bool,
    reverse_weight: Hashable | None,
    columns: Iterable[Hashable] | None,
) -> Rows:
    def weights_in(name: Hashable) -> NDArray[Any]:
        weights = table.numbers(name)
        row = first_bad_weight(weights, may_be_negative=reverse_weight is not None)
        if row is not None:
            raise InputError(
                f"column {name!r} has {weights[row]} in row {row}, counting from 0; {WEIGHT_RULE}"
            )
        return weights

    tails, heads = table.ids(tail), table.ids(head)
    if len(tails) == 0:
        raise InputError("the table has no rows")
    weights = np.ones(len(tails), np.uint32) if weight is None else weights_in(weight)
    labels = _number_vertices(tails, heads)
    arcs = Rows(labels, labels.positions(tails), labels.positions(heads), weights)
    if reverse_weight is not None:
        if not directed:
            raise InputError("reverse_weight and directed=False contradict each other")
        arcs.weights = np.column_stack((weights, weights_in(reverse_weight)))
        arcs.closed = arcs.weights < 0
    if reverse_weight is not None or not directed:
        arcs.ways = np.full(len(tails), BOTH, np.uint8)
    if columns is None:
        columns = [name for name in table.numeric_names() if name not in (tail, head)]
    arcs.columns = {name: table.numbers(name) for name in column_names(columns)}
    if weight in arcs.columns:
        arcs.columns[weight] = arcs.weights
    return arcs


def _number_vertices(tails: NDArray[Any], heads: NDArray[Any]) -> ListedLabels:
    """The ids in either array, in ascending order where they have one."""
    if tails.dtype != object and heads.dtype != object:
        unsigned = max(int(tails.max()), int(heads.max())) >= 2**63
        if not unsigned or min(int(tails.min()), int(heads.min())) >= 0:
            dtype = np.uint64 if unsigned else np.int64
            with ThreadPoolExecutor(2) as pool:
                halves = pool.map(lambda ids: _distinct(ids.astype(dtype)), (tails, heads))
                return ListedLabels(_distinct(np.concatenate(list(halves))))
    ids = dict.fromkeys(tails.tolist()) | dict.fromkeys(heads.tolist())
    kinds = set(map(type, ids))
    if {str, int} <= kinds:
        for number in (each for each in ids if type(each) is int and str(each) in ids):
            raise InputError(f"the ids include both {number} and '{number}'; give them one type")
    return ListedLabels(np.fromiter(sorted(ids) if kinds in ({str}, {int}) else ids, object))


def _distinct(scratch: NDArray[Any]) -> NDArray[Any]:
    """`np.unique` hashes integers from NumPy 2.3 on, which takes several times as long."""
    scratch.sort()
    return np.asarray(scratch[np.concatenate(([True], scratch[1:] != scratch[:-1]))])
