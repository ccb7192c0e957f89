import math
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse.csgraph import dijkstra

import gpusssp
from gpusssp import NO_VERTEX, Graph, InputError, Route, Solver


def diamond(dtype=np.uint32):
    """0 -> 1 -> 2 -> 3 beats the arc 0 -> 2, and nothing leads to 4."""
    return Graph.from_arcs(5, [2, 0, 0, 1, 4], [3, 2, 1, 2, 3], np.array([1, 9, 2, 3, 4], dtype))


def random_graph(count):
    tails, heads, weights = np.random.default_rng(1).integers(count, size=(3, 4 * count))
    return Graph.from_arcs(count, tails, heads, weights)


@pytest.fixture(params=[np.uint32, np.uint64, np.float32, np.float64])
def solver(request, backend):
    return Solver(diamond(request.param), backend=backend)


def test_tree(solver, backend):
    tree = solver.solve(0, predecessors=True)
    assert (solver.backend, tree.distances.dtype) == (backend, np.float64)
    assert tree.distances.tolist() == [0, 2, 5, 6, solver.unreached]
    assert tree.predecessors.tolist() == [NO_VERTEX, 0, 1, 2, NO_VERTEX]
    assert tree.reached.tolist() == [True, True, True, True, False]
    assert [tree.path_to(target) for target in (3, 0, 4)] == [[0, 1, 2, 3], [0], []]
    assert (tree.summary.reached, tree.summary.max_distance, tree.summary.checksum) == (4, 6, 13)


@pytest.mark.parametrize(("cutoff", "reached"), [(5, 3), (4.9, 2), (math.inf, 4), (2**70, 4)])
def test_cutoff(solver, cutoff, reached):
    assert solver.solve(0, cutoff=cutoff).reached.sum() == reached


def test_nearest(solver):
    tree = solver.solve_nearest([0, 4], predecessors=True)
    assert tree.distances.tolist() == [0, 2, 5, 4, 0]
    assert tree.nearest_sources.tolist() == [0, 0, 0, 4, 4]
    assert tree.path_to(3) == [4, 3]


def test_routes(solver):
    assert solver.route(0, 3) == Route(6, [0, 1, 2, 3])
    assert solver.route(0, 3, cutoff=5) == Route(math.inf, [])
    assert solver.route_each([1, 4], 2) == [Route(3, [1, 2]), Route(math.inf, [])]
    assert solver.route_nearest([0, 4], 3) == Route(4, [4, 3])


def test_matrix_and_pairs(solver):
    assert solver.distance_matrix([4, 0], [3, 1]).tolist() == [[4, solver.unreached], [6, 2]]
    assert solver.distance_matrix([0], []).shape == (1, 0)
    assert solver.pair_distances([(1, 3), (0, 2), (1, 1)]).tolist() == [4, 5, 0]
    assert solver.pair_distances([]).shape == (0,)


def test_reverse(backend):
    tree = Solver(diamond(), backend=backend, reverse=True).solve(3)
    assert tree.distances.tolist() == [6, 4, 1, 0, 4]


def test_many_sources_agree_with_scipy(backend, monkeypatch):
    graph, sources = random_graph(500), np.arange(0, 500, 3)
    expected = dijkstra(graph.to_scipy(), indices=sources)
    solver = Solver(graph, backend=backend)
    matrix = solver.distance_matrix(sources)
    assert_array_equal(matrix, expected)
    monkeypatch.setattr("gpusssp._solving.trees._DISTANCES_PER_BATCH", 500 * 40)
    trees = list(solver.solve_each(sources))
    assert_array_equal([tree.sources[0] for tree in trees], sources)
    assert_array_equal([tree.distances for tree in trees], matrix)
    reached = [summary.reached for summary in solver.solve_each_into(sources)]
    assert_array_equal(reached, np.isfinite(expected).sum(axis=1))


def test_integer_distances_are_exact(backend):
    graph = Graph([0, 1, 2, 2], [1, 2], np.uint64([2**63, 1]))
    solver = Solver(graph, backend=backend, dtype="uint64")
    assert solver.matrix([0, 2], [1, 2]).distances.tolist() == [[2**63, 2**63 + 1], [2**64 - 1, 0]]
    assert solver.matrix([0, 2], [1]).to_frame()["distance"].dropna().tolist() == [2**63]
    assert [solver.solve(source).distance_to(1) for source in (0, 2)] == [2**63, math.inf]
    assert solver.solve(0).distances.tolist() == [0, 2**63, 2**63 + 1]
    assert solver.route(0, 2).distance == 2**63 + 1
    assert solver.solve(0, cutoff=2**63).summary.reached == 2
    with pytest.raises(InputError, match="too large for int64"):
        solver.solve_into(0, distances=np.empty(3, np.int64))


@pytest.mark.parametrize(
    "query",
    [
        lambda s: s.solve(0),
        lambda s: s.solve(0, arcs=True),
        lambda s: s.distance_matrix([0]),
        lambda s: s.matrix([0], [2]),
        lambda s: s.pair_distances([(0, 2)]),
        lambda s: s.catchments([0], None),
        lambda s: s.k_nearest([0], 1),
        lambda s: s.solve_into(0, distances=np.empty(3)),
    ],
)
def test_a_long_distance_is_never_rounded(backend, query):
    solver = Solver(Graph.from_arcs(3, [0, 1], [1, 2], [2**53, 1]), backend=backend)
    with pytest.raises(InputError, match='dtype="uint64"'):
        query(solver)
    assert solver.distance_matrix([0], [1]).tolist() == [[2**53]]
    assert solver.route(0, 2).distance == 2**53 + 1


def test_a_large_tree_is_converted_and_checked_to_its_end(backend):
    last = 1_200_000
    solver = Solver(Graph.from_arcs(last + 1, [0, 1], [last, 0], [2**53, 1]), backend=backend)
    expected = np.full(last + 1, np.inf)
    expected[[0, last]] = 0, 2**53
    assert_array_equal(solver.solve(0).distances, expected)
    with pytest.raises(InputError, match='dtype="uint64"'):
        solver.solve(1)


def test_float32_weights_are_added_in_the_type_asked_for(backend):
    graph = Graph.from_arcs(3, [0, 1], [1, 2], np.float32([2**24, 1]))
    for dtype, expected in ((None, 2**24 + 1), (float, 2**24 + 1), ("float32", 2**24)):
        solver = Solver(graph, backend=backend, dtype=dtype)
        distances = solver.solve(0).distances
        assert (distances.dtype, distances[2].item()) == (np.dtype(dtype), expected)
        assert solver.route(0, 2).distance == expected
        solver.set_weights(np.float32([2**25, 1]))
        singles, doubles = np.empty(3, np.float32), np.empty(3)
        solver.solve_into(0, distances=singles)
        solver.solve_into(0, distances=doubles)
        assert (singles[2].item(), doubles[2].item()) == (2**25, 2**25 + 1)


def test_a_vertex_may_be_an_array_of_no_dimension():
    assert Solver(diamond()).route(np.array(0), np.uint8(3)).distance == 6


def test_signed_outputs_hold_minus_one(backend):
    distances, predecessors = np.empty(5, np.int64), np.empty(5, np.int32)
    Solver(diamond(), backend=backend).solve_into(1, distances=distances, predecessors=predecessors)
    assert distances.tolist() == [-1, 0, 3, 4, -1]
    assert predecessors.tolist() == [-1, -1, 1, 2, -1]


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        (lambda s: s.solve(5), InputError, "no vertex"),
        (lambda s: s.solve(-1), InputError, "no vertex"),
        (lambda s: s.solve_each([2**32]), InputError, "no vertex"),
        (lambda s: s.solve(1.5), InputError, "no vertex 1.5"),
        (lambda s: s.distance_matrix(np.ones(5, bool)), TypeError, "True or False"),
        (lambda s: s.distance_matrix(np.ma.array([0, 1], mask=[0, 1])), InputError, "None"),
        (lambda s: s.solve([0, 1]), InputError, "dimension"),
        (lambda s: s.solve(0, cutoff=math.nan), InputError, "cutoff"),
        (lambda s: s.solve(0).path_to(1), InputError, "no predecessors"),
        (lambda s: s.solve_nearest([]), InputError, "at least one source"),
        (lambda s: s.pair_distances([(0, 1, 2)]), InputError, "a source and a target"),
        (lambda s: s.solve_into(0, distances=[0] * 5), TypeError, "must be an array"),
        (lambda s: s.solve_into(0, distances=np.empty(5, "f4")), TypeError, "uint64"),
        (lambda s: s.solve_into(0, distances=np.empty(4, "u8")), InputError, "shape"),
        (lambda s: s.solve_into(0, distances=np.empty(10, "u8")[::2]), InputError, "contiguous"),
        (lambda s: s.solve_into(0, distances=np.frombuffer(bytes(40), "u8")), InputError, "write"),
    ],
)
def test_bad_queries_leave_the_solver_usable(query, error, message):
    solver = Solver(diamond())
    with pytest.raises(error, match=message):
        query(solver)
    assert solver.route(0, 3).distance == 6


def test_a_missing_gpu_is_an_error_or_a_warning():
    with pytest.raises(gpusssp.DeviceError):
        Solver(diamond(), backend="gpu", device=999)
    with pytest.warns(gpusssp.CpuFallbackWarning):
        assert Solver(diamond(), device=999).backend == "cpu"


def test_a_budget_is_a_positive_number_of_bytes(backend):
    assert Solver(diamond(), backend=backend, device_memory=2**30).route(0, 3).distance == 6
    with pytest.raises(gpusssp.InputError, match="device_memory"):
        Solver(diamond(), backend=backend, device_memory=0)
    with pytest.raises(TypeError):
        Solver(diamond(), backend=backend, device_memory="8G")


def test_what_does_not_fit_stays_on_the_host(gpu):
    graph = random_graph(50_000)
    with pytest.warns(gpusssp.DeviceMemoryWarning, match="left on the host"):
        solver = Solver(graph, device_memory=5 * 2**20)
    assert_array_equal(solver.solve(0).distances, Solver(graph, backend="cpu").solve(0).distances)
    with pytest.raises(gpusssp.OutOfDeviceMemory, match="gpusssp command's --partition"):
        Solver(graph, device_memory=2**20)


def test_threads_share_a_solver(backend):
    solver = Solver(random_graph(2000), backend=backend)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda source: solver.solve(source).distances, range(32)))
    assert_array_equal(rows, solver.distance_matrix(range(32)))


def test_ctrl_c_ends_a_solve(backend):
    """The signal comes from a Python thread, which can only run if the solve frees the GIL."""
    solver = Solver(random_graph(50_000), backend=backend)
    endless = np.zeros(2_000_000, np.uint32)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        solver.solve_each_into(endless)
    signal.signal(signal.SIGINT, previous)
    assert caught.traceback[-1].name.endswith("ask")
    assert solver.route(7, 7) == Route(0, [7])


def test_float_distances_do_not_wrap(backend):
    solver = Solver(diamond(), backend=backend)
    assert (solver.dtype, solver.unreached) == (np.float64, math.inf)
    assert (solver.distance_matrix([0], [3, 4]) + 60).tolist() == [[66, math.inf]]
    assert solver.pair_distances([(0, 4), (0, 1)]).tolist() == [math.inf, 2]
    rows = [[0, 2, 5, 6, math.inf], [math.inf, math.inf, math.inf, 4, 0]]
    assert solver.distance_matrix([0, 4]).tolist() == rows
    assert [tree.distances.tolist() for tree in solver.solve_each([0, 4])] == rows
    assert solver.solve(0).reached.tolist() == [True, True, True, True, False]
    with pytest.raises(InputError, match="uint64 or float64, not int32"):
        Solver(diamond(), dtype=np.int32)


def test_a_large_float_matrix_is_converted_whole():
    count = 2000
    solver = Solver(Graph.from_arcs(count, [0], [count - 1], [7]))
    expected = np.where(np.eye(count), 0, np.inf)
    expected[0, -1] = 7
    assert_array_equal(solver.distance_matrix(range(count)), expected)


def test_a_kept_tree_holds_only_its_own_arrays(solver):
    trees = list(solver.solve_each([0, 1, 4], predecessors=True))
    assert all(tree.distances.flags.owndata and tree.predecessors.flags.owndata for tree in trees)
    assert [tree.path_to(3) for tree in trees] == [[0, 1, 2, 3], [1, 2, 3], [4, 3]]


def test_no_sources(solver):
    assert solver.distance_matrix([]).shape == (0, 5)
    assert solver.distance_matrix([], [1]).shape == (0, 1)
    assert (
        list(solver.solve_each([])) == solver.solve_each_into([]) == solver.route_each([], 1) == []
    )


def test_results_can_be_pickled(solver):
    tree, route = solver.solve_nearest([0], predecessors=True), solver.route(0, 3)
    new_tree, new_route = pickle.loads(pickle.dumps((tree, route)))
    assert (new_tree.path_to(3), new_tree.summary, new_route) == (route.path, tree.summary, route)
    with pytest.raises(TypeError, match="send its graph"):
        pickle.dumps(solver)


@pytest.mark.parametrize("hierarchy", ["on", "off"])
def test_the_hierarchy_changes_no_integer_distance(backend, hierarchy):
    count = 3000
    graph = Graph.from_arcs(count, range(count - 1), range(1, count), np.full(count - 1, 3))
    solver = Solver(graph, backend=backend, hierarchy=hierarchy)
    assert_array_equal(solver.solve(0).distances, 3 * np.arange(count))
    assert solver.hierarchy.in_use == ((backend, hierarchy) == ("gpu", "on"))


def test_a_cutoff_allows_for_rounding_except_in_scipys_place(backend):
    graph = Graph.from_arcs(3, [0, 1], [1, 2], [0.1, 0.2])
    assert Solver(graph, backend=backend).route(0, 2, cutoff=0.3).path == [0, 1, 2]
    assert gpusssp.dijkstra(graph.to_scipy(), indices=0, limit=0.3)[2] == np.inf
    assert gpusssp.dijkstra(graph.to_scipy(), indices=0, limit=0.1 + 0.2)[2] == 0.1 + 0.2


def test_progress(solver, capsys):
    for query in (solver.distance_matrix, solver.solve_each, solver.solve_each_into):
        heard = []
        list(query([0, 1, 2], progress=lambda *counts, heard=heard: heard.append(counts)))
        assert heard[-1] == (3, 3)
    solver.matrix([0, 1, 2], [3], progress=True)
    assert "3/3" in capsys.readouterr().err


def test_a_listener_can_end_a_query(backend):
    def give_up(done, total):
        raise TimeoutError

    solver = Solver(random_graph(5000), backend=backend)
    with pytest.raises(TimeoutError):
        solver.solve_each_into(np.zeros(2_000_000, np.uint32), progress=give_up)
    assert solver.route(7, 7) == Route(0, [7])
