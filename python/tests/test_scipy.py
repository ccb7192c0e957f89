"""Our SciPy functions against SciPy's own. They take the GPU if there is one."""

import inspect
import itertools

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph
from scipy.sparse.csgraph import dijkstra as scipy_dijkstra

import gpusssp


@pytest.fixture(autouse=True)
def _small_graphs_reach_the_gpu(monkeypatch):
    monkeypatch.setattr(gpusssp._scipy, "_LEAST_GPU_WORK", 0)


def random_matrix(count=60, density=0.04):
    """Random reals leave no ties, so predecessors can be compared too."""
    rng = np.random.default_rng(count)
    is_arc = rng.random((count, count)) < density
    return scipy.sparse.csr_array(rng.random((count, count)) * is_arc)


def csr(weights, heads, offsets):
    count = len(offsets) - 1
    return scipy.sparse.csr_array((weights, np.int32(heads), np.int32(offsets)), (count, count))


def assert_as_scipy(*arguments, **options):
    ours, theirs = gpusssp.dijkstra(*arguments, **options), scipy_dijkstra(*arguments, **options)
    assert type(ours) is type(theirs)
    pairs = zip(ours, theirs, strict=True) if isinstance(ours, tuple) else [(ours, theirs)]
    for our_array, their_array in pairs:
        assert_array_equal(our_array, their_array, strict=True)


@pytest.mark.parametrize("name", ["dijkstra", "shortest_path", "johnson", "bellman_ford"])
def test_signature(name):
    first_lines = " ".join(getattr(csgraph, name).__doc__.split())
    parameters = inspect.signature(getattr(gpusssp, name)).parameters.values()
    ours = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    assert f"{name}({ours})" in first_lines.replace("np.inf", "inf")


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("indices", [None, 3, -1, [7], [5, 0, 5, -2], [[1, 2], [3, 4]], []])
@pytest.mark.parametrize("return_predecessors", [False, True])
@pytest.mark.parametrize("limit", [np.inf, 0.9, 0])
@pytest.mark.parametrize("min_only", [False, True])
def test_every_option(directed, indices, return_predecessors, limit, min_only):
    assert_as_scipy(random_matrix(), directed, indices, return_predecessors, False, limit, min_only)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("limit", [np.inf, 2])
def test_unweighted(directed, limit):
    assert_as_scipy(random_matrix(), directed, unweighted=True, limit=limit)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "bsr"])
@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64, np.uint8, bool])
def test_sparse_layouts_and_types(layout, kind, dtype):
    matrix = random_matrix()
    matrix.data = 1 + 100 * matrix.data
    assert_as_scipy(kind(matrix).astype(dtype).asformat(layout))


def test_tiny_calls_and_lines_of_reals_stay_on_the_cpu(monkeypatch):
    solved = []

    def solver(graph, **options):
        solved.append((graph.arc_count, options["hierarchy"]))
        return gpusssp.Solver(graph, **options)

    monkeypatch.undo()
    monkeypatch.setattr(gpusssp._scipy, "Solver", solver)
    path = scipy.sparse.eye_array(400, k=1)
    assert gpusssp.dijkstra(path, indices=0)[-1] == gpusssp.dijkstra(path)[0, -1] == 399
    line = scipy.sparse.eye_array(30_000, k=1)
    mesh = line + scipy.sparse.eye_array(30_000, k=150) + scipy.sparse.eye_array(30_000, k=-149)
    for matrix in (line, line / 3, mesh / 3):
        found = gpusssp.dijkstra(matrix, indices=0)
        assert np.array_equal(found, scipy.sparse.csgraph.dijkstra(matrix, indices=0))
    assert solved == [(399, "auto"), (line.nnz, "auto"), (mesh.nnz, "off")]


def test_the_zeros_that_pad_a_block_are_no_arc():
    matrix = scipy.sparse.bsr_array(np.array([[0, 3.0], [0, 0]]), blocksize=(2, 2))
    assert gpusssp.dijkstra(matrix).tolist() == [[0, 3], [np.inf, 0]]


def test_dense_zero_infinity_and_nan_are_no_arc():
    dense = [[0, 1, np.inf, 0], [np.nan, 0, 2, 1e-12], [0, 0, 0, 3], [0, 0, 0, 0]]
    assert_as_scipy(dense, return_predecessors=True)
    assert_as_scipy(np.array(dense), unweighted=True)


def test_unmasked_and_stored_zeros_are_arcs():
    assert_as_scipy(np.ma.masked_array([[0, 0.0], [4, 0]], [[1, 0], [1, 1]]))
    assert_as_scipy(csr([0.0, 2.0], [1, 2], [0, 1, 2, 2]), return_predecessors=True)


def test_stored_infinity_and_nan_are_never_followed():
    matrix = csr([np.inf, np.nan, 1.0], [1, 2, 3], [0, 3, 3, 3, 3])
    assert_as_scipy(matrix, return_predecessors=True)
    assert_as_scipy(matrix, unweighted=True)


def test_repeated_coo_entries_are_summed():
    ends = np.int32([0, 0]), np.int32([1, 1])
    matrix = scipy.sparse.coo_array(([2.0, 3.0], ends), shape=(2, 2))
    assert gpusssp.dijkstra(matrix)[0, 1] == 5
    assert_as_scipy(matrix)


def test_a_sum_that_overflows_is_unreached():
    assert_as_scipy(csr([1e308, 1e308], [1, 2], [0, 1, 2, 2]))


def test_graphs_without_arcs_or_vertices():
    assert_as_scipy(np.zeros((3, 3)), return_predecessors=True)
    assert_as_scipy(np.zeros((0, 0)))


def test_a_result_large_enough_for_threads_to_allocate():
    ring = scipy.sparse.eye(20_000, k=1, format="csr")
    assert_as_scipy(ring, indices=np.arange(0, 20_000, 80), limit=5, return_predecessors=True)


def test_tied_predecessors_lie_on_shortest_paths():
    matrix = random_matrix(density=0.2).astype(bool)
    distances, predecessors = gpusssp.dijkstra(matrix, indices=0, return_predecessors=True)
    assert np.isfinite(distances).all()
    for vertex in range(1, 60):
        assert matrix[predecessors[vertex], vertex]
        assert distances[predecessors[vertex]] + 1 == distances[vertex]


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        ([[0, 1], [1, 0]], {"indices": 2}, "out of range"),
        ([[0, 1], [1, 0]], {"indices": [-3]}, "out of range"),
        ([[0, 1], [1, 0]], {"limit": -1}, "limit must be"),
        (scipy.sparse.csr_array((2, 3)), {}, "shape"),
    ],
)
def test_refuses_what_scipy_refuses(graph, options, message):
    for function in (gpusssp.dijkstra, scipy_dijkstra):
        with pytest.raises(ValueError, match=message):
            function(graph, **options)


def test_negative_weights_raise():
    with pytest.raises(gpusssp.InputError, match="negative"):
        gpusssp.dijkstra([[0, -1], [0, 0]])


def with_negative_weights(whole):
    """Shifting by a height at each vertex leaves every cycle as long as it was."""
    matrix = random_matrix().tocoo()
    heights = np.random.default_rng(3).random(60) * 5
    if whole:
        matrix.data, heights = np.ceil(matrix.data * 1e6), np.ceil(heights * 1e6)
    matrix.data += heights[matrix.row] - heights[matrix.col]
    assert matrix.data.min() < 0
    return matrix.tocsr()


@pytest.mark.parametrize("name", ["shortest_path", "johnson", "bellman_ford"])
@pytest.mark.parametrize("indices", [None, 3, [5, 0, 5, -2], [[1, 2], [3, 4]]])
@pytest.mark.parametrize("whole", [True, False])
def test_negative_weights(name, indices, whole):
    matrix, options = (
        with_negative_weights(whole),
        {"indices": indices, "return_predecessors": True},
    )
    before = matrix.copy()
    distances, predecessors = getattr(gpusssp, name)(matrix, **options)
    assert_array_equal(matrix.data, before.data)
    expected, expected_predecessors = csgraph.bellman_ford(matrix, **options)
    assert_allclose(distances, expected, rtol=0, atol=0 if whole else 1e-13, strict=True)
    assert_array_equal(predecessors, expected_predecessors, strict=True)


def test_which_negative_cycles_are_errors():
    """1 and 2 form one, which 3 reaches and 0 does not."""
    matrix = csr([-4.0, 1.0, 5.0, -2.0, 1.0], [4, 2, 0, 1, 1], [0, 1, 3, 4, 5, 5])
    for module in (gpusssp, csgraph):
        assert module.bellman_ford(matrix, indices=0).tolist() == [0, np.inf, np.inf, np.inf, -4]
        for function, options in (
            (module.bellman_ford, {"indices": 3}),
            (module.bellman_ford, {"indices": 0, "directed": False}),
            (module.johnson, {"indices": 0}),
            (module.shortest_path, {}),
        ):
            with pytest.raises(csgraph.NegativeCycleError):
                function(matrix, **options)


def test_a_cycle_of_length_zero_survives_rounding():
    for weights in itertools.permutations([0.1, 0.7, -0.8]):
        matrix = csr(weights, [1, 2, 0], [0, 1, 2, 3])
        assert_allclose(gpusssp.johnson(matrix)[0], [0, weights[0], -weights[2]], atol=1e-14)
    with pytest.raises(gpusssp.NegativeCycleError):
        gpusssp.johnson(csr([0.1, 0.7, -0.8000001], [1, 2, 0], [0, 1, 2, 3]))


def test_isomap_needs_no_shim(monkeypatch):
    from sklearn.manifold import Isomap

    points = np.random.default_rng(4).random((80, 3))
    expected = Isomap(n_neighbors=8).fit(points).dist_matrix_
    monkeypatch.setattr("sklearn.manifold._isomap.shortest_path", gpusssp.shortest_path)
    assert_allclose(Isomap(n_neighbors=8).fit(points).dist_matrix_, expected, rtol=1e-14)
