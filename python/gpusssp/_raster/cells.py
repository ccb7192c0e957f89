"""Cells as labels: tuples of indices or, for a DataArray, of coordinates."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import NO_VERTEX, Array, gpu_of
from .._core import InputError
from .._labels import Label, Labels
from .._values import as_numbers
from .axes import Axes, is_among, is_data_array, nodata_of, scaling_of

_AXIS_NAMES = ("layer", "z"), ("row", "y"), ("column", "col", "x")


def on_host(array: Array) -> Array:
    if gpu_of(array) is None:
        return array
    return array.cpu().numpy() if hasattr(array, "cpu") else array.get()


def _column_names(table: Array) -> Array:
    return table.column_names if hasattr(table, "column_names") else table.columns


class Cells(Labels):
    are_indices = False

    def __init__(self, shape: tuple[int, ...], axes: Axes | None) -> None:
        super().__init__(math.prod(shape))
        self.shape, self.axes = shape, axes
        self._shapes = {shape} if axes is None else {shape, axes.full_shape}

    def columns(self, vertices: NDArray[Any]) -> list[NDArray[Any]]:
        """An index or a coordinate along each axis."""
        indices = np.unravel_index(vertices, self.shape)
        if self.axes is None:
            return list(indices)
        return [centres[at] for centres, at in zip(self.axes.centres, indices, strict=True)]

    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        columns = (column.tolist() for column in self.columns(vertices))
        return np.fromiter(zip(*columns, strict=True), object, len(vertices))

    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        """Of rows with a number for each axis."""
        indices = labels if self.axes is None else self.axes.indices_of(labels)
        is_inside = np.all((indices >= 0) & (indices < self.shape), axis=1)
        inside = np.where(is_inside[:, None], indices, 0).astype(np.intp)
        vertices = np.ravel_multi_index(tuple(inside.T), self.shape)
        return np.where(is_inside, vertices, NO_VERTEX).astype(np.uint32)

    def find(self, labels: Array, name: str) -> NDArray[np.uint32]:
        return self.find_labelled(labels, name)[0]

    def find_one(self, label: Label, name: str) -> NDArray[np.uint32]:
        return self._find_rows([on_host(label)], name)

    def find_labelled(
        self, given: Array, name: str
    ) -> tuple[NDArray[np.uint32], NDArray[Any] | None]:
        """The cells of a list, a mask or a raster of labels, and for the last their labels."""
        if not self.is_raster(given):
            if self._may_be_by_axis(given):
                raise InputError(
                    f"{name} is a tuple of arrays, which could be cells or, as from np.nonzero, "
                    "their indices along each axis; give a list of cells, or the mask itself"
                )
            return self._find_rows(on_host(given), name), None
        marks = self.flat(given, name)
        if marks.dtype == bool:
            return np.flatnonzero(marks).astype(np.uint32), None
        if np.shape(given)[1:] == (len(self.shape),) and not is_data_array(given):
            raise InputError(
                f"{name} could be cells or a raster of labels; give a list of tuples, or a mask"
            )
        vertices = np.flatnonzero(marks > 0)
        return vertices.astype(np.uint32), marks[vertices]

    def is_raster(self, given: Array) -> bool:
        if self.axes is not None and is_data_array(given):
            return bool(given.ndim >= len(self.shape))
        return tuple(getattr(given, "shape", ())) in self._shapes and not hasattr(given, "columns")

    def unwrap(self, given: Array, name: str) -> Array:
        """An array with a value for each cell, wherever it lies."""
        if is_data_array(given):
            given = given.data if self.axes is None else self.axes.values_of(given, name)
        shape = tuple(np.shape(given))
        if shape not in self._shapes:
            raise InputError(f"{name} must have the shape {self.shape}, not {shape}")
        if shape == self.shape:
            return given
        return (given if hasattr(given, "reshape") else np.asarray(given)).reshape(self.shape)

    def flat(self, given: Array, name: str, missing: float = False) -> NDArray[Any]:
        """The same on the host, and with `missing` for what is masked or nodata. False is the zero
        of any type."""
        values = np.asanyarray(on_host(self.unwrap(given, name)))
        if is_data_array(given) and (nodata := nodata_of(given)):
            values = np.ma.masked_where(is_among(values, nodata), values, copy=False)
        if is_data_array(given) and (scaling := scaling_of(given)):
            values = values.astype(np.float64) * scaling[0] + scaling[1]
        if np.ma.is_masked(values):
            values = np.where(np.ma.getmask(values), missing, np.ma.getdata(values))
        return as_numbers(values, name).reshape(-1)

    def lay_out(self, values: NDArray[Any], name: str) -> Array:
        """From a row for each cell to the form in which the costs came."""
        shaped = values.reshape(self.shape + values.shape[1:])
        return shaped if self.axes is None else self.axes.wrap(shaped, name)

    def _may_be_by_axis(self, given: Array) -> bool:
        is_tuple = isinstance(given, tuple) and len(given) == len(self.shape)
        return is_tuple and all(getattr(each, "ndim", 0) == 1 for each in given)

    def _find_rows(self, given: Array, name: str) -> NDArray[np.uint32]:
        rows = self._rows(given, name)
        if self.axes is None and (rows.dtype == bool or np.any(rows != np.floor(rows))):
            raise InputError(f"{name}: the indices of a cell must be whole numbers")
        vertices = self.positions(rows)
        if len(outside := rows[vertices == NO_VERTEX]) > 0:
            first, last = self.take(np.array([0, self.count - 1]))
            raise InputError(
                f"{name}: {tuple(outside[0].tolist())} is outside the raster, whose cells run "
                f"from {first} to {last} as {self._form()}"
            )
        return vertices

    def _rows(self, given: Array, name: str) -> NDArray[Any]:
        """A table's columns, and a dictionary's keys, go by the names of the axes."""
        try:
            if isinstance(given, Mapping) or hasattr(given, "columns"):
                given = np.column_stack(self._by_axis(given))
            elif not hasattr(given, "ndim") or given.ndim == 1:
                given = [self._by_axis(c) if hasattr(c, "keys") else c for c in given]
            rows = as_numbers(given, name)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{name}: a cell must be {self._form()}; {error!r}") from None
        if len(rows) > 0 and rows.shape[1:] != (len(self.shape),):
            raise InputError(
                f"{name}: a cell must be {self._form()}, and a mask of them must have the shape "
                f"{self.shape}"
            )
        return rows.reshape(-1, len(self.shape))

    def _by_axis(self, given: Array) -> list[Array]:
        """Only columns that have no names go by their order."""
        if self.axes is not None:
            return [given[dim] for dim in self.axes.dims]
        keys = list(given.keys() if hasattr(given, "keys") else _column_names(given))
        if keys == list(range(len(keys))):
            return [given[key] for key in keys]
        own = {str(key).lower(): key for key in keys}
        return [
            given[next((own[name] for name in names if name in own), names[0])]
            for names in _AXIS_NAMES[-len(self.shape) :]
        ]

    def _form(self) -> str:
        names = [each[0] for each in _AXIS_NAMES[-len(self.shape) :]]
        return f"({', '.join(map(str, names if self.axes is None else self.axes.dims))})"
