"""SciPy's shortest paths, on the GPU. This file follows SciPy's conventions rather than ours."""

import os
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import NegativeCycleError, csgraph_from_dense, csgraph_from_masked

from . import _arrays, _core
from ._arcs import BOTH, ListedArcs
from ._arrays import Array
from ._core import InputError
from ._graph import Graph
from ._solving.solver import Solver
from ._strictness import adds_up_exactly, strict_cutoff

_SCIPY_NO_VERTEX = -9999
# In vertices and arcs visited. One core does as much while a GPU's solver is being made.
_LEAST_GPU_WORK = 20_000


class _Csr(NamedTuple):
    """As the library reads and checks it. Making a `Graph` takes as long as a small search."""

    offsets: NDArray[np.int64]
    heads: NDArray[Any]
    weights: NDArray[np.float64]

    @property
    def vertex_count(self) -> int:
        return len(self.offsets) - 1

    def has_negative_weight(self) -> bool:
        return bool(self.weights.min(initial=0) < 0)


@overload
def dijkstra(
    csgraph: Array,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: Literal[False] = False,
    unweighted: bool = False,
    limit: float = ...,
    min_only: bool = False,
) -> NDArray[np.float64]: ...
@overload
def dijkstra(
    csgraph: Array,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = ...,
    min_only: bool = False,
) -> Array: ...
def dijkstra(
    csgraph: Array,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = np.inf,
    min_only: bool = False,
) -> Array:
    """`scipy.sparse.csgraph.dijkstra`, with the same arguments and bit-equal distances.

    Returns the float64 distances. With `return_predecessors` it returns a tuple of these, the int32
    predecessors and, with `min_only`, each vertex's nearest source.

    Where shortest paths tie, predecessors and nearest sources may differ from SciPy's. A negative
    weight raises InputError, which is a ValueError.
    """
    matrix = _as_csr(csgraph)
    sources = _as_sources(indices, matrix.shape[0])
    if not limit >= 0:
        raise InputError("limit must be >= 0")
    graph = _as_graph(matrix, directed, unweighted)
    if graph.has_negative_weight():
        raise InputError("Dijkstra's algorithm cannot take negative weights; johnson can")
    return _packed(_search(graph, sources, return_predecessors, limit, min_only))


def johnson(
    csgraph: Array,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Array:
    """`scipy.sparse.csgraph.johnson`. Raises NegativeCycleError for such a cycle anywhere."""
    matrix = _as_csr(csgraph)
    sources = _as_sources(indices, matrix.shape[0])
    return _search_signed(_as_graph(matrix, directed, unweighted), sources, return_predecessors)


def bellman_ford(
    csgraph: Array,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Array:
    """`scipy.sparse.csgraph.bellman_ford`: as `johnson`, but a negative cycle is an error only if
    one of the `indices` reaches it."""
    matrix = _as_csr(csgraph)
    sources = _as_sources(indices, matrix.shape[0])
    graph = _as_graph(matrix, directed, unweighted)
    if indices is not None and graph.has_negative_weight():
        hops = graph._replace(weights=np.ones(len(graph.heads)))
        [distances] = _search(hops, sources, return_predecessors=False, min_only=True)
        is_reached = np.isfinite(distances[graph.heads])
        graph = graph._replace(weights=np.where(is_reached, graph.weights, 0))
    return _search_signed(graph, sources, return_predecessors)


def shortest_path(
    csgraph: Array,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: ArrayLike | None = None,
) -> Array:
    """`scipy.sparse.csgraph.shortest_path`. Every method runs the same searches, so `method`
    decides only what is an error. The graph is never overwritten."""
    functions: dict[str, Callable[..., Array]] = {"D": dijkstra, "BF": bellman_ford}
    functions |= dict.fromkeys(("auto", "FW", "J"), johnson)
    if method not in functions:
        raise InputError(f"unrecognized method {method!r}")
    if method == "FW" and indices is not None:
        raise InputError("Cannot specify indices with method == 'FW'.")
    return functions[method](csgraph, directed, indices, return_predecessors, unweighted)


def _as_csr(csgraph: Array) -> Array:
    matrix: Array
    if scipy.sparse.issparse(csgraph):
        sparse: Array = csgraph
        is_padded = sparse.format == "bsr"  # its blocks are filled up with zeros
        matrix = sparse.tocsr(copy=is_padded)
        if is_padded:
            matrix.eliminate_zeros()
        if matrix.dtype != np.float64 and not matrix.has_canonical_format:
            matrix = matrix.astype(
                np.float64
            )  # which adds up repeated entries, as it does in SciPy
    elif np.ma.isMaskedArray(csgraph):
        matrix = csgraph_from_masked(csgraph)
    else:
        matrix = csgraph_from_dense(csgraph)
    if matrix.shape != (matrix.shape[0],) * 2:
        raise InputError("compressed-sparse graph must be shape (N, N)")
    return matrix


def _as_sources(indices: ArrayLike | None, count: int) -> NDArray[np.int64]:
    """Keeps the shape of `indices`, whose negative entries count from the end."""
    if type(indices) is int and 0 <= indices < count:
        return np.array(indices, np.int64)
    sources = np.arange(count) if indices is None else np.asarray(indices).astype(np.int64)
    if ((sources < -count) | (sources >= count)).any():
        raise InputError("indices out of range 0...N")
    return np.where(sources < 0, sources + count, sources)


def _as_graph(matrix: Array, directed: bool, unweighted: bool) -> _Csr:
    arc_count = matrix.nnz
    offsets, heads = matrix.indptr.astype(np.int64), matrix.indices[:arc_count]
    if heads.dtype != np.int32:
        heads = _arrays.vertices(heads, "heads", matrix.shape[0])
    given = np.ones(arc_count) if unweighted else matrix.data[:arc_count]
    weights = np.ascontiguousarray(given, np.float64)
    if (directed and weights.max(initial=0) < np.inf) or arc_count == 0:
        return _Csr(offsets, np.ascontiguousarray(heads), weights)
    is_arc = weights < np.inf  # SciPy never follows an entry of infinity or NaN
    count = matrix.shape[0]
    tails = np.repeat(np.arange(count, dtype=heads.dtype), np.diff(offsets))
    tails, heads, weights = tails[is_arc], heads[is_arc], weights[is_arc]
    # A graph of rows has no negative weights, so it is given their positions to sort.
    ends = tails.astype(np.uint32), heads.astype(np.uint32)
    ways = None if directed else np.full(len(tails), BOTH, np.uint8)
    offsets, heads, order = ListedArcs.of(count, *ends, np.arange(len(tails)), ways).csr
    return _Csr(offsets.view(np.int64), heads, weights[order])


def _packed(results: list[NDArray[Any]]) -> Array:
    return tuple(results) if len(results) > 1 else results[0]


def _search_signed(graph: _Csr, sources: NDArray[np.int64], return_predecessors: bool) -> Array:
    if not graph.has_negative_weight():
        return _packed(_search(graph, sources, return_predecessors))
    potentials = _potentials(graph)
    at_tails = np.repeat(potentials, np.diff(graph.offsets))
    weights = np.maximum((graph.weights + potentials[graph.heads]) - at_tails, 0)
    results = _search(graph._replace(weights=weights), sources, return_predecessors)
    results[0] -= potentials
    results[0] += potentials[sources][..., np.newaxis]
    return _packed(results)


def _potentials(graph: _Csr) -> NDArray[np.float64]:
    """Rounding can make a cycle such as 0.1, 0.2, -0.3 look negative. So before one is reported,
    each weight gets the benefit of a few units in the last place."""
    potentials = np.empty(graph.vertex_count)
    are_whole = np.array_equal(graph.weights, np.rint(graph.weights))
    for slack in (0,) if are_whole else (0, -4 * sys.float_info.epsilon * graph.weights.min()):
        if _core.fill_potentials(graph.offsets, graph.heads, graph.weights + slack, potentials):
            return potentials
    raise NegativeCycleError("the graph has a cycle of negative length")


def _search(
    graph: _Csr,
    sources: NDArray[np.int64],
    return_predecessors: bool,
    limit: float = np.inf,
    min_only: bool = False,
) -> list[NDArray[Any]]:
    """The distances, and if asked for the predecessors and, with `min_only`, nearest sources."""
    shape = (graph.vertex_count,) if min_only else (*sources.shape, graph.vertex_count)
    distances = _arrays.allocate_result(shape, np.float64)
    vertex_array_count = (2 if min_only else 1) if return_predecessors else 0
    vertex_arrays = [_arrays.allocate_result(shape, np.int32) for _ in range(vertex_array_count)]
    if sources.size == 0:
        distances.fill(np.inf)
        for array in vertex_arrays:
            array.fill(_SCIPY_NO_VERTEX)
    else:
        _fill(graph, sources.reshape(-1), limit, min_only, [distances, *vertex_arrays])
    return [distances, *vertex_arrays]


def _fill(
    graph: _Csr,
    sources: NDArray[np.int64],
    limit: float,
    min_only: bool,
    results: list[Array],
) -> None:
    cutoff = None if limit == np.inf else strict_cutoff(float(limit))
    if cutoff is None and float(graph.weights.max(initial=0)) * graph.vertex_count * 2 == np.inf:
        cutoff = sys.float_info.max  # a sum that overflows is unreached in SciPy, not an error
    rows: list[Array] = [array.reshape(-1, graph.vertex_count) for array in results]
    searches = 1 if min_only else len(sources)
    is_tiny = searches * (graph.vertex_count + len(graph.heads)) < _LEAST_GPU_WORK
    is_exact = not is_tiny and adds_up_exactly(graph.weights, graph.vertex_count)
    if is_tiny or (
        not is_exact and searches <= 8 * (os.cpu_count() or 1) and _is_like_a_line(graph)
    ):
        _fill_on_cpu(graph, sources, cutoff, min_only, results)
    else:
        solver = Solver(Graph(*graph), keep_arcs=False, hierarchy="auto" if is_exact else "off")
        names = ("distances", "predecessors", "nearest_sources")
        fill = solver.solve_nearest_into if min_only else solver.solve_each_into
        fill(
            sources, cutoff=cutoff, **dict(zip(names, results if min_only else rows, strict=False))
        )
    for vertex_array in rows[1:]:
        for row in vertex_array:
            row[row < 0] = _SCIPY_NO_VERTEX


def _fill_on_cpu(
    graph: _Csr,
    sources: NDArray[np.int64],
    cutoff: float | None,
    min_only: bool,
    results: list[Array],
) -> None:
    """Past `Solver`, whose labels and checks would take longer than a small search."""
    options = _core.SolverOptions()
    options.backend = _core.Backend.cpu
    _core.Solver(_core.Graph.view(*graph), options).ask(
        sources.astype(np.uint32),
        pairing=_core.Pairing.nearest if min_only else _core.Pairing.each,
        distances=False,
        into=tuple(results),
        cutoff=cutoff,
    )


def _is_like_a_line(graph: _Csr) -> bool:
    """Whether searches find only a few vertices at each hop. A GPU takes longer for a hop than one
    core does for those, and without a hierarchy it has to take every hop."""
    hops, most_vertices = 24, 200
    offsets, heads = graph.offsets, graph.heads
    for eighth in range(1, 8):
        level = {graph.vertex_count * eighth // 8}
        seen = set(level)
        for _ in range(hops):
            rows = (heads[offsets[tail] : offsets[tail + 1]][:most_vertices] for tail in level)
            level = {head for row in rows for head in row.tolist()} - seen
            seen |= level
            if not level or len(seen) > most_vertices:
                return False
    return True
