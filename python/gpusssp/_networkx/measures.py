"""Measures over many searches. Only each search's totals leave the GPU."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any

import numpy as np

from _gpusssp_networkx.errors import no_average, no_eccentricity

from .._arrays import NO_VERTEX
from .._labels import Label
from .._results import Summary
from .converted import AnyGraph, ConvertedGraph, converted, require_node, require_sources

_CHECKSUM_MODULUS = 2**62


def _summaries(
    graph: ConvertedGraph, nodes: Iterable[Hashable], *, reverse: bool = False
) -> list[Summary]:
    return graph.solver(reverse=reverse).solve_each_into(graph.vertices(nodes))


def _total(summary: Summary) -> float:
    is_integer = isinstance(summary.checksum, int)
    if is_integer and summary.reached * summary.max_distance >= _CHECKSUM_MODULUS:
        raise NotImplementedError("the distances are too large to add up exactly")
    return summary.checksum


def _is_connected(graph: ConvertedGraph) -> bool:
    """Strongly, if it is directed. Two searches here spare one from every node."""
    solvers = (graph.solver(reverse=reverse) for reverse in (False, True))
    return all(solver.solve_into(0).reached == len(graph) for solver in solvers)


def closeness_centrality(
    G: AnyGraph,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    *,
    sp: None = None,
) -> float | dict[Hashable, float]:
    def closeness(summary: Summary) -> float:
        others, total = summary.reached - 1, _total(summary)
        if total == 0:
            return 0.0
        return others / total * (others / (len(graph) - 1) if wf_improved else 1)

    if u is not None:
        require_node(G, u)
    graph = converted(G, distance)
    summaries = _summaries(graph, graph.nodes if u is None else [u], reverse=True)
    if u is not None:
        return closeness(summaries[0])
    return dict(zip(graph.nodes, map(closeness, summaries), strict=True))


def _eccentricities(
    G: AnyGraph, nodes: Collection[Hashable], weight: Hashable
) -> dict[Hashable, float]:
    graph = converted(G, weight)
    if len(nodes) < len(graph) or _is_connected(graph):
        summaries = _summaries(graph, nodes)
        if all(summary.reached == len(graph) for summary in summaries):
            return {node: each.max_distance for node, each in zip(nodes, summaries, strict=True)}
    raise no_eccentricity(G)


def eccentricity(
    G: AnyGraph,
    v: Label = None,
    sp: None = None,
    weight: Hashable = None,
) -> float | dict[Hashable, float]:
    if v in G:
        return _eccentricities(G, [v], weight).popitem()[1]
    nodes = dict.fromkeys(G.nbunch_iter(v))
    return _eccentricities(G, nodes, weight)


def diameter(
    G: AnyGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> float:
    return max(_eccentricities(G, G, weight).values())


def radius(G: AnyGraph, e: None = None, usebounds: bool = False, weight: Hashable = None) -> float:
    return min(_eccentricities(G, G, weight).values())


def periphery(
    G: AnyGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> list[Hashable]:
    eccentricities = _eccentricities(G, G, weight)
    largest = max(eccentricities.values())
    return [node for node, each in eccentricities.items() if each == largest]


def center(
    G: AnyGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> list[Hashable]:
    eccentricities = _eccentricities(G, G, weight)
    smallest = min(eccentricities.values())
    return [node for node, each in eccentricities.items() if each == smallest]


def average_shortest_path_length(
    G: AnyGraph, weight: Hashable = None, method: str | None = None
) -> float:
    if len(G) == 1:
        return 0
    graph = converted(G, None if method == "unweighted" else weight)
    if not _is_connected(graph):
        raise no_average(G)
    return sum(map(_total, _summaries(graph, G))) / (len(G) * (len(G) - 1))


def voronoi_cells(
    G: AnyGraph, center_nodes: Collection[Hashable], weight: Hashable = "weight"
) -> dict[Hashable, set[Any]]:
    require_sources(G, center_nodes)
    graph = converted(G, weight)
    nearest = graph.solver().solve_nearest(graph.vertices(center_nodes)).nearest_sources
    assert nearest is not None
    order = np.argsort(nearest)
    centers, starts = np.unique(nearest[order], return_index=True)
    return {
        "unreachable" if center == NO_VERTEX else graph.nodes[center]: set(graph.nodes_at(cell))
        for center, cell in zip(centers, np.split(order, starts[1:]), strict=True)
    }
