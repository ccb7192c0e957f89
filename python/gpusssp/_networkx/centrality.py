"""Betweenness and harmonic centrality, under NetworkX's rules: real lengths tie only if they are
equal, and parallel edges are one path."""

import math
from collections.abc import Collection, Hashable, Iterable
from typing import Any, cast

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._distances import as_reals
from .._studies.betweenness import Betweenness, count_paths
from .converted import AnyGraph, ConvertedGraph, converted


def _count(
    graph: ConvertedGraph,
    sources: Collection[Hashable] | None,
    targets: Collection[Hashable] | None = None,
    splits_evenly: bool = False,
) -> Betweenness:
    for nodes in (sources, targets):
        if not isinstance(nodes, Collection | None):
            raise NotImplementedError("the nodes come from an iterator")
    if sources is not None and any(node not in graph.index for node in sources):
        raise NotImplementedError("a source is not in the graph")
    return count_paths(
        graph.simple_solver()._session,
        None if sources is None else graph.vertices(sources),
        None if targets is None else graph.vertices(graph.index.keys() & set(targets)),
        exact_ties=True,
        splits_evenly=splits_evenly,
        cutoff=None,
    )


def _sample(G: AnyGraph, graph: ConvertedGraph, k: int | None, seed: object) -> list[Any] | None:
    """Whatever declines the call comes first, and so leaves the generator as it was."""
    if k is None:
        return None
    if k == 0 or tuple(map(int, nx.__version__.split(".")[:2])) < (3, 6):
        raise NotImplementedError("this NetworkX scales such a sample in another way")
    graph.simple_solver()
    random: Any = nx.utils.create_py_random_state(cast("Any", seed))
    return list(random.sample(list(G), k))


def _scale(G: AnyGraph, normalized: bool, ends: int, sources: int) -> float:
    """`ends` nodes can be a pair's, and paths were counted from `sources` of them."""
    if ends < 2:
        return 1
    if sources == 0:
        return math.nan
    return 1 / (sources * (ends - 1)) if normalized else ends / (sources * (2 - G.is_directed()))


def _by_node(graph: ConvertedGraph, values: NDArray[np.float64]) -> dict[Hashable, float]:
    return dict(zip(graph.nodes, values.tolist(), strict=True))


def _by_edge(
    G: AnyGraph, graph: ConvertedGraph, found: Betweenness, scale: float, weight: Hashable
) -> dict[Any, float]:
    tails, heads = (graph.nodes[ends] for ends in found.loads._graph._arcs.edges[:2])
    by_arc = dict(zip(zip(tails, heads, strict=True), found.arcs.tolist(), strict=True))
    by_pair = {
        (u, v): scale * (by_arc[u, v] + (0 if G.is_directed() else by_arc[v, u]))
        for u, v in G.edges()
    }
    if not G.is_multigraph():
        return by_pair
    by_key: dict[Any, float] = dict.fromkeys(G.edges, 0.0)
    for (u, v), value in by_pair.items():  # The lightest of parallel edges share it.
        weights = {key: edge.get(weight, 1) for key, edge in G[u][v].items()}
        least = min(weights.values())
        keys = [key for key, own in weights.items() if own == least]
        by_key.update({(u, v, key): value / len(keys) for key in keys})
    return by_key


def betweenness_centrality(
    G: AnyGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: object = None,
) -> dict[Hashable, float]:
    graph, count = converted(G, weight), len(G)
    sample = _sample(G, graph, None if k == count else k, seed)
    found = _count(graph, sample)
    searches = count if sample is None else len(sample)
    if endpoints:
        ends = found.loads._graph._arcs.edges[:2]
        touching = sum(np.bincount(each, found.arcs, count) for each in ends)
        return _by_node(graph, (touching - found.vertices) * _scale(G, normalized, count, searches))
    scales = np.full(count, _scale(G, normalized, count - 1, searches), np.float64)
    # A source's own search adds nothing to it.
    own = slice(None) if sample is None else graph.vertices(sample)
    scales[own] = _scale(G, normalized, count - 1, searches - 1)
    return _by_node(graph, found.vertices * scales)


def edge_betweenness_centrality(
    G: AnyGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    seed: object = None,
) -> dict[Any, float]:
    graph = converted(G, weight)
    found = _count(graph, _sample(G, graph, k, seed))
    return _by_edge(G, graph, found, _scale(G, normalized, len(G), k or len(G)), weight)


def betweenness_centrality_subset(
    G: AnyGraph,
    sources: Collection[Hashable],
    targets: Collection[Hashable],
    normalized: bool = False,
    weight: Hashable = None,
) -> dict[Hashable, float]:
    graph = converted(G, weight)
    scale = _scale(G, normalized, len(G) - 1, len(G) - 1)
    return _by_node(graph, _count(graph, sources, targets).vertices * scale)


def edge_betweenness_centrality_subset(
    G: AnyGraph,
    sources: Collection[Hashable],
    targets: Collection[Hashable],
    normalized: bool = False,
    weight: Hashable = None,
) -> dict[Any, float]:
    graph = converted(G, weight)
    found = _count(graph, sources, targets, splits_evenly=True)
    return _by_edge(G, graph, found, _scale(G, normalized, len(G), len(G)), weight)


def harmonic_centrality(
    G: AnyGraph,
    nbunch: Iterable[Hashable] | None = None,
    distance: Hashable = None,
    sources: Iterable[Hashable] | None = None,
) -> dict[Hashable, float]:
    graph = converted(G, distance)
    if len(G) / graph.least_positive_weight() == math.inf:
        raise NotImplementedError("the inverses of the weights may overflow")
    ends, starts = (
        graph.vertices(dict.fromkeys(G.nbunch_iter(each))) for each in (nbunch, sources)
    )
    if 100 * len(starts) < len(ends):  # so few whole trees are sooner fetched
        totals = np.zeros(len(graph))
        for tree in graph.solver().solve_each(starts):
            distances = as_reals(tree.distances)
            totals += 1 / np.where(distances == 0, np.inf, distances)
        totals = totals[ends]
    else:
        is_source = np.bincount(np.array(starts, np.intp), minlength=len(graph))
        totals = graph.solver(reverse=True).totals(ends, is_source, None, decay="inverse")
    return dict(zip(graph.nodes_at(ends), totals.tolist(), strict=True))
