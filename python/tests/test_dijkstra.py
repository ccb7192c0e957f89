"""gpusssp.dijkstra against SciPy's own. It takes the GPU if there is one."""

import inspect

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from scipy.sparse.csgraph import dijkstra as scipy_dijkstra

import gpusssp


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


def test_signature():
    first_lines = " ".join(scipy_dijkstra.__doc__.split())
    parameters = inspect.signature(gpusssp.dijkstra).parameters.values()
    ours = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    assert f"dijkstra({ours})" in first_lines.replace("np.inf", "inf")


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
