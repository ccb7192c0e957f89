"""The queries that both solvers answer. They differ only in how vertices are named."""

import itertools
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _vertex_files
from ._arrays import Array
from ._bulk_results import Catchments, KNearest, Loads, Matrix, Pairs
from ._core import HierarchyInfo, InputError, Pairing
from ._graph import Graph
from ._new_weights import WeightSetter
from ._options import Progress, warn
from ._results import Route, Tree
from ._session import Found, Session, Sums
from ._tables import as_numbers
from ._trees import TreeQuery

One = TypeVar("One")
Many = TypeVar("Many")
AnyTree = TypeVar("AnyTree")


class UnservedDemandWarning(RuntimeWarning):
    """Some demand has no path, and so is on no arc."""


class Queries(ABC, Generic[One, Many, AnyTree]):
    """In every query, vertices farther than `cutoff` count as unreached. `arcs` names the arcs
    taken, by their position in the input. `sums` adds up other columns along each path."""

    _INTEGER_DISTANCES: np.dtype[Any]

    def __init__(
        self,
        graph: Graph,
        *,
        backend: Literal["auto", "gpu", "cpu"] = "auto",
        device: int | None = None,
        reverse: bool = False,
        stream: int = 0,
        dtype: DTypeLike | None = None,
        hierarchy: Literal["auto", "on", "off"] = "auto",
        no_through: Many | None = None,
        keep_arcs: bool | None = None,
        device_memory: int | None = None,
    ) -> None:
        """
        `backend="auto"` takes the GPU, and without one warns and uses the CPU. `device` defaults to
        the graph's GPU, or 0. `reverse` follows arcs backwards, which gives distances *to* the
        sources. `stream` is a `cudaStream_t` that outlives the solver; 0 is the default stream.

        `dtype=float` gives distances as float64, with infinity where there is no path. `hierarchy`
        says whether the GPU adds shortcuts: by default, once the work justifies them. A path may
        start or end at a vertex in `no_through`, but not pass it. `keep_arcs` costs a second copy
        of the arcs, which arcs, sums, loads and new weights need; by default, up to 2^24 are kept.

        `device_memory` is the most bytes to allocate on the GPU; by default, whatever is free. What
        does not fit stays on the host, with a `DeviceMemoryWarning`.
        """
        if not isinstance(graph, Graph):
            raise TypeError(f"a Solver needs a Graph, not {type(graph).__name__}")
        self._labels = graph._labels
        barred = graph.no_through if no_through is None else self._many(no_through, "no_through")
        self._session = Session(
            graph,
            backend=backend,
            device=device,
            reverse=reverse,
            stream=stream,
            hierarchy=hierarchy,
            keep_arcs=keep_arcs,
            no_through=barred,
            device_memory=device_memory,
        )
        self._weights = WeightSetter(self._session)
        native = self._session.distance_type
        usual = native if native.kind == "f" else self._INTEGER_DISTANCES
        self._dtype = usual if dtype is None else np.dtype(dtype)
        if self._dtype not in (native, np.float64):
            raise InputError(
                f"this graph's distances can be {native} or float64, not {self._dtype}"
            )

    @abstractmethod
    def _one(self, vertex: One, name: str) -> NDArray[np.uint32]: ...
    @abstractmethod
    def _many(self, vertices: Many, name: str) -> NDArray[np.uint32]: ...
    @abstractmethod
    def _pairs(self, pairs: Many) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]: ...
    @abstractmethod
    def _present_tree(self, tree: Tree) -> AnyTree: ...
    @abstractmethod
    def _present(self, indices: NDArray[np.uint32]) -> NDArray[Any]: ...

    @property
    def vertex_count(self) -> int:
        return self._labels.count

    @property
    def backend(self) -> str:
        """Where the solver runs: "gpu" or "cpu"."""
        return self._session.core.info.backend.name

    @property
    def device_name(self) -> str:
        return self._session.core.info.device_name

    @property
    def hierarchy(self) -> HierarchyInfo:
        """What has become of the hierarchy so far."""
        return self._session.core.hierarchy

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of distances in trees, `distance_matrix` and `pair_distances`."""
        return self._dtype

    @property
    def unreached(self) -> float:
        """What such an array holds where there is no path: infinity, or 2^64 - 1 for integers."""
        return _arrays.unreached(self._dtype)

    def set_weights(self, weights: Array = None, *, closed: Array = None) -> None:
        """New weights, closures or both, each with an element for every arc in the input's order.

        `weights` is an array on the host or the GPU, or the name of a column; infinity closes an
        arc. `closed` is a mask, which replaces the last one. After an error, nothing has changed.
        """
        self._weights.set(weights, closed)
        self._session.warn_of_memory()

    def solve(
        self,
        source: One,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> AnyTree:
        """The distances from one source to every vertex."""
        ids = self._one(source, "source")
        return self._present_tree(self._trees(predecessors, arcs, sums, cutoff).one(ids))

    def solve_each(
        self,
        sources: Many,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Iterator[AnyTree]:
        """One tree per source, in order. They are solved in batches as the iterator advances."""
        ids = self._many(sources, "sources")
        trees = self._trees(predecessors, arcs, sums, cutoff).each(ids, progress)
        return (self._present_tree(tree) for tree in trees)

    def solve_nearest(
        self,
        sources: Many,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> AnyTree:
        """One search from all sources at once, which also finds each vertex's nearest source."""
        ids = self._many(sources, "sources")
        tree = self._trees(predecessors, arcs, sums, cutoff).one(ids, Pairing.nearest)
        return self._present_tree(tree)

    def route(
        self,
        source: One,
        target: One,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Route:
        """The distance and path to one target. The search ends once they are final."""
        ids = self._one(source, "source")
        return self._routes_to(ids, target, arcs, sums=sums, cutoff=cutoff)[0]

    def route_each(
        self,
        sources: Many,
        target: One,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> list[Route]:
        """One route per source, in order."""
        ids = self._many(sources, "sources")
        return self._routes_to(ids, target, arcs, sums=sums, cutoff=cutoff, progress=progress)

    def route_nearest(
        self,
        sources: Many,
        target: One,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Route:
        """The route from whichever source is nearest to the target."""
        ids, pairing = self._many(sources, "sources"), Pairing.nearest
        return self._routes_to(ids, target, arcs, sums=sums, cutoff=cutoff, pairing=pairing)[0]

    def distance_matrix(
        self,
        sources: Many,
        targets: Many | None = None,
        *,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> NDArray[Any]:
        """A row for each source, and a column for each target or else for every vertex."""
        rows = self._many(sources, "sources")
        if targets is None:
            matrix = _arrays.allocate_result(
                (len(rows), self.vertex_count), self._session.distance_type
            )
            into = matrix, None, None
            self._session.ask(rows, into=into, cutoff=cutoff, progress=progress)
            return _arrays.converted(matrix, self._dtype)
        columns = self._many(targets, "targets")
        found = self._session.ask(rows, targets=columns, cutoff=cutoff, progress=progress)
        return _arrays.converted(found["distances"], self._dtype).reshape(len(rows), len(columns))

    def pair_distances(
        self, pairs: Many, *, cutoff: float | None = None, progress: Progress = False
    ) -> NDArray[Any]:
        """A distance for each (source, target). Pairs with the same source share a search."""
        sources, targets = self._pairs(pairs)
        found = self._session.ask(
            sources, targets=targets, pairing=Pairing.pairs, cutoff=cutoff, progress=progress
        )
        return _arrays.converted(found["distances"], self._dtype)

    def matrix(
        self,
        sources: Many,
        targets: Many,
        *,
        cutoff: float | None = None,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Matrix:
        """The distances and sums from each source to each target."""
        rows, columns = self._many(sources, "sources"), self._many(targets, "targets")
        found = self._session.ask(
            rows, targets=columns, sums=sums, cutoff=cutoff, progress=progress
        )
        shape = len(rows), len(columns)
        return Matrix(
            self._labels.take(rows),
            self._labels.take(columns),
            self._reals(found).reshape(shape),
            {name: cells.reshape(shape) for name, cells in found["sums"].items()},
        )

    def pairs(
        self,
        sources: Many,
        targets: Many,
        *,
        cutoff: float | None = None,
        paths: bool = False,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Pairs:
        """From each source to the target beside it."""
        starts, ends = self._many(sources, "sources"), self._many(targets, "targets")
        if len(starts) != len(ends):
            raise InputError(f"there are {len(starts)} sources but {len(ends)} targets")
        found = self._session.ask(
            starts,
            targets=ends,
            pairing=Pairing.pairs,
            paths=paths or arcs,
            arcs=arcs,
            sums=sums,
            cutoff=cutoff,
            progress=progress,
        )
        routes = self._routes(found, arcs) if paths or arcs else None
        labels = self._labels.take(starts), self._labels.take(ends)
        return Pairs(*labels, self._reals(found), found["sums"], routes)

    def catchments(
        self, sources: Many, cutoff: float | None, *, sums: Sums = (), progress: Progress = False
    ) -> Catchments:
        """Only what each source reaches, in memory proportional to that."""
        ids = self._many(sources, "sources")
        found = self._session.ask(
            ids, reached_only=True, sums=sums, cutoff=cutoff, progress=progress
        )
        rows = found["offsets"].view(np.int64), found["vertices"], self._reals(found)
        return Catchments(self._labels.take(ids), *rows, found["sums"], self._labels)

    def totals(
        self,
        sources: Many,
        values: ArrayLike | Mapping[Any, float],
        cutoff: float | None,
        *,
        progress: Progress = False,
    ) -> NDArray[np.float64]:
        """For each source, the sum of `values` over the vertices that it reaches.

        `values` is an array by index, or a dictionary or pandas Series by vertex. There a vertex
        that is left out has none, and one that is repeated has the sum.
        """
        given: Array = values
        if hasattr(given, "items"):
            amounts = given.to_numpy() if hasattr(given, "to_numpy") else list(given.values())
            places: Array = given.index if hasattr(given, "index") else list(given)
            given = np.bincount(
                self._many(places, "values"), _finite(amounts, "values"), self.vertex_count
            )
        by_index = _finite(given, "values")
        if by_index.shape != (self.vertex_count,):
            raise InputError(
                f"values must have the shape ({self.vertex_count},), not {by_index.shape}"
            )
        found = self._session.ask(
            self._many(sources, "sources"),
            distances=False,
            vertex_values=by_index,
            cutoff=cutoff,
            progress=progress,
        )
        return np.asarray(found["totals"])

    def k_nearest(self, sources: Many, k: int, *, cutoff: float | None = None) -> KNearest:
        """Each vertex's `k` nearest sources."""
        if not 0 < operator.index(k) < 2**32:
            raise InputError(f"k must be 1 or more, not {k}")
        found = self._session.ask(
            self._many(sources, "sources"), pairing=Pairing.nearest, k_nearest=k, cutoff=cutoff
        )
        nearest = found["nearest_sources"].reshape(-1, k)
        return KNearest(nearest, self._reals(found).reshape(-1, k), self._labels)

    def loads(
        self,
        origins: Many,
        destinations: Many,
        demand: ArrayLike,
        *,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> Loads:
        """Sends demand along shortest paths, and gives the amount that each arc carries.

        `demand` is a matrix of origins by destinations, which is the faster form, or has an amount
        for each origin and the destination beside it. Demand without a path gets a warning.
        """
        starts, ends = self._many(origins, "origins"), self._many(destinations, "destinations")
        amounts = _finite(demand, "demand")
        if (
            amounts.shape != (len(starts), len(ends))
            and not amounts.shape == starts.shape == ends.shape
        ):
            raise InputError(
                f"demand of the shape {amounts.shape} does not fit "
                f"{len(starts)} origins and {len(ends)} destinations"
            )
        graph = self._session.graph
        if amounts.size == 0:
            by_slot, unserved = np.zeros(graph.arc_count), np.empty(0, np.int64)
        else:
            found = self._session.ask(
                starts,
                targets=ends,
                pairing=Pairing.each if amounts.ndim == 2 else Pairing.pairs,
                distances=False,
                demand=amounts.reshape(-1),
                cutoff=cutoff,
                progress=progress,
            )
            by_slot, unserved = found["loads"], found["unserved"].astype(np.int64)
        lost = float(amounts.reshape(-1)[unserved].sum())
        if len(unserved) > 0:
            message = (
                f"{len(unserved)} pair(s) have no path, so {lost:g} of the demand is on no arc"
            )
            warn(f"{message}; see Loads.unserved", UnservedDemandWarning)
        return Loads(graph._added_by_entry(by_slot), unserved, lost, by_slot, graph)

    def read_demand(
        self, path: _vertex_files.Path, *, columns: Sequence[str | int] = ()
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
        """The arguments of `loads`, from a TNTP trip table or from rows of origin, destination and
        amount. The file has labels, whichever solver this is."""
        origins, destinations, amounts = _vertex_files.read_demand(path, self._labels, columns)
        return self._present(origins), self._present(destinations), amounts

    def _reals(self, found: Found) -> NDArray[Any]:
        dtype = self._dtype if self._dtype.kind == "f" else np.dtype(np.float64)
        return _arrays.converted(found["distances"], dtype)

    def _trees(self, predecessors: bool, arcs: bool, sums: Sums, cutoff: float | None) -> TreeQuery:
        columns = self._session.resolve(sums)
        return TreeQuery(self._session, self._dtype, predecessors or arcs, arcs, columns, cutoff)

    def _routes_to(
        self, sources: NDArray[np.uint32], target: One, arcs: bool, **query: Array
    ) -> list[Route]:
        targets = self._one(target, "target")
        found = self._session.ask(sources, targets=targets, paths=True, arcs=arcs, **query)
        return self._routes(found, arcs)

    def _routes(self, found: Found, arcs: bool) -> list[Route]:
        vertices, offsets = found["path_vertices"], found["path_offsets"].tolist()
        labels = self._labels.take(vertices).tolist()
        path = self._present(vertices).tolist()
        return [
            Route(
                distance if first < last else math.inf,
                path[first:last],
                found["path_arcs"][first + 1 : last].tolist() if arcs else None,
                {name: float(cells[cell]) for name, cells in found["sums"].items()},
                labels[first:last],
            )
            for cell, (distance, (first, last)) in enumerate(
                zip(found["distances"].tolist(), itertools.pairwise(offsets), strict=True)
            )
        ]


def _finite(values: ArrayLike, name: str) -> NDArray[np.float64]:
    array = np.ascontiguousarray(as_numbers(np.asarray(values), name), np.float64)
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, but include {array[~np.isfinite(array)][0]}")
    return array
