"""The reusable solver."""

import math
import warnings
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError
from ._graph import Graph, choose
from ._results import Route, Summary, Tree, unreached

# solve_each holds this many distances at a time: enough searches for the GPU to run side by side.
_DISTANCES_PER_BATCH = 2**26


class CpuFallbackWarning(RuntimeWarning):
    """There is no usable GPU, so the work runs on the CPU."""


class Solver:
    """Answers shortest-path queries on its own prepared copy of one graph.

    `backend="auto"` takes the GPU, and without one warns and uses the CPU. `device` defaults to the
    graph's GPU, or 0. `reverse` follows arcs backwards, which gives distances *to* the sources.
    `stream` is a `cudaStream_t` that outlives the solver; 0 is the default stream.

    In every query, vertices farther than `cutoff` count as unreached. Threads may share a solver,
    and take turns at it.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        backend: Literal["auto", "gpu", "cpu"] = "auto",
        device: int | None = None,
        reverse: bool = False,
        stream: int = 0,
    ) -> None:
        if not isinstance(graph, Graph):
            raise TypeError(f"a Solver needs a Graph, not {type(graph).__name__}")
        csr = {"offsets": graph.offsets, "heads": graph.heads, "weights": graph.weights}
        for name, array in csr.items():
            _arrays.require_non_negative(array, name)
        self._device = (graph.device or 0) if device is None else device
        self._stream = stream
        self._vertex_count = graph.vertex_count
        weight_type = np.dtype(_arrays.dtype_name(graph.weights))
        self._dtype: np.dtype[Any] = weight_type if weight_type.kind == "f" else np.dtype("uint64")
        offsets, heads, weights = (_arrays.export(array, stream) for array in csr.values())
        self._core = _core.Solver(
            offsets,
            heads,
            weights,
            on_device=graph.device is not None,
            backend=choose(_core.Backend, backend, "backend"),
            device=self._device,
            reverse=bool(reverse),
            stream=stream,
        )
        if reason := self._core.info.fallback_reason:
            warnings.warn(f"gpusssp is using the CPU: {reason}", CpuFallbackWarning, stacklevel=2)

    @property
    def vertex_count(self) -> int:
        return self._vertex_count

    @property
    def backend(self) -> str:
        """Where the solver runs: "gpu" or "cpu"."""
        return self._core.info.backend.name

    @property
    def device_name(self) -> str:
        return self._core.info.device_name

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of distances: uint64 for integer weights, and otherwise that of the weights."""
        return self._dtype

    @property
    def unreached(self) -> float:
        """What an array of distances holds where there is no path: 2^64 - 1, or infinity."""
        return unreached(self._dtype)

    def solve(
        self, source: int, *, predecessors: bool = False, cutoff: float | None = None
    ) -> Tree:
        """The distances from one source to every vertex."""
        return self._trees(self._one(source), predecessors, cutoff)[0]

    def solve_each(
        self, sources: ArrayLike, *, predecessors: bool = False, cutoff: float | None = None
    ) -> Iterator[Tree]:
        """One tree per source, in order. They are solved in batches as the iterator advances."""
        ids = self._many(sources)
        size = max(1, _DISTANCES_PER_BATCH // self._vertex_count)
        return (
            tree
            for first in range(0, len(ids), size)
            for tree in self._trees(ids[first : first + size], predecessors, cutoff)
        )

    def solve_nearest(
        self, sources: ArrayLike, *, predecessors: bool = False, cutoff: float | None = None
    ) -> Tree:
        """One search from all sources at once, which also finds each vertex's nearest source."""
        ids = self._many(sources)
        distances = self._allocate(self._dtype)
        parents = self._allocate(np.dtype(np.uint32)) if predecessors else None
        nearest = self._allocate(np.dtype(np.uint32))
        [summary] = self._fill(ids, True, distances, parents, nearest, cutoff)
        return Tree(ids, distances, parents, nearest, summary)

    def solve_into(
        self,
        source: int,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
    ) -> Summary:
        """Fills the given arrays of shape (vertex_count,), on the host or the solver's GPU.

        Distances have the solver's `dtype`, and vertices are uint32. Signed integers of the same
        width do too, and then hold -1 for unreached and for no vertex.
        """
        self._check_outputs((self._vertex_count,), distances, predecessors, None)
        return self._fill(self._one(source), False, distances, predecessors, None, cutoff)[0]

    def solve_each_into(
        self,
        sources: ArrayLike,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
    ) -> list[Summary]:
        """As `solve_into`, with a row per source. With no array, only the totals leave the GPU."""
        ids = self._many(sources)
        self._check_outputs((len(ids), self._vertex_count), distances, predecessors, None)
        return self._fill(ids, False, distances, predecessors, None, cutoff)

    def solve_nearest_into(
        self,
        sources: ArrayLike,
        *,
        distances: Array = None,
        predecessors: Array = None,
        nearest_sources: Array = None,
        cutoff: float | None = None,
    ) -> Summary:
        """As `solve_into`, for one search from all sources at once."""
        ids = self._many(sources)
        self._check_outputs((self._vertex_count,), distances, predecessors, nearest_sources)
        return self._fill(ids, True, distances, predecessors, nearest_sources, cutoff)[0]

    def route(self, source: int, target: int, *, cutoff: float | None = None) -> Route:
        """The distance and path to one target. The search ends once they are final."""
        return self._routes(self._one(source), False, target, cutoff)[0]

    def route_each(
        self, sources: ArrayLike, target: int, *, cutoff: float | None = None
    ) -> list[Route]:
        """One route per source, in order."""
        return self._routes(self._many(sources), False, target, cutoff)

    def route_nearest(
        self, sources: ArrayLike, target: int, *, cutoff: float | None = None
    ) -> Route:
        """The route from whichever source is nearest to the target."""
        return self._routes(self._many(sources), True, target, cutoff)[0]

    def distance_matrix(
        self, sources: ArrayLike, targets: ArrayLike | None = None, *, cutoff: float | None = None
    ) -> NDArray[Any]:
        """A row for each source, and a column for each target or else for every vertex."""
        rows = self._many(sources)
        if targets is None:
            matrix = self._allocate(self._dtype, len(rows))
            self._fill(rows, False, matrix, None, None, cutoff)
            return matrix
        columns = _arrays.vertices(targets, "targets", self._vertex_count)
        matrix = np.empty((len(rows), len(columns)), self._dtype)
        if matrix.size > 0:
            self._core.distance_matrix(rows, columns, matrix, self._cutoff(cutoff))
        return matrix

    def pair_distances(self, pairs: ArrayLike, *, cutoff: float | None = None) -> NDArray[Any]:
        """A distance for each (source, target). Pairs with the same source share a search."""
        if np.size(pairs) == 0:
            return np.empty(0, self._dtype)
        ends = _arrays.vertices(pairs, "pairs", self._vertex_count, ndim=2)
        if ends.shape[1] != 2:
            raise InputError(f"pairs must have the shape (count, 2), not {ends.shape}")
        distances = np.empty(len(ends), self._dtype)
        self._core.pair_distances(ends, distances, self._cutoff(cutoff))
        return distances

    def _one(self, source: int) -> NDArray[np.uint32]:
        return _arrays.vertices(source, "source", self._vertex_count, ndim=0).reshape(1)

    def _many(self, sources: ArrayLike) -> NDArray[np.uint32]:
        return _arrays.vertices(sources, "sources", self._vertex_count)

    def _allocate(self, dtype: np.dtype[Any], *rows: int) -> NDArray[Any]:
        return _arrays.allocate_result((*rows, self._vertex_count), dtype)

    def _cutoff(self, cutoff: float | None) -> float | None:
        if cutoff is None or cutoff == math.inf:
            return None
        if not cutoff >= 0:
            raise InputError(f"the cutoff must be zero or more, not {cutoff}")
        if self._dtype.kind == "f":
            return min(float(cutoff), float(np.finfo(self._dtype).max))
        return min(int(cutoff), 2**64 - 1)

    def _check_outputs(
        self, shape: tuple[int, ...], distances: Array, predecessors: Array, nearest: Array
    ) -> None:
        distance_types = ("uint64", "int64") if self._dtype.kind == "u" else (self._dtype.name,)
        vertex_types = ("uint32", "int32") if self._vertex_count <= 2**31 else ("uint32",)
        for array, name, dtypes in (
            (distances, "distances", distance_types),
            (predecessors, "predecessors", vertex_types),
            (nearest, "nearest_sources", vertex_types),
        ):
            if array is None:
                continue
            _arrays.require_layout(array, name, dtypes)
            if tuple(array.shape) != shape:
                raise InputError(f"{name} must have the shape {shape}, not {tuple(array.shape)}")
            if isinstance(array, np.ndarray) and not array.flags.writeable:
                raise InputError(f"{name} must be writeable")
            gpu = _arrays.gpu_of(array)
            if gpu is not None and (self.backend, self._device) != ("gpu", gpu):
                raise InputError(f"{name} is on GPU {gpu}, and the solver is not")

    def _fill(
        self,
        sources: NDArray[np.uint32],
        nearest: bool,
        distances: Array,
        predecessors: Array,
        nearest_sources: Array,
        cutoff: float | None,
    ) -> list[Summary]:
        totals = self._core.trees(
            sources,
            nearest,
            _arrays.export(distances, self._stream),
            _arrays.export(predecessors, self._stream),
            _arrays.export(nearest_sources, self._stream),
            self._cutoff(cutoff),
        )
        summaries = [Summary(*total) for total in totals]
        is_signed = distances is not None and _arrays.dtype_name(distances) == "int64"
        if is_signed and any(summary.max_distance >= 2**63 for summary in summaries):
            raise InputError("a distance is too large for int64; use uint64")
        return summaries

    def _trees(
        self, sources: NDArray[np.uint32], predecessors: bool, cutoff: float | None
    ) -> list[Tree]:
        distances = self._allocate(self._dtype, len(sources))
        parents = self._allocate(np.dtype(np.uint32), len(sources)) if predecessors else None
        summaries = self._fill(sources, False, distances, parents, None, cutoff)
        return [
            Tree(sources[[i]], distances[i], None if parents is None else parents[i], None, summary)
            for i, summary in enumerate(summaries)
        ]

    def _routes(
        self, sources: NDArray[np.uint32], nearest: bool, target: int, cutoff: float | None
    ) -> list[Route]:
        target = _arrays.vertex(target, "target", self._vertex_count)
        routes = self._core.routes(sources, nearest, target, self._cutoff(cutoff))
        return [Route(distance if path else math.inf, path) for distance, path in routes]
