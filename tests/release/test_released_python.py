"""A program as users wrote it for release 646dbd4, with every released name and argument."""

import math
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import gpusssp

pytestmark = pytest.mark.filterwarnings("ignore::gpusssp.CpuFallbackWarning")

FILES = Path(__file__).parent / "files"
FAR, NONE = 2**64 - 1, 2**32 - 1


@pytest.fixture
def graph():
    return gpusssp.Graph.from_arcs(
        vertex_count=5, tails=[0, 1, 0, 2], heads=[1, 2, 2, 3], weights=[4, 3, 9, 1]
    )


@pytest.fixture
def solver(graph):
    return gpusssp.Solver(graph=graph, backend="auto", device=None, reverse=False, stream=0)


def test_names():
    assert isinstance(gpusssp.__version__, str)
    assert gpusssp.NO_VERTEX == NONE
    assert isinstance(gpusssp.why_gpu_unusable(device=1000), str)
    assert issubclass(gpusssp.CpuFallbackWarning, RuntimeWarning)
    for error, bases in {
        gpusssp.InputError: (gpusssp.Error, ValueError),
        gpusssp.OutOfHostMemory: (gpusssp.Error, MemoryError),
        gpusssp.DeviceError: (gpusssp.Error, RuntimeError),
        gpusssp.OutOfDeviceMemory: (gpusssp.DeviceError, MemoryError),
    }.items():
        assert all(issubclass(error, base) for base in bases)


def test_graphs(graph):
    same = gpusssp.Graph(offsets=graph.offsets, heads=graph.heads, weights=graph.weights)
    assert (same.vertex_count, same.arc_count, same.device, same.notices) == (5, 4, None, [])
    assert (same.label(vertex=2), same.index_of(label=3)) == (2, 3)
    assert gpusssp.Graph.from_scipy(matrix=same.to_scipy()).weights.tolist() == [4, 9, 3, 1]


def test_reading():
    towns = gpusssp.read_graph(
        path=FILES / "towns.csv",
        format="edges",
        directed=False,
        unweighted=False,
        dtype="float32",
        columns=["from", "to", "km"],
        header=True,
    )
    assert (towns.arc_count, towns.weights.dtype, towns.index_of("Rome")) == (4, np.float32, 2)
    named = gpusssp.read_graph(FILES / "named.dimacs", labels=FILES / "named.dimacs.labels")
    lines = (FILES / "named.dimacs.labels").read_text(encoding="utf-8").splitlines()
    assert [named.label(vertex) for vertex in range(named.vertex_count)] == lines
    numbered = gpusssp.read_graph(FILES / "numbered.mtx", labels=FILES / "numbered.mtx.labels")
    assert [numbered.label(vertex) for vertex in range(3)] == [7, 30, 2**64 - 1]


def test_trees(solver):
    assert (solver.vertex_count, solver.dtype, solver.unreached) == (5, np.uint64, FAR)
    assert solver.backend == ("cpu" if gpusssp.why_gpu_unusable() else "gpu")
    assert solver.device_name
    tree = solver.solve(source=0, predecessors=True, cutoff=7)
    assert isinstance(tree, gpusssp.Tree)
    assert (tree.sources.tolist(), tree.nearest_sources) == ([0], None)
    assert tree.distances.tolist() == [0, 4, 7, FAR, FAR]
    assert tree.predecessors.tolist() == [NONE, 0, 1, NONE, NONE]
    assert (tree.reached.sum(), tree.path_to(target=2)) == (3, [0, 1, 2])
    summary = tree.summary
    assert (summary.reached, summary.max_distance, summary.checksum) == (3, 7, 11)
    assert isinstance(summary.statistics, gpusssp.Statistics)
    for name in ("solve_ms", "copy_ms", "rounds", "relaxations"):
        assert getattr(summary.statistics, name) >= 0
    own = gpusssp.Summary(3, 7, 11, summary.statistics)
    assert gpusssp.Tree(tree.sources, tree.distances, None, None, own).reached.sum() == 3

    trees = solver.solve_each(sources=[0, 2], predecessors=False, cutoff=None)
    assert [next(trees).summary.checksum for _ in range(2)] == [19, 1]
    nearest = solver.solve_nearest(sources=[0, 2], predecessors=True, cutoff=math.inf)
    assert nearest.nearest_sources.tolist() == [0, 0, 2, 2, NONE]


def test_trees_into_arrays(solver):
    distances, parents = np.empty((2, 5), np.int64), np.empty((2, 5), np.int32)
    arrays = {"distances": distances[0], "predecessors": parents[0], "cutoff": 100}
    assert solver.solve_into(source=1, **arrays).reached == 3
    assert distances[0].tolist() == [-1, 0, 3, 4, -1]
    assert (
        solver.solve_nearest_into(sources=[0, 2], nearest_sources=parents[1], **arrays).reached == 4
    )
    assert parents.tolist() == [[-1, 0, -1, 2, -1], [0, 0, 2, 2, -1]]
    summaries = solver.solve_each_into(
        sources=[0, 2], distances=distances, predecessors=parents, cutoff=7
    )
    assert isinstance(summaries, list)
    assert [summary.checksum for summary in summaries] == [11, 1]
    assert distances[1].tolist() == [-1, -1, 0, 1, -1]


def test_routes_matrices_and_pairs(solver):
    route = solver.route(source=0, target=3, cutoff=8)
    assert (route.distance, route.path) == (8, [0, 1, 2, 3])
    routes = solver.route_each(sources=[0, 2], target=1, cutoff=None)
    assert routes == [gpusssp.Route(4, [0, 1]), gpusssp.Route(distance=math.inf, path=[])]
    assert solver.route_nearest(sources=[0, 2], target=3, cutoff=None).path == [2, 3]
    matrix = solver.distance_matrix(sources=[0, 2], targets=[3, 1], cutoff=7)
    assert matrix.tolist() == [[FAR, 4], [1, FAR]]
    assert solver.distance_matrix([1]).tolist() == [[FAR, 0, 3, 4, FAR]]
    assert solver.pair_distances(pairs=[(0, 3), (3, 0)], cutoff=None).tolist() == [8, FAR]


def test_dijkstra():
    matrix = scipy.sparse.csr_array([[0, 4.0, 9], [0, 0, 3], [0, 0, 0]])
    assert gpusssp.dijkstra(matrix, False, 2, False, True, 1, False).tolist() == [1, 1, 0]
    found = gpusssp.dijkstra(
        csgraph=matrix,
        directed=True,
        indices=[0],
        return_predecessors=True,
        unweighted=False,
        limit=np.inf,
        min_only=True,
    )
    assert [array.tolist() for array in found] == [[0, 4, 7], [-9999, 0, 1], [0, 0, 0]]
