"""Our copy of a NetworkX graph. NetworkX tells nobody of an edit, so each use compares the two."""

import math
import operator
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import chain, repeat
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from _gpusssp_networkx.memory import memory_of

from .._graph import Graph
from .._solving.solver import Solver
from .._strictness import strict_cutoff

AnyGraph: TypeAlias = "nx.Graph[Any]"


class ConvertedGraph:
    """A graph under one weight, or under None for hops, and the solvers needed so far.

    NetworkX takes NotImplementedError as a sign to do the work itself.
    """

    def __init__(self, G: AnyGraph, weight: Hashable) -> None:
        if len(G) == 0:
            raise NotImplementedError("the graph is empty")
        self._weight, self._is_directed = weight, G.is_directed()
        self.nodes = np.fromiter(_adjacency(G), object)
        self.index = {node: position for position, node in enumerate(self.nodes)}
        degrees, heads, weights = self._read(G, list(_adjacency(G).values()))
        self._offsets = np.insert(degrees.cumsum(), 0, 0)
        self._heads, self._weights = np.fromiter(heads, object), np.fromiter(weights, object)
        indices = np.fromiter(map(self.index.__getitem__, self._heads), np.uint32)
        numbers = np.ones_like(indices) if weight is None else _numbers(self._weights, len(self))
        self._graph = Graph(self._offsets, indices, numbers)
        self._dtype = np.float64 if numbers.dtype.kind == "f" else np.uint64
        self._solvers: dict[bool, tuple[str, Solver]] = {}
        self._simple_solver: tuple[str, Solver] | None = None

    def __len__(self) -> int:
        return len(self.nodes)

    def _read(
        self, G: AnyGraph, rows: list[Mapping[Hashable, Any]]
    ) -> tuple[NDArray[np.int64], Iterable[Hashable], Iterable[object]]:
        """How many arcs each row of the adjacency has, and their heads and weights."""
        degrees = np.fromiter(map(len, rows), np.int64)
        heads: Iterable[Hashable] = chain.from_iterable(rows)
        if (weight := self._weight) is None:
            return degrees, heads, ()
        edges = _values(rows)
        if G.is_multigraph():
            bundles = list(edges)
            counts = list(map(len, bundles))
            degrees = np.diff(np.cumsum([0, *counts])[degrees.cumsum()], prepend=0)
            heads = chain.from_iterable(map(repeat, heads, counts))
            edges = _values(bundles)
        return degrees, heads, [edge.get(weight, 1) for edge in edges]

    def matches(self, G: AnyGraph, vertices: NDArray[np.intp] | None = None) -> bool:
        """Whether G still has these nodes and arcs, or at least the arcs that leave `vertices`."""
        slots: slice | NDArray[np.intp]
        if vertices is None or len(vertices) > len(self) / 2:
            if len(_adjacency(G)) != len(self) or not _are_same(_adjacency(G), self.nodes):
                return False
            rows = list(_adjacency(G).values())
            expected, slots = np.diff(self._offsets), slice(None)
        else:
            rows = list(map(_adjacency(G).get, self.nodes[vertices], repeat({})))
            ends = self._offsets[vertices + 1]
            expected = ends - self._offsets[vertices]
            slots = np.repeat(ends - expected.cumsum(), expected) + np.arange(expected.sum())
        degrees, heads, weights = self._read(G, rows)
        return (
            np.array_equal(degrees, expected)
            and _are_same(heads, self._heads[slots])
            and (self._weight is None or _are_same(weights, self._weights[slots]))
        )

    def vertices(self, nodes: Iterable[Hashable]) -> list[int]:
        return [self.index[node] for node in nodes]

    def nodes_at(self, vertices: list[int] | NDArray[Any]) -> list[Any]:
        nodes: list[Any] = self.nodes[vertices].tolist()
        return nodes

    def cutoff(self, limit: float | None) -> float | None:
        """NetworkX allows nothing for rounding."""
        return strict_cutoff(limit) if self._dtype is np.float64 else limit

    def least_positive_weight(self) -> float:
        weights = self._graph.weights
        return float(weights[weights > 0].astype(float).min(initial=math.inf))

    def solver(self, *, reverse: bool = False) -> Solver:
        reverse = reverse and self._is_directed
        hierarchy = nx.config.backends["gpusssp"].hierarchy
        if reverse not in self._solvers or self._solvers[reverse][0] != hierarchy:
            solver = Solver(
                self._graph,
                reverse=reverse,
                dtype=self._dtype,
                hierarchy=hierarchy,
                keep_arcs=False,
            )
            self._solvers[reverse] = hierarchy, solver
        return self._solvers[reverse][1]

    def simple_solver(self) -> Solver:
        """For counting paths: on the lightest of parallel arcs."""
        hierarchy = nx.config.backends["gpusssp"].hierarchy
        if self._simple_solver is None or self._simple_solver[0] != hierarchy:
            tails, heads, weights = self._graph._arcs.edges[:3]
            # NetworkX counts paths round a loop or cycle that adds nothing, as its heap meets them.
            longest = float(weights.max(initial=0)) * len(self)
            if np.any(weights <= (math.ulp(longest) if weights.dtype.kind == "f" else 0)):
                raise NotImplementedError("a weight is zero, or may vanish in a sum")
            order = np.lexsort((weights, heads, tails))
            is_first = (np.diff(tails[order], prepend=-1) != 0) | (
                np.diff(heads[order], prepend=-1) != 0
            )
            kept = order[is_first]
            graph = Graph.from_arcs(len(self), tails[kept], heads[kept], weights[kept])
            self._simple_solver = hierarchy, Solver(graph, hierarchy=hierarchy, keep_arcs=True)
        return self._simple_solver[1]


def converted(G: AnyGraph, weight: Hashable) -> ConvertedGraph:
    """As G is now."""
    memory = memory_of(G, weight)
    last, work = memory.converted, memory.work
    if last is not None and last.matches(G):
        return last
    # Where the graph keeps changing, or cannot be converted, NetworkX gets the next searches.
    memory.converted, memory.work, memory.size = None, 0, 0
    memory.converted = current = ConvertedGraph(G, weight)
    if last is None:
        memory.work = work
    return current


def require_node(G: AnyGraph, node: Hashable, role: str = "Node") -> None:
    if node not in G:
        raise nx.NodeNotFound(f"{role} {node} is not in G")


def require_sources(G: AnyGraph, nodes: Collection[Hashable]) -> None:
    if not nodes:
        raise ValueError("sources must not be empty")
    for node in nodes:
        require_node(G, node)


def _adjacency(G: AnyGraph) -> Mapping[Hashable, Mapping[Hashable, Any]]:
    """What NetworkX's own searches read. `G.adj` would wrap each row."""
    return G._adj  # type: ignore[attr-defined, no-any-return]


def _values(mappings: Iterable[Mapping[Hashable, Any]]) -> Iterable[Any]:
    return chain.from_iterable(each.values() for each in mappings)


def _are_same(objects: Iterable[object], others: NDArray[np.object_]) -> bool:
    """Not merely equal, as 1 is to 1.0 and to Fraction(1), which give other results."""
    return all(map(operator.is_, objects, others))


def _numbers(weights: NDArray[np.object_], node_count: int) -> NDArray[Any]:
    """In a type in which paths add up to just what they do in Python."""
    kinds = set(map(type, weights))
    for kind in kinds:
        if not issubclass(kind, int | float | np.int64):  # such as Fraction and float32
            raise NotImplementedError(f"a weight is of the type {kind.__name__}")
    if not any(issubclass(kind, float) for kind in kinds):
        largest = int(weights.max(initial=0))
        dtype: type = np.uint32 if largest < 2**32 else np.uint64  # 32 bits are searched faster
        fits = largest * node_count < 2**63
    else:
        integers = (each for each in weights if not isinstance(each, float))
        dtype = np.float64
        fits = len(kinds) == 1 or int(max(integers, default=0)) * node_count < 2**53
    if not fits:
        raise NotImplementedError("the weights are too large to add up exactly")
    with np.errstate(invalid="ignore"):
        if not (weights >= 0).all():
            raise NotImplementedError("a weight is negative or not a number")
    numbers: NDArray[Any] = weights.astype(dtype)
    if float(numbers.max(initial=0)) * node_count == np.inf:
        raise NotImplementedError("a weight is infinite, or a sum may be")
    return numbers
