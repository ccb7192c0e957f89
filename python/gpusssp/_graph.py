"""The graph, and the ways into it."""

import copy
import operator
import sys
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core, _frames
from ._arcs import Arcs, ListedArcs, Rows, SharedArcs, by_side
from ._arrays import Array
from ._core import InputError
from ._input.column_pairs import require_forward_first, with_ends_as
from ._input.coordinates import by_vertex, of_nodes
from ._input.from_networkx import arcs_of_networkx
from ._input.from_table import rows_of_table
from ._input.places import DEGREES, Crs, could_be_degrees, places_in
from ._input.tables import AnyTable, Table
from ._input.turns import turns_in
from ._labels import Label, Labels, Numbers
from ._stored import Stored
from ._streets.lines import Lines
from ._streets.located import Located
from ._streets.places import Places
from ._streets.turns import Turns
from ._values import aligned, as_weights, is_pandas, plain, side_by_side

if TYPE_CHECKING:
    import networkx
    import pandas
    from typing_extensions import Unpack

    from ._input.vertex_files import FileOptions

_MAX_VERTEX_COUNT = 2**32 - 1


class Graph(Stored):
    """A directed graph, on the host or on a GPU. Parallel arcs and self-loops are allowed.

    Whatever is given or got for each arc is in the input's order. A row that leads both ways is
    one arc, and may have two values: forward and backward.
    """

    _arcs: Arcs
    _labels: Labels
    _zones: NDArray[np.uint32] | None = None
    _keys: NDArray[Any] | None = None
    _index: "pandas.Index[Any] | None" = None
    _turns: Turns | None = None
    _lines: Lines | None = None
    _no_stopping: NDArray[np.uint64] | None = None
    _is_projected = False
    _last_located: Located | None = None
    notices: list[str]
    """What was assumed or skipped on the way in."""
    columns: dict[Hashable, NDArray[Any]]
    """Other numbers for each arc, to add up along paths."""
    coordinates: NDArray[np.float64] | None = None
    """An x and a y for each vertex, for places, pictures and GeoJSON."""
    crs: Crs = None
    """Their reference system, if it is known. Places are projected into it."""

    def __init__(self, offsets: Array, heads: Array, weights: Array) -> None:
        """From compressed sparse rows: the arcs that leave `v` lie in `heads` and `weights` from
        `offsets[v]` up to `offsets[v + 1]`.

        Contiguous arrays of 64-bit offsets, 32-bit heads and 32- or 64-bit weights are shared, not
        copied; others are converted on the host, and refused on a GPU. A Solver checks their
        contents.
        """
        self._adopt(SharedArcs(offsets, *side_by_side(heads=heads, weights=weights)))
        self._index = _index_of(heads, weights)

    def _adopt(self, arcs: Arcs, labels: Labels | None = None) -> "Graph":
        self._arcs, self._labels = arcs, labels or Numbers(arcs.vertex_count)
        self.notices, self.columns = [], {}
        return self

    @classmethod
    def _of(cls, arcs: Arcs, labels: Labels | None) -> "Graph":
        return cls.__new__(cls)._adopt(arcs, labels)

    @classmethod
    def _from_rows(cls, rows: Rows) -> "Graph":
        arrays = rows.tails, rows.heads, rows.weights, rows.ways, rows.closed
        graph = cls._of(ListedArcs.of(rows.labels.count, *arrays), rows.labels)
        graph.notices, graph.columns = rows.notices, rows.columns
        graph._keys, graph._index, graph._lines = rows.keys, rows.index, rows.lines
        return graph

    @classmethod
    def from_arcs(
        cls, vertex_count: int, tails: ArrayLike, heads: ArrayLike, weights: ArrayLike
    ) -> "Graph":
        """From a list of arcs on the host, in any order. A weight of infinity closes its arc.
        With two columns of weights, forward and backward, each leads both ways."""
        if not 0 < operator.index(vertex_count) <= _MAX_VERTEX_COUNT:
            raise InputError(f"a graph has 1 to {_MAX_VERTEX_COUNT} vertices, not {vertex_count}")
        require_forward_first(weights, "weights")
        given = side_by_side(tails=tails, heads=heads, weights=weights)
        rows = Rows(
            Numbers(vertex_count),
            _arrays.vertices(given[0], "tails", vertex_count),
            _arrays.vertices(given[1], "heads", vertex_count),
            as_weights(given[2]),
            index=_index_of(*given),
        )
        count = len(rows.tails)
        if len(rows.heads) != count or rows.weights.shape not in ((count,), (count, 2)):
            raise InputError("tails, heads and weights must have one length")
        return cls._from_rows(rows)

    @classmethod
    def from_table(
        cls,
        table: AnyTable,
        tail: Hashable = ...,
        head: Hashable = ...,
        weight: Hashable | None = ...,
        *,
        directed: bool | None = None,
        reverse_weight: Hashable | None = None,
        columns: Iterable[Hashable] | None = None,
    ) -> "Graph":
        """An arc for each row of a pandas, Polars or Arrow table, or of a Parquet file.

        `tail`, `head` and `weight` name its columns. Where they are left out, the table's names
        decide, as a file's do. With a `weight` of None, each arc weighs 1. Ids are integers or
        text, and become the labels. `columns` are kept for sums: by default, all others that hold
        numbers.

        Columns such as `oneway` and `reverse_cost` give each row its directions, unless `directed`
        says that all lead one way, or all both. `reverse_weight` is the column of the weight back,
        where its name does not show that. A negative weight then closes its arc.
        """
        named = Table(table)
        rows = rows_of_table(named, tail, head, weight, directed, reverse_weight, columns)
        rows.index = _index_of(*named.indexed_parts())
        return cls._from_rows(rows)

    @classmethod
    def from_networkx(
        cls,
        graph: "networkx.Graph[Any]",
        weight: Hashable | None = "weight",
        *,
        default: float | None = None,
        columns: Iterable[Hashable] = (),
    ) -> "Graph":
        """From any of NetworkX's four kinds of graph. Its nodes become the labels.

        `weight` and `columns` name attributes of the edges. An edge without its weight gets
        `default`, or is an error. With `weight=None`, or if no edge has any attribute, each weighs
        1. Nodes that all have `x` and `y`, or `pos`, give the coordinates, and the edges'
        `geometry` their bends.
        """
        result = cls._from_rows(arcs_of_networkx(graph, weight, default, columns))
        result.coordinates, result.crs = of_nodes(graph), graph.graph.get("crs")
        return result

    @classmethod
    def from_scipy(cls, matrix: Array) -> "Graph":
        """Each stored entry of a sparse matrix is an arc: zeros and repeats too."""
        if getattr(matrix, "format", None) not in ("csr", "csc", "coo", "lil", "dok"):
            # BSR and DIA store zeros as padding, which cannot be told from arcs.
            raise TypeError("the graph must be a sparse matrix in CSR, CSC, COO, LIL or DOK format")
        if matrix.shape != (matrix.shape[0],) * 2:
            raise InputError(f"the matrix must be square, not {matrix.shape}")
        if matrix.format == "csr":
            return cls(matrix.indptr, matrix.indices, matrix.data)
        entries = matrix.tocoo()
        return cls.from_arcs(matrix.shape[0], entries.row, entries.col, entries.data)

    def to_csr(self) -> tuple[Array, Array, Array]:
        """The open arcs as offsets, heads and weights, sorted by tail and between indices."""
        if self._zones is not None:
            raise InputError(
                "paths may not pass this graph's zones, which a matrix cannot say; "
                "graph.without_zones() opens them"
            )
        if self._turns is not None:
            raise InputError(
                "this graph has turns, which a matrix cannot say; graph.without_turns() drops them"
            )
        return self._arcs.csr

    def to_scipy(self) -> Array:
        """A `csr_array` by index, with the lightest of any parallel arcs: SciPy would add them."""
        if self.device is not None:
            raise InputError("to_scipy needs a graph on the host")
        count, (offsets, heads, weights) = self.vertex_count, self.to_csr()
        tails = np.repeat(np.arange(count, dtype=np.uint32), np.diff(offsets.view(np.int64)))
        order = np.lexsort((weights, heads, tails))
        tails, heads, weights = tails[order], heads[order], weights[order]
        first = np.ones(len(order), bool)
        first[1:] = (tails[1:] != tails[:-1]) | (heads[1:] != heads[:-1])
        # SciPy's graph routines take 32-bit indices only.
        index = np.int32 if count < 2**31 else np.int64
        ends = tails[first].astype(index), heads[first].astype(index)
        return scipy.sparse.csr_array((weights[first], ends), shape=(count, count))

    @property
    def vertex_count(self) -> int:
        return self._arcs.vertex_count

    @property
    def arc_count(self) -> int:
        """Of open arcs, with each direction by itself. `len(graph.weights)` counts the rows."""
        return int(self._arcs.csr[1].shape[0])

    @property
    def device(self) -> int | None:
        """The GPU that holds the arrays, or None for the host."""
        return self._arcs.device

    @property
    def weights(self) -> Array:
        """One for each arc, or two if a row's directions have their own; infinity if closed."""
        return self._arcs.weights

    @weights.setter
    def weights(self, weights: Array) -> None:
        given = self._per_arc(weights, "weights")
        is_on_host = _arrays.gpu_of(given) is None
        self._arcs = self._arcs.with_weights(as_weights(given) if is_on_host else given)

    @property
    def heads(self) -> Array:
        """The index of each arc's head. `edges` gives labels."""
        return self._arcs.heads

    @property
    def offsets(self) -> Array:
        """Into `heads` and `weights`, if the input's order is that of compressed sparse rows."""
        if not self._arcs.is_csr():
            raise InputError("this graph's arcs are not sorted by tail; graph.to_csr() sorts them")
        return self._arcs.csr[0]

    @property
    def no_through(self) -> NDArray[Any] | None:
        """The labels of a file's zones, at which a path may start or end but which none passes."""
        return None if self._zones is None else self._labels.take(self._zones)

    def without_zones(self) -> "Graph":
        """The same graph, in which paths may pass every vertex."""
        graph = self._copy()
        graph._zones = None
        return graph

    def with_turns(self, turns: AnyTable, **reading: "Unpack[FileOptions]") -> "Graph":
        """The same graph with more turns, which every query obeys.

        `turns` is a table, a list of rows or the path of a text file. Each row has a from, a via
        and a to vertex, and a cost; infinity bans the turn. `columns` names these four.
        """
        graph, more = self._copy(), turns_in(turns, self._arcs, self._labels, reading)
        if more is not None:
            graph._turns = more if self._turns is None else self._turns.with_costs_of(more)
        return graph

    def without_turns(self, *, keep_bans: bool = False) -> "Graph":
        """The same graph, in which turns cost nothing: for weights in another unit, `keep_bans`."""
        graph = self._copy()
        graph._turns = self._turns.only_bans() if keep_bans and self._turns else None
        return graph

    @property
    def labels(self) -> NDArray[Any]:
        """What the input calls each vertex, in the order of their indices. Where it only numbers
        them, the indices themselves."""
        return self._labels.values

    def label(self, vertex: int) -> Label:
        return self.labels_of([vertex]).item()

    def labels_of(self, vertices: ArrayLike) -> NDArray[Any]:
        """The labels of an array of indices, in its shape."""
        indices = _arrays.vertices(vertices, "vertices", self.vertex_count, np.ndim(vertices))
        return self._labels.take(indices.reshape(-1)).reshape(indices.shape)

    def index_of(self, label: Hashable) -> int:
        """The inverse of `label`."""
        return int(self._labels.find_one(label, "label")[0])

    def indices_of(self, labels: Iterable[Hashable]) -> NDArray[np.uint32]:
        """The indices of a list, array or column of labels."""
        return self._labels.find(labels, "labels")

    def edges(self, arcs: ArrayLike | None = None) -> list[tuple[Label, ...]]:
        """The (tail, head) labels of the given arcs, or of all. For a NetworkX multigraph,
        (tail, head, key)."""
        ends = self._ends(self._checked(arcs)).values()
        return list(zip(*(column.tolist() for column in ends), strict=True))

    def to_frame(self, arcs: ArrayLike | None = None) -> "pandas.DataFrame":
        """A row for each of the given arcs, or for all: `from`, `to`, and the `columns`. One with
        two values a row also gives `NAME_backward`."""
        numbers = self._checked(arcs)
        columns: dict[Hashable, Any] = {}
        for name, column in self.columns.items():
            values = plain(self._per_arc(column, f"column {name!r}"))[numbers]
            sides = dict(zip((name, f"{name}_backward"), by_side(values).T, strict=False))
            columns = _frames.merged(columns, sides)
        return _frames.frame(self._ends(numbers), columns, index=("arc", numbers))

    def with_coordinates(
        self,
        coordinates: AnyTable | ArrayLike | Mapping[Any, Any],
        *,
        x: Hashable = "x",
        y: Hashable = "y",
        label: Hashable | None = None,
        projected: bool = False,
        **reading: "Unpack[FileOptions]",
    ) -> "Graph":
        """The same graph, with coordinates for each vertex.

        `coordinates` is an array with a row for each index, a dictionary from label to (x, y), or a
        table with the columns `x` and `y`, and its labels in the column `label` or pandas's index.
        Or it is the path of a DIMACS `.co` file, a TNTP node file, or rows of label, longitude and
        latitude, which take `columns`, `encoding`, `decimal` and `comments` as `read_graph` does.

        They count as degrees if they all could be, unless they are `projected`.
        """
        graph = self._copy()
        graph.coordinates = by_vertex(coordinates, self._labels, x, y, label, reading)
        graph.crs, graph._is_projected = getattr(coordinates, "crs", None), bool(projected)
        return graph

    def snap(
        self,
        places: AnyTable | ArrayLike | Mapping[Any, Any],
        *,
        max_metres: float = _core.default_max_snap_metres,
        **reading: "Unpack[FileOptions]",
    ) -> Places:
        """Lands each place on the nearest point of a street that is open, and is no fragment.

        `places` is a table or the path of a text file with the columns `id`, `lon` and `lat`, a
        GeoDataFrame of points, a dictionary from id to (lon, lat), or an array of those. `columns`
        names the three, or only the id. A place farther away than `max_metres` is an error.
        """
        located, crs = self._located(), self.crs
        if crs is None and not self._is_projected and could_be_degrees(located.coordinates):
            crs = DEGREES
        ids, coordinates = places_in(places, crs, reading)
        return Places(ids, coordinates, located.snap(ids, coordinates, max_metres), crs, max_metres)

    def _located(self) -> Located:
        streets = self._lines, self._no_stopping, self._is_projected
        parts = self._arcs, self._require_coordinates(), *streets, self._turns, self._zones
        if self._last_located is None or not self._last_located.has_parts(*parts):
            self._last_located = Located(*parts)
        return self._last_located

    def _copy(self) -> "Graph":
        graph = copy.copy(self)
        graph.columns = dict(self.columns)
        return graph

    def _checked(self, arcs: ArrayLike | None) -> NDArray[np.int64]:
        count = len(self._arcs)
        numbers = np.arange(count) if arcs is None else _arrays.integers(arcs, "arcs").reshape(-1)
        for number in numbers[(numbers < 0) | (numbers >= count)][:1]:
            raise InputError(f"there is no arc {number}; they run from 0 to {count - 1}")
        return numbers.astype(np.int64)

    def _ends(self, arcs: NDArray[np.int64]) -> dict[Hashable, NDArray[Any]]:
        rows = self._arcs.edges
        ends: dict[Hashable, Any] = {
            "from": self._labels.take(rows.tails[arcs]),
            "to": self._labels.take(rows.heads[arcs]),
        }
        return ends if self._keys is None else ends | {"key": self._keys[arcs]}

    def _column(self, name: Hashable) -> NDArray[Any]:
        if name not in self.columns:
            known = ", ".join(map(repr, self.columns)) or "none"
            raise InputError(f"the graph has no column {name!r}; it has {known}")
        return self.columns[name]

    def _per_arc(self, values: Array, name: str) -> Array:
        """In the input's order, if it has one or two values for each arc."""
        require_forward_first(values, name)
        if is_pandas(values):
            index = self._index_like(values.index)
            values = aligned(
                with_ends_as(values, list(index.names)), index, name, "the graph's rows"
            )
        count, shape = (
            len(self._arcs),
            tuple(values.shape if hasattr(values, "shape") else np.shape(values)),
        )
        if shape not in ((count,), (count, 2)):
            raise InputError(
                f"{name} must have a value for each of {count} arcs, or two, not the shape {shape}"
            )
        return values

    def _index_like(self, given: "pandas.Index[Any]") -> "pandas.Index[Any]":
        """The rows' labels of the same kind: their table's, their numbers or their ends."""
        import pandas

        own, numbers = self._index, pandas.RangeIndex(len(self._arcs))
        if own is not None and own.nlevels == given.nlevels and given.name in (own.name, None):
            return own
        if given.nlevels > 1:
            ends = list(self._ends(self._checked(None)).values())
            return pandas.MultiIndex.from_arrays(ends[: given.nlevels])
        # An index with a name of its own holds ids, which need not be the rows' numbers.
        is_numbered = given.name == "arc" or (given.name is None and own is None)
        return numbers if is_numbered or (own is None and given.equals(numbers)) else numbers[:0]

    def _require_coordinates(self) -> NDArray[np.float64]:
        if self.coordinates is None:
            raise InputError("the graph has no coordinates; graph.with_coordinates gives it some")
        return self.coordinates

    def __repr__(self) -> str:
        weights = self._arcs.weight_type
        return f"<Graph of {self.vertex_count} vertices and {self.arc_count} {weights} arcs>"


def _index_of(*columns: Array) -> "pandas.Index[Any] | None":
    """That of the first pandas object, unless it only counts the rows."""
    for index in (column.index for column in columns if is_pandas(column)):
        is_count = index.name is None and index.equals(sys.modules["pandas"].RangeIndex(len(index)))
        return None if is_count else index
    return None
