"""What a release pickled opens in every later one. The files in stored/ never change."""

import pickle
from math import inf
from pathlib import Path

import pytest

from gpusssp import NO_VERTEX, Route, Solver


@pytest.fixture(params=["as stored", "stored again"])
def stored(request):
    found = pickle.loads((Path(__file__).parent / "stored" / "c98a1cd.pickle").read_bytes())
    return found if request.param == "as stored" else pickle.loads(pickle.dumps(found))


def test_a_table_with_a_weight_for_each_direction(stored):
    graph = stored["table"]
    assert graph.edges() == [("c", "a"), ("b", "c"), ("a", "b"), ("d", "d")]
    assert graph.weights.tolist() == [[7, 9], [inf, 5], [4, 4], [1, 2]]
    assert graph.coordinates.tolist() == [[0, 0], [1, -1], [2, -2], [3, -3]]
    route = Solver(graph).route("b", "c", arcs=True, sums=["km"])
    assert route == Route(13, ["b", "a", "c"], [2, 0], {"km": 5})


def test_other_graphs(stored):
    assert Solver(stored["zones"]).route(1, 3, arcs=True) == Route(20, [1, 3], [2])
    assert stored["closed"].weights.tolist() == [4.5, inf, 2]
    assert Solver(stored["closed"]).route("x", "z", arcs=True).arcs == [2, 0]
    assert Solver(stored["csr"]).route(0, 1).distance == 5
    graph = stored["multigraph"]
    assert graph.edges(Solver(graph).route(1, 2, arcs=True).arcs) == [(2, 1, 1)]


def test_results(stored):
    for tree in (stored["tree"], stored["labelled_tree"]):
        assert tree.predecessors.tolist() == ["c", "c", NO_VERTEX, NO_VERTEX]
        assert (tree.path_to("b"), tree.distance_to("b")) == (["c", "b"], 5)
        assert tree.distance_to("d") == inf
    assert stored["route"] == Route(7, ["c", "a"])
    assert stored["loads"].each_way.tolist() == [[1, 10], [0, 0], [0, 100], [0, 0]]
    assert stored["matrix"].distances.tolist() == [[7, inf]]
    assert stored["pairs"].to_frame().values.tolist() == [["c", "b", 5, ["c", "b"]]]
    assert stored["catchments"].vertices.tolist() == ["b", "c"]
    assert stored["k_nearest"].sources[1].tolist() == ["a", "c"]
