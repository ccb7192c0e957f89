"""Graphs from files."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .. import _core
from .._arcs import ListedArcs
from .._graph import Graph
from .._labels import FileLabels
from .._options import Progress, choose, column_list, listening
from .._streets.lines import Lines
from .._streets.turns import Turns
from .places import DEGREES

_Format: TypeAlias = Literal["dimacs", "galois", "pace", "mtx", "metis", "edges", "tntp", "osm"]


def read_graph(
    path: str | os.PathLike[str],
    *,
    format: _Format | None = None,
    directed: bool | None = None,
    unweighted: bool = False,
    dtype: DTypeLike | None = None,
    columns: Sequence[str | int] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    reverse_weight: str | int | None = None,
    comments: bool | None = None,
    encoding: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    keep_na: bool = False,
    keep: Sequence[str | int] = (),
    arc_positions: bool = True,
    profile: Literal["car", "bicycle", "foot"] | None = None,
    speeds: Mapping[str, float] | None = None,
    progress: Progress = False,
) -> Graph:
    """Reads a graph file, plain or compressed. Whatever is left unset, the file decides.

    `dtype` is that of the weights: uint32, uint64, float32 or float64. `columns` are an edge list's
    tail, head and, optionally, weight: each a name, or a position from 1. `labels` is the file of
    labels that `gpusssp convert` leaves beside a format that numbers its vertices.

    `reverse_weight` is the column that gives each row its arc back; a negative weight then closes
    an arc. `comments` says whether a line that starts with # or % is one, or a row. `encoding` is
    that of text that is not UTF-8 and has no byte-order mark, such as "windows-1252". `decimal` is
    the mark in numbers such as 1.200. With `keep_na`, a bare NA is a label. `keep` names further
    columns, for sums; those of congestion curves are always kept. Without `arc_positions`, which
    cost 8 bytes an arc, arcs go by their position in `to_csr()`.

    An OpenStreetMap file becomes a network of seconds for the `profile`, by default a car's, with
    its turns, coordinates and the column "metres". `speeds` replaces the km/h of some classes, as
    in {"residential": 20}.
    """
    options = _core.ReadOptions()
    options.unweighted = unweighted
    options.arc_positions = _core.ArcPositions.keep if arc_positions else _core.ArcPositions.drop
    options.columns = column_list(columns)
    options.kept_columns = column_list(keep)
    options.encoding = encoding or ""
    options.keep_na = keep_na
    options.speeds = {} if speeds is None else dict(speeds)
    if profile is not None:
        options.profile = choose(_core.Profile, profile, "profile")
    if comments is not None:
        options.comments = comments
    if decimal is not None:
        options.decimal_mark = choose(_core.DecimalMark, decimal, "decimal")
    if reverse_weight is not None:
        options.reverse_weight = str(reverse_weight)
    if format is not None:
        options.format = choose(_core.Format, format, "format")
    if directed is not None:
        options.direction = _core.Direction.directed if directed else _core.Direction.undirected
    if dtype is not None:
        options.weight_type = choose(_core.WeightType, np.dtype(dtype).name, "dtype")
    if header is not None:
        options.header = header
    if labels is not None:
        options.labels = labels
    with listening(progress, unit="B") as listener:
        parts = _core.read(path, options, listener)
    graph = Graph._of(
        ListedArcs(parts["graph"]),
        parts["labels"] and FileLabels(parts["labels"], parts["node_file"], parts["tntp_zones"]),
    )
    graph.notices = parts["notices"]
    graph.columns = {
        name: column if len(column) == len(graph._arcs) else column.reshape(-1, 2)
        for name, column in parts["kept_columns"].items()
    }
    if parts["zone_count"] > 0:
        graph._zones = np.arange(parts["zone_count"], dtype=np.uint32)
    if parts["geometry"] is not None:
        vertices, offsets, bends, graph._no_stopping = parts["geometry"]
        graph.coordinates, graph.crs = vertices.reshape(-1, 2), DEGREES
        ends = vertices.reshape(-1, 2)[np.column_stack(graph._arcs.edges[:2])]
        graph._lines = Lines.of_bends(offsets, bends.reshape(-1, 2), ends)
        graph._turns = parts["turns"] and Turns(*parts["turns"])
        graph.notices += [
            f"left out: {count} {name.replace('_', ' ')}"
            for name, count in parts["left_out"].items()
            if count > 0
        ]
    return graph
