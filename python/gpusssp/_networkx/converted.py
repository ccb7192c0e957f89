"""What NetworkX keeps in a graph's cache for us."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from .._from_networkx import EdgeList
from .._graph import Graph
from .._solver import Solver


class ConvertedGraph:
    """A graph for each weight attribute, and the solvers that have been needed so far.

    NetworkX takes NotImplementedError as a sign to do the work itself.
    """

    __networkx_backend__ = "gpusssp"

    def __init__(self, graph: "nx.Graph[Any]", defaults: Mapping[Hashable, object]) -> None:
        if len(graph) == 0:
            raise NotImplementedError("the graph is empty")
        edges = EdgeList(graph)
        self.is_directed = graph.is_directed()
        self.nodes = np.fromiter(graph, object)
        self.index = {node: position for position, node in enumerate(graph)}
        self._graphs: dict[Hashable, Graph] = {}
        for name, default in (defaults or {None: 1}).items():
            self._graphs[name] = _weighted(edges, name, default)
        self._solvers: dict[tuple[Hashable, bool], tuple[str, Solver]] = {}

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, node: object) -> bool:
        try:
            return node in self.index
        except TypeError:
            return False

    def __getstate__(self) -> dict[str, Any]:
        """The cache is pickled and deep-copied with its graph, and a solver cannot be."""
        return self.__dict__ | {"_solvers": {}}

    def vertex(self, node: Hashable, role: str = "Node") -> int:
        if node not in self:
            raise nx.NodeNotFound(f"{role} {node} is not in G")
        return self.index[node]

    def sources(self, nodes: Collection[Hashable]) -> list[int]:
        if not nodes:
            raise ValueError("sources must not be empty")
        return [self.vertex(node) for node in nodes]

    def nodes_at(self, vertices: list[int] | NDArray[Any]) -> list[Any]:
        nodes: list[Any] = self.nodes[vertices].tolist()
        return nodes

    def solver(self, weight: Hashable, *, reverse: bool = False) -> Solver:
        if weight is None and None not in self._graphs:
            graph = next(iter(self._graphs.values()))
            self._graphs[None] = Graph(graph.offsets, graph.heads, np.ones_like(graph.heads))
        key = weight, reverse and self.is_directed
        hierarchy = nx.config.backends["gpusssp"].hierarchy
        if key not in self._solvers or self._solvers[key][0] != hierarchy:
            graph = self._graphs[weight]
            dtype = np.float64 if graph.weights.dtype.kind == "f" else np.uint64
            solver = Solver(
                graph, reverse=key[1], dtype=dtype, hierarchy=hierarchy, keep_arcs=False
            )
            self._solvers[key] = hierarchy, solver
        return self._solvers[key][1]


def _weighted(edges: EdgeList, name: Hashable, default: object) -> Graph:
    values = edges.values(name, default)
    for kind in set(map(type, values)):
        # NetworkX adds in the weights' own type, be it Fraction or float32.
        if not issubclass(kind, int | float | np.int64):
            raise NotImplementedError(f"a weight is of the type {kind.__name__}")
    try:
        arcs = edges.with_weights(values, name)
    except (InputError, OverflowError) as error:
        raise NotImplementedError(str(error)) from error
    if arcs.weights.dtype.kind == "f":
        has_long_integers = any(type(each) is int for each in values[arcs.weights >= 2**53])
        too_large = has_long_integers or float(arcs.weights.max(initial=0)) * len(values) == np.inf
    else:
        too_large = int(arcs.weights.max()) * edges.labels.count >= 2**63
        if arcs.weights.max() < 2**32:  # 32 bits are searched faster
            arcs = edges.with_weights(arcs.weights.astype(np.uint32), name)
    if too_large:
        raise NotImplementedError("the weights are too large to add up exactly")
    return Graph(*Graph._from_rows(arcs).to_csr())
