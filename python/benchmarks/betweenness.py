"""Times the call `Solver.betweenness` on a graph file, after a first that starts CUDA.

With --igraph, that library counts too, and the results must agree.
"""

import argparse
import time
from importlib import import_module

import numpy as np

import gpusssp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--cutoff", type=float)
    parser.add_argument("--igraph", action="store_true")
    arguments = parser.parse_args()

    offsets, heads, weights = gpusssp.read_graph(arguments.graph).to_csr()
    graph = gpusssp.Graph(offsets, heads, weights)
    gpusssp.Solver(graph).betweenness([0])
    solver = gpusssp.Solver(graph)
    start = time.perf_counter()
    found = solver.betweenness(cutoff=arguments.cutoff)
    print(f"{solver.device_name}: {time.perf_counter() - start:.3f} s")

    if arguments.igraph:
        tails = np.repeat(np.arange(graph.vertex_count), np.diff(offsets).astype(np.int64))
        ends = np.column_stack((tails, heads)).tolist()
        theirs = import_module("igraph").Graph(graph.vertex_count, ends, directed=True)
        start = time.perf_counter()
        expected = theirs.betweenness(weights=weights.tolist(), cutoff=arguments.cutoff)
        print(f"igraph: {time.perf_counter() - start:.3f} s")
        np.testing.assert_allclose(found.vertices, expected, rtol=1e-10)


if __name__ == "__main__":
    main()
