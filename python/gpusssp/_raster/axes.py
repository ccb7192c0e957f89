"""What an xarray DataArray knows beyond its values. xarray is imported only if it made one."""

import functools
import math
import operator
import re
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Array, gpu_of
from .._core import InputError

_NODATA = "_FillValue", "missing_value", "nodata", "nodatavals"
_DEGREES = "lat", "lon", "long", "latitude", "longitude"
_DEGREE_SYSTEMS = re.compile(r"epsg:4326\b|longlat|latitude_longitude", re.IGNORECASE)
_OWN_SPACING = "or pass spacing= to give the lengths yourself"


def is_data_array(array: Array) -> bool:
    return "xarray" in sys.modules and isinstance(array, sys.modules["xarray"].DataArray)


def nodata_of(array: Array) -> set[float]:
    """A comparison keeps the attributes of what it compared, so a mask has none of its own."""
    named = () if array.dtype == bool else (array.attrs.get(name) for name in _NODATA)
    numbers = (np.asarray(each, np.float64).reshape(-1).tolist() for each in named)
    return {number for each in numbers for number in each if not math.isnan(number)}


def scaling_of(array: Array) -> tuple[float, float] | None:
    """A file may hold integers that stand for reals."""
    scaling = array.attrs.get("scale_factor", 1), array.attrs.get("add_offset", 0)
    if scaling == (1, 0) or array.dtype == bool:
        return None
    # Arithmetic keeps the attributes, and drops only the encoding.
    if array.dtype.kind == "f" and not {"dtype", "rasterio_dtype"} & {*array.encoding}:
        raise InputError(
            "it is unclear whether the array's scale_factor and add_offset still hold, as it was "
            "computed from a file; open that with mask_and_scale=True, or use .drop_attrs()"
        )
    return scaling


def is_among(values: Array, nodata: set[float]) -> Array:
    """Each number counts as the type of the values holds it."""
    with np.errstate(over="ignore"):
        return functools.reduce(operator.or_, (values == number for number in nodata))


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
        self._all_dims, self.full_shape = array.dims, array.shape
        self._system = str(array.attrs.get("crs", ""))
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
            if not np.all(rising[:-1] < rising[1:]):
                raise InputError(
                    f"the coordinates along {self.dims[axis]!r} neither rise nor fall throughout; "
                    "use .sortby(), or .drop_vars() to go by indices"
                )
            found = np.searchsorted((rising[:-1] + rising[1:]) / 2, at, side="right")
            is_inside = (at >= rising[0] - abs(step) / 2) & (at <= rising[-1] + abs(step) / 2)
            indices[:, axis] = np.where(is_inside, found, -1)
        return indices

    def wrap(self, values: NDArray[Any], name: str) -> Array:
        """One more axis, at the end, is for ranks."""
        import xarray

        ranks = values.shape[len(self.dims) :]
        dims = (*self._all_dims, *["rank"][: len(ranks)])
        array = xarray.DataArray(values.reshape(self.full_shape + ranks), self._coords, dims, name)
        array.encoding.update(self._encoding)
        return array

    def _is_in_degrees(self) -> bool:
        attributes = [coord.attrs for coord in self._coords.values()]
        systems = [self._system, *(str(each.get("crs_wkt", "")) for each in attributes)]
        names = [self._system, *(str(each.get("grid_mapping_name", "")) for each in attributes)]
        units = (
            self._coords[dim].attrs.get("units", "") for dim in self.dims if dim in self._coords
        )
        return (
            any("GEOG" in system and "PROJ" not in system for system in systems)
            or any(_DEGREE_SYSTEMS.search(name) and "PROJC" not in name for name in names)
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
