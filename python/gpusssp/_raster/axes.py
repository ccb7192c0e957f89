"""What an xarray DataArray knows beyond its values. xarray is imported only if it made one."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Array, gpu_of
from .._core import InputError

_NODATA = "_FillValue", "missing_value", "nodata"
_DEGREES = "lat", "lon", "latitude", "longitude"
_OWN_SPACING = "or pass spacing= to give the lengths yourself"


def is_data_array(array: Array) -> bool:
    return "xarray" in sys.modules and isinstance(array, sys.modules["xarray"].DataArray)


def nodata_of(array: Array) -> float | None:
    return next((float(array.attrs[name]) for name in _NODATA if name in array.attrs), None)


def _spare_dims(array: Array) -> list[Hashable]:
    """Such as the one band of a GeoTIFF."""
    if array.ndim > 2 and array.sizes.get("band", 1) > 1:
        raise InputError(
            f"the raster has {array.sizes['band']} bands; choose one with .sel(band=1)"
        )
    single = sorted((dim for dim in array.dims if array.sizes[dim] == 1), key=lambda d: d != "band")
    return single[: max(array.ndim - 2, 0)]


class Axes:
    """The names and coordinates of a raster's axes."""

    def __init__(self, array: Array) -> None:
        self._all_dims, self._full_shape = array.dims, array.shape
        self._coords = array.coords.to_dataset().coords
        self._encoding = {key: array.encoding[key] for key in {"grid_mapping"} & {*array.encoding}}
        spare = _spare_dims(array)
        self.dims = tuple(dim for dim in array.dims if dim not in spare)
        self.centres: list[NDArray[Any]] = [array[dim].to_numpy() for dim in self.dims]

    def values_of(self, array: Array, name: str) -> Array:
        """Those of a DataArray on the same cells, as they are stored, in the order of our axes."""
        array = array.squeeze([d for d in array.dims if d not in self.dims and array.sizes[d] == 1])
        if set(array.dims) != set(self.dims):
            raise InputError(f"{name} must have the dimensions {self.dims}, not {array.dims}")
        for dim, own in zip(self.dims, self.centres, strict=True):
            if dim in array.coords and not _are_alike(array[dim].to_numpy(), own):
                raise InputError(
                    f"{name} and the costs have different coordinates along {dim!r}; align them "
                    "with .reindex_like() or .rio.reproject_match()"
                )
        array = array.transpose(*self.dims)
        return array.to_numpy() if gpu_of(array.data) is None else array.data

    def spacing(self) -> list[float]:
        if self._is_in_degrees():
            raise InputError(
                "the raster's coordinates are degrees, which are no lengths; project it first, as "
                f"with .rio.reproject(costs.rio.estimate_utm_crs()), {_OWN_SPACING}"
            )
        is_mapped = any("crs_wkt" in coord.attrs for coord in self._coords.values())
        for dim, centres in zip(self.dims, self.centres, strict=True):
            if is_mapped and dim not in self._coords:
                raise InputError(
                    f"the map has no coordinates along {dim!r}, as a rotated one has none; project "
                    f"it first with .rio.reproject(costs.rio.crs), {_OWN_SPACING}"
                )
            if centres.dtype.kind not in "iuf" or not _is_even(centres):
                raise InputError(
                    f"the coordinates along {dim!r} are not evenly spaced numbers; resample the "
                    f"raster, {_OWN_SPACING}"
                )
        return [abs(step) for step in self.steps()]

    def steps(self) -> list[float]:
        """From one centre to the next. A single row is as high as its cells are wide."""
        steps = list(map(_step, self.centres))
        return [step or max(map(abs, steps)) or 1 for step in steps]

    def indices_of(self, points: NDArray[Any]) -> NDArray[np.int64]:
        """Of the cell in which each row of coordinates lies, or -1."""
        indices = np.empty(points.shape, np.int64)
        for axis, (centres, step) in enumerate(zip(self.centres, self.steps(), strict=True)):
            rising, at = centres * np.sign(step), points[:, axis] * np.sign(step)
            found = np.searchsorted((rising[:-1] + rising[1:]) / 2, at, side="right")
            is_inside = (at >= rising[0] - abs(step) / 2) & (at <= rising[-1] + abs(step) / 2)
            indices[:, axis] = np.where(is_inside, found, -1)
        return indices

    def wrap(self, values: NDArray[Any], name: str) -> Array:
        """One more axis, at the end, is for ranks."""
        import xarray

        ranks = values.shape[len(self.dims) :]
        dims = (*self._all_dims, *["rank"][: len(ranks)])
        array = xarray.DataArray(values.reshape(self._full_shape + ranks), self._coords, dims, name)
        array.encoding.update(self._encoding)
        return array

    def _is_in_degrees(self) -> bool:
        systems = (str(coord.attrs.get("crs_wkt", "")) for coord in self._coords.values())
        units = (
            self._coords[dim].attrs.get("units", "") for dim in self.dims if dim in self._coords
        )
        return (
            any("GEOG" in system and "PROJ" not in system for system in systems)
            or any(str(unit).startswith("degree") for unit in units)
            or any(str(dim).lower() in _DEGREES for dim in self.dims)
        )


def _step(centres: NDArray[Any]) -> float:
    if centres.dtype.kind not in "iuf":
        raise InputError(f"coordinates must be numbers, not {centres.dtype}; use .drop_vars()")
    return (float(centres[-1]) - float(centres[0])) / max(len(centres) - 1, 1)


def _is_even(centres: NDArray[Any]) -> bool:
    even = np.linspace(float(centres[0]), float(centres[-1]), len(centres))
    return _are_alike(even, centres) and (len(centres) == 1 or _step(centres) != 0)


def _are_alike(given: NDArray[Any], own: NDArray[Any]) -> bool:
    """Within a hundredth of a cell, or the rounding of their type."""
    slack = max(abs(_step(own)) / 100, *(float(np.spacing(abs(a).max())) for a in (given, own)))
    return given.shape == own.shape and np.allclose(given, own, rtol=0, atol=slack)
