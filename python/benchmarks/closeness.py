"""Times nx.closeness_centrality for all nodes of a graph file, through the backend.

The timed call starts from a NetworkX graph, so conversion and CUDA's start-up count. A few nodes
are then checked against NetworkX alone, which also gives its time for each.
"""

import argparse
import math
import sys
import time

import networkx as nx
import numpy as np

import gpusssp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--check", type=int, default=2, help="how many nodes to check")
    parser.add_argument("--hierarchy", default="auto")
    arguments = parser.parse_args()

    matrix = gpusssp.read_graph(arguments.graph).to_scipy()
    graph = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph, edge_attribute="length")
    nx.config.backends["gpusssp"].hierarchy = arguments.hierarchy
    start = time.perf_counter()
    closeness = nx.closeness_centrality(graph, distance="length", backend="gpusssp")
    seconds = time.perf_counter() - start
    device = gpusssp.Solver(gpusssp.Graph([0, 0], [], []), hierarchy="on").device_name
    print(f"{graph}: {seconds:.2f} s on {device}")

    for node in np.random.default_rng(0).integers(len(graph), size=arguments.check).tolist():
        start = time.perf_counter()
        lengths = nx.shortest_path_length(graph, target=node, weight="length", backend="networkx")
        print(f"NetworkX {nx.__version__}, one search: {time.perf_counter() - start:.2f} s")
        others, total = len(lengths) - 1, sum(lengths.values())
        expected = others / total * others / (len(graph) - 1) if total else 0
        if not math.isclose(closeness[node], expected, rel_tol=1e-9):
            sys.exit(f"node {node} has the closeness {closeness[node]}, not {expected}")


if __name__ == "__main__":
    main()
