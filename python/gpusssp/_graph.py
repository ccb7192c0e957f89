"""The graph, and the ways into it."""

import copy
import operator
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _coordinates, _frames
from ._arcs import ArcList, Entries
from ._arrays import Array
from ._core import InputError
from ._from_networkx import arcs_of_networkx
from ._from_table import arcs_of_table
from ._labels import Label, Labels, Numbers
from ._tables import AnyTable, Table

if TYPE_CHECKING:
    import networkx
    import pandas

_MAX_VERTEX_COUNT = 2**32 - 1
_OFFSET_TYPES = ("uint64", "int64")
_HEAD_TYPES = ("uint32", "int32")
_WEIGHT_TYPES = ("uint32", "int32", "uint64", "int64", "float32", "float64")


class Graph:
    """A directed graph in compressed sparse rows, on the host or on a GPU.

    The arcs that leave `v` lie in `heads` and `weights` from `offsets[v]` up to `offsets[v + 1]`.
    Parallel arcs and self-loops are allowed. Contiguous arrays of 64-bit offsets, 32-bit heads and
    32- or 64-bit weights are shared, not copied; others are converted on the host, and refused on
    a GPU. A Solver checks their contents.
    """

    def __init__(self, offsets: Array, heads: Array, weights: Array) -> None:
        self._gpu = _arrays.gpu_of(offsets)
        if {_arrays.gpu_of(heads), _arrays.gpu_of(weights)} != {self._gpu}:
            raise InputError("offsets, heads and weights must be on one device")
        if self._gpu is None:
            offsets, heads, weights = _convert_csr(offsets, heads, weights)
        for array, name, dtypes in (
            (offsets, "offsets", _OFFSET_TYPES),
            (heads, "heads", _HEAD_TYPES),
            (weights, "weights", _WEIGHT_TYPES),
        ):
            if len(array.shape) != 1:
                raise InputError(f"{name} must have one dimension, not {len(array.shape)}")
            _arrays.require_layout(array, name, dtypes)
        self.offsets: Array = offsets
        self.heads: Array = heads
        self.weights: Array = weights
        self.notices: list[str] = []
        """What was assumed or skipped on the way in."""
        self.columns: dict[Hashable, NDArray[Any]] = {}
        """Other numbers for each arc, in the input's order, to add up along paths."""
        self.coordinates: NDArray[np.float64] | None = None
        """An x and a y for each vertex, for pictures and GeoJSON."""
        self.no_through: NDArray[np.uint32] | None = None
        """The indices of vertices that paths may not pass, unless a solver is told others."""
        self._labels: Labels = Numbers(self.vertex_count)
        self._entries: Entries | None = None
        self._entry_count = self.arc_count
        self._arc_numbers: NDArray[Any] | None = None
        """Beside `heads`, each arc's position in the input; None if that was in the same order."""

    @classmethod
    def from_arcs(
        cls, vertex_count: int, tails: ArrayLike, heads: ArrayLike, weights: ArrayLike
    ) -> "Graph":
        """From a list of arcs on the host, in any order."""
        if not 0 < operator.index(vertex_count) <= _MAX_VERTEX_COUNT:
            raise InputError(f"a graph has 1 to {_MAX_VERTEX_COUNT} vertices, not {vertex_count}")
        tails = _arrays.vertices(tails, "tails", vertex_count)
        heads = _arrays.vertices(heads, "heads", vertex_count)
        weights = np.asarray(weights)
        if not tails.shape == heads.shape == weights.shape:
            raise InputError("tails, heads and weights must have one length")
        return cls._from_list(ArcList(Numbers(vertex_count), Entries(tails, heads), weights))

    @classmethod
    def from_table(
        cls,
        table: AnyTable,
        tail: Hashable,
        head: Hashable,
        weight: Hashable | None,
        *,
        directed: bool = True,
        reverse_weight: Hashable | None = None,
        columns: Iterable[Hashable] | None = None,
    ) -> "Graph":
        """An arc for each row of a pandas, Polars or Arrow table, or of a Parquet file.

        `tail`, `head` and `weight` name its columns; with a `weight` of None, each arc weighs 1.
        Ids are integers or text, and become the labels. `columns` are kept for sums: by default,
        all others that hold numbers.

        Without `directed`, a row also gives the arc back. So it does with `reverse_weight`, the
        column of that arc's weight, and then a negative weight means no arc.
        """
        arcs = arcs_of_table(Table(table), tail, head, weight, reverse_weight, columns)
        if not directed:
            if reverse_weight is not None:
                raise InputError("reverse_weight and directed=False contradict each other")
            arcs.reverse_weights = arcs.weights
        return cls._from_list(arcs)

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
        `default`; without a default that is an error, except that "weight" defaults to 1, as in
        NetworkX. Nodes that all have `x` and `y`, or `pos`, give the coordinates.
        """
        result = cls._from_list(arcs_of_networkx(graph, weight, default, columns))
        result.coordinates = _coordinates.of_nodes(graph)
        return result

    @classmethod
    def _from_list(cls, arcs: ArcList) -> "Graph":
        offsets, heads, weights, numbers = arcs.to_csr()
        graph = cls(offsets, heads, weights)
        graph.notices, graph.columns = arcs.notices, arcs.columns
        graph._labels, graph._entries, graph._arc_numbers = arcs.labels, arcs.entries, numbers
        graph._entry_count = len(arcs.weights)
        return graph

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

    def to_scipy(self) -> Array:
        """A `csr_array` with the lightest of any parallel arcs, which SciPy would add up."""
        if self._gpu is not None:
            raise InputError("to_scipy needs a graph on the host")
        count = self.vertex_count
        tails = np.repeat(np.arange(count, dtype=np.uint32), np.diff(self.offsets.view(np.int64)))
        order = np.lexsort((self.weights, self.heads, tails))
        tails, heads, weights = tails[order], self.heads[order], self.weights[order]
        first = np.ones(len(order), bool)
        first[1:] = (tails[1:] != tails[:-1]) | (heads[1:] != heads[:-1])
        # SciPy's graph routines take 32-bit indices only.
        index = np.int32 if count < 2**31 else np.int64
        ends = tails[first].astype(index), heads[first].astype(index)
        return scipy.sparse.csr_array((weights[first], ends), shape=(count, count))

    @property
    def vertex_count(self) -> int:
        return int(self.offsets.shape[0]) - 1

    @property
    def arc_count(self) -> int:
        return int(self.heads.shape[0])

    @property
    def device(self) -> int | None:
        """The GPU that holds the arrays, or None for the host."""
        return self._gpu

    @property
    def labels(self) -> NDArray[Any]:
        """What the input calls each vertex, in the order of their indices. Where it only numbers
        them, the indices themselves."""
        return self._labels.values

    def label(self, vertex: int) -> Label:
        return self.labels_of([_arrays.vertex(vertex, "vertex", self.vertex_count)]).item()

    def labels_of(self, vertices: ArrayLike) -> NDArray[Any]:
        """The labels of an array of indices, in its shape."""
        indices = _arrays.vertices(vertices, "vertices", self.vertex_count, np.ndim(vertices))
        return self._labels.take(indices.reshape(-1)).reshape(indices.shape)

    def index_of(self, label: Hashable) -> int:
        """The inverse of `label`."""
        return self._labels.find_one(label, "label")

    def indices_of(self, labels: Iterable[Hashable]) -> NDArray[np.uint32]:
        """The indices of a list, array or column of labels."""
        return self._labels.find(labels, "labels")

    def edges(self, arcs: ArrayLike | None = None) -> list[tuple[Label, ...]]:
        """The (tail, head) labels of the given arcs, or of all. For a NetworkX multigraph,
        (tail, head, key)."""
        ends = self._ends(self._checked(arcs)).values()
        return list(zip(*(column.tolist() for column in ends), strict=True))

    def to_frame(self, arcs: ArrayLike | None = None) -> "pandas.DataFrame":
        """A row for each of the given arcs, or for all: `from`, `to`, and the `columns`."""
        numbers = self._checked(arcs)
        columns = {name: column[numbers] for name, column in self.columns.items()}
        return _frames.frame(self._ends(numbers), columns, index=("arc", numbers))

    def with_coordinates(
        self,
        coordinates: AnyTable | ArrayLike | Mapping[Any, Any],
        *,
        x: Hashable = "x",
        y: Hashable = "y",
        label: Hashable | None = None,
    ) -> "Graph":
        """The same graph, with a place for each vertex.

        `coordinates` is an array with a row for each index, a dictionary from label to (x, y), or a
        table with the columns `x` and `y`, and its labels in the column `label` or pandas's index.
        Or it is the path of a DIMACS `.co` file, or of rows of label, longitude and latitude.
        """
        graph = copy.copy(self)
        graph.coordinates = _coordinates.by_vertex(coordinates, self._labels, x, y, label)
        return graph

    def _checked(self, arcs: ArrayLike | None) -> NDArray[np.int64]:
        count = self._entry_count
        if arcs is None:
            if self._arc_numbers is None or self._entries is not None:
                return np.arange(count)
            return np.unique(self._arc_numbers).astype(np.int64)  # a file's closed rows left none
        numbers = _arrays.integers(arcs, "arcs").reshape(-1)
        for number in numbers[(numbers < 0) | (numbers >= count)][:1]:
            raise InputError(f"there is no arc {number}; they run from 0 to {count - 1}")
        return numbers.astype(np.int64)

    def _slot_ends(self, slots: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The tails and heads at these positions of the CSR arrays."""
        if self._gpu is not None:
            raise InputError("only a graph on the host can give the ends of its arcs")
        return np.searchsorted(self.offsets.view(np.int64), slots, "right") - 1, self.heads[slots]

    def _ends(self, arcs: NDArray[np.int64]) -> dict[Hashable, NDArray[Any]]:
        if self._entries is not None:
            tails, heads = self._entries.tails[arcs], self._entries.heads[arcs]
        elif self._arc_numbers is None:
            tails, heads = self._slot_ends(arcs)
        else:
            slots = np.full(self._entry_count, -1)
            slots[self._arc_numbers[::-1]] = np.arange(self.arc_count)[::-1]
            for arc in arcs[slots[arcs] < 0][:1]:
                raise InputError(f"row {arc} of the input is closed, and gave no arc")
            tails, heads = self._slot_ends(slots[arcs])
        ends: dict[Hashable, Any] = {
            "from": self._labels.take(tails),
            "to": self._labels.take(heads),
        }
        if self._entries is not None and self._entries.keys is not None:
            ends["key"] = self._entries.keys[arcs]
        return ends

    def _added_by_entry(self, by_slot: NDArray[np.float64]) -> NDArray[Any]:
        if self._arc_numbers is None:
            return by_slot
        return np.bincount(self._arc_numbers.astype(np.int64), by_slot, self._entry_count)

    def _require_coordinates(self) -> NDArray[np.float64]:
        if self.coordinates is None:
            raise InputError("the graph has no coordinates; graph.with_coordinates gives it some")
        return self.coordinates

    def __repr__(self) -> str:
        weights = _arrays.dtype_name(self.weights)
        return f"<Graph of {self.vertex_count} vertices and {self.arc_count} {weights} arcs>"


def _convert_csr(
    offsets: ArrayLike, heads: ArrayLike, weights: ArrayLike
) -> tuple[NDArray[Any], ...]:
    offsets = _arrays.integers(offsets, "offsets")
    heads = _arrays.integers(heads, "heads")
    weights = np.asarray(weights)
    if str(offsets.dtype) not in _OFFSET_TYPES:
        offsets = offsets.astype(np.int64)
    if str(heads.dtype) not in _HEAD_TYPES:
        heads = _arrays.vertices(heads, "heads", offsets.size - 1)
    if weights.dtype.kind in "biuf":
        narrowest = {"b": np.uint32, "u": np.uint32, "i": np.int32, "f": np.float32}
        widened = np.promote_types(weights.dtype, narrowest[weights.dtype.kind])
        weights = weights.astype(widened, copy=False)
    return tuple(np.require(array, requirements=["C", "A"]) for array in (offsets, heads, weights))
