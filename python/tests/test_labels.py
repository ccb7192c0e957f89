import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import gpusssp
from gpusssp import NO_VERTEX, Graph, InputError, Route, Solver

IDS = {
    "small": [1, 10, 2, 7],
    "long": [2**62 + 1, -5, 2**62 + 2, 0],
    "unsigned": [2**64 - 1, 3, 2**63, 9],
    "text": ["Zug", "Bern", "007", "Genève"],
}


@pytest.fixture(params=IDS)
def ids(request):
    return IDS[request.param]


@pytest.fixture(params=["table", "file", "pickled table", "pickled file"])
def graph(request, ids, tmp_path):
    """a -> b -> c, and d -> c."""
    a, b, c, d = ids
    table = {"from": [b, a, d], "to": [c, b, c], "weight": [3, 2, 4]}
    if "table" in request.param:
        graph = Graph.from_table(table, "from", "to", "weight")
    else:
        pd.DataFrame(table).to_csv(tmp_path / "edges.csv", index=False)
        graph = gpusssp.read_graph(tmp_path / "edges.csv")
    return pickle.loads(pickle.dumps(graph)) if "pickled" in request.param else graph


def test_whole_arrays_are_looked_up(graph, ids):
    assert graph.labels.tolist() == sorted(ids)
    indices = graph.indices_of(ids)
    assert indices.tolist() == [sorted(ids).index(each) for each in ids]
    assert_array_equal(graph.indices_of(pd.Series(ids)), indices)
    assert graph.labels_of(indices.reshape(2, 2)).tolist() == [ids[:2], ids[2:]]
    assert [graph.label(graph.index_of(each)) for each in ids] == ids
    with pytest.raises(InputError, match="no vertex 99, nor 1 more"):
        graph.indices_of([ids[0], 99, "x"])


def test_questions_and_answers_by_label(graph, ids, backend):
    a, b, c, d = ids
    solver = Solver(graph, backend=backend)
    assert solver.route(a, c) == Route(5, [a, b, c])
    assert solver.distance_matrix([a, d], [c, b]).tolist() == [[5, 2], [4, math.inf]]
    assert solver.pair_distances([(b, c), (c, b)]).tolist() == [3, math.inf]
    tree = pickle.loads(pickle.dumps(solver.solve(a, predecessors=True)))
    assert (tree.sources.tolist(), tree.path_to(c), tree.path_to(d)) == ([a], [a, b, c], [])
    assert (tree.distance_to(b), tree.distances_to([d, c]).tolist()) == (2, [math.inf, 5])


def test_frames_hold_the_ids_exactly(graph, ids):
    a, b, c, d = ids
    solver = Solver(graph)
    frame = solver.solve_nearest([a], predecessors=True).to_frame()
    assert frame["distance"].to_dict() == {a: 0, b: 2, c: 5, d: math.inf}
    assert frame["predecessor"].dropna().to_dict() == {b: a, c: b}
    assert frame["nearest_source"].dropna().to_dict() == {a: a, b: a, c: a}
    steps = solver.route(a, c, arcs=True).to_frame()
    assert steps.to_dict("list") == {"from": [a, b], "to": [b, c], "arc": [1, 0]}


def test_a_trees_arrays_hold_labels(graph, ids):
    a, b, c, d = ids
    tree = Solver(graph).solve_nearest([a], predecessors=True)
    by_label = dict(zip(graph.labels.tolist(), tree.predecessors.tolist(), strict=True))
    assert by_label == {a: NO_VERTEX, b: a, c: b, d: NO_VERTEX}
    assert tree.nearest_sources[tree.reached].tolist() == [a, a, a]
    assert tree.predecessor_indices[graph.index_of(c)] == graph.index_of(b)


def test_a_label_that_equals_no_vertex():
    graph = Graph.from_table({"u": [NO_VERTEX], "v": [7]}, "u", "v", None)
    tree = Solver(graph).solve(NO_VERTEX, predecessors=True)
    assert tree.path_to(7) == [NO_VERTEX, 7]
    with pytest.raises(InputError, match="would pass for NO_VERTEX"):
        assert tree.predecessors


def test_given_arrays_take_labels_or_are_refused(graph, ids):
    a, b, c, _ = ids
    solver, predecessors = Solver(graph), np.empty(4, np.int32)
    solver.solve_into(a, predecessors=predecessors, indices=True)
    assert predecessors[graph.indices_of([a, c])].tolist() == [-1, graph.index_of(b)]
    if ids is IDS["small"]:
        solver.solve_into(a, predecessors=predecessors)
        assert predecessors[graph.indices_of([a, c])].tolist() == [-1, b]
    else:
        with pytest.raises(InputError, match="indices=True"):
            solver.solve_into(a, predecessors=predecessors)


def test_pairs_keep_each_columns_type():
    graph = Graph.from_table({"u": [2**60 + 1], "v": [3]}, "u", "v", None)
    pairs = pd.DataFrame({"from": np.uint64([2**60 + 1]), "to": [3]})
    assert Solver(graph).pair_distances(pairs).tolist() == [1]


def test_a_numbered_graph_goes_by_its_indices():
    graph = Graph([0, 1, 1], [1], [5])
    assert (graph.labels.tolist(), graph.indices_of([1, 0]).tolist()) == ([0, 1], [1, 0])
    assert Solver(graph).route(0, 1) == Route(5, [0, 1])
    for label in (2, -1, 2**32, 2**70, "1", 0.5):
        with pytest.raises(InputError, match="no vertex"):
            graph.index_of(label)


def test_ids_that_only_look_alike_are_not_found():
    graph = Graph.from_table({"u": [-1], "v": [2**53]}, "u", "v", None)
    with pytest.raises(InputError, match="no vertex 18446744073709551615"):
        graph.indices_of(np.uint64([2**64 - 1]))
    with pytest.raises(InputError, match="rounded"):
        graph.indices_of(np.float64([2**53 + 1]))
    with pytest.raises(TypeError, match="collection"):
        graph.indices_of("12")


def test_many_ids_with_colliding_hashes():
    rng = np.random.default_rng(5)
    tails, heads = rng.choice(rng.integers(-(2**63), 2**63, 50_000), (2, 300_000))
    graph = Graph.from_table({"u": tails, "v": heads}, "u", "v", None)
    assert_array_equal(graph.labels, np.unique([tails, heads]))
    assert_array_equal(graph.to_frame()[["from", "to"]], np.column_stack((tails, heads)))
    with pytest.raises(InputError, match="nor 299999 more"):
        graph.indices_of(tails ^ 1)
