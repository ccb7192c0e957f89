"""Graphs and results that stay in CuPy's or PyTorch's device memory."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gpusssp import Graph, InputError, Solver, _arrays


@pytest.fixture(params=["cupy", "torch"])
def library(request, gpu):
    module = pytest.importorskip(request.param)
    if request.param == "cupy":
        return SimpleNamespace(upload=module.asarray, download=module.asnumpy)
    return SimpleNamespace(
        upload=lambda array: module.from_numpy(array).cuda(),
        download=lambda tensor: tensor.cpu().numpy(),
    )


def random_csr(dtype, count=3000):
    heads, weights = np.random.default_rng(2).integers(count, size=(2, 3 * count))
    return np.arange(0, 3 * count + 1, 3), heads.astype(np.int32), weights.astype(dtype)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_in_and_out_on_the_gpu(library, dtype):
    csr, sources = random_csr(dtype), np.arange(50)
    expected = Solver(Graph(*csr), backend="cpu").distance_matrix(sources)
    if expected.dtype == np.uint64:
        expected = expected.view(np.int64)
    graph = Graph(*map(library.upload, csr))
    assert graph.device == 0
    distances = library.upload(np.zeros_like(expected))
    Solver(graph).solve_each_into(sources, distances=distances)
    assert_array_equal(library.download(distances), expected)


def test_vertex_arrays_on_the_gpu(library):
    solver = Solver(Graph([0, 1, 1, 2, 2], [1, 1], [5, 2]))
    predecessors, nearest = (library.upload(np.zeros(4, np.int32)) for _ in range(2))
    solver.solve_nearest_into([0, 2], predecessors=predecessors, nearest_sources=nearest)
    assert library.download(predecessors).tolist() == [-1, 2, -1, -1]
    assert library.download(nearest).tolist() == [0, 2, 2, -1]


@pytest.mark.parametrize("shares_stream", [True, False])
def test_waits_for_the_work_that_writes_the_graph(gpu, shares_stream):
    cupy = pytest.importorskip("cupy")
    offsets, heads, weights = random_csr(np.float64)
    # Checking the signs of signed arrays would wait for the stream by itself.
    offsets, heads = offsets.astype(np.uint64), heads.astype(np.uint32)
    expected = Solver(Graph(offsets, heads, weights + 200), backend="cpu").solve(0).distances
    with cupy.cuda.Stream(non_blocking=True) as stream:
        graph = Graph(*map(cupy.asarray, (offsets, heads, weights)))
        ballast = cupy.zeros(1 << 26)
        for _ in range(200):
            ballast += 1
            graph.weights += 1
        solver = Solver(graph, stream=stream.ptr if shares_stream else 0)
        assert_array_equal(solver.solve(0).distances, expected)


def test_bad_device_arrays(library):
    host = random_csr(np.int32)
    offsets, heads, weights = map(library.upload, host)
    with pytest.raises(InputError, match="one device"):
        Graph(host[0], heads, weights)
    with pytest.raises(TypeError, match="offsets must be uint64 or int64, not int32"):
        Graph(library.upload(host[0].astype(np.int32)), heads, weights)
    with pytest.raises(InputError, match="contiguous"):
        Graph(offsets, heads[::2], weights[::2])
    with pytest.raises(InputError, match="weights must not be negative"):
        Solver(Graph(offsets, heads, -weights))
    with pytest.raises(InputError, match=r"heads\[0\]"):
        Solver(Graph(offsets, heads + 3000, weights))
    with pytest.raises(InputError, match="CPU backend"):
        Solver(Graph(offsets, heads, weights), backend="cpu")
    with pytest.raises(InputError, match="is on GPU 0"):
        Solver(Graph(*host), backend="cpu").solve_into(0, predecessors=heads[:3000])


@pytest.mark.parametrize("knows_versions", [True, False])
def test_asks_for_a_version_that_has_read_only_arrays(knows_versions):
    """NumPy makes the capsule, and refuses a read-only array unless it is asked for version 1."""
    array = np.zeros(3, np.float32)
    array.flags.writeable = not knows_versions

    class OnGpu:
        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, *, stream, **options):
            if options and not knows_versions:
                raise TypeError("unexpected keyword")
            return array.__dlpack__(**options)

    assert _arrays.dtype_name(OnGpu()) == "float32"


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
def test_new_weights_from_the_gpu(library, dtype):
    solver = Solver(Graph.from_arcs(3, [1, 0, 0], [2, 2, 1], np.ones(3, dtype)))
    solver.set_weights(library.upload(np.array([2, 9, 3], dtype)))
    assert solver.route(0, 2).distance == 5
    solver.set_weights(closed=library.upload(np.array([True, False, False])))
    assert solver.route(0, 2).distance == 9
