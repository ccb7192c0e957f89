"""The reusable solvers: one that takes indices, and one that takes labels."""

import itertools
from collections.abc import Hashable, Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._arrays import Array
from ._core import InputError, Pairing
from ._options import Progress
from ._queries import Queries
from ._results import LabelledTree, Summary, Tree
from ._trees import summaries


class Solver(Queries[int, ArrayLike, Tree]):
    """Answers shortest-path queries on its own prepared copy of one graph. Vertices go by their
    index, from 0. Threads may share a solver, and take turns at it."""

    _INTEGER_DISTANCES = np.dtype(np.uint64)

    def solve_into(
        self,
        source: int,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
    ) -> Summary:
        """Fills the given arrays of shape (vertex_count,), on the host or the solver's GPU.

        Distances are uint64 for integer weights, and otherwise have the weights' type; vertices are
        uint32. Signed integers of the same width do too, and then hold -1 for unreached and for no
        vertex.
        """
        into = distances, predecessors, None
        return self._fill(self._one(source, "source"), (), into, cutoff=cutoff)[0]

    def solve_each_into(
        self,
        sources: ArrayLike,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> list[Summary]:
        """As `solve_into`, with a row per source. With no array, only the totals leave the GPU."""
        ids, into = self._many(sources, "sources"), (distances, predecessors, None)
        return self._fill(ids, (len(ids),), into, cutoff=cutoff, progress=progress)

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
        ids, into = self._many(sources, "sources"), (distances, predecessors, nearest_sources)
        return self._fill(ids, (), into, pairing=Pairing.nearest, cutoff=cutoff)[0]

    def _fill(
        self,
        sources: NDArray[np.uint32],
        rows: tuple[int, ...],
        into: tuple[Array, Array, Array],
        **query: Array,
    ) -> list[Summary]:
        self._check_outputs((*rows, self.vertex_count), *into)
        exported = tuple(_arrays.export(array, self._session.stream) for array in into)
        results = summaries(self._session.ask(sources, distances=False, into=exported, **query))
        is_signed = into[0] is not None and _arrays.dtype_name(into[0]) == "int64"
        if is_signed and any(summary.max_distance >= 2**63 for summary in results):
            raise InputError("a distance is too large for int64; use uint64")
        return results

    def _check_outputs(
        self, shape: tuple[int, ...], distances: Array, predecessors: Array, nearest: Array
    ) -> None:
        native = self._session.distance_type
        distance_types = ("uint64", "int64") if native.kind == "u" else (native.name,)
        vertex_types = ("uint32", "int32") if self.vertex_count <= 2**31 else ("uint32",)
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
            self._session.require_reachable(array, name)

    def _one(self, vertex: int, name: str) -> NDArray[np.uint32]:
        return _arrays.vertices(vertex, name, self.vertex_count, ndim=0).reshape(1)

    def _many(self, vertices: ArrayLike, name: str) -> NDArray[np.uint32]:
        return _arrays.vertices(vertices, name, self.vertex_count)

    def _pairs(self, pairs: ArrayLike) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        given = pairs if np.size(pairs) > 0 else np.empty((0, 2))
        ends = _arrays.vertices(given, "pairs", self.vertex_count, ndim=2)
        if ends.shape[1] != 2:
            raise InputError(f"pairs must have the shape (count, 2), not {ends.shape}")
        return ends[:, 0].copy(), ends[:, 1].copy()

    def _present_tree(self, tree: Tree) -> Tree:
        return tree

    def _present(self, indices: NDArray[np.uint32]) -> NDArray[Any]:
        return indices


class LabelledSolver(Queries[Hashable, Iterable[Hashable], LabelledTree]):
    """A solver that takes and gives the graph's labels, as the command line does. Arrays of
    distances are reals, with infinity where there is no path."""

    _INTEGER_DISTANCES = np.dtype(np.float64)

    def _one(self, vertex: Hashable, name: str) -> NDArray[np.uint32]:
        return self._labels.find([vertex], name)

    def _many(self, vertices: Iterable[Hashable], name: str) -> NDArray[np.uint32]:
        return self._labels.find(vertices, name)

    def _pairs(self, pairs: Iterable[Any]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        rows = list(np.asarray(pairs, object) if hasattr(pairs, "__array__") else pairs)
        if any(isinstance(row, str) or not isinstance(row, Sized) or len(row) != 2 for row in rows):
            raise InputError("each of the pairs must have a source and a target")
        ends = self._labels.find(itertools.chain.from_iterable(rows), "pairs")
        return ends[::2].copy(), ends[1::2].copy()

    def _present_tree(self, tree: Tree) -> LabelledTree:
        return LabelledTree(tree, self._labels)

    def _present(self, indices: NDArray[np.uint32]) -> NDArray[Any]:
        return self._labels.take(indices)
