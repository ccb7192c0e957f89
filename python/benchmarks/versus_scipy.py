"""Times gpusssp.dijkstra against SciPy's on one graph file, and checks that they agree.

Each timed call starts from a SciPy matrix and ends with a NumPy result, so conversion, upload,
preparation and copies count. CUDA's start-up does not.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import scipy.sparse.csgraph
from numpy.typing import NDArray

import gpusssp


def median_seconds(
    name: str, call: Callable[[], NDArray[np.float64]], repeat: int
) -> tuple[float, NDArray[np.float64]]:
    results: list[NDArray[np.float64]] = []
    seconds = []
    for _ in range(repeat):
        results.clear()  # so that freeing the last result is not timed
        start = time.perf_counter()
        results.append(call())
        seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    runs = ", ".join(f"{1000 * run:.1f}" for run in seconds)
    print(f"{name:8}{1000 * median:10.1f} ms  (median of {runs})")
    return median, results[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--sources", type=int, default=100)
    parser.add_argument("--repeat", type=int, default=5)
    arguments = parser.parse_args()

    graph = gpusssp.read_graph(arguments.graph, dtype=np.float64)
    matrix = graph.to_scipy()
    sources = np.random.default_rng(0).integers(graph.vertex_count, size=arguments.sources)
    warm_up = gpusssp.Solver(graph)
    warm_up.solve(0)
    print(f"{graph}, {len(sources)} sources, on {warm_up.device_name}; SciPy {scipy.__version__}")
    del warm_up

    ours, distances = median_seconds(
        "gpusssp", lambda: gpusssp.dijkstra(matrix, indices=sources), arguments.repeat
    )
    theirs, expected = median_seconds(
        "SciPy", lambda: scipy.sparse.csgraph.dijkstra(matrix, indices=sources), arguments.repeat
    )
    if not np.array_equal(distances, expected):
        sys.exit("the distances differ")
    print(f"{theirs / ours:.1f} times as fast, with equal distances")


if __name__ == "__main__":
    main()
