"""Arcs, sums, loads, new weights and catchments. The rows are not in the order of their tails, so
any slip between the input's order and the graph's shows."""

import itertools
from math import inf

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpusssp
from gpusssp import NO_ARC, NO_VERTEX, Graph, InputError, Route, Solver

STREETS = pd.DataFrame(
    [
        ("c", "d", 1, 10.0),
        ("a", "c", 9, 20.0),
        ("a", "b", 4, 40.0),
        ("e", "d", 4, 80.0),
        ("b", "c", 3, 160.0),
        ("a", "b", 2, 320.0),
    ],
    columns=["u", "v", "time", "length"],
)


def streets(dtype=np.int64, **options):
    return Graph.from_table(STREETS.astype({"time": dtype}), "u", "v", "time", **options)


@pytest.fixture(params=[np.uint32, np.int64, np.float32, np.float64])
def solver(request, backend):
    return Solver(streets(request.param), backend=backend)


def test_routes_name_their_arcs(solver):
    options = {"arcs": True, "sums": ["length", "time"]}
    found = Route(6, ["a", "b", "c", "d"], [5, 4, 0], {"length": 490, "time": 6})
    assert solver.route("a", "d", **options) == found
    assert solver.route("d", "a", **options) == Route(inf, [], [], {"length": inf, "time": inf})
    assert solver.route_nearest(["a", "e"], "d", arcs=True).arcs == [3]
    assert [route.arcs for route in solver.route_each(["b", "c"], "c", arcs=True)] == [[4], []]


def test_trees_with_arcs_and_sums(solver):
    options = {"arcs": True, "sums": {"distance": STREETS["length"]}}
    for tree in (solver.solve("a", **options), next(solver.solve_each(["a", "e"], **options))):
        assert tree.arcs.tolist() == [NO_ARC, 5, 4, 0, NO_ARC]
        assert tree.arcs_to("c") == [5, 4]
        assert tree.to_frame()["distance_"].tolist() == [0, 320, 480, 490, inf]


def test_matrices_and_pairs(solver):
    matrix = solver.matrix(["e", "a"], ["d", "b"], sums=["length"])
    assert matrix.distances.tolist() == [[4, inf], [6, 2]]
    assert matrix.to_frame().values.tolist()[1:3] == [["e", "b", inf, inf], ["a", "d", 6, 490]]
    pairs = solver.pairs(["b", "e", "a"], ["d", "a", "b"], arcs=True, sums=["length"]).to_frame()
    assert pairs.to_dict("list") == {
        "source": ["b", "e", "a"],
        "target": ["d", "a", "b"],
        "distance": [4, inf, 2],
        "path": [["b", "c", "d"], [], ["a", "b"]],
        "arcs": [[4, 0], [], [5]],
        "length": [170, inf, 320],
    }


def test_no_through(backend):
    solver = Solver(streets(), backend=backend, no_through=["b"])
    assert solver.distance_matrix(["a", "b"], ["b", "d"]).tolist() == [[2, 10], [0, 4]]


def test_loads(solver):
    by_pair = solver.loads(["a", "b", "a"], ["d", "c", "d"], [1, 10, 100])
    by_matrix = solver.loads(["a", "b"], ["c", "d"], [[0, 101], [10, 0]])
    for loads in (by_pair, by_matrix):
        assert (loads.arcs.tolist(), loads.unserved_amount) == ([101, 0, 0, 0, 111, 101], 0)
    assert by_pair.to_frame().values.tolist()[4] == [4, "b", "c", 111]
    with pytest.warns(gpusssp.UnservedDemandWarning, match="7 of the demand"):
        loads = solver.loads(["a", "e"], ["b", "d"], [[1, 0], [7, 2]])
    assert (loads.arcs.tolist(), loads.unserved.tolist()) == ([0, 0, 0, 2, 0, 1], [2])


def test_loads_of_a_row_that_leads_both_ways(backend):
    solver = Solver(streets(directed=False), backend=backend)
    loads = solver.loads(["c", "d"], ["d", "c"], [1, 2])
    assert loads.arcs.tolist() == [3, 0, 0, 0, 0, 0]
    assert loads.to_frame().values.tolist()[:2] == [[0, "c", "d", 1], [0, "d", "c", 2]]


def test_new_weights_and_closures(solver):
    def way():
        route = solver.route("a", "c", arcs=True)
        return route.distance, route.arcs

    solver.set_weights(closed=STREETS["length"] == 320)
    assert way() == (7, [2, 4])
    solver.set_weights("length")
    assert way() == (20, [1])
    solver.set_weights([1, inf, 1, 1, 1, 0])
    assert way() == (2, [2, 4])
    solver.set_weights(closed=STREETS["u"] == "b")
    assert way() == (inf, [])
    for refused in ([1] * 5, [1, 1, -1, 1, 1, 1], [np.nan] * 6):
        with pytest.raises(InputError):
            solver.set_weights(refused)
    assert way() == (inf, [])
    solver.set_weights()
    assert way() == (1, [5, 4])


def test_catchments_totals_and_k_nearest(solver):
    catchments = solver.catchments(["e", "a"], 4, sums=["length"])
    assert catchments.to_frame().values.tolist() == [
        ["e", "d", 4, 80],
        ["e", "e", 0, 0],
        ["a", "a", 0, 0],
        ["a", "b", 2, 320],
    ]
    assert (catchments.to_scipy().nnz, catchments.to_scipy()[0, 3]) == (4, 4)
    jobs = pd.Series([1, 10, 100], ["d", "b", "d"])
    for values in (jobs, {"b": 10, "d": 101}, [0, 10, 0, 101, 0]):
        assert solver.totals(["e", "a", "b"], values, 4).tolist() == [101, 10, 111]
    nearest = solver.k_nearest(["a", "e"], 2).to_frame()
    assert solver.k_nearest(["a", "e"], 2).sources[2:4].tolist() == [["a", NO_VERTEX], ["e", "a"]]
    assert catchments.vertices.tolist() == ["d", "e", "a", "b"]
    assert nearest.query("vertex in ['c', 'd']").values.tolist() == [
        ["c", 1, "a", 5],
        ["d", 1, "e", 4],
        ["d", 2, "a", 6],
    ]


def test_empty_questions(solver):
    assert solver.matrix(["a"], [], sums=["length"]).sums["length"].shape == (1, 0)
    assert solver.pairs([], [], paths=True).routes == []
    assert solver.catchments([], 3).to_scipy().shape == (0, 5)
    assert solver.totals([], {}, 3).shape == (0,)
    assert solver.loads([], [], []).arcs.tolist() == [0] * 6


@pytest.mark.parametrize("reverse", [False, True])
def test_arcs_sums_and_loads_speak_of_one_path(backend, reverse):
    rng = np.random.default_rng(6)
    tails, heads = rng.integers(30, size=(2, 200))
    weights, tolls = rng.integers(3, size=200), rng.random(200)
    graph = Graph.from_arcs(30, tails, heads, weights)
    solver = Solver(graph, backend=backend, reverse=reverse)
    starts, ends = np.transpose(list(itertools.product(range(30), repeat=2)))
    pairs = solver.pairs(starts, ends, arcs=True, sums={"toll": tolls})
    assert_array_equal([weights[route.arcs].sum() for route in pairs.routes], pairs.distances)
    assert_allclose([tolls[route.arcs].sum() for route in pairs.routes], pairs.sums["toll"])
    taken = np.bincount([arc for route in pairs.routes for arc in route.arcs], minlength=200)
    assert_array_equal(solver.loads(starts, ends, np.ones(900)).arcs, taken)


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        (lambda s: s.route("a", "d", sums=["toll"]), InputError, "no column 'toll'; it has 'time'"),
        (lambda s: s.solve("a", sums={"x": [1]}), InputError, "each of 6 arcs"),
        (lambda s: s.solve("a", sums={"x": [1, None] * 3}), InputError, "nan at position 1"),
        (lambda s: s.pairs(["a"], []), InputError, "1 sources but 0 targets"),
        (lambda s: s.pair_distances(["ab"]), InputError, "a source and a target"),
        (lambda s: s.loads(["a"], ["b", "c"], [1, 2]), InputError, "does not fit"),
        (lambda s: s.loads(["a"], ["b"], [-1]), InputError, "demand"),
        (lambda s: s.totals(["a"], [1], 5), InputError, "shape"),
        (lambda s: s.k_nearest(["a"], 0), InputError, "k must be"),
        (lambda s: s.set_weights(closed=[0, 1, 2, 3, 4, 5]), TypeError, "mask"),
    ],
)
def test_bad_queries(query, error, message):
    with pytest.raises(error, match=message):
        query(Solver(streets()))


def test_arcs_must_have_been_kept():
    with pytest.raises(InputError, match="keep_arcs=True"):
        Solver(streets(), keep_arcs=False).route("a", "b", arcs=True)


def test_demand_from_a_file(tmp_path):
    """The file has labels, and NetworkX's nodes are not in their order."""
    (tmp_path / "trips.csv").write_text("origin,destination,trips\n30,10,2.5\n10,20,4\n")
    graph = Graph.from_networkx(nx.DiGraph([(30, 10), (10, 20)]))
    solver = Solver(graph)
    assert solver.loads(*solver.read_demand(tmp_path / "trips.csv")).arcs.tolist() == [2.5, 4]
