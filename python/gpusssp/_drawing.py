"""Pictures, with Matplotlib, which is imported only when one is asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import NO_VERTEX, Array
from ._bulk_results import Loads, Pairs
from ._core import InputError
from ._distances import as_reals
from ._graph import Graph
from ._raster.drawing import RasterPicture
from ._raster.raster import Raster
from ._results import Route, Tree, require_own
from ._streets.places import Places
from ._style import ROUTE, SOURCES, band_limits, new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection

_STREETS = "#d0d0d0"
_LOADS = "#c2410c"
_LOSSES = "#1d4ed8"
# Tableau's colours without its grey, which could be taken for a street that nothing reaches.
_CATCHMENTS = ("blue", "orange", "green", "red", "purple", "brown", "pink", "olive", "cyan")
_WIDEST_LOAD = 6
_PLACES: dict[str, Any] = SOURCES | {"s": 16}


def draw(
    graph: Graph | Raster,
    *results: Route | Pairs | Tree | Loads | Places,
    bands: Sequence[float] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draws a raster, or a graph that has coordinates, with the results on top in their order.

    A route is a line, and the paths of pairs, such as the legs of a tour, are lines of one colour.
    Loads are lines as wide as they are heavy, and places are dots. A tree of `solve_nearest` has a
    colour for each source's catchment, and any other tree is coloured by distance. `bands`, such as
    [5, 10, 15], colours either by steps of distance, and leaves out what lies beyond. A raster's
    surface is always coloured by distance.
    """
    picture = RasterPicture(graph, ax) if isinstance(graph, Raster) else _Picture(graph, ax)
    for result in results:
        picture.add(result, bands)
    return picture.ax


class _Picture:
    def __init__(self, graph: Graph, ax: "Axes | None") -> None:
        self._graph, self._located, self._tours = graph, graph._located(), 0
        if graph.device is not None:
            raise InputError("only a graph on the host can be drawn")
        is_open = graph._arcs.is_open()
        self._arcs, (self._tails, self._heads) = is_open.nonzero()[0], graph._arcs.ends_of(is_open)
        self.ax = ax or new_axes()
        self.ax.set_aspect(1 if graph._is_projected else _aspect(self._located.coordinates))
        self.lines(slice(None), color=_STREETS, linewidth=0.5)

    def add(self, result: object, bands: Sequence[float] | None) -> None:
        if isinstance(result, Route):
            self.route(result)
        elif isinstance(result, Pairs):
            self.pairs(result)
        elif isinstance(result, Places):
            self.ax.scatter(*result.points.T, **_PLACES)
        elif isinstance(result, Loads):
            self.loads(result)
        elif isinstance(result, Tree):
            self.tree(result, bands)
        else:
            raise TypeError(f"cannot draw a {type(result).__name__}")

    def lines(self, chosen: NDArray[Any] | slice, **style: Array) -> "LineCollection":
        return self._streets(self._tails[chosen], self._heads[chosen], self._arcs[chosen], **style)

    def _streets(
        self, tails: NDArray[Any], heads: NDArray[Any], arcs: NDArray[Any], **style: Array
    ) -> "LineCollection":
        ends = np.ascontiguousarray(np.column_stack((tails, heads)), np.uint32)
        offsets, points = self._located.shapes(None).lines_of(
            np.arange(0, ends.size + 1, 2), ends, arcs.repeat(2)
        )
        return self._add(np.split(points.reshape(-1, 2), offsets[1:])[:-1], **style)

    def _add(self, lines: list[NDArray[Any]], **style: Array) -> "LineCollection":
        from matplotlib.collections import LineCollection

        collection = LineCollection(lines, capstyle="round", zorder=2, **style)
        self.ax.add_collection(collection)
        self.ax.autoscale_view()
        return collection

    def _line_of(self, route: Route) -> NDArray[np.float64]:
        vertices, arcs = map(np.ascontiguousarray, route._course_in(self._graph._labels))
        shapes = self._located.shapes(route.places)
        return shapes.lines_of(np.array([0, len(vertices)]), vertices, arcs)[1].reshape(-1, 2)

    def route(self, route: Route) -> None:
        if route.path:
            self.ax.plot(*self._line_of(route).T, **ROUTE)

    def pairs(self, pairs: Pairs) -> None:
        if pairs.routes is None:
            raise InputError("these pairs have no paths; ask with paths=True")
        colour = f"tab:{_CATCHMENTS[self._tours % len(_CATCHMENTS)]}"
        self._add([self._line_of(each) for each in pairs.routes if each.path], color=colour)
        self._tours += 1

    def loads(self, loads: Loads) -> None:
        require_own(len(loads.arcs), len(self._graph._arcs))
        sizes = np.abs(loads.each_way)
        for is_used, color in ((loads.each_way > 0, _LOADS), (loads.each_way < 0, _LOSSES)):
            if is_used.any():
                widths = np.maximum(_WIDEST_LOAD * sizes[is_used] / sizes.max(), 0.3)
                tails, heads = self._graph._arcs.ends_of(is_used)
                self._streets(tails, heads, is_used.nonzero()[0], color=color, linewidths=widths)

    def tree(self, tree: Tree, bands: Sequence[float] | None) -> None:
        require_own(len(tree.distances), self._graph.vertex_count)
        if bands is None and tree.nearest_source_indices is not None:
            self._catchments(tree.nearest_source_indices, tree.source_indices)
        else:
            self._distances(as_reals(tree.distances), bands)
        places, vertices = tree.places, self._located.coordinates
        self.ax.scatter(
            *(vertices[tree.source_indices] if places is None else places.points).T, **SOURCES
        )

    def _catchments(self, nearest: NDArray[np.uint32], sources: NDArray[np.uint32]) -> None:
        from matplotlib.colors import to_rgba_array

        owners = nearest[self._tails]
        chosen = np.flatnonzero((owners == nearest[self._heads]) & (owners != NO_VERTEX))
        palette = to_rgba_array([f"tab:{name}" for name in _CATCHMENTS])
        ranks = np.searchsorted(np.unique(sources), owners[chosen])
        self.lines(chosen, colors=palette[ranks % len(palette)], linewidth=1)

    def _distances(self, distances: NDArray[Any], bands: Sequence[float] | None) -> None:
        from matplotlib.colors import BoundaryNorm

        farther = np.maximum(distances[self._tails], distances[self._heads])
        if bands is None:
            chosen, norm = np.flatnonzero(np.isfinite(farther)), None
        else:
            limits = band_limits(bands)
            chosen, norm = np.flatnonzero(farther <= limits[-1]), BoundaryNorm(limits, 256)
            farther = np.nextafter(farther.astype(np.float64), 0)  # a band includes its limit
        lines = self.lines(chosen, array=farther[chosen], cmap="viridis", norm=norm, linewidth=1)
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
