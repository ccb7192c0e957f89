"""scripts/make_benchmark_graph.py, at small sizes."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import gpusssp

PROJECT = Path(__file__).parents[2]
script = SimpleNamespace(**runpy.run_path(PROJECT / "scripts/make_benchmark_graph.py"))


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def solve(tmp_path):
    def distances(arcs):
        script.write_galois(tmp_path / "g.gr", arcs.simple())
        graph = gpusssp.read_graph(tmp_path / "g.gr")
        return gpusssp.Solver(graph, backend="cpu").solve(0).distances.tolist()

    return distances


def test_the_lightest_parallel_arc_is_written(solve):
    assert solve(script.arcs([1, 0, 0, 0, 1], [2, 1, 1, 0, 0], [1, 5, 3, 1, 9])) == [0, 3, 4]


def test_a_lattice_joins_the_cells_that_touch(solve):
    mesh = script.lattice((4, 3, 2), script.steps_within(1, 3)).undirected()
    assert len(mesh.simple().tails) == len(mesh.tails) == 10 * 7 * 4 - 24
    assert solve(mesh)[-1] == 1732 + 1414 + 1000


def test_shortest_paths_follow_the_ring_and_the_snake(solve, random):
    assert sorted(solve(script.deep(random, 50, 10))) == list(range(50))
    assert sorted(solve(script.snake(random, 7).undirected())) == list(range(49))


def test_a_maze_is_a_spanning_tree(solve, random):
    maze = script.maze(random, 10)
    assert len(maze.tails) == 99
    assert max(solve(maze.undirected())) < 100


def test_copies_of_a_city_are_joined(solve):
    distances = solve(script.road(PROJECT / "data/town.gr", side=3))
    assert len(distances) == 9 * 400
    assert 4000 <= max(distances) < 2**32
