"""NetworkX's shortest-path functions, with its arguments, results and exceptions."""

import math
from collections.abc import Collection, Hashable, Iterator
from typing import TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from _gpusssp_networkx.memory import memory_of

from .._arrays import NO_VERTEX
from .._results import Tree
from .converted import (
    AnyGraph,
    ConvertedGraph,
    converted,
    require_node,
    require_sources,
)

Lengths: TypeAlias = dict[Hashable, float]
Path: TypeAlias = list[Hashable]
Paths: TypeAlias = dict[Hashable, Path]

# It has an iterator where later versions have a dictionary, and the other way round.
_IS_NETWORKX_3_4 = nx.__version__.split(".")[:2] == ["3", "4"]


class _Search:
    """A tree, as NetworkX's dictionaries."""

    def __init__(self, graph: ConvertedGraph, sources: list[int], tree: Tree) -> None:
        self.graph, self._tree = graph, tree
        self._sources = list(dict.fromkeys(sources))
        is_other = tree.reached
        is_other[sources] = False
        others = np.flatnonzero(is_other)
        others = others[np.argsort(tree.distances[others], kind="stable")]
        self.reached: NDArray[np.intp] = np.concatenate((self._sources, others))
        """In NetworkX's order: the sources, and then the others by distance."""

    def lengths(self) -> Lengths:
        distances = self._tree.distances[self.reached].tolist()
        distances[: len(self._sources)] = [0] * len(self._sources)  # an int, whatever the weights
        return dict(zip(self.graph.nodes_at(self.reached), distances, strict=True))

    def paths(self) -> Paths:
        assert self._tree.predecessors is not None
        nodes = dict(zip(self.reached.tolist(), self.graph.nodes_at(self.reached), strict=True))
        predecessors = dict(zip(nodes, self._tree.predecessors[self.reached].tolist(), strict=True))
        paths: dict[int, Path] = {NO_VERTEX: []}
        for vertex in nodes:
            # Behind a weight of zero, a vertex may come before its predecessor.
            pending = [vertex]
            while predecessors[pending[-1]] not in paths:
                pending.append(predecessors[pending[-1]])
            for step in reversed(pending):
                paths[step] = [*paths[predecessors[step]], nodes[step]]
        return {node: paths[vertex] for vertex, node in nodes.items()}


def _search(
    G: AnyGraph,
    sources: Collection[Hashable],
    cutoff: float | None,
    weight: Hashable,
    *,
    paths: bool = False,
    reverse: bool = False,
    last: ConvertedGraph | None = None,
) -> _Search:
    def search(graph: ConvertedGraph) -> _Search:
        vertices, solver = graph.vertices(sources), graph.solver(reverse=reverse)
        if len(vertices) == 1:
            tree = solver.solve(vertices[0], predecessors=paths, cutoff=graph.cutoff(cutoff))
        else:
            tree = solver.solve_nearest(vertices, predecessors=paths, cutoff=graph.cutoff(cutoff))
        return _Search(graph, vertices, tree)

    require_sources(G, sources)
    # A tree depends only on the arcs that leave what it reaches, so a small one is checked quickly.
    last = last or memory_of(G, weight).converted
    if last is not None and not reverse and all(source in last.index for source in sources):
        found = search(last)
        if last.matches(G, found.reached):
            return found
    return search(converted(G, weight))


def _from_each(
    G: AnyGraph, cutoff: float | None, weight: Hashable, *, paths: bool = False
) -> Iterator[tuple[Hashable, _Search]]:
    """One search at a time, since the caller may change the graph between two of them."""

    def searches(last: ConvertedGraph) -> Iterator[tuple[Hashable, _Search]]:
        for node in G:
            found = _search(G, [node], cutoff, weight, paths=paths, last=last)
            last = found.graph
            yield node, found

    return searches(converted(G, weight))  # declines now, while NetworkX can still take over


def _route(
    G: AnyGraph,
    sources: Collection[Hashable],
    target: Hashable,
    cutoff: float | None,
    weight: Hashable,
) -> tuple[float, Path]:
    require_sources(G, sources)
    if target in G:
        if target in set(sources):
            return 0, [target]
        graph = converted(G, weight)
        vertices = graph.vertices(sources)
        route = graph.solver().route_nearest(
            vertices, graph.index[target], cutoff=graph.cutoff(cutoff)
        )
        if route.path:
            return route.distance, graph.nodes_at(route.path)
    raise nx.NetworkXNoPath(f"No path to {target}.")


def _hops(cutoff: float | None) -> float | None:
    """A breadth-first search goes on while it is below the cutoff."""
    return cutoff if cutoff is None or cutoff == math.inf else math.ceil(cutoff)


def multi_source_dijkstra(
    G: AnyGraph,
    sources: Collection[Hashable],
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Lengths, Paths] | tuple[float, Path]:
    if target is not None:
        return _route(G, sources, target, cutoff, weight)
    found = _search(G, sources, cutoff, weight, paths=True)
    return found.lengths(), found.paths()


def multi_source_dijkstra_path(
    G: AnyGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> Paths:
    return _search(G, sources, cutoff, weight, paths=True).paths()


def multi_source_dijkstra_path_length(
    G: AnyGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> Lengths:
    return _search(G, sources, cutoff, weight).lengths()


def single_source_dijkstra(
    G: AnyGraph,
    source: Hashable,
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Lengths, Paths] | tuple[float, Path]:
    return multi_source_dijkstra(G, [source], target, cutoff, weight)


def single_source_dijkstra_path(
    G: AnyGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> Paths:
    return multi_source_dijkstra_path(G, [source], cutoff, weight)


def single_source_dijkstra_path_length(
    G: AnyGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> Lengths:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


def single_source_shortest_path_length(
    G: AnyGraph, source: Hashable, cutoff: float | None = None
) -> Lengths:
    require_node(G, source, "Source")
    return _search(G, [source], _hops(cutoff), None).lengths()


def single_target_shortest_path_length(
    G: AnyGraph, target: Hashable, cutoff: float | None = None
) -> Lengths | Iterator[tuple[Hashable, float]]:
    require_node(G, target, "Target")
    lengths = _search(G, [target], _hops(cutoff), None, reverse=True).lengths()
    return (item for item in lengths.items()) if _IS_NETWORKX_3_4 else lengths


def all_pairs_dijkstra(
    G: AnyGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, tuple[Lengths, Paths]]]:
    searches = _from_each(G, cutoff, weight, paths=True)
    return ((node, (found.lengths(), found.paths())) for node, found in searches)


def all_pairs_dijkstra_path(
    G: AnyGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, Paths]]:
    return ((node, found.paths()) for node, found in _from_each(G, cutoff, weight, paths=True))


def all_pairs_dijkstra_path_length(
    G: AnyGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, Lengths]]:
    return ((node, found.lengths()) for node, found in _from_each(G, cutoff, weight))


def all_pairs_shortest_path_length(
    G: AnyGraph, cutoff: float | None = None
) -> Iterator[tuple[Hashable, Lengths]]:
    return all_pairs_dijkstra_path_length(G, _hops(cutoff), None)


def dijkstra_path(
    G: AnyGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> Path:
    return _route(G, [source], target, None, weight)[1]


def dijkstra_path_length(
    G: AnyGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> float:
    return _route(G, [source], target, None, weight)[0]


def bidirectional_dijkstra(
    G: AnyGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> tuple[float, Path]:
    require_node(G, source, "Source")
    require_node(G, target, "Target")
    return _route(G, [source], target, None, weight)


def _check_method(method: str) -> None:
    """Both give the same answers, as a graph with negative weights is never converted."""
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")


def shortest_path(
    G: AnyGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Path | Paths | dict[Hashable, Paths] | Iterator[tuple[Hashable, Paths]]:
    _check_method(method)
    if source is None and target is None:
        each = all_pairs_dijkstra_path(G, weight=weight)
        return dict(each) if _IS_NETWORKX_3_4 else each
    if source is None:
        paths = _search(G, [target], None, weight, paths=True, reverse=True).paths()
        return {node: path[::-1] for node, path in paths.items()}
    if target is None:
        return single_source_dijkstra_path(G, source, weight=weight)
    if weight is not None and method == "bellman-ford":  # there, an unknown target has no path
        return dijkstra_path(G, source, target, weight)
    return bidirectional_dijkstra(G, source, target, weight)[1]


def shortest_path_length(
    G: AnyGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> float | Lengths | Iterator[tuple[Hashable, Lengths]]:
    _check_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path_length(G, weight=weight)
    if source is None:
        return _search(G, [target], None, weight, reverse=True).lengths()
    if target is None:
        return single_source_dijkstra_path_length(G, source, weight=weight)
    if weight is None:
        return bidirectional_dijkstra(G, source, target, None)[0]
    return dijkstra_path_length(G, source, target, weight)
