"""The solver: every query, by the graph's labels."""

import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _arrays, _core, _distances
from .._arrays import Array
from .._bulk_results import Catchments, KNearest, Loads, Matrix, Pairs
from .._core import HierarchyInfo, InputError, Pairing
from .._graph import Graph
from .._input import vertex_files
from .._input.column_pairs import two_columns
from .._input.omx import read_omx
from .._input.places import holds_places
from .._labels import Labels
from .._options import Progress, choose
from .._raster.raster import Raster
from .._results import Route, Summary, Tree
from .._routes import Routes
from .._streets.places import Places, WithPlaces
from .._studies.assignment import GapProgress, find_equilibrium
from .._studies.betweenness import Betweenness, count_paths
from .._studies.equilibrium import Equilibrium, TrafficClass
from .._studies.totals import DecayName, find_totals
from .._values import side_by_side
from .amounts import demand_between, mention_unserved
from .session import Found, Session, Sums
from .trees import TreeQuery, fill_trees

if TYPE_CHECKING:
    from typing_extensions import Unpack

Vertices: TypeAlias = Iterable[Hashable]
"""Labels. Sources and targets may be places instead: a table, or what `graph.snap` returns."""

# Up to here, a second copy of the arcs costs too little to ask the user about.
_MOST_ARCS_KEPT_UNASKED = 2**24


class Solver:
    """Answers shortest-path queries on one graph, which it prepares once. It takes and gives the
    graph's labels; those of a graph without labels are its indices. Threads may share a solver, and
    take turns at it.

    On a graph with coordinates, sources and targets may be places, which then go by their ids.

    The graph may be a `Raster`. Its trees are surfaces, and take `directions` and `starting_costs`.

    In every query, vertices farther than `cutoff` count as unreached. `arcs` names the arcs taken,
    by their position in the input. `sums` adds up other columns along each path.
    """

    def __new__(cls, graph: object = None, *more: object, **options: object) -> "Solver":
        from .._raster.solver import RasterSolver  # which builds on this class

        return super().__new__(RasterSolver if isinstance(graph, Raster) else cls)

    def __init__(
        self,
        graph: Graph | Raster,
        *,
        backend: Literal["auto", "gpu", "cpu"] = "auto",
        device: int | None = None,
        reverse: bool = False,
        stream: int = 0,
        dtype: DTypeLike | None = None,
        hierarchy: Literal["auto", "on", "off"] = "auto",
        no_through: Vertices | None = None,
        keep_arcs: bool | None = None,
        device_memory: int | None = None,
    ) -> None:
        """
        `backend="auto"` takes the GPU, and without one warns and uses the CPU. A tiny graph stays
        on the CPU until a call is large, or has arrays on the GPU. `device` defaults to the graph's
        GPU, or 0. `reverse` follows arcs backwards, which gives distances *to* the sources.
        `stream` is a `cudaStream_t` that outlives the solver; 0 is the default stream.

        Distances are float64, with infinity where there is no path. `dtype="uint64"` gives those of
        integer weights exactly, and `dtype="float32"` adds float32 weights in their own type.

        `hierarchy` says whether the GPU adds shortcuts: by default, once the work justifies them. A
        path may start or end at a vertex in `no_through`, as at the graph's zones, but not pass it.
        `keep_arcs` costs a second copy of the arcs, which arcs, sums, loads and new weights need;
        by default, up to 2^24 are kept.

        `device_memory` is the most bytes to allocate on the GPU; by default, whatever is free. What
        does not fit stays on the host, with a `DeviceMemoryWarning`.
        """
        if not isinstance(graph, Graph | Raster):
            raise TypeError(
                f"a Solver needs a gpusssp.Graph or Raster, not {type(graph)}; "
                "read_graph, Graph.from_networkx and the like make one"
            )
        if device_memory is not None and not 0 < operator.index(device_memory) < 2**64:
            raise InputError(f"device_memory must be a positive number of bytes: {device_memory}")
        self._labels, self._is_reversed = graph._labels, bool(reverse)
        barred = self._many(() if no_through is None else no_through, "no_through").tolist()
        options = _core.SolverOptions()
        options.backend = choose(_core.Backend, backend, "backend")
        options.hierarchy = choose(_core.Hierarchy, hierarchy, "hierarchy")
        options.device = (graph.device or 0) if device is None else device
        options.reverse, options.device_memory = bool(reverse), device_memory
        options.no_through = barred
        self._session = self._open(graph, options, keep_arcs, dtype, stream)

    def _open(
        self,
        graph: Array,
        options: _core.SolverOptions,
        keep_arcs: bool | None,
        dtype: DTypeLike | None,
        stream: int,
    ) -> Session:
        is_small = graph.arc_count <= _MOST_ARCS_KEPT_UNASKED
        options.keep_arcs = is_small if keep_arcs is None else bool(keep_arcs)
        zones = () if graph._zones is None else graph._zones.tolist()
        options.no_through = sorted({*options.no_through, *zones})
        return Session(graph, options, dtype, stream)

    @property
    def vertex_count(self) -> int:
        return self._labels.count

    @property
    def backend(self) -> str:
        """Where the solver runs by now: "gpu" or "cpu"."""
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
        """The type of every array of distances."""
        return self._session.dtype

    @property
    def unreached(self) -> float:
        """What such an array holds where there is no path: infinity, or 2^64 - 1 for integers."""
        return _distances.unreached(self.dtype)

    def set_weights(self, weights: Array = None, *, closed: Array = None) -> None:
        """New weights, closures or both, on the host or the GPU. Each has a value for every arc in
        the input's order, or two: forward and backward.

        `weights` may be the name of a column; infinity closes an arc. `closed` is a mask, and holds
        until the next one; False, or a call with no argument, lifts it. After an error, nothing has
        changed.
        """
        self._session.set_weights(weights, closed)

    def solve(
        self,
        source: Hashable,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Tree:
        """The distances from one source to every vertex."""
        labels, ids = self._source(source)
        return self._trees(labels, predecessors, arcs, sums, cutoff).one(ids)

    def solve_each(
        self,
        sources: Vertices,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Iterator[Tree]:
        """One tree per source, in order. They are solved in batches as the iterator advances."""
        labels, ids = self._sources(sources)
        return self._trees(labels, predecessors, arcs, sums, cutoff).each(ids, progress)

    def solve_nearest(
        self,
        sources: Vertices,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Tree:
        """One search from all sources at once, which also finds each vertex's nearest source."""
        labels, ids = self._sources(sources)
        return self._trees(labels, predecessors, arcs, sums, cutoff).one(ids, Pairing.nearest)

    def solve_into(
        self,
        source: Hashable,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
        indices: bool = False,
    ) -> Summary:
        """Fills the given arrays of shape (vertex_count,), on the host or the solver's GPU.

        Distances are float64, or uint64 for integer weights, or float32 for float32 weights.
        Vertices are uint32: labels, or with `indices` their positions in `graph.labels`. Signed
        integers of the same width do too, and then hold -1 for unreached and for no vertex.
        """
        (labels, ids), arrays = self._source(source), (distances, predecessors, None)
        query = {"cutoff": cutoff, "places": labels.places}
        return fill_trees(self._session, ids, (), arrays, indices, **query)[0]

    def solve_each_into(
        self,
        sources: Vertices,
        *,
        distances: Array = None,
        predecessors: Array = None,
        cutoff: float | None = None,
        indices: bool = False,
        progress: Progress = False,
    ) -> list[Summary]:
        """As `solve_into`, with a row per source. With no array, only the totals leave the GPU."""
        (labels, ids), arrays = self._sources(sources), (distances, predecessors, None)
        query = {"cutoff": cutoff, "progress": progress, "places": labels.places}
        return fill_trees(self._session, ids, (len(ids),), arrays, indices, **query)

    def solve_nearest_into(
        self,
        sources: Vertices,
        *,
        distances: Array = None,
        predecessors: Array = None,
        nearest_sources: Array = None,
        cutoff: float | None = None,
        indices: bool = False,
    ) -> Summary:
        """As `solve_into`, for one search from all sources at once."""
        (labels, ids), arrays = self._sources(sources), (distances, predecessors, nearest_sources)
        query = {"cutoff": cutoff, "pairing": Pairing.nearest, "places": labels.places}
        return fill_trees(self._session, ids, (), arrays, indices, **query)[0]

    def route(
        self,
        source: Hashable,
        target: Hashable,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Route:
        """The distance and path to one target. The search ends once they are final."""
        labels, (source, target) = self._with_places(source, target)
        ids = labels.find_one(source, "source")
        return self._routes_to(labels, ids, target, arcs, sums=sums, cutoff=cutoff)[0]

    def route_each(
        self,
        sources: Vertices,
        target: Hashable,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> list[Route]:
        """One route per source, in order."""
        labels, (given, target) = self._with_places(sources, target)
        query = {"sums": sums, "cutoff": cutoff, "progress": progress}
        return self._routes_to(labels, labels.find(given, "sources"), target, arcs, **query)

    def route_nearest(
        self,
        sources: Vertices,
        target: Hashable,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
    ) -> Route:
        """The route from whichever source is nearest to the target."""
        labels, (given, target) = self._with_places(sources, target)
        query = {"sums": sums, "cutoff": cutoff, "pairing": Pairing.nearest}
        return self._routes_to(labels, labels.find(given, "sources"), target, arcs, **query)[0]

    def distance_matrix(
        self,
        sources: Vertices,
        targets: Vertices | None = None,
        *,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> NDArray[Any]:
        """A row for each source, and a column for each target or else for every vertex."""
        if targets is not None:
            return self.matrix(sources, targets, cutoff=cutoff, progress=progress).distances
        labels, rows = self._sources(sources)
        matrix = _arrays.allocate_result((len(rows), self.vertex_count), self.dtype)
        self._session.fill(
            rows, (matrix, None, None), cutoff=cutoff, progress=progress, places=labels.places
        )
        return matrix

    def pair_distances(
        self, pairs: Iterable[Any], *, cutoff: float | None = None, progress: Progress = False
    ) -> NDArray[Any]:
        """A distance for each (source, target). Pairs with the same source share a search."""
        return self.pairs(*two_columns(pairs), cutoff=cutoff, progress=progress).distances

    def matrix(
        self,
        sources: Vertices,
        targets: Vertices,
        *,
        cutoff: float | None = None,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Matrix:
        """The distances and sums from each source to each target."""
        labels, given = self._with_places(sources, targets)
        rows, columns = map(labels.find, given, ("sources", "targets"))
        found = self._session.ask(
            rows, targets=columns, sums=sums, cutoff=cutoff, progress=progress, places=labels.places
        )
        shape = len(rows), len(columns)
        return Matrix(
            labels.take(rows),
            labels.take(columns),
            self._distances(found).reshape(shape),
            {name: column.reshape(shape) for name, column in found["sums"].items()},
            labels.places,
        )

    def pairs(
        self,
        sources: Vertices,
        targets: Vertices,
        *,
        cutoff: float | None = None,
        paths: bool = False,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Pairs:
        """From each source to the target beside it."""
        labels, given = self._with_places(sources, targets)
        given = side_by_side(sources=given[0], targets=given[1])
        starts, ends = map(labels.find, given, ("sources", "targets"))
        if len(starts) != len(ends):
            raise InputError(f"there are {len(starts)} sources but {len(ends)} targets")
        found = self._session.ask(
            starts,
            targets=ends,
            pairing=Pairing.pairs,
            paths=bool(paths or arcs),
            arcs=arcs or (paths and self._session.knows_bends),
            sums=sums,
            cutoff=cutoff,
            progress=progress,
            places=labels.places,
        )
        # While the distances are exact.
        routes = self._routes(labels, found, arcs) if paths or arcs else None
        ids = labels.take(starts), labels.take(ends)
        return Pairs(*ids, self._distances(found), found["sums"], routes, labels.places)

    def catchments(
        self,
        sources: Vertices,
        cutoff: float | None,
        *,
        sums: Sums = (),
        progress: Progress = False,
    ) -> Catchments:
        """Only what each source reaches, in memory proportional to that."""
        labels, ids = self._sources(sources)
        found = self._session.ask(
            ids,
            reached_only=True,
            sums=sums,
            cutoff=cutoff,
            progress=progress,
            places=labels.places,
        )
        rows = found["offsets"].view(np.int64), found["vertices"], self._distances(found)
        return Catchments(labels.take(ids), *rows, found["sums"], labels)

    def totals(
        self,
        sources: Vertices,
        values: ArrayLike | Mapping[Any, float],
        cutoff: float | Sequence[float] | None,
        *,
        decay: DecayName | Sequence[DecayName] | None = None,
        rate: float | None = None,
        progress: Progress = False,
    ) -> NDArray[np.float64]:
        """For each source, the sum of `values` over the vertices that it reaches.

        `values` is an array in the order of `graph.labels`, or a dictionary or pandas Series by
        label. There a vertex that is left out has none, and one that is repeated has the sum.

        With a `decay`, a vertex at the distance d adds a share of its value: "linear" 1 - d /
        cutoff; "exponential" exp(-d / cutoff), or exp(-d * rate); "inverse" 1 / d, but nothing at
        zero; "distance" d.

        Values in several columns, a list of cutoffs and a list of decays each give the result one
        more axis, in that order. All share one search from each source.
        """
        labels, ids = self._sources(sources)
        return find_totals(self._session, ids, labels.places, values, cutoff, decay, rate, progress)

    def betweenness(
        self,
        sources: Vertices | None = None,
        targets: Vertices | None = None,
        *,
        source_weights: ArrayLike | Mapping[Any, float] | None = None,
        target_weights: ArrayLike | Mapping[Any, float] | None = None,
        sample: int | None = None,
        seed: int = 0,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> Betweenness:
        """How many shortest paths pass each vertex and each arc; by default, between all vertices.

        A pair counts as 1, or as the product of its two weights, which are given as the values of
        `totals` are. Its shortest paths share that equally. `sample` estimates the result from so
        many of the sources, drawn by `seed`.
        """
        return count_paths(
            self._session,
            sources,
            targets,
            source_weights=source_weights,
            target_weights=target_weights,
            sample=sample,
            seed=seed,
            cutoff=cutoff,
            progress=progress,
        )

    def k_nearest(self, sources: Vertices, k: int, *, cutoff: float | None = None) -> KNearest:
        """Each vertex's `k` nearest sources. Two at one vertex count as two."""
        if not 0 < operator.index(k) < 2**32:
            raise InputError(f"k must be 1 or more, not {k}")
        labels, ids = self._sources(sources)
        found = self._session.ask(
            ids, pairing=Pairing.nearest, k_nearest=int(k), cutoff=cutoff, places=labels.places
        )
        nearest = found["nearest_sources"].reshape(-1, k)
        return KNearest(nearest, self._distances(found).reshape(-1, k), labels)

    def loads(
        self,
        origins: Vertices,
        destinations: Vertices,
        demand: ArrayLike,
        *,
        cutoff: float | None = None,
        progress: Progress = False,
    ) -> Loads:
        """Sends demand along shortest paths, and gives the amount that each arc carries.

        `demand` is a matrix of origins by destinations, or has an amount for each origin and the
        destination beside it. A pandas object goes by its labels. Demand without a path gets a
        warning.
        """
        labels, given = self._with_places(origins, destinations)
        starts, ends, amounts = demand_between(labels, given[0], given[1], demand)
        found = self._session.ask(
            starts,
            targets=ends,
            pairing=Pairing.each if amounts.ndim == 2 else Pairing.pairs,
            distances=False,
            demand=amounts.reshape(-1),
            places=labels.places,
            cutoff=cutoff,
            progress=progress,
        )
        graph, unserved = self._session.graph, found["unserved"].astype(np.int64)
        loads = found["loads"] if amounts.size > 0 else np.zeros(len(graph._arcs))
        sides = found["each_way"].reshape(-1, 2)
        if len(sides) == 0:  # no row leads backward
            sides = np.zeros((len(loads), 2))
            sides[:, 0] = loads
        return Loads(
            loads, sides, unserved, mention_unserved(amounts, unserved), graph, labels.places
        )

    def assign(
        self,
        origins: Vertices | None = None,
        destinations: Vertices | None = None,
        demand: ArrayLike | None = None,
        *,
        classes: Mapping[Any, TrafficClass] | None = None,
        capacity: ArrayLike | None = None,
        alpha: ArrayLike | None = None,
        beta: ArrayLike | None = None,
        fixed_cost: ArrayLike | None = None,
        gap: float = 1e-5,
        max_iterations: int = 10_000,
        start: Equilibrium | None = None,
        select: ArrayLike | Mapping[Any, ArrayLike] | None = None,
        progress: GapProgress = False,
    ) -> Equilibrium:
        """User equilibrium, for demand as in `loads` or for several named `classes`.

        An arc costs weight * (1 + alpha * (load / capacity) ** beta) + fixed_cost, under the
        weights and closures in force, which stay as they are. Each of the four is a number, a
        column's name or an array. The first three default to the graph's columns, and then alpha
        and beta to 0.15 and 4.

        It ends at the relative `gap`, or raises `GapNotReached`. `start` is an earlier result to go
        on from. `select` lists the arcs whose users are to be told, or names several such
        lists or masks.
        """
        if not isinstance(classes, Mapping | None):
            raise TypeError("classes must be a dictionary from a name to a TrafficClass")
        given = dict(classes or {})
        if origins is not None and destinations is not None and demand is not None and not given:
            given = {None: TrafficClass(origins, destinations, demand)}
        elif not given or any(each is not None for each in (origins, destinations, demand)):
            raise TypeError("assign takes either origins, destinations and demand, or classes")
        return find_equilibrium(
            self._session,
            given,
            {"capacity": capacity, "alpha": alpha, "beta": beta, "fixed_cost": fixed_cost},
            gap=gap,
            max_iterations=max_iterations,
            start=start,
            select=select,
            progress=progress,
        )

    def read_demand(
        self, path: vertex_files.Path, **reading: "Unpack[vertex_files.FileOptions]"
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
        """The arguments of `loads`, from a TNTP trip table or from rows of origin, destination and
        amount, which take `columns`, `encoding`, `decimal` and `comments` as `read_graph` does."""
        if str(path).lower().endswith(".omx") and not reading:
            return self.read_omx(path)
        origins, destinations, amounts = vertex_files.read_demand(path, self._labels, reading)
        return self._labels.take(origins), self._labels.take(destinations), amounts

    def read_omx(
        self,
        path: vertex_files.Path,
        matrix: str | None = None,
        zones: str | Vertices | None = None,
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
        """The same from an OMX file, which needs the `openmatrix` package. `zones` is the name of
        one of its mappings, or the labels in the matrix's order. If the file has but one matrix or
        mapping, that needs no name."""
        indices, demand = read_omx(path, self._labels, matrix, zones)
        return self._labels.take(indices), self._labels.take(indices), demand

    def _with_places(self, *given: Array) -> tuple[Labels, list[Any]]:
        """The labels that go with a query's sources and targets, and those, with places snapped."""
        if not any(map(holds_places, given)):
            return self._labels, list(given)
        graph, snapped = self._session.graph, dict[int, Places]()
        for each in filter(holds_places, given):
            # Places may come from another graph, whose arcs mean nothing here.
            limit = each._max_metres if isinstance(each, Places) else _core.default_max_snap_metres
            snapped[id(each)] = snapped.get(id(each)) or graph.snap(each, max_metres=limit)
        self._session.admit_places()
        labels = WithPlaces(self._labels, list(snapped.values()))
        return labels, [snapped.get(id(each), each) for each in given]

    def _source(self, source: Hashable) -> tuple[Labels, NDArray[np.uint32]]:
        labels, (source,) = self._with_places(source)
        return labels, labels.find_one(source, "source")

    def _sources(self, sources: Vertices) -> tuple[Labels, NDArray[np.uint32]]:
        labels, (given,) = self._with_places(sources)
        return labels, labels.find(given, "sources")

    def _many(self, vertices: Vertices, name: str) -> NDArray[np.uint32]:
        return self._labels.find(vertices, name)

    def _distances(self, found: Found) -> NDArray[Any]:
        return _distances.convert_in_place(found["distances"], self.dtype)

    def _trees(
        self, labels: Labels, predecessors: bool, arcs: bool, sums: Sums, cutoff: float | None
    ) -> TreeQuery:
        columns = self._session.resolve(sums)
        return TreeQuery(self._session, labels, bool(predecessors or arcs), arcs, columns, cutoff)

    def _routes_to(
        self,
        labels: Labels,
        sources: NDArray[np.uint32],
        target: Hashable,
        arcs: bool,
        **query: Array,
    ) -> list[Route]:
        query |= {"targets": labels.find_one(target, "target"), "places": labels.places}
        found = self._session.ask(
            sources, paths=True, arcs=arcs or self._session.knows_bends, **query
        )
        return self._routes(labels, found, arcs)[:]

    def _routes(self, labels: Labels, found: Found, arcs: bool) -> Routes:
        needs_course = labels.places is not None or self._session.knows_bends
        return Routes(labels, found, arcs, self._is_reversed if needs_course else None)
