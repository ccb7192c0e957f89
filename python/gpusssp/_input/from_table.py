"""The arcs in a table. The library decides its columns and directions, as it does a file's."""

from collections.abc import Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arcs import BACKWARD, BOTH, FORWARD, WEIGHT_RULE, Rows, by_side, column_names
from .._core import InputError
from .._labels import ListedLabels
from .._streets.lines import Lines
from .tables import Table

_SAMPLE_ROWS = 100


def rows_of_table(
    table: Table,
    tail: Hashable,
    head: Hashable,
    weight: Hashable | None,
    directed: bool | None,
    reverse_weight: Hashable | None,
    columns: Iterable[Hashable] | None,
) -> Rows:
    if len(table) == 0:
        raise InputError("the table has no rows")
    names = table.names
    layout = _layout_of(table, tail, head, weight, directed, reverse_weight)

    def numbers(column: int) -> NDArray[Any]:
        own, back = table.numbers(names[column]), layout.reverse_of(column)
        return own if back is None else np.column_stack((own, table.numbers(names[back])))

    tails, heads = table.ids(names[layout.tail]), table.ids(names[layout.head])
    labels = _number_vertices(tails, heads)
    if "".join(filter(str.isalnum, str(names[layout.tail]))).lower() == "fromnodeid":
        labels.node_file = ""
    ones = np.ones(len(table), np.uint32)
    rows = Rows(labels, labels.positions(tails), labels.positions(heads), ones)
    if layout.direction is not None:
        rows.ways = _ways_of(table, layout.direction, rows)
    elif layout.reverse_weight is not None or directed is False:
        rows.ways = np.full(len(table), BOTH, np.uint8)
    if layout.weight is not None:
        sides = layout.weight, layout.reverse_of(layout.weight)
        weights = table.weights(*(names[side] for side in sides if side is not None))
        if layout.reverse_weight is not None:
            rows.closed = weights < 0
        _check_weights(weights, rows, [layout.weight, layout.reverse_weight], names)
        if weight is not None:
            rows.weights = weights
    elif weight is not None:
        rows.notices.append("there is no weight column, so every arc has weight 1")
    if (geometries := table.geometries()) is not None:
        rows.lines = Lines.of_geometries(geometries)
    if columns is None:
        ends = names[layout.tail], names[layout.head]
        columns = [name for name in table.numeric_names() if name not in ends]
    rows.columns = {name: numbers(table.position(name)) for name in column_names(columns)}
    return rows


def _layout_of(
    table: Table,
    tail: Hashable,
    head: Hashable,
    weight: Hashable | None,
    directed: bool | None,
    reverse_weight: Hashable | None,
) -> _core.TableLayout:
    def position(name: Hashable) -> str:
        return "" if name is ... else str(table.position(name) + 1)

    options = _core.ReadOptions()
    options.unweighted = weight is None
    options.columns = list(map(position, (tail, head) if weight is None else (tail, head, weight)))
    if reverse_weight is not None:
        options.reverse_weight = position(reverse_weight)
    if directed is not None:
        options.direction = _core.Direction.directed if directed else _core.Direction.undirected
    sample = zip(*(table.texts(name, _SAMPLE_ROWS) for name in table.names), strict=True)
    return _core.TableLayout(table.header(), list(sample), options)


def _ways_of(table: Table, direction: _core.DirectionColumn, rows: Rows) -> NDArray[np.uint8]:
    texts, codes = table.distinct_texts(table.names[direction.column])
    ways: NDArray[np.uint8] = np.array(list(map(direction.ways_of, texts)), np.uint8)[codes]
    streets = ways == BOTH
    if direction.may_list_way_back and direction.lists_way_back(
        rows.tails[streets], rows.heads[streets]
    ):
        ways[streets] = FORWARD
    return ways


def _check_weights(
    weights: NDArray[Any], rows: Rows, columns: list[int | None], names: list[Hashable]
) -> None:
    is_bad = by_side(~(weights >= 0))
    if rows.closed is not None and rows.ways is not None:
        is_bad &= ~rows.closed & np.column_stack((rows.ways != BACKWARD, rows.ways != FORWARD))
    for row, side in np.argwhere(is_bad)[:1]:
        raise InputError(
            f"column {names[columns[side]]!r} has {by_side(weights)[row, side]} in row {row}, "
            f"counting from 0; {WEIGHT_RULE}"
        )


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
