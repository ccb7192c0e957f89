"""Graphs: from arrays, from SciPy, and from files."""

import enum
import operator
import os
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError

_MAX_VERTEX_COUNT = 2**32 - 1
_OFFSET_TYPES = ("uint64", "int64")
_HEAD_TYPES = ("uint32", "int32")
_WEIGHT_TYPES = ("uint32", "int32", "uint64", "int64", "float32", "float64")

_Choice = TypeVar("_Choice", bound=enum.Enum)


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
        """What `read_graph` assumed or skipped."""
        self._labels: _core.Labels | None = None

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
        offsets = np.zeros(vertex_count + 1, np.int64)
        np.cumsum(np.bincount(tails, minlength=vertex_count), out=offsets[1:])
        order = np.argsort(tails, kind="stable")
        return cls(offsets, heads[order], weights[order])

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

    def label(self, vertex: int) -> int | str:
        """What an edge list calls this vertex; for any other graph, the index itself."""
        vertex = _arrays.vertex(vertex, "vertex", self.vertex_count)
        if self._labels is None:
            return vertex
        label = self._labels.label(vertex)
        return int(label) if self._labels.all_integers else label

    def index_of(self, label: int | str) -> int:
        """The inverse of `label`."""
        if self._labels is not None:
            return self._labels.index_of(str(label))
        if isinstance(label, str):
            raise InputError(f"there is no vertex {label!r}: this graph's vertices are numbered")
        return _arrays.vertex(label, "vertex", self.vertex_count)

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


def choose(choices: type[_Choice], name: str, what: str) -> _Choice:
    if name not in choices.__members__:
        raise InputError(f"{what} must be one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def read_graph(
    path: str | os.PathLike[str],
    *,
    format: Literal["dimacs", "galois", "pace", "mtx", "metis", "edges"] | None = None,
    directed: bool | None = None,
    unweighted: bool = False,
    dtype: DTypeLike | None = None,
    columns: Sequence[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
) -> Graph:
    """Reads a graph file, plain or compressed. Whatever is left unset, the file decides.

    `dtype` is that of the weights: uint32, uint64, float32 or float64. `columns` are an edge list's
    tail, head and, optionally, weight: each a name, or a position from "1". `labels` is the file of
    labels that `gpusssp convert` leaves beside a format that numbers its vertices.
    """
    options = _core.ReadOptions()
    options.unweighted = unweighted
    options.columns = columns.split(",") if isinstance(columns, str) else list(columns)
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
    offsets, heads, weights, vertex_labels, notices = _core.read(path, options)
    graph = Graph(offsets, heads, weights)
    graph.notices = notices
    graph._labels = vertex_labels
    return graph
