"""SciPy's `dijkstra`, on the GPU. This file alone follows SciPy's conventions rather than ours."""

import sys
from typing import Any, Literal, overload

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import csgraph_from_dense, csgraph_from_masked

from . import _arrays
from ._arrays import Array
from ._core import InputError
from ._graph import Graph
from ._solver import Solver

_SCIPY_NO_VERTEX = -9999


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
    count = matrix.shape[0]
    sources = _as_sources(indices, count)
    if not limit >= 0:
        raise InputError("limit must be >= 0")

    shape = (count,) if min_only else (*sources.shape, count)
    distances = _arrays.allocate_result(shape, np.float64)
    vertex_array_count = (2 if min_only else 1) if return_predecessors else 0
    vertex_arrays = [_arrays.allocate_result(shape, np.int32) for _ in range(vertex_array_count)]
    if sources.size == 0:
        distances.fill(np.inf)
        for array in vertex_arrays:
            array.fill(_SCIPY_NO_VERTEX)
    else:
        graph = _as_graph(matrix, directed, unweighted)
        _solve(graph, sources.reshape(-1), limit, min_only, [distances, *vertex_arrays])
    return (distances, *vertex_arrays) if return_predecessors else distances


def _as_csr(csgraph: Array) -> Array:
    matrix: Array
    if scipy.sparse.issparse(csgraph):
        sparse: Array = csgraph
        is_padded = sparse.format == "bsr"  # its blocks are filled up with zeros
        matrix = sparse.tocsr(copy=is_padded)
        if is_padded:
            matrix.eliminate_zeros()
        matrix = matrix.astype(np.float64, copy=False)
    elif np.ma.isMaskedArray(csgraph):
        matrix = csgraph_from_masked(csgraph)
    else:
        matrix = csgraph_from_dense(csgraph)
    if matrix.shape != (matrix.shape[0],) * 2:
        raise InputError("compressed-sparse graph must be shape (N, N)")
    return matrix


def _as_sources(indices: ArrayLike | None, count: int) -> NDArray[np.int64]:
    """Keeps the shape of `indices`, whose negative entries count from the end."""
    sources = np.arange(count) if indices is None else np.asarray(indices).astype(np.int64)
    if np.any((sources < -count) | (sources >= count)):
        raise InputError("indices out of range 0...N")
    return np.where(sources < 0, sources + count, sources)


def _as_graph(matrix: Array, directed: bool, unweighted: bool) -> Graph:
    offsets, heads = matrix.indptr, matrix.indices[: matrix.nnz]
    weights = np.ones(matrix.nnz) if unweighted else matrix.data[: matrix.nnz]
    if np.any(weights < 0):
        raise InputError("the graph has negative weights, which Dijkstra's algorithm cannot take")
    is_arc = np.isfinite(weights)  # SciPy never follows an entry of infinity or NaN
    if directed and is_arc.all():
        return Graph(offsets, heads, weights)
    count = matrix.shape[0]
    tails = np.repeat(np.arange(count, dtype=heads.dtype), np.diff(offsets))
    tails, heads, weights = tails[is_arc], heads[is_arc], weights[is_arc]
    if not directed:
        tails, heads = np.concatenate((tails, heads)), np.concatenate((heads, tails))
        weights = np.tile(weights, 2)
    return Graph.from_arcs(count, tails, heads, weights)


def _solve(
    graph: Graph,
    sources: NDArray[np.int64],
    limit: float,
    min_only: bool,
    results: list[NDArray[Any]],
) -> None:
    cutoff = None if limit == np.inf else limit
    if cutoff is None and float(graph.weights.max(initial=0)) * graph.vertex_count * 2 == np.inf:
        cutoff = sys.float_info.max  # a sum that overflows is unreached in SciPy, not an error
    rows = [array.reshape(-1, graph.vertex_count) for array in results]
    names = ("distances", "predecessors", "nearest_sources")
    solver = Solver(graph)
    if min_only:
        solver.solve_nearest_into(sources, cutoff=cutoff, **dict(zip(names, results, strict=False)))
    else:
        solver.solve_each_into(sources, cutoff=cutoff, **dict(zip(names, rows, strict=False)))
    for vertex_array in rows[1:]:
        for row in vertex_array:
            row[row < 0] = _SCIPY_NO_VERTEX
