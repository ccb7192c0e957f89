"""Pictures of rasters."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Array
from .._core import InputError
from .._results import Route, require_own
from .._style import ROUTE, SOURCES, band_limits, new_axes
from .cells import on_host
from .raster import Raster
from .results import Surface

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More cells than this along an axis would not show, and Matplotlib copies them several times.
_MOST_PIXELS = 4096
_MOST_MARKED_SOURCES = 200


class RasterPicture:
    def __init__(self, raster: Raster, ax: "Axes | None") -> None:
        if len(raster.shape) != 2:
            raise InputError("only a raster of two dimensions can be drawn")
        self._cells, self.ax = raster._labels, ax or new_axes()
        self._shown = tuple(slice(0, side, -(-side // _MOST_PIXELS)) for side in raster.shape)
        axes = self._cells.axes
        self._is_turned = axes is not None and axes.dims[0] in ("x", "lon", "longitude")
        halves = np.divide((1, 1) if axes is None else axes.steps(), 2)
        first, last = map(np.array, self._cells.take(np.array([0, self._cells.count - 1])))
        xs, ys = self._xy(list(np.column_stack((first - halves, last + halves))))
        self._extent = xs[0], xs[1], ys[1], ys[0]
        self._aspect = raster.spacing[0] / raster.spacing[1] if axes is None else 1
        self._image(self._costs(raster), cmap="Greys", alpha=0.6)
        if axes is not None:  # north is up, in whichever order the rows come
            self.ax.set(xlim=sorted(xs), ylim=sorted(ys))

    def add(self, result: object, bands: Sequence[float] | None) -> None:
        if isinstance(result, Route):
            self._route(result)
        elif isinstance(result, Surface):
            self._surface(result, bands)
        else:
            raise TypeError(f"can draw a route or a surface, not {type(result).__name__}")

    def _route(self, route: Route) -> None:
        if route.path:
            self.ax.plot(*self._points(self._cells.find(route.path, "the route")), **ROUTE)

    def _surface(self, surface: Surface, bands: Sequence[float] | None) -> None:
        from matplotlib.colors import BoundaryNorm

        require_own(surface._labels.count, self._cells.count)
        distances = self._sample(surface.distances)
        if bands is None:
            shown, norm = np.ma.masked_invalid(distances), None
        else:
            limits = band_limits(bands)
            shown = np.ma.masked_where(distances > limits[-1], np.nextafter(distances, 0))
            norm = BoundaryNorm(limits, 256)
        image = self._image(shown, cmap="viridis", norm=norm, alpha=0.85)
        self.ax.figure.colorbar(image, ax=self.ax, label="distance", shrink=0.7)
        if len(surface.source_indices) <= _MOST_MARKED_SOURCES:
            self.ax.scatter(*self._points(surface.source_indices), **SOURCES)

    def _costs(self, raster: Raster) -> NDArray[Any]:
        """Barriers are the darkest."""
        costs = on_host(raster._costs[self._shown])
        is_open = np.isfinite(costs) & (costs >= 0) & (costs != raster._nodata)
        if raster._mask is not None:
            is_open &= on_host(raster._mask[self._shown]) == 0
        high = float(np.quantile(costs[is_open].astype(float), 0.98)) if is_open.any() else 0
        return np.where(is_open, np.minimum(costs, high), 2 * high or 1)

    def _sample(self, array: Array) -> NDArray[Any]:
        return np.asarray(array).reshape(self._cells.shape)[self._shown]

    def _xy(self, columns: list[NDArray[Any]]) -> list[NDArray[Any]]:
        return columns if self._is_turned else columns[::-1]

    def _points(self, vertices: NDArray[np.uint32]) -> list[NDArray[Any]]:
        return self._xy(self._cells.columns(vertices))

    def _image(self, values: NDArray[Any], **style: Array) -> Array:
        upright = values.T if self._is_turned else values
        return self.ax.imshow(
            upright, origin="upper", extent=self._extent, aspect=self._aspect, **style
        )
