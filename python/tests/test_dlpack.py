"""Graphs and results that stay in CuPy's or PyTorch's device memory."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gpusssp import Graph, InputError, Solver, _arrays


class Pretender:
    """A host array that says it is on a GPU, and notes the streams that it is asked to wait on."""

    def __init__(self, array, streams=None):
        self.array, self.shape, self.min = array, array.shape, array.min
        self.streams = [] if streams is None else streams

    def astype(self, dtype):
        return Pretender(self.array.astype(dtype), self.streams)

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream, **options):
        self.streams.append(stream)
        return self.array.__dlpack__(**options)


@pytest.fixture(params=["cupy", "torch"])
def library(request):
    """A test may also name "pretender", and then runs Python's part without a GPU."""
    if request.param == "pretender":
        monkeypatch = request.getfixturevalue("monkeypatch")
        monkeypatch.setattr("gpusssp._solving.session.Session.require_reachable", lambda *_: None)
        return SimpleNamespace(upload=Pretender, download=lambda given: given.array)
    request.getfixturevalue("gpu")
    module = pytest.importorskip(request.param)
    if request.param == "cupy":
        return SimpleNamespace(upload=module.asarray, download=module.asnumpy)
    return SimpleNamespace(
        upload=lambda array: module.from_numpy(array).cuda(),
        download=lambda tensor: tensor.cpu().numpy(),
    )


also_pretended = pytest.mark.parametrize("library", ["cupy", "torch", "pretender"], indirect=True)


def random_csr(dtype, count=3000):
    heads, weights = np.random.default_rng(2).integers(count, size=(2, 3 * count))
    return np.arange(0, 3 * count + 1, 3), heads.astype(np.int32), weights.astype(dtype)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_in_and_out_on_the_gpu(library, dtype):
    csr, sources = random_csr(dtype), np.arange(50)
    expected = Solver(Graph(*csr), backend="cpu").distance_matrix(sources)
    graph = Graph(*map(library.upload, csr))
    assert graph.device == 0
    solver = Solver(graph)
    assert_array_equal(solver.distance_matrix(sources), expected)
    own = np.int64 if np.dtype(dtype).kind == "i" else dtype
    for filled, unreached in ((own, -1 if own is np.int64 else np.inf), (np.float64, np.inf)):
        distances = library.upload(np.zeros(expected.shape, filled))
        solver.solve_each_into(sources, distances=distances)
        wanted = np.where(np.isinf(expected), unreached, expected)
        assert_array_equal(library.download(distances), wanted)


@also_pretended
def test_a_long_distance_is_not_rounded_on_the_gpu(library):
    solver = Solver(Graph.from_arcs(3, [0, 1], [1, 2], [2**53, 1]))
    with pytest.raises(InputError, match="uint64"):
        solver.solve_into(0, distances=library.upload(np.zeros(3)))
    assert solver.route(0, 2).distance == 2**53 + 1


@also_pretended
def test_device_arrays_take_indices_only_when_asked(library):
    solver = Solver(Graph.from_table({"u": [5], "v": [3]}, "u", "v", None))
    predecessors = library.upload(np.zeros(2, np.int32))
    with pytest.raises(InputError, match="indices=True"):
        solver.solve_into(5, predecessors=predecessors)
    solver.solve_into(5, predecessors=predecessors, indices=True)
    assert library.download(predecessors).tolist() == [1, -1]


@also_pretended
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
        weights = cupy.asarray(weights)
        graph = Graph(cupy.asarray(offsets), cupy.asarray(heads), weights)
        ballast = cupy.zeros(1 << 26)
        for _ in range(200):
            ballast += 1
            weights += 1
        solver = Solver(graph, stream=stream.ptr if shares_stream else 0)
        assert_array_equal(solver.solve(0).distances, expected)


def test_waits_for_the_callers_per_thread_stream(gpu):
    cupy = pytest.importorskip("cupy")
    solver = Solver(Graph.from_arcs(2, [0], [1], [1.0]), stream=cupy.cuda.Stream.ptds.ptr)
    with cupy.cuda.Stream.ptds:
        weights, ballast = cupy.zeros(1), cupy.zeros(1 << 26)
        for _ in range(200):
            ballast += 1
            weights += 1
        solver.set_weights(weights)
    assert solver.route(0, 1).distance == 200


@also_pretended
def test_reals_on_the_gpu_follow_new_integer_weights(library):
    solver = Solver(Graph.from_arcs(4, [1, 0, 0, 0], [2, 2, 1, 3], [1, 1, 1, 1]))
    distances = library.upload(np.zeros(4))
    solver.set_weights(closed=library.upload(np.array([False, True, False, False])))
    for weight in (3, 5):
        solver.set_weights([2, 1, weight, np.inf])
        solver.solve_into(0, distances=distances)
        assert library.download(distances).tolist() == [0, weight, weight + 2, np.inf]
    assert solver.solve(0).distances.tolist() == [0, 5, 7, np.inf]


@pytest.mark.parametrize("library", ["pretender"], indirect=True)
@pytest.mark.parametrize(("stream", "waiting"), [(0, 1), (2, 1), (4096, 4096)])
def test_the_stream_that_waits_for_an_array(library, stream, waiting):
    """1 is DLPack's name for the default stream, and 2 CUDA's for each thread's own."""
    weights = library.upload(np.ones(1))
    Solver(Graph([0, 1, 1], [1], [1.0]), backend="cpu", stream=stream).set_weights(weights)
    assert weights.streams[-1] == waiting


def test_a_graph_on_the_gpu_reaches_the_library():
    graph = Graph(*map(Pretender, random_csr(np.float32)))
    with pytest.raises(InputError, match="CPU backend"):
        Solver(graph, backend="cpu")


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
@also_pretended
def test_new_weights_from_the_gpu(library, dtype):
    solver = Solver(Graph.from_arcs(3, [1, 0, 0], [2, 2, 1], np.ones(3, dtype)))
    solver.set_weights(library.upload(np.array([2, 9, 3], dtype)))
    assert solver.route(0, 2).distance == 5
    solver.set_weights(closed=library.upload(np.array([True, False, False])))
    assert solver.route(0, 2).distance == 9
    solver.set_weights(library.upload(np.float32([2, 8.5, 3])))
    assert solver.route(0, 2).distance == 8.5


@also_pretended
def test_a_weight_for_each_direction_from_the_gpu(library):
    solver = Solver(Graph.from_table({"u": [1, 0], "v": [2, 1]}, "u", "v", None, directed=False))
    solver.set_weights(library.upload(np.array([[1, 20], [300, 4000]])))
    assert solver.pair_distances([(0, 2), (2, 0)]).tolist() == [301, 4020]
