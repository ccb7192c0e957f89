"""Pictures, with Matplotlib, which is imported only when one is asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._arrays import NO_VERTEX
from ._bulk_results import Loads
from ._core import InputError
from ._graph import Graph
from ._results import LabelledTree, Route, Tree, require_own

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection

_STREETS = "#d0d0d0"
_ROUTE = "#111111"
_LOADS = "#c2410c"
# Tableau's colours without its grey, which could be taken for a street that nothing reaches.
_CATCHMENTS = ("blue", "orange", "green", "red", "purple", "brown", "pink", "olive", "cyan")
_WIDEST_LOAD = 6


def draw(
    graph: Graph,
    *results: Route | Tree | LabelledTree | Loads,
    bands: Sequence[float] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draws a graph that has coordinates, with the results on top in their order.

    A route is a line, and loads are lines as wide as they are heavy. A tree of `solve_nearest` has
    a colour for each source's catchment, and any other tree is coloured by distance. `bands`, such
    as [5, 10, 15], colours either by steps of distance, and leaves out what lies beyond.
    """

    picture = _Picture(graph, ax)
    picture.lines(np.arange(graph.arc_count), color=_STREETS, linewidth=0.5)
    for result in results:
        if isinstance(result, Route):
            picture.route(result)
        elif isinstance(result, Loads):
            picture.loads(result)
        elif isinstance(result, Tree | LabelledTree):
            picture.tree(result if isinstance(result, Tree) else result.by_index, bands)
        else:
            raise TypeError(f"can draw a route, a tree or loads, not {type(result).__name__}")
    return picture.ax


class _Picture:
    def __init__(self, graph: Graph, ax: "Axes | None") -> None:
        self._graph = graph
        self._places = graph._require_coordinates()
        self._tails, self._heads = graph._slot_ends(np.arange(graph.arc_count))
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(layout="constrained")[1]
            ax.set_axis_off()
        self.ax = ax
        ax.set_aspect(_aspect(self._places))

    def lines(self, slots: NDArray[Any], **style: _arrays.Array) -> "LineCollection":
        from matplotlib.collections import LineCollection

        ends = self._places[np.column_stack((self._tails[slots], self._heads[slots]))]
        lines = LineCollection(list(ends), capstyle="round", zorder=2, **style)
        self.ax.add_collection(lines)
        self.ax.autoscale_view()
        return lines

    def route(self, route: Route) -> None:
        x, y = self._places[self._graph.indices_of(route.labels)].T
        if len(x) > 0:
            self.ax.plot(x, y, color=_ROUTE, linewidth=2, marker="o", markevery=[0, -1], zorder=3)

    def loads(self, loads: Loads) -> None:
        require_own(len(loads._by_slot), self._graph.arc_count)
        slots = np.flatnonzero(loads._by_slot)
        if len(slots) > 0:
            widths = _WIDEST_LOAD * loads._by_slot[slots] / loads._by_slot.max()
            self.lines(slots, color=_LOADS, linewidths=np.maximum(widths, 0.3))

    def tree(self, tree: Tree, bands: Sequence[float] | None) -> None:
        require_own(len(tree.distances), self._graph.vertex_count)
        if bands is None and tree.nearest_sources is not None:
            self._catchments(tree.nearest_sources, tree.sources)
        else:
            self._distances(_arrays.as_reals(tree.distances), bands)
        x, y = self._places[tree.sources].T
        self.ax.scatter(x, y, s=40, facecolor="white", edgecolor="black", zorder=4)

    def _catchments(self, nearest: NDArray[np.uint32], sources: NDArray[np.uint32]) -> None:
        from matplotlib.colors import to_rgba_array

        owners = nearest[self._tails]
        slots = np.flatnonzero((owners == nearest[self._heads]) & (owners != NO_VERTEX))
        palette = to_rgba_array([f"tab:{name}" for name in _CATCHMENTS])
        ranks = np.searchsorted(np.unique(sources), owners[slots])
        self.lines(slots, colors=palette[ranks % len(palette)], linewidth=1)

    def _distances(self, distances: NDArray[Any], bands: Sequence[float] | None) -> None:
        from matplotlib.colors import BoundaryNorm

        farther = np.maximum(distances[self._tails], distances[self._heads])
        if bands is None:
            slots, norm = np.flatnonzero(np.isfinite(farther)), None
        else:
            limits = np.array([0, *bands], np.float64)
            if len(limits) < 2 or not (np.all(np.diff(limits) > 0) and np.isfinite(limits[-1])):
                raise InputError(f"bands must be finite, above zero and rising, not {list(bands)}")
            slots, norm = np.flatnonzero(farther <= limits[-1]), BoundaryNorm(limits, 256)
            farther = np.nextafter(farther.astype(np.float64), 0)  # a band includes its limit
        lines = self.lines(slots, array=farther[slots], cmap="viridis", norm=norm, linewidth=1)
        self.ax.figure.colorbar(lines, ax=self.ax, label="distance", shrink=0.7)


def _aspect(places: NDArray[np.float64]) -> float:
    """Degrees of longitude shrink towards the poles. Coordinates count as degrees if they could be,
    and span less than their distance from zero, which rules out a plan drawn from the origin."""
    low, high = places.min(axis=0), places.max(axis=0)
    middle = (low[1] + high[1]) / 2
    could_be_degrees = np.all(np.abs(places) <= (180, 85))
    return (
        1 / np.cos(np.radians(middle)) if could_be_degrees and high[1] - low[1] < abs(middle) else 1
    )
