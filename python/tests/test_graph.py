import copy
import gc
import gzip
import pickle

import numpy as np
import pytest
import scipy.sparse

import gpusssp
from gpusssp import Graph, InputError, Solver


@pytest.mark.parametrize("dtype", ["uint32", "int32", "uint64", "int64", "float32", "float64"])
def test_arrays_come_in_without_a_copy(dtype):
    arrays = np.array([0, 1, 1]), np.int32([1]), np.array([5], dtype)
    graph = Graph(*arrays)
    for given, kept in zip(arrays, (graph.offsets, graph.heads, graph.weights), strict=True):
        assert np.shares_memory(given, kept)
    assert Solver(graph).solve(0).distances.tolist() == [0, 5]


@pytest.mark.parametrize(
    "weights",
    [
        [2, 3],
        np.uint8([2, 3]),
        np.float16([2, 3]),
        np.array([2, 3], ">i4"),
        np.arange(3, 1, -1)[::-1],
    ],
)
def test_other_arrays_are_converted(weights):
    graph = Graph(np.int16([0, 1, 2, 2]), [1, 2], weights)
    assert Solver(graph).solve(0).distances.tolist() == [0, 2, 5]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (([0, 1, 1], [1], [-1]), "weights must not be negative"),
        (([0, 1, 1], [1], [np.nan]), "finite"),
        (([0, 1, 1], [2**32 + 1], [1]), "outside the graph"),
        (([0, 1, 1], np.int32([2]), [1]), "outside the graph"),
        (([0, 1, 1], np.int32([-1]), [1]), "heads must not be negative"),
        (([0, 2, 1], [1], [1]), "start at 2"),
        (([0, 1, 1], [1], [1, 2]), "1 heads but 2 weights"),
        (([0, 1, 1], [1], [[1]]), "one dimension"),
        (([0], [], []), "no vertices"),
    ],
)
def test_bad_arrays(arrays, message):
    with pytest.raises(InputError, match=message):
        Solver(Graph(*arrays))


@pytest.mark.parametrize("arrays", [([0, 1, 1], [1.5], [1]), ([0, 1, 1], [1], [1j])])
def test_wrong_types(arrays):
    with pytest.raises(TypeError, match=r"must (be|hold)"):
        Graph(*arrays)


def test_repeated_entries_are_parallel_arcs():
    matrix = scipy.sparse.coo_array(([3, 2, 0], ([0, 0, 1], [1, 1, 2])), shape=(3, 3))
    graph = Graph.from_scipy(matrix)
    assert graph.arc_count == 3
    assert Solver(graph).solve(0).distances.tolist() == [0, 2, 2]
    assert gpusssp.dijkstra(graph.to_scipy(), indices=0).tolist() == [0, 2, 2]


def test_read_arrays_outlive_their_graph(tmp_path):
    path = tmp_path / "path.gr.gz"
    path.write_bytes(gzip.compress(b"p sp 3 2\na 1 2 7\na 2 3 9\n"))
    graph = gpusssp.read_graph(path)
    assert (graph.vertex_count, graph.arc_count, graph.label(2)) == (3, 2, 2)
    weights = graph.weights
    del graph
    gc.collect()
    assert (weights.dtype, weights.tolist()) == (np.uint32, [7, 9])


def test_reading_options_and_labels(tmp_path):
    path = tmp_path / "trips.csv"
    path.write_text("km,to,from\n4,Bern,Zug\n2,Aarau,Bern\n")
    graph = gpusssp.read_graph(
        path, format="edges", columns=["from", "to", "km"], header=True, directed=False, dtype="f4"
    )
    solver = Solver(graph)
    route = solver.route("Aarau", "Zug")
    assert (graph.weights.dtype, route.distance) == (np.float32, 6)
    assert route.path == ["Aarau", "Bern", "Zug"]
    with pytest.raises(InputError, match="Thun"):
        graph.index_of("Thun")


def test_integer_labels(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("100 20 5\n")
    graph = gpusssp.read_graph(str(path), unweighted=True)
    assert (graph.label(0), graph.index_of(100), graph.weights.tolist()) == (20, 1, [1])


def test_reading_errors_name_the_cause(tmp_path):
    path = tmp_path / "bad.gr"
    path.write_text("p sp 2 1\na 1 2 -4\n")
    with pytest.raises(InputError, match=r"bad\.gr"):
        gpusssp.read_graph(path)
    with pytest.raises(InputError, match="format must be one of dimacs"):
        gpusssp.read_graph(path, format="gml")


def test_columns_by_position_and_progress(tmp_path):
    path, heard = tmp_path / "edges.txt", []
    path.write_text("1 2 8 9 5\n")
    graph = gpusssp.read_graph(path, columns=[1, 2, 5], progress=lambda *n: heard.append(n))
    assert (graph.weights.tolist(), heard[-1]) == ([5], (10, 10))


def test_a_files_arcs_keep_their_order(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("from,to,weight\nc,a,1\nb,c,2\na,b,4\n")
    graph = gpusssp.read_graph(path)
    assert graph.edges() == [("c", "a"), ("b", "c"), ("a", "b")]
    assert Solver(graph).route("b", "a", arcs=True).arcs == [1, 0]


def test_rows_both_ways_closed_rows_and_kept_columns(tmp_path):
    path = tmp_path / "ways.csv"
    path.write_text("u,v,cost,back,km\n#a,b,4,6,1.5\nb,c,-1,-1,2\nc,b,-1,5,4\n")
    graph = gpusssp.read_graph(
        path, columns="u,v,cost", reverse_weight="back", keep=["km"], comments=False
    )
    solver = Solver(graph)
    assert solver.route("#a", "c", arcs=True, sums="km") == gpusssp.Route(
        9, ["#a", "b", "c"], [0, 2], {"km": 5.5}
    )
    assert graph.to_frame()["km"][[0, 2]].tolist() == [1.5, 4]
    solver.set_weights(2 * graph.weights)
    assert solver.loads(["b"], ["#a"], [7]).arcs.tolist() == [7, 0, 0]


def test_tntp_zones_are_not_passed(tmp_path):
    path = tmp_path / "town_net.tntp"
    path.write_text(
        "<NUMBER OF ZONES> 2\n<NUMBER OF NODES> 3\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 3\n"
        "<END OF METADATA>\n~ init_node term_node capacity length free_flow_time ;\n"
        "1 2 9 1 4 ;\n2 3 9 1 5 ;\n1 3 9 1 20 ;\n"
    )
    graph = gpusssp.read_graph(path)
    assert Solver(graph).route(1, 3).distance == 20
    assert graph.no_through.tolist() == [1, 2]
    placed = graph.with_coordinates(np.zeros((3, 2)))
    for kept in (placed, pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        assert Solver(kept, no_through=[3]).route(1, 3).distance == 20
    solver = Solver(graph, no_through=[])
    solver.set_weights(graph.weights + 0.5)
    assert solver.route(1, 3).distance == 20.5
    for leave in (graph.to_scipy, graph.to_csr):
        with pytest.raises(InputError, match="without_zones"):
            leave()
    assert Solver(graph.without_zones()).route(1, 3).distance == 9
    assert graph.without_zones().to_scipy().nnz == 3


def test_remedies_name_keywords(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("1 2 -4\n")
    with pytest.raises(InputError, match="unweighted=True"):
        gpusssp.read_graph(path)
