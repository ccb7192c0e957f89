"""A graph's arcs, in the input's order.

An arc goes by the position of its row, from 0. A row has two *sides*, forward and backward. An
array for the arcs has one value a row, which serves both sides, or two.
"""
# mypy: disable-error-code="no-untyped-call, no-any-return, call-arg, attr-defined"

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _interim
from ._arrays import Array
from ._core import InputError
from ._distances import LAST_EXACT
from ._labels import Labels
from ._values import as_numbers

if TYPE_CHECKING:
    import pandas

WEIGHT_RULE = "a weight must be zero or more, or infinity for a closed arc"
WEIGHT_TYPES = ("uint32", "int32", "uint64", "int64", "float32", "float64")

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
    """FORWARD, BACKWARD or BOTH for each row; by default, FORWARD."""
    closed: NDArray[np.bool_] | None = None
    columns: dict[Hashable, NDArray[Any]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    keys: NDArray[Any] | None = None
    """What a NetworkX multigraph tells parallel edges by."""
    index: "pandas.Index[Any] | None" = None
    """What pandas calls the rows."""


def column_names(columns: Iterable[Hashable]) -> list[Hashable]:
    """One name stands for a list of it."""
    return [columns] if isinstance(columns, str) else list(columns)


def first_bad_weight(weights: NDArray[Any], *, may_be_negative: bool = False) -> int | None:
    is_good = ~np.isnan(weights) if may_be_negative else weights >= 0
    return None if is_good.all() else int(is_good.argmin())


def by_side(values: NDArray[Any]) -> NDArray[Any]:
    """In a shape that broadcasts against (rows, 2)."""
    return values[:, np.newaxis] if values.ndim == 1 else values


def refuse_first(is_bad: NDArray[np.bool_], values: NDArray[Any], what: str, why: str) -> None:
    """`is_bad` has a column for each side."""
    for arc, side in np.argwhere(is_bad)[:1]:
        value = values[arc] if values.ndim == 1 else values[arc, side]
        raise InputError(f"arc {arc} has the {what} {value}: {why}")


def _sides_of(ways: NDArray[np.uint8] | None, count: int) -> NDArray[np.bool_]:
    if ways is None:
        return np.broadcast_to([True, False], (count, 2))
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


class _Arrays(NamedTuple):
    tails: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    weights: NDArray[Any]
    ways: NDArray[np.uint8] | None = None
    closed: NDArray[np.bool_] | None = None


class Arcs(ABC):
    """They never change. Their length is the count of rows."""

    vertex_count: int
    arc_count: int
    weight_type: np.dtype[Any]
    device: int | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def rows(self) -> _Arrays: ...

    @property
    @abstractmethod
    def heads(self) -> Array: ...

    @property
    @abstractmethod
    def weights(self) -> Array: ...

    @abstractmethod
    def csr(self) -> tuple[Array, Array, Array]: ...

    @abstractmethod
    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _interim.Graph:
        """The library's graph, with weights of this type."""

    @abstractmethod
    def with_weights(self, weights: Array) -> "Arcs": ...

    def sides(self) -> NDArray[np.bool_]:
        """Those that the rows have, be they open or closed."""
        return _sides_of(None, len(self))

    def is_open(self) -> NDArray[np.bool_]:
        return self.sides()

    def is_csr(self) -> bool:
        return True

    @cached_property
    def has_two_weights(self) -> bool:
        """Whether any row's sides differ."""
        if len(self.weights.shape) == 1:
            return False
        forward, backward = np.ma.filled(self.weights, 2**64 - 1)[self.sides().all(axis=1)].T
        return bool(np.any(forward != backward))

    def ends_of(self, chosen: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The tails and heads of the chosen sides."""
        ends = np.column_stack((self.rows.tails, self.rows.heads))
        return ends[chosen], ends[:, ::-1][chosen]


class SharedArcs(Arcs):
    """The user's CSR arrays, where they lie. Each arc is a row."""

    def __init__(self, offsets: Array, heads: Array, weights: Array) -> None:
        self.device = _arrays.gpu_of(offsets)
        if {_arrays.gpu_of(heads), _arrays.gpu_of(weights)} != {self.device}:
            raise InputError("offsets, heads and weights must be on one device")
        if self.device is None:
            offsets, heads = _arrays.integers(offsets, "offsets"), _arrays.integers(heads, "heads")
            if str(offsets.dtype) not in ("uint64", "int64"):
                offsets = offsets.astype(np.int64)
            if str(heads.dtype) not in ("uint32", "int32"):
                heads = _arrays.vertices(heads, "heads", offsets.size - 1)
            offsets, heads = (np.require(each, None, ["C", "A"]) for each in (offsets, heads))
            weights = _widened(as_numbers(weights, "weights"))
        for array, name, dtypes in (
            (offsets, "offsets", ("uint64", "int64")),
            (heads, "heads", ("uint32", "int32")),
            (weights, "weights", WEIGHT_TYPES),
        ):
            if len(array.shape) != 1:
                raise InputError(f"{name} must have one dimension, not {len(array.shape)}")
            _arrays.require_layout(array, name, dtypes)
        self._csr = offsets, heads, weights
        self.vertex_count, self.arc_count = int(offsets.shape[0]) - 1, int(heads.shape[0])
        self.weight_type = unsigned(_arrays.dtype_name(weights))

    def __len__(self) -> int:
        return self.arc_count

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedArcs, self._csr

    @cached_property
    def rows(self) -> _Arrays:
        if self.device is not None:
            raise InputError("only a graph on the host can give the ends of its arcs")
        return _Arrays(self.for_solver(self.weight_type, 0).rows()[0], self.heads, self.weights)

    @property
    def heads(self) -> Array:
        return self._csr[1]

    @property
    def weights(self) -> Array:
        return self._csr[2]

    def csr(self) -> tuple[Array, Array, Array]:
        return self._csr

    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _interim.Graph:
        for name, array in zip(("offsets", "heads", "weights"), self._csr, strict=True):
            _arrays.require_non_negative(array, name)
        arrays = *self._csr[:2], _arrays.as_type(self.weights, weight_type)
        exported = (_arrays.export(array, stream) for array in arrays)
        return _interim.Graph.view(*exported, self.device is not None)

    def with_weights(self, weights: Array) -> Arcs:
        return SharedArcs(*self._csr[:2], weights)


class ListedArcs(Arcs):
    """Rows in any order, which the library has sorted."""

    def __init__(self, graph: _interim.Graph) -> None:
        self._graph = graph
        self.vertex_count, self.arc_count = graph.vertex_count, graph.arc_count
        self.weight_type = self.csr()[2].dtype

    @classmethod
    def of(
        cls,
        vertex_count: int,
        tails: NDArray[np.uint32],
        heads: NDArray[np.uint32],
        weights: NDArray[Any],
        ways: NDArray[np.uint8] | None = None,
        closed: NDArray[np.bool_] | None = None,
    ) -> "ListedArcs":
        if not (is_good := weights >= 0).all():
            is_bad = ~by_side(is_good) & _sides_of(ways, len(tails))
            if closed is not None:
                is_bad &= ~by_side(closed)
            refuse_first(is_bad, weights, "weight", WEIGHT_RULE)
            weights = np.where(is_good, weights, 0)
        arrays = tails, heads, _widened(weights), ways, closed
        contiguous = (None if each is None else np.ascontiguousarray(each) for each in arrays)
        return cls(_interim.Graph.from_rows(vertex_count, *contiguous))

    def __len__(self) -> int:
        return int(self._graph.row_count)

    def __reduce__(self) -> tuple[Any, ...]:
        return ListedArcs.of, (self.vertex_count, *self.rows)

    @cached_property
    def rows(self) -> _Arrays:
        return _Arrays(*self._graph.rows())

    @property
    def heads(self) -> Array:
        return self.rows.heads

    @cached_property
    def weights(self) -> Array:
        weights, closed = self.rows.weights, self.rows.closed
        if closed is None or not closed.any():
            return weights
        if closed.ndim != weights.ndim:
            weights, closed = np.broadcast_arrays(by_side(weights), by_side(closed))
        if weights.dtype.kind == "u" and weights.max() > LAST_EXACT:
            return np.ma.array(weights, mask=closed)  # reals could not hold the others
        weights = np.where(closed, np.inf, weights)
        weights.flags.writeable = False
        return weights

    def csr(self) -> tuple[Array, Array, Array]:
        return self._graph.csr()

    def for_solver(self, weight_type: np.dtype[Any], stream: int) -> _interim.Graph:
        if weight_type == self.weight_type:
            return self._graph
        rows = _Arrays(*self._graph.rows())
        rows = rows._replace(weights=rows.weights.astype(weight_type))
        return _interim.Graph.from_rows(self.vertex_count, *rows)

    def with_weights(self, weights: Array) -> Arcs:
        return ListedArcs.of(self.vertex_count, *self.rows[:2], weights, self.rows.ways)

    def sides(self) -> NDArray[np.bool_]:
        return _sides_of(self.rows.ways, len(self))

    def is_open(self) -> NDArray[np.bool_]:
        return self.sides() & np.ma.filled(by_side(self.weights) < np.inf, False)

    def is_csr(self) -> bool:
        is_plain = self.weights.ndim == 1 and np.all(self.is_open() == (True, False))
        return bool(is_plain and np.all(self.rows.tails[:-1] <= self.rows.tails[1:]))
