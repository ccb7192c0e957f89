"""What a solver that is left to choose keeps on the CPU, and when it turns to the GPU."""

import contextlib

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpusssp
from gpusssp import Graph, Raster, Solver


@pytest.fixture(autouse=True)
def _tiny_graphs_on_the_gpu():
    """In place of conftest's."""


@contextlib.contextmanager
def turning_to_the_gpu():
    """Yields where a solver that has done so runs."""
    if gpusssp.why_gpu_unusable():
        with pytest.warns(gpusssp.CpuFallbackWarning):
            yield "cpu"
    else:
        yield "gpu"


def ring(count=100):
    return Graph(np.arange(count + 1), np.roll(np.arange(count), -1), np.ones(count))


def snake(side, width=1):
    costs = np.ones((side, side))
    costs[width :: width + 1] = np.inf
    costs[width :: 2 * width + 2, -1] = costs[2 * width + 1 :: 2 * width + 2, 0] = 1
    return costs


@pytest.mark.filterwarnings("error")
def test_small_calls_on_a_tiny_graph_ask_for_no_gpu():
    solver = Solver(ring())
    assert solver.distance_matrix(range(100))[7, 3] == 96
    assert solver.pairs([5] * 9999, [7] * 9999).distances.max() == 2
    assert solver.betweenness().vertices[0] == 99 * 98 / 2
    assert solver.backend == "cpu"


@pytest.mark.parametrize(
    "options", [{"hierarchy": "on"}, {"device_memory": 2**30}, {"graph": ring(9999)}]
)
def test_other_solvers_start_on_the_gpu(options):
    with turning_to_the_gpu() as backend:
        assert Solver(**{"graph": ring()} | options).backend == backend


@pytest.mark.parametrize("has_new_weights", [False, True])
def test_a_large_call_takes_the_network_along(has_new_weights):
    graph = ring()
    solver = Solver(graph, no_through=[90])
    graph.weights[:] = 5
    if has_new_weights:
        solver.set_weights(np.full(100, 0.5), closed=np.arange(100) == 50)
    before = solver.solve(0).distances
    assert before[[50, 51, 91]].tolist() == (
        [25, np.inf, np.inf] if has_new_weights else [50, 51, np.inf]
    )
    with turning_to_the_gpu() as backend:
        assert_array_equal(solver.distance_matrix([0] * 9999)[-1], before)
    assert solver.backend == backend


def test_arrays_on_the_gpu_take_the_solver_there(gpu):
    cupy = pytest.importorskip("cupy")
    for network, source, shape in (ring(), 0, 100), (Raster(snake(200)), (0, 0), (200, 200)):
        solver, distances = Solver(network), cupy.empty(shape)
        before = solver.solve(source).distances
        solver.solve_into(source, distances=distances)
        assert_array_equal(distances.get(), before)
    solver = Solver(ring())
    solver.set_weights(cupy.full(100, 2.0))
    assert (solver.backend, solver.route(0, 3).distance) == ("gpu", 6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("costs", [np.ones((90, 90)), snake(500), snake(300, 4).T])
def test_small_and_narrow_rasters_ask_for_no_gpu(costs):
    assert Solver(Raster(costs)).backend == "cpu"


def test_other_rasters_start_on_the_gpu():
    rough = np.where(np.random.default_rng(0).random((300, 300)) < 0.3, np.inf, 1)
    island = np.pad(np.ones((100, 100)), ((400, 0), (0, 400)), constant_values=np.inf)
    for costs in np.ones((200, 200)), np.ones((30, 30, 30)), rough, island, snake(700):
        with turning_to_the_gpu() as backend:
            assert Solver(Raster(costs)).backend == backend


def test_many_sources_take_a_maze_along_as_it_was():
    costs, sources = snake(200), [(row, 7 * n) for row in range(0, 200, 2) for n in range(3)]
    right = Solver(Raster(costs), backend="cpu").solve_nearest(sources).distances
    solver = Solver(Raster(costs))
    costs *= 2
    with turning_to_the_gpu() as backend:
        assert_array_equal(solver.solve_nearest(sources).distances, right)
    assert solver.backend == backend
