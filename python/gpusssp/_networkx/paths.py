"""NetworkX's shortest-path functions, with its arguments, results and exceptions."""

import math
from collections.abc import Collection, Hashable, Iterator
from typing import TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import NO_VERTEX
from .._results import Tree
from .converted import ConvertedGraph

Lengths: TypeAlias = dict[Hashable, float]
Path: TypeAlias = list[Hashable]
Paths: TypeAlias = dict[Hashable, Path]


def _reached(tree: Tree) -> NDArray[np.intp]:
    """In the order of NetworkX's dictionaries: the sources, and then the others by distance."""
    is_other = tree.reached
    is_other[tree.sources] = False
    others = np.flatnonzero(is_other)
    others = others[np.argsort(tree.distances[others], kind="stable")]
    return np.concatenate((list(dict.fromkeys(tree.sources.tolist())), others))


def _lengths(G: ConvertedGraph, tree: Tree) -> Lengths:
    vertices = _reached(tree)
    return dict(zip(G.nodes_at(vertices), tree.distances[vertices].tolist(), strict=True))


def _paths(G: ConvertedGraph, tree: Tree) -> Paths:
    assert tree.predecessors is not None
    vertices = _reached(tree)
    nodes = dict(zip(vertices.tolist(), G.nodes_at(vertices), strict=True))
    predecessors = dict(zip(nodes, tree.predecessors[vertices].tolist(), strict=True))
    paths: dict[int, Path] = {NO_VERTEX: []}
    for vertex in nodes:
        # Behind a weight of zero, a vertex may come before its predecessor.
        pending = [vertex]
        while predecessors[pending[-1]] not in paths:
            pending.append(predecessors[pending[-1]])
        for step in reversed(pending):
            paths[step] = [*paths[predecessors[step]], nodes[step]]
    return {node: paths[vertex] for vertex, node in nodes.items()}


def _tree(
    G: ConvertedGraph,
    sources: Collection[Hashable],
    cutoff: float | None,
    weight: Hashable,
    *,
    paths: bool = False,
    reverse: bool = False,
) -> Tree:
    vertices, solver = G.sources(sources), G.solver(weight, reverse=reverse)
    if len(vertices) == 1:
        return solver.solve(vertices[0], predecessors=paths, cutoff=cutoff)
    return solver.solve_nearest(vertices, predecessors=paths, cutoff=cutoff)


def _all_trees(
    G: ConvertedGraph, cutoff: float | None, weight: Hashable, *, paths: bool = False
) -> Iterator[tuple[Hashable, Tree]]:
    trees = G.solver(weight).solve_each(np.arange(len(G)), predecessors=paths, cutoff=cutoff)
    return zip(G.nodes, trees, strict=True)


def _route(
    G: ConvertedGraph,
    sources: Collection[Hashable],
    target: Hashable,
    cutoff: float | None,
    weight: Hashable,
) -> tuple[float, Path]:
    vertices = G.sources(sources)
    if target in G:
        if G.index[target] in vertices:
            return 0, [target]
        route = G.solver(weight).route_nearest(vertices, G.index[target], cutoff=cutoff)
        if route.path:
            return route.distance, G.nodes_at(route.path)
    raise nx.NetworkXNoPath(f"No path to {target}.")


def _hops(cutoff: float | None) -> float | None:
    """A breadth-first search goes on while it is below the cutoff."""
    return cutoff if cutoff is None or cutoff == math.inf else math.ceil(cutoff)


def multi_source_dijkstra(
    G: ConvertedGraph,
    sources: Collection[Hashable],
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Lengths, Paths] | tuple[float, Path]:
    if target is not None:
        return _route(G, sources, target, cutoff, weight)
    tree = _tree(G, sources, cutoff, weight, paths=True)
    return _lengths(G, tree), _paths(G, tree)


def multi_source_dijkstra_path(
    G: ConvertedGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> Paths:
    return _paths(G, _tree(G, sources, cutoff, weight, paths=True))


def multi_source_dijkstra_path_length(
    G: ConvertedGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> Lengths:
    return _lengths(G, _tree(G, sources, cutoff, weight))


def single_source_dijkstra(
    G: ConvertedGraph,
    source: Hashable,
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Lengths, Paths] | tuple[float, Path]:
    return multi_source_dijkstra(G, [source], target, cutoff, weight)


def single_source_dijkstra_path(
    G: ConvertedGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> Paths:
    return multi_source_dijkstra_path(G, [source], cutoff, weight)


def single_source_dijkstra_path_length(
    G: ConvertedGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> Lengths:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


def single_source_shortest_path_length(
    G: ConvertedGraph, source: Hashable, cutoff: float | None = None
) -> Lengths:
    G.vertex(source, "Source")
    return _lengths(G, _tree(G, [source], _hops(cutoff), None))


def single_target_shortest_path_length(
    G: ConvertedGraph, target: Hashable, cutoff: float | None = None
) -> Lengths:
    G.vertex(target, "Target")
    return _lengths(G, _tree(G, [target], _hops(cutoff), None, reverse=True))


def all_pairs_dijkstra(
    G: ConvertedGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, tuple[Lengths, Paths]]]:
    trees = _all_trees(G, cutoff, weight, paths=True)
    return ((node, (_lengths(G, tree), _paths(G, tree))) for node, tree in trees)


def all_pairs_dijkstra_path(
    G: ConvertedGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, Paths]]:
    return ((node, _paths(G, tree)) for node, tree in _all_trees(G, cutoff, weight, paths=True))


def all_pairs_dijkstra_path_length(
    G: ConvertedGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, Lengths]]:
    return ((node, _lengths(G, tree)) for node, tree in _all_trees(G, cutoff, weight))


def all_pairs_shortest_path_length(
    G: ConvertedGraph, cutoff: float | None = None
) -> Iterator[tuple[Hashable, Lengths]]:
    return all_pairs_dijkstra_path_length(G, _hops(cutoff), None)


def dijkstra_path(
    G: ConvertedGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> Path:
    return _route(G, [source], target, None, weight)[1]


def dijkstra_path_length(
    G: ConvertedGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> float:
    return _route(G, [source], target, None, weight)[0]


def bidirectional_dijkstra(
    G: ConvertedGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> tuple[float, Path]:
    G.vertex(source, "Source")
    G.vertex(target, "Target")
    return _route(G, [source], target, None, weight)


def _check_method(method: str) -> None:
    """Both give the same answers, as a graph with negative weights is never converted."""
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")


def shortest_path(
    G: ConvertedGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Path | Paths | Iterator[tuple[Hashable, Paths]]:
    _check_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path(G, weight=weight)
    if source is None:
        paths = _paths(G, _tree(G, [target], None, weight, paths=True, reverse=True))
        return {node: path[::-1] for node, path in paths.items()}
    if target is None:
        return single_source_dijkstra_path(G, source, weight=weight)
    if weight is not None and method == "bellman-ford":  # there, an unknown target has no path
        return dijkstra_path(G, source, target, weight)
    return bidirectional_dijkstra(G, source, target, weight)[1]


def shortest_path_length(
    G: ConvertedGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> float | Lengths | Iterator[tuple[Hashable, Lengths]]:
    _check_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path_length(G, weight=weight)
    if source is None:
        return _lengths(G, _tree(G, [target], None, weight, reverse=True))
    if target is None:
        return single_source_dijkstra_path_length(G, source, weight=weight)
    if weight is None:
        return bidirectional_dijkstra(G, source, target, None)[0]
    return dijkstra_path_length(G, source, target, weight)
