"""Measures over many searches. Only each search's totals leave the GPU."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import NO_VERTEX
from .._labels import Label
from .._results import Summary
from .converted import ConvertedGraph

_CHECKSUM_MODULUS = 2**62


def _summaries(
    G: ConvertedGraph, nodes: Iterable[Hashable], weight: Hashable, *, reverse: bool = False
) -> list[Summary]:
    return G.solver(weight, reverse=reverse).solve_each_into([G.vertex(node) for node in nodes])


def _total(summary: Summary) -> float:
    is_integer = isinstance(summary.checksum, int)
    if is_integer and summary.reached * summary.max_distance >= _CHECKSUM_MODULUS:
        raise NotImplementedError("the distances are too large to add up exactly")
    return summary.checksum


def _is_connected(G: ConvertedGraph, weight: Hashable) -> bool:
    """Strongly, if it is directed. Two searches here spare one from every node."""
    solvers = (G.solver(weight, reverse=reverse) for reverse in {False, G.is_directed})
    return all(solver.solve_into(0).reached == len(G) for solver in solvers)


def closeness_centrality(
    G: ConvertedGraph,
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
        return others / total * (others / (len(G) - 1) if wf_improved else 1)

    summaries = _summaries(G, G.nodes if u is None else [u], distance, reverse=True)
    if u is not None:
        return closeness(summaries[0])
    return dict(zip(G.nodes, map(closeness, summaries), strict=True))


def _eccentricities(
    G: ConvertedGraph, nodes: Collection[Hashable], weight: Hashable
) -> dict[Hashable, float]:
    if len(nodes) < len(G) or _is_connected(G, weight):
        summaries = _summaries(G, nodes, weight)
        if all(summary.reached == len(G) for summary in summaries):
            return {node: each.max_distance for node, each in zip(nodes, summaries, strict=True)}
    why = "digraph is not strongly connected" if G.is_directed else "graph is not connected"
    raise nx.NetworkXError(f"Found infinite path length because the {why}")


def eccentricity(
    G: ConvertedGraph,
    v: Label = None,
    sp: None = None,
    weight: Hashable = None,
) -> float | dict[Hashable, float]:
    if v in G:
        return _eccentricities(G, [v], weight).popitem()[1]
    if v is not None and not isinstance(v, Iterable):
        raise nx.NetworkXError(f"Node {v} is not in the graph.")
    nodes = G.index if v is None else dict.fromkeys(node for node in v if node in G)
    return _eccentricities(G, nodes, weight)


def diameter(
    G: ConvertedGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> float:
    return max(_eccentricities(G, G.index, weight).values())


def radius(
    G: ConvertedGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> float:
    return min(_eccentricities(G, G.index, weight).values())


def periphery(
    G: ConvertedGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> list[Hashable]:
    eccentricities = _eccentricities(G, G.index, weight)
    largest = max(eccentricities.values())
    return [node for node, each in eccentricities.items() if each == largest]


def center(
    G: ConvertedGraph, e: None = None, usebounds: bool = False, weight: Hashable = None
) -> list[Hashable]:
    eccentricities = _eccentricities(G, G.index, weight)
    smallest = min(eccentricities.values())
    return [node for node, each in eccentricities.items() if each == smallest]


def average_shortest_path_length(
    G: ConvertedGraph, weight: Hashable = None, method: str | None = None
) -> float:
    if len(G) == 1:
        return 0
    weight = None if method == "unweighted" else weight
    if not _is_connected(G, weight):
        raise nx.NetworkXError(f"Graph is not {'strongly ' if G.is_directed else ''}connected.")
    return sum(map(_total, _summaries(G, G.nodes, weight))) / (len(G) * (len(G) - 1))


def voronoi_cells(
    G: ConvertedGraph, center_nodes: Collection[Hashable], weight: Hashable = "weight"
) -> dict[Hashable, set[Any]]:
    nearest = G.solver(weight).solve_nearest(G.sources(center_nodes)).nearest_sources
    assert nearest is not None
    order = np.argsort(nearest)
    centers, starts = np.unique(nearest[order], return_index=True)
    return {
        "unreachable" if center == NO_VERTEX else G.nodes[center]: set(G.nodes_at(cell))
        for center, cell in zip(centers, np.split(order, starts[1:]), strict=True)
    }
