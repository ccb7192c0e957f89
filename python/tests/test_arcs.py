"""Whatever is given or got for each arc is in the input's order, or goes by pandas's labels."""

import pickle
from math import inf, nan

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import gpusssp
from gpusssp import Graph, InputError, Solver

# Neither the tails nor the index are in order. From 10 to 30 takes 7, by rows 2 and 0.
ROADS = pd.DataFrame(
    {"u": [20, 10, 10], "v": [30, 30, 20], "time": [3, 12, 4], "back": [30, -1, 40]}, [2, 0, 1]
)


def roads(table=ROADS, **options):
    return Graph.from_table(table, "u", "v", "time", **options)


def there_and_back(solver):
    return solver.pair_distances([(10, 30), (30, 10)]).tolist()


@pytest.mark.parametrize(
    ("options", "weights", "distances"),
    [
        ({}, [3, 12, 4], [7, inf]),
        ({"directed": False}, [3, 12, 4], [7, 7]),
        ({"reverse_weight": "back"}, [[3, 30], [12, inf], [4, 40]], [7, 70]),
    ],
)
def test_a_graphs_own_weights_change_nothing(backend, options, weights, distances):
    graph = pickle.loads(pickle.dumps(roads(**options)))
    assert (graph.weights.tolist(), graph.heads.tolist()) == (weights, [2, 2, 1])
    solver = Solver(graph, backend=backend)
    solver.set_weights(graph.weights)
    assert there_and_back(solver) == distances
    assert isinstance(solver.route(10, 30).distance, int)


def test_long_weights_beside_a_closed_side_stay_exact():
    graph = roads(ROADS.assign(time=[3, 2**62, 2**60 + 1]), reverse_weight="back")
    solver = Solver(graph)
    solver.set_weights(graph.weights)
    assert [solver.route(*ends).distance for ends in ((10, 30), (30, 10))] == [2**60 + 4, 70]


def test_a_long_weight_is_not_rounded_beside_a_real():
    for use in (Solver(roads()).set_weights, lambda w: Graph.from_arcs(1, [0] * 3, [0] * 3, w)):
        with pytest.raises(InputError, match="would round it"):
            use([2**60 + 1, inf, 1])


def test_two_columns_of_weights_lead_both_ways():
    assert there_and_back(Solver(Graph.from_arcs(31, [10], [30], [[1, 2]]))) == [1, 2]


def test_csr_arrays_never_mix_two_orders():
    graph = roads()
    with pytest.raises(InputError, match="to_csr"):
        assert graph.offsets
    assert [each.tolist() for each in graph.to_csr()] == [[0, 2, 3, 3], [2, 1, 2], [12, 4, 3]]
    assert roads(ROADS.sort_values("u")).offsets.tolist() == [0, 2, 3, 3]


def test_each_direction_has_its_own_weight_sum_load_and_closure(backend):
    solver = Solver(roads(reverse_weight="back"), backend=backend)
    sums = {"toll": [[1, 2], [4, nan], [16, 32]]}
    assert solver.pairs([10, 30], [30, 10], sums=sums).sums["toll"].tolist() == [17, 34]
    assert solver.route(30, 10, sums=["time"]).sums == {"time": 70}
    loads = solver.loads([10, 30], [30, 20], [1, 5])
    assert (loads.each_way.tolist(), loads.arcs.tolist()) == ([[1, 5], [0, 0], [1, 0]], [6, 0, 1])
    with pytest.raises(InputError, match="give two"):
        solver.set_weights(ROADS["time"])
    solver.set_weights(2 * ROADS[["time", "back"]])
    assert there_and_back(solver) == [14, 140]
    solver.set_weights(closed=[[True, False], [False, False], [False, False]])
    assert there_and_back(solver) == [24, 140]


def test_closures_outlast_new_weights_of_any_type(backend):
    solver = Solver(roads(ROADS.astype({"time": np.uint32})), backend=backend)
    solver.set_weights(closed=ROADS["time"] == 3)
    for weight in (20, 2**40, 20.5, 2**60 + 1):
        solver.set_weights([1, weight, 1])
        assert solver.route(10, 30).distance == weight
    solver.set_weights([0.25, 1, 0.5], closed=False)
    assert solver.route(10, 30).distance == 0.75


def test_exact_integers_refuse_fractions():
    solver = Solver(roads(), dtype="uint64")
    with pytest.raises(InputError, match='dtype="uint64" needs whole weights'):
        solver.set_weights([0.5, 1, 1])
    solver.set_weights([inf, 9.0, 1.0])
    assert solver.solve(10).distances.tolist() == [0, 1, 9]


def test_arrays_may_change_once_they_are_given():
    solver, weights, closed = Solver(roads()), np.array([1, 9, 1]), np.array([True, False, False])
    solver.set_weights(weights, closed=closed)
    weights[:], closed[:] = 0, False
    solver.set_weights([0.5, 9.5, 1])
    assert solver.route(10, 30).distance == 9.5


@pytest.mark.parametrize("source", ["table", "file", "arcs"])
def test_new_weights_open_a_closed_row(backend, source, tmp_path):
    table = ROADS.assign(time=[inf, 12, 4]).drop(columns="back")
    table.to_csv(tmp_path / "roads.csv", index=False)
    graph = {
        "table": lambda: roads(table),
        "file": lambda: gpusssp.read_graph(tmp_path / "roads.csv"),
        "arcs": lambda: Graph.from_arcs(31, table["u"], table["v"], table["time"]),
    }[source]()
    solver, tolls = Solver(graph, backend=backend), {"toll": [None, 1, 2]}
    assert (graph.edges([0]), graph.arc_count) == ([(20, 30)], 2)
    solver.set_weights(closed=[False] * 3)
    solver.set_weights([nan, 13, 4])
    assert solver.route(10, 30, sums=tolls) == gpusssp.Route(13, [10, 30], sums={"toll": 1})
    solver.set_weights([1, 13, 4])
    assert solver.route(10, 30, arcs=True).arcs == [2, 0]
    assert solver.loads([20], [30], [6]).to_frame().values.tolist()[0] == [0, 20, 30, 6]
    with pytest.raises(gpusssp.InputError, match="nan at position 0"):
        solver.route(10, 30, sums=tolls)


@pytest.mark.parametrize(
    "reordered",
    [
        ROADS.sort_index(),
        ROADS.sort_values("time"),
        ROADS.set_index(["u", "v"]).sort_index(),
        roads().to_frame().iloc[::-1],
    ],
)
def test_series_go_by_their_labels(reordered):
    graph = roads()
    graph.columns["own"] = reordered["time"]
    solver = Solver(graph)
    assert graph.to_frame()["own"].tolist() == [3, 12, 4]
    for sums in (["own"], {"own": reordered["time"]}, reordered[["time"]]):
        assert list(solver.route(10, 30, sums=sums).sums.values()) == [7]
    solver.set_weights(2 * reordered["time"])
    assert solver.route(10, 30).distance == 14
    solver.set_weights(closed=reordered["time"] == 4)
    assert solver.route(10, 30).distance == 24


def test_series_of_a_networkx_graph_go_by_its_edges():
    graph = Graph.from_networkx(nx.MultiDiGraph([(2, 1, {"weight": 1})] * 2))
    solver = Solver(graph)
    solver.set_weights(pd.Series({(2, 1, 1): 5, (2, 1, 0): 8}))
    assert graph.edges(solver.route(2, 1, arcs=True).arcs) == [(2, 1, 1)]


@pytest.mark.parametrize(
    "index", [[0, 1, 3], [0, 0, 1], list("abc"), pd.Index([1, 0, 2], name="link_id")]
)
def test_series_with_other_labels_are_refused(index):
    for graph in (roads(), roads(ROADS.to_dict("list"))):
        with pytest.raises(InputError, match=r"to_numpy\(\)"):
            Solver(graph).set_weights(pd.Series([1, 2, 3], index))


def test_columns_side_by_side_are_aligned():
    graph = Graph.from_arcs(31, ROADS["u"], ROADS["v"].sort_index(), ROADS["time"].sort_values())
    assert (graph.edges()[0], graph.weights.tolist()) == ((20, 30), [3, 12, 4])
    assert Solver(graph).pairs(ROADS["u"], ROADS["v"][::-1]).distances.tolist() == [3, 7, 4]


def test_demand_goes_by_its_labels():
    solver = Solver(roads())
    trips = pd.DataFrame({"o": [10, 20], "d": [20, 30], "trips": [1, 50]}, [7, 3])
    matrix = pd.DataFrame([[50, 0], [0, 1]], index=[20, 10], columns=[30, 20])
    for arguments in (
        ([10, 20], [20, 30], matrix),
        (trips["o"], trips["d"], matrix),
        (trips["o"], trips["d"].sort_index(), trips["trips"].sort_index()),
        ([20, 10], [30, 20], trips.set_index(["o", "d"])["trips"]),
        ([10, 20], [20, 30], pd.Series([1, 50])),
    ):
        assert solver.loads(*arguments).arcs.tolist() == [50, 0, 1]
    for demand in (matrix.reset_index(drop=True), matrix.T, trips["trips"]):
        with pytest.raises(InputError, match=r"to_numpy\(\)"):
            solver.loads([10, 20], [20, 30], demand)


@pytest.mark.parametrize(
    "column",
    [
        np.ma.array([1, 255, 1], mask=[0, 1, 0]),
        pa.array([1, None, 1]),
        pa.chunked_array([pa.array([1, None, 1]).dictionary_encode()]),
        pl.Series([1, None, 1]),
        pd.array([1, None, 1]),
    ],
)
def test_a_missing_value_is_no_number(column):
    solver = Solver(Graph.from_arcs(3, [0, 1, 2], [1, 2, 0], [1, 1, 1]))
    for use in (
        solver.set_weights,
        lambda values: solver.solve(0, sums={"x": values}),
        lambda values: solver.totals([0], values, None),
        lambda values: solver.loads([0, 1, 2], [1, 2, 0], values),
        lambda values: solver.distance_matrix(values),
        lambda values: Graph.from_arcs(3, [0, 1, 2], [1, 2, 0], values),
        lambda values: Graph.from_arcs(256, values, [1, 2, 0], [1, 1, 1]),
        lambda values: Solver(Graph([0, 1, 2, 3], [1, 2, 0], values)),
    ):
        with pytest.raises(InputError):
            use(column)


@pytest.mark.parametrize(
    "mask", [np.ma.array([True] * 3, mask=[0, 1, 0]), pd.array([True, None, False])]
)
def test_a_missing_value_neither_opens_nor_closes(mask):
    with pytest.raises(InputError, match="missing"):
        Solver(roads()).set_weights(closed=mask)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8", "u8", "i4", "u4", "i2", ">i4", "?"])
@pytest.mark.parametrize("arc_count", [3, 200_000])
def test_columns_of_any_type_are_summed_as_they_are_now(backend, dtype, arc_count):
    tails = np.arange(arc_count)
    solver = Solver(
        Graph.from_arcs(arc_count + 1, tails, tails + 1, tails % 7 + 1), backend=backend
    )
    tolls = np.ones(arc_count, dtype)
    assert solver.route(0, 3, sums={"toll": tolls}).sums == {"toll": 3}
    tolls[1] = -2 if tolls.dtype.kind in "if" else 0
    assert solver.route(0, 3, sums={"toll": tolls}).sums == {"toll": tolls[:3].sum()}
    assert solver.solve(0, sums={"toll": tolls}).sums["toll"][-1] == tolls.sum(dtype=float)
