"""A planner's table of turns."""

import os
from collections.abc import Mapping

import numpy as np

from .. import _core
from .._arcs import Arcs
from .._core import InputError
from .._labels import Labels
from .._streets.turns import Turns
from .._values import as_doubles
from .tables import AnyTable, Table
from .vertex_files import FileOptions, read_turns, spelled


def turns_in(given: AnyTable, arcs: Arcs, labels: Labels, reading: FileOptions) -> Turns | None:
    """None if there is no row."""
    # In the order of the library's labels, so that its messages can name the vertices.
    names, vertices = spelled(labels)
    inverse = np.argsort(vertices).astype(np.uint32)
    if isinstance(given, str | os.PathLike):
        rows, costs = read_turns(given, labels, names, reading)
    elif reading.keys() - {"columns"}:
        raise TypeError(f"{min(reading.keys() - {'columns'})}= is only for a file")
    else:
        table = _as_table(given)
        columns = list(reading.get("columns", ())) or [
            table.names[each] for each in _core.find_turn_columns(table.header())
        ]
        if len(columns) != 4:
            raise InputError("columns= takes those of a from, a via and a to vertex, and a cost")
        found = [labels.find(table.ids(name), f"column {name!r}") for name in columns[:3]]
        rows, costs = inverse[np.column_stack(found)], table.numbers(columns[3])
    tails, heads = (inverse[each] for each in arcs.edges[:2])
    graph = _core.Graph.from_edges(
        labels.count, tails, heads, np.zeros(len(tails)), arcs.edges.ways, None
    )
    arrays = _core.turns_between(graph, names, rows, as_doubles(costs, "costs"))
    return None if arrays is None else Turns(*arrays)


def _as_table(given: AnyTable) -> Table:
    if isinstance(given, Mapping) or not isinstance(given, list | tuple | np.ndarray):
        return Table(given)
    if any(len(row) != 4 for row in given):
        raise InputError("each turn needs a from, a via and a to vertex, and a cost")
    names = "from", "via", "to", "cost"
    return Table({name: [row[index] for row in given] for index, name in enumerate(names)})
