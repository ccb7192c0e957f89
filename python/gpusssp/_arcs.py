"""A graph's arcs, in the input's order.

An arc goes by the position of its row, from 0. A row has two *sides*, forward and backward. An
array for the arcs has one value a row, which serves both sides, or two.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError
from ._distances import LAST_EXACT
from ._labels import Labels
from ._streets.lines import Lines
from ._values import as_weights

if TYPE_CHECKING:
    import pandas

WEIGHT_RULE = "a weight must be zero or more, or infinity for a closed arc"
WEIGHT_TYPES = ("uint32", "int32", "uint64", "int64", "float32", "float64")
_CSR_TYPES = {"offsets": ("uint64", "int64"), "heads": ("uint32", "int32"), "weights": WEIGHT_TYPES}

FORWARD: Final = 1
BACKWARD: Final = 2
BOTH: Final = 3

Entries = SimpleNamespace  # Stored pickles name it; see _stored.py.


@dataclass
class Rows:
    """What a table or another list of arcs hands to `Graph`."""

    labels: Labels
    tails: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    weights: NDArray[Any]
    """Infinity closes a side."""
    ways: NDArray[np.uint8] | None = None
    """FORWARD, BACKWARD or BOTH for each row; by default, BOTH if it has two weights."""
    closed: NDArray[np.bool_] | None = None
    columns: dict[Hashable, NDArray[Any]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    keys: NDArray[Any] | None = None
    """What a NetworkX multigraph tells parallel edges by."""
    index: "pandas.Index[Any] | None" = None
    """What pandas calls the rows."""
    lines: Lines | None = None


def column_names(columns: Iterable[Hashable]) -> list[Hashable]:
    """One name stands for a list of it."""
    return [columns] if isinstance(columns, str) else list(columns)


def first_bad_weight(weights: NDArray[Any]) -> int | None:
    is_good = weights >= 0
    return None if is_good.all() else int(is_good.argmin())


def by_side(values: NDArray[Any]) -> NDArray[Any]:
    """In a shape that broadcasts against (rows, 2)."""
    return values[:, np.newaxis] if values.ndim == 1 else values


def refuse_first(is_bad: NDArray[np.bool_], values: NDArray[Any], what: str, why: str) -> None:
    """`is_bad` has a column for each side."""
    for arc, side in np.argwhere(is_bad)[:1]:
        value = values[arc] if values.ndim == 1 else values[arc, side]
        raise InputError(f"arc {arc} has the {what} {value}: {why}")


def _sides_of(ways: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.column_stack((ways != BACKWARD, ways != FORWARD))


def _widened(weights: NDArray[Any]) -> NDArray[Any]:
    narrowest = {"b": np.uint32, "u": np.uint32, "i": np.int32, "f": np.float32}
    dtype = np.promote_types(weights.dtype, narrowest[weights.dtype.kind])
    if dtype.name not in WEIGHT_TYPES:
        raise TypeError(f"weights must be {' or '.join(WEIGHT_TYPES)}, not {dtype}")
    return np.require(weights, dtype, ["C", "A"])


def unsigned(dtype: str) -> np.dtype[Any]:
    """The library's type for weights of this one."""
    return np.dtype(f"u{dtype}" if dtype.startswith("int") else dtype)


class Edges(NamedTuple):
    """As the library lists them."""

    tails: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    weights: NDArray[Any]
    ways: NDArray[np.uint8] | None = None
    infinite: NDArray[Any] | None = None
    """Which weights count as such, though their type has no infinity."""


class Arcs(ABC):
    """They never change. Their length is the count of rows."""

    device: int | None = None
    csr: tuple[Array, Array, Array]
    """The open arcs' offsets, heads and weights."""
    heads: Array
    weights: Array

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def edges(self) -> Edges: ...

    @abstractmethod
    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _core.Graph | tuple[Any, ...]:
        """What the library takes, with weights of this type."""

    @abstractmethod
    def with_weights(self, weights: Array) -> "Arcs": ...

    @property
    def vertex_count(self) -> int:
        return int(self.csr[0].shape[0]) - 1

    @cached_property
    def weight_type(self) -> np.dtype[Any]:
        return unsigned(_arrays.dtype_name(self.csr[2]))

    def sides(self) -> NDArray[np.bool_]:
        """Those that the rows have, be they open or closed."""
        return np.broadcast_to([True, False], (len(self), 2))

    def is_open(self) -> NDArray[np.bool_]:
        return self.sides()

    def is_csr(self) -> bool:
        return True

    def ends_of(self, chosen: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The tails and heads of the chosen sides."""
        ends = np.column_stack(self.edges[:2])
        return ends[chosen], ends[:, ::-1][chosen]


class SharedArcs(Arcs):
    """The user's CSR arrays, where they lie. Each arc is a row."""

    def __init__(self, offsets: Array, heads: Array, weights: Array) -> None:
        self.device = _arrays.gpu_of(offsets)
        if {_arrays.gpu_of(heads), _arrays.gpu_of(weights)} != {self.device}:
            raise InputError("offsets, heads and weights must be on one device")
        if self.device is None:
            offsets, heads = _arrays.integers(offsets, "offsets"), _arrays.integers(heads, "heads")
            if str(offsets.dtype) not in _CSR_TYPES["offsets"]:
                offsets = offsets.astype(np.int64)
            if str(heads.dtype) not in _CSR_TYPES["heads"]:
                heads = _arrays.vertices(heads, "heads", offsets.size - 1)
            offsets, heads = (np.require(each, None, ["C", "A"]) for each in (offsets, heads))
            weights = _widened(as_weights(weights))
        self.csr, self.heads, self.weights = (offsets, heads, weights), heads, weights
        for array, (name, dtypes) in zip(self.csr, _CSR_TYPES.items(), strict=True):
            if len(array.shape) != 1:
                raise InputError(f"{name} must have one dimension, not {len(array.shape)}")
            _arrays.require_layout(array, name, dtypes)

    def __len__(self) -> int:
        return int(self.heads.shape[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedArcs, self.csr

    @cached_property
    def edges(self) -> Edges:
        if self.device is not None:
            raise InputError("only a graph on the host can give the ends of its arcs")
        degrees = np.diff(self.csr[0].view(np.int64))
        return Edges(np.repeat(np.arange(len(degrees), dtype=np.uint32), degrees), *self.csr[1:])

    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _core.Graph | tuple[Any, ...]:
        for name, array in zip(_CSR_TYPES, self.csr, strict=True):
            _arrays.require_non_negative(array, name)
        arrays = *self.csr[:2], _arrays.as_type(self.weights, weight_type)
        if self.device is None:
            return _core.Graph.view(*arrays)
        return tuple(_arrays.export(array, stream) for array in arrays)

    def with_weights(self, weights: Array) -> Arcs:
        return SharedArcs(*self.csr[:2], weights)


class ListedArcs(Arcs):
    """Rows in any order, which the library has sorted."""

    def __init__(self, graph: _core.Graph) -> None:
        self._graph, self.csr = graph, graph.csr()

    @classmethod
    def of(
        cls,
        vertex_count: int,
        tails: NDArray[np.uint32],
        heads: NDArray[np.uint32],
        weights: NDArray[Any],
        ways: NDArray[np.uint8] | None = None,
        closed: NDArray[Any] | None = None,
    ) -> "ListedArcs":
        if closed is not None and closed.ndim > weights.ndim:
            weights = np.broadcast_to(by_side(weights), closed.shape)
        if not (is_good := weights >= 0).all():
            is_bad = ~by_side(is_good) & (True if ways is None else _sides_of(ways))
            is_bad &= True if closed is None else by_side(closed) == 0
            refuse_first(is_bad, weights, "weight", WEIGHT_RULE)
            weights = np.where(is_good, weights, 0)
        arrays = tails, heads, _widened(weights), ways, closed
        contiguous: Array = (None if a is None else np.ascontiguousarray(a) for a in arrays)
        return cls(_core.Graph.from_edges(vertex_count, *contiguous))

    def __len__(self) -> int:
        return len(self._graph)

    def __reduce__(self) -> tuple[Any, ...]:
        return ListedArcs.of, (self.vertex_count, *self.edges)

    @cached_property
    def edges(self) -> Edges:
        tails, heads, weights, ways, infinite = self._graph.edges()
        if len(weights) > len(tails):
            weights = weights.reshape(-1, 2)
        heads.flags.writeable = weights.flags.writeable = False
        marks = infinite.reshape(weights.shape) if len(infinite) > 0 else None
        return Edges(tails, heads, weights, ways, marks)

    @cached_property
    def heads(self) -> Array:
        return self.edges.heads

    @cached_property
    def weights(self) -> Array:
        weights, infinite = self.edges.weights, self.edges.infinite
        if infinite is None:
            return weights
        if weights.max() > LAST_EXACT:
            return np.ma.array(weights, mask=infinite)  # reals could not hold the others
        weights = np.where(infinite, np.inf, weights)
        weights.flags.writeable = False
        return weights

    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _core.Graph:
        if weight_type == self.weight_type:
            return self._graph
        tails, heads, weights, ways, infinite = self._graph.edges()
        arrays = tails, heads, weights.astype(weight_type), ways, infinite
        return _core.Graph.from_edges(self.vertex_count, *arrays)

    def with_weights(self, weights: Array) -> Arcs:
        return ListedArcs.of(self.vertex_count, *self.edges[:2], weights, self.edges.ways)

    def sides(self) -> NDArray[np.bool_]:
        return _sides_of(np.asarray(self.edges.ways))

    def is_open(self) -> NDArray[np.bool_]:
        return self.sides() & np.ma.filled(by_side(self.weights) < np.inf, False)

    def is_csr(self) -> bool:
        is_plain = self.weights.ndim == 1 and np.all(self.is_open() == (True, False))
        return bool(is_plain and np.all(self.edges.tails[:-1] <= self.edges.tails[1:]))
