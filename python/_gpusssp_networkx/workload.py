"""Which jobs are large enough to gain, where the caller has not named the backend.

Work is the nodes and arcs that NetworkX's Dijkstra would look at. It is never inferred from the
size of the graph, of which a search may reach little. A probe, at a fraction of the cost, shows it.

A judge takes `min_work` and its function's arguments. Functions without one either
may end after a few steps, or call one that has.
"""

import math
import os
import sys
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, TypeAlias

from .errors import no_average, no_eccentricity
from .memory import memory_of

AnyGraph: TypeAlias = Any
"""The probes read its adjacency as NetworkX's searches do, under names that the stubs lack."""
Adjacency: TypeAlias = Mapping[Hashable, Collection[Hashable]]

PACKAGE = "gpusssp._networkx"
METHODS = ("dijkstra", "bellman-ford", "unweighted")

# NetworkX must have this many times the work that is named, to make up for ours.
_START_UP = 30  # times min_work, for the import and CUDA's start
_CONVERSION = 8  # times the graph's size
_SEARCH = 1 / 50  # times the graph's size, since we fill arrays for all of it

_LEAST_NODES_FOR_ONE_SEARCH = 1000
_LEAST_WORK_TO_COUNT = 30
_LEAST_WORK_OF_ONE_SEARCH = 10_000
_LEAST_SEARCHES = 16
_SEARCHES_PER_SAMPLE = 8
_MOST_SAMPLES = 32
_HOPS_PER_WORK = 4  # a breadth-first search is that much faster

_work_in_process = 0.0
_has_lost_gpu = False


def _after_fork() -> None:
    global _has_lost_gpu
    _has_lost_gpu = PACKAGE in sys.modules


os.register_at_fork(after_in_child=_after_fork)


def _start_up(min_work: int) -> float:
    """How much of it NetworkX has yet to make up for."""
    if _has_lost_gpu:
        return math.inf
    return 0 if PACKAGE in sys.modules else _START_UP * min_work - _work_in_process


def _probe(
    adjacency: Adjacency,
    sources: Iterable[Hashable],
    most_work: float = math.inf,
    most_nodes: float = math.inf,
) -> tuple[int, int]:
    """A search's work and the nodes that it reaches, until it comes to either limit."""
    seen = set(sources)
    queue, work = list(seen), 0
    for node in queue:
        for head in adjacency.get(node, ()):  # NetworkX is to complain of an unknown source
            work += 1
            if head not in seen:
                seen.add(head)
                queue.append(head)
        if work >= most_work or len(queue) >= most_nodes:
            break
    return work + len(queue), len(queue)


def _size(adjacency: Adjacency) -> int:
    return len(adjacency) + sum(map(len, adjacency.values()))


def _one_search(
    min_work: int,
    G: AnyGraph,
    sources: Collection[Hashable],
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> bool:
    """It gains too little to pay for a conversion, so the first few on a graph go to NetworkX."""
    global _work_in_process
    if target is not None or cutoff is not None or callable(weight):
        return False
    if type(G._adj) is not dict:  # to check a filtered view takes longer than to search it
        return False
    if len(G._adj) < _LEAST_NODES_FOR_ONE_SEARCH or not hasattr(sources, "__len__"):
        return False
    if _probe(G._adj, sources, _LEAST_WORK_TO_COUNT)[0] < _LEAST_WORK_TO_COUNT:
        return False
    memory = memory_of(G, weight)
    if not memory.size and memory.work >= max(min_work, len(G)):
        memory.size = _size(G._adj)
    if memory.size and memory.work >= _CONVERSION * memory.size and _start_up(min_work) <= 0:
        enough = _LEAST_WORK_OF_ONE_SEARCH + _SEARCH * memory.size
        return memory.size >= enough and _probe(G._adj, sources, enough)[0] >= enough
    work, _ = _probe(G._adj, sources)
    memory.work += work
    _work_in_process += work
    return False


def _lengths(
    min_work: int,
    G: AnyGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> bool:
    return _one_search(min_work, G, sources, None, cutoff, weight)


def _many_searches(
    adjacency: Adjacency, sources: Collection[Hashable], weight: Hashable, min_work: int
) -> bool:
    """Judged by a sample, in which no few searches may count for all."""
    global _work_in_process
    count = len(sources)
    samples = list(islice(sources, 0, None, max(_SEARCHES_PER_SAMPLE, count // _MOST_SAMPLES)))
    # Unlike Dijkstra's, a breadth-first search ends once it has seen every node.
    scale, most_nodes = (_HOPS_PER_WORK, len(adjacency)) if weight is None else (1, math.inf)
    size = _size(adjacency)
    enough = max(min_work, _start_up(min_work), (_CONVERSION + _SEARCH * count) * size)
    work = 0.0
    for source in samples:
        found, _ = _probe(adjacency, [source], 4 * scale * enough / count, most_nodes)
        work += min(found / scale, 4 * enough / count) * count / len(samples)
        if work >= enough:
            return True
    _work_in_process += work
    return False


def _closeness(
    min_work: int,
    G: AnyGraph,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    sp: object = None,
) -> bool:
    if u is not None or sp is not None or callable(distance) or len(G) < _LEAST_SEARCHES:
        return False
    return _many_searches(G._pred if G.is_directed() else G._adj, G, distance, min_work)


def _connects(graph: AnyGraph, sources: Collection[Hashable]) -> bool:
    """False if some source is sure to miss a node, at which NetworkX soon gives up.

    The caller then raises its error, since to find that out twice would double the time.
    """
    first, count = [next(iter(sources))], len(graph)
    names = ("_adj", "_pred") if graph.is_directed() and len(sources) == count else ("_adj",)
    return all(_probe(getattr(graph, name), first, most_nodes=count)[1] == count for name in names)


def _eccentricity(
    min_work: int, G: AnyGraph, v: object = None, sp: object = None, weight: Hashable = None
) -> bool:
    if sp is not None or callable(weight) or v in G or not isinstance(v, Collection | None):
        return False
    sources = G if v is None else dict.fromkeys(G.nbunch_iter(v))
    if len(sources) < _LEAST_SEARCHES:
        return False
    if not _connects(G, sources):
        raise no_eccentricity(G)
    return _many_searches(G._adj, sources, weight, min_work)


def _average(
    min_work: int, G: AnyGraph, weight: Hashable = None, method: str | None = None
) -> bool:
    if method not in (None, *METHODS) or callable(weight) or len(G) < _LEAST_SEARCHES:
        return False
    if not _connects(G, G):
        raise no_average(G)
    return _many_searches(G._adj, G, None if method == "unweighted" else weight, min_work)


def _from_each(min_work: int, G: AnyGraph, sources: object, weight: Hashable) -> bool:
    if callable(weight) or not isinstance(sources, Collection) or len(sources) < _LEAST_SEARCHES:
        return False
    return _many_searches(G._adj, sources, weight, min_work)


def _betweenness(
    min_work: int,
    G: AnyGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    *_: object,
    **__: object,
) -> bool:
    """Evenly spaced nodes stand in for a sample."""
    sources = G if k is None else list(G)[:: max(len(G) // max(k, 1), 1)]
    return _from_each(min_work, G, sources, weight)


def _subset(
    min_work: int,
    G: AnyGraph,
    sources: object,
    targets: object,
    normalized: bool = False,
    weight: Hashable = None,
) -> bool:
    return _from_each(min_work, G, sources, weight)


def _harmonic(
    min_work: int,
    G: AnyGraph,
    nbunch: object = None,
    distance: Hashable = None,
    sources: object = None,
) -> bool:
    """NetworkX searches from the fewer of the two."""
    both = [G if nodes is None else nodes for nodes in (nbunch, sources)]
    if not all(isinstance(nodes, Collection) for nodes in both):
        return False
    return _from_each(min_work, G, min((list(G.nbunch_iter(n)) for n in both), key=len), distance)


JUDGES: dict[str, Callable[..., bool]] = {
    "average_shortest_path_length": _average,
    "betweenness_centrality": _betweenness,
    "betweenness_centrality_subset": _subset,
    "closeness_centrality": _closeness,
    "eccentricity": _eccentricity,
    "edge_betweenness_centrality": _betweenness,
    "edge_betweenness_centrality_subset": _subset,
    "harmonic_centrality": _harmonic,
    "multi_source_dijkstra": _one_search,
    "multi_source_dijkstra_path_length": _lengths,
}
