"""What `Solver(raster)` makes. Only queries with a value for each cell differ from a graph's."""

import copy
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .._arrays import Array
from .._core import InputError, Pairing
from .._options import Progress, listening
from .._results import Route, Summary
from .._solving.session import Sums
from .._solving.solver import Solver, Vertices
from .._solving.trees import require_fillable, summaries
from .._values import as_doubles, side_by_side
from .cells import Cells, on_host
from .results import KNearestOfCells, Surface
from .session import RasterSession, refuse

_FILLABLE = {
    "distances": ("float64",),
    "predecessors": ("uint32", "int32"),
    "nearest_sources": ("uint32", "int32"),
    "directions": ("uint8",),
}


def _refusal(name: str) -> Array:
    def refusing(*arguments: Array, **options: Array) -> None:
        raise InputError(f"a raster has no arcs, and so no {name}")

    return refusing


class RasterSolver(Solver):
    """A `Solver` of a raster. Several sources or targets are a list of cells, a mask, or a raster
    of positive labels. `starting_costs` has a value for each source, or for each cell."""

    _labels: Cells
    _session: RasterSession

    set_weights = _refusal("set_weights; make a solver of the new costs")
    loads = _refusal("loads")
    betweenness = _refusal("betweenness")
    assign = _refusal("equilibrium")

    def solve(
        self,
        source: Hashable,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        directions: bool = False,
    ) -> Surface:
        """The cost from one cell to every other. `directions` adds the way back."""
        wanted = self._wanted(predecessors, directions, arcs, sums)
        return self._surface(self._source(source)[1], wanted, cutoff=cutoff)

    def solve_each(
        self,
        sources: Vertices,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        progress: Progress = False,
        directions: bool = False,
    ) -> Iterator[Surface]:
        ids = self._many(sources, "sources")
        wanted = self._wanted(predecessors, directions, arcs, sums)

        def surfaces() -> Iterator[Surface]:
            with listening(progress) as listener:
                for row in range(len(ids)):
                    surface = self._surface(ids[[row]], wanted, cutoff=cutoff)
                    if listener is not None:
                        listener(row + 1, len(ids))
                    yield surface

        return surfaces()

    def solve_nearest(
        self,
        sources: Vertices,
        *,
        predecessors: bool = False,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        directions: bool = False,
        starting_costs: Array = None,
    ) -> Surface:
        ids, labels = self._labels.find_labelled(sources, "sources")
        wanted = self._wanted(predecessors, directions, arcs, sums) | {"nearest_sources"}
        query = self._from_all(sources, ids, starting_costs)
        return self._surface(ids, wanted, labels, cutoff=cutoff, **query)

    def solve_into(
        self,
        source: Hashable,
        *,
        cutoff: float | None = None,
        indices: bool = True,
        **arrays: Array,
    ) -> Summary:
        """Fills `distances`, `directions` and `predecessors`, which have the raster's shape and lie
        on the host or the solver's GPU. In these a cell is its number in C's order."""
        return self._fill(self._source(source)[1], (), arrays, cutoff=cutoff)[0]

    def solve_each_into(
        self,
        sources: Vertices,
        *,
        cutoff: float | None = None,
        indices: bool = True,
        progress: Progress = False,
        **arrays: Array,
    ) -> list[Summary]:
        ids = self._many(sources, "sources")
        return self._fill(ids, (len(ids),), arrays, cutoff=cutoff, progress=progress)

    def solve_nearest_into(
        self,
        sources: Vertices,
        *,
        cutoff: float | None = None,
        indices: bool = True,
        starting_costs: Array = None,
        **arrays: Array,
    ) -> Summary:
        ids = self._many(sources, "sources")
        query = self._from_all(sources, ids, starting_costs)
        return self._fill(ids, (), arrays, cutoff=cutoff, **query)[0]

    def route_nearest(
        self,
        sources: Vertices,
        target: Hashable,
        *,
        cutoff: float | None = None,
        arcs: bool = False,
        sums: Sums = (),
        starting_costs: Array = None,
    ) -> Route:
        ids = self._many(sources, "sources")
        query = self._from_all(sources, ids, starting_costs)
        query |= {"sums": sums, "cutoff": cutoff}
        return self._routes_to(self._labels, ids, target, arcs, **query)[0]

    def distance_matrix(
        self, sources: Vertices, targets: Vertices | None = None, **options: Array
    ) -> NDArray[Any]:
        """Without targets, each source's row has the raster's shape."""
        matrix = super().distance_matrix(sources, targets, **options)
        return matrix.reshape(len(matrix), *self._labels.shape) if targets is None else matrix

    def totals(
        self, sources: Vertices, values: Array, cutoff: Array, **options: Array
    ) -> NDArray[np.float64]:
        """`values` has the raster's shape. A cell that is NaN, masked or nodata has none."""
        amounts = self._labels.flat(values, "values")
        return super().totals(sources, np.where(np.isnan(amounts), 0, amounts), cutoff, **options)

    def k_nearest(
        self, sources: Vertices, k: int, *, cutoff: float | None = None
    ) -> KNearestOfCells:
        """Each cell that is a source counts as one, whatever its label."""
        ids, labels = self._labels.find_labelled(sources, "sources")
        rows = super().k_nearest(self._labels.take(ids), k, cutoff=cutoff)
        indices, distances = (
            self._labels.lay_out(rows.indices, "source"),
            self._labels.lay_out(rows.distances, "distance"),
        )
        return KNearestOfCells(indices, distances, self._labels, ids, labels)

    def _open(
        self,
        graph: Array,
        options: _core.SolverOptions,
        keep_arcs: bool | None,
        dtype: DTypeLike | None,
        stream: int,
    ) -> RasterSession:
        if np.dtype(dtype or np.float64) != np.float64:
            raise InputError(f"a raster's distances are float64, not {np.dtype(dtype)}")
        options.keep_arcs = bool(keep_arcs)
        return RasterSession(graph, options, stream)

    def _with_places(self, *given: Array) -> tuple[Cells, list[Any]]:
        """A table is a list of cells here."""
        return self._labels, list(given)

    def _wanted(self, predecessors: bool, directions: bool, arcs: bool, sums: Sums) -> set[str]:
        self._session.resolve(sums)
        if arcs:
            refuse("arcs")
        asked = {"predecessors": predecessors, "directions": directions or predecessors}
        return {"distances", *(name for name, is_asked in asked.items() if is_asked)}

    def _from_all(
        self, given: Vertices, sources: NDArray[np.uint32], starting_costs: Array
    ) -> dict[str, Any]:
        if starting_costs is None:
            return {"pairing": Pairing.nearest}
        if np.ndim(starting_costs) > 1:
            starting_costs = self._labels.flat(starting_costs, "starting_costs", np.nan)[sources]
        else:
            starting_costs = side_by_side(sources=given, starting_costs=starting_costs)[1]
        starts = as_doubles(on_host(starting_costs), "starting_costs")
        if starts.shape != sources.shape:
            raise InputError(f"there are {starts.size} starting_costs for {len(sources)} sources")
        return {"pairing": Pairing.nearest, "starting_costs": starts}

    def _surface(
        self,
        sources: NDArray[np.uint32],
        wanted: set[str],
        labels: NDArray[Any] | None = None,
        **query: Array,
    ) -> Surface:
        cells = self._labels
        flat = {name: np.empty(cells.count, _FILLABLE[name][0]) for name in wanted}
        found = self._session.fill(sources, tuple(map(flat.get, _FILLABLE)), **query)
        shaped = {name: cells.lay_out(array, name[:-1]) for name, array in flat.items()}
        return Surface(
            distances=shaped["distances"],
            summary=summaries(found)[0],
            source_indices=sources,
            predecessor_indices=shaped.get("predecessors"),
            nearest_source_indices=shaped.get("nearest_sources"),
            arcs=None,
            sums={},
            directions=shaped.get("directions"),
            _labels=cells,
            _steps=self._session.raster.steps,
            _source_labels=labels,
            _starting_costs=copy.copy(query.get("starting_costs")),
        )

    def _fill(
        self,
        sources: NDArray[np.uint32],
        rows: tuple[int, ...],
        arrays: dict[str, Array],
        **query: Array,
    ) -> list[Summary]:
        for name, array in arrays.items():
            if name not in _FILLABLE:
                raise TypeError(f"{name} is none of {', '.join(_FILLABLE)}")
            signed = () if self._labels.count <= 2**31 else ("int32",)
            dtypes = tuple(dtype for dtype in _FILLABLE[name] if dtype not in signed)
            require_fillable(self._session, array, name, dtypes, rows + self._labels.shape)
        return summaries(self._session.fill(sources, tuple(map(arrays.get, _FILLABLE)), **query))
