"""Times loops of NetworkX calls with the backend first in priority, and without it.

A time is the process's CPU time, and the least of several rounds, each on a new copy of the graph.
"""

import argparse
import contextlib
import random
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import networkx as nx

AnyGraph: TypeAlias = "nx.Graph[Any]"


def grid(side: int) -> AnyGraph:
    graph: AnyGraph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    rng = random.Random(0)
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = rng.randrange(1, 100)
    return graph


def remove_edge_then_near_pair(graph: AnyGraph) -> None:
    for node in range(1000):
        graph.remove_edges_from([(node, node + 1)])
        nx.shortest_path_length(graph, node + 2, node + 3, "weight")


def node_to_itself(graph: AnyGraph) -> None:
    for _ in range(20_000):
        nx.dijkstra_path(graph, 0, 0)


def small_cutoffs(graph: AnyGraph) -> None:
    for node in range(10_000):
        nx.single_source_dijkstra_path_length(graph, node, cutoff=50)


def searches_from_an_island(graph: AnyGraph) -> None:
    graph.add_edge("island", "shore")
    for _ in range(20_000):
        nx.single_source_dijkstra_path_length(graph, "island")


def closeness_in_small_subgraphs(graph: AnyGraph) -> None:
    for node in range(200):
        nx.closeness_centrality(graph.subgraph(range(node, node + 20)), distance="weight")


def diameter_without_connection(graph: AnyGraph) -> None:
    graph.add_node("island")
    for _ in range(10):
        with contextlib.suppress(nx.NetworkXError):
            nx.diameter(graph)


def mean_length_without_connection(graph: AnyGraph) -> None:
    graph.add_node("island")
    for _ in range(10):
        with contextlib.suppress(nx.NetworkXError):
            nx.average_shortest_path_length(graph)


def remove_edge_then_whole_search(graph: AnyGraph) -> None:
    for node in range(10):
        graph.remove_edge(node, node + 1)
        nx.single_source_dijkstra_path_length(graph, node)


def whole_searches(graph: AnyGraph) -> None:
    for node in range(40):
        nx.single_source_dijkstra_path_length(graph, node)


def new_weight_then_whole_search(graph: AnyGraph) -> None:
    for node in range(20):
        graph[node][node + 1]["weight"] += 1
        nx.single_source_dijkstra_path_length(graph, node)


LOOPS: list[Callable[[AnyGraph], None]] = [
    remove_edge_then_near_pair,
    node_to_itself,
    small_cutoffs,
    searches_from_an_island,
    closeness_in_small_subgraphs,
    diameter_without_connection,
    mean_length_without_connection,
    remove_edge_then_whole_search,
    whole_searches,
    new_weight_then_whole_search,
]


def seconds(loop: Callable[[AnyGraph], None], graph: AnyGraph, priority: list[str]) -> float:
    nx.config.backend_priority = priority
    start = time.process_time()
    loop(graph)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=300, help="of the grid; 101 or more")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    graph = grid(arguments.side)
    print("loop\talone_s\twith_priority_s\tratio")
    for loop in LOOPS:
        rounds = [
            (seconds(loop, graph.copy(), []), seconds(loop, graph.copy(), ["gpusssp"]))
            for _ in range(arguments.rounds)
        ]
        alone, ours = map(min, zip(*rounds, strict=True))
        print(f"{loop.__name__}\t{alone:.3f}\t{ours:.3f}\t{ours / alone:.2f}", flush=True)


if __name__ == "__main__":
    main()
