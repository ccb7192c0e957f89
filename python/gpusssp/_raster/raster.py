"""An array of costs, as a network without arcs."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _core
from .._arrays import Array
from .._core import InputError
from .._options import choose
from .._values import as_numbers
from .axes import Axes, is_among, is_data_array, nodata_of, scaling_of
from .cells import Cells, on_host


class Raster:
    """A cost for each cell of a 2-D or 3-D array, for a `Solver`, which copies it.

    A vertex is a cell: a tuple of indices or, if `costs` is an xarray DataArray, of coordinates.
    Cells that are NaN, infinite, negative, masked or nodata are barriers.
    """

    def __init__(
        self,
        costs: Array,
        *,
        spacing: float | Sequence[float] | None = None,
        neighbours: int | None = None,
        step_cost: Literal["mean", "entered"] = "mean",
        nodata: float | None = None,
        mask: Array = None,
    ) -> None:
        """
        `costs` may be on the host or a GPU, and so may `mask`, which is True at more barriers.
        `spacing` is the distance from one cell to the next along each axis: by default that of the
        coordinates, or 1. `neighbours` is 4, 8 or 16, or in 3-D 6, 18 or 26: by default 8 or 26.

        A step costs its length times the mean of its cells. With `step_cost="entered"` it costs
        what the cell that it enters does, whatever its length.
        """
        self._step_cost = choose(_core.StepCost, step_cost, "step_cost")
        axes = Axes(costs) if is_data_array(costs) else None
        if axes is not None:
            costs, nodata = _decoded(costs, axes, nodata)
            spacing = axes.spacing() if spacing is None and step_cost == "mean" else spacing
        self._costs = _readable(costs, "costs")
        self._labels = Cells(tuple(self._costs.shape), axes)
        self._mask = None if mask is None else _barriers(mask, self._labels)
        if np.ma.is_masked(costs):
            self._mask = (
                costs.mask if mask is None else np.logical_or(costs.mask, on_host(self._mask))
            )
        lengths = np.asarray(1 if spacing is None else spacing, np.float64)
        if lengths.size == 1:
            lengths = lengths.repeat(len(self.shape))
        self.spacing: tuple[float, ...] = tuple(lengths.tolist())
        self._neighbours, self._nodata = neighbours, None if nodata is None else float(nodata)
        if self._mask is not None and _arrays.gpu_of(self._mask) != self.device:
            raise InputError("the costs and their mask must both be on the host, or on one GPU")
        self.steps: NDArray[np.int64] = np.array(self._for_solver(0).steps())[:, : len(self.shape)]
        """What each direction adds to a cell's indices."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self._labels.shape

    @property
    def device(self) -> int | None:
        """The GPU that holds the costs, or None."""
        return _arrays.gpu_of(self._costs)

    def __repr__(self) -> str:
        return f"Raster(shape={self.shape}, spacing={self.spacing}, neighbours={len(self.steps)})"

    def _for_solver(self, stream: int) -> _core.Raster:
        costs, mask = (_arrays.export(array, stream) for array in (self._costs, self._mask))
        rules = list(self.spacing), self._neighbours, self._step_cost, self._nodata
        return _core.Raster(costs, mask, *rules)


def _decoded(array: Array, axes: Axes, nodata: float | None) -> tuple[Array, float | None]:
    """The library takes one value for nodata, and no scale."""
    values, scaling = axes.values_of(array, "costs"), scaling_of(array)
    marks = nodata_of(array) | (set() if nodata is None else {float(nodata)})
    if scaling is None and len(marks) <= 1:
        return values, next(iter(marks), None)
    scale, offset = scaling or (1, 0)
    reals = values.astype(np.float64) * scale + offset
    if marks:
        reals[is_among(values, marks)] = np.nan
    return reals, None


def _barriers(mask: Array, cells: Cells) -> Array:
    values = cells.unwrap(mask, "mask")
    stored = _readable(values, "mask")
    marks = nodata_of(mask) - {0} if is_data_array(mask) else set()
    if (
        (np.ma.is_masked(values) and stored[values.mask].any())
        or ("float" in str(stored.dtype) and math.isnan(stored.max()))
        or (marks and is_among(stored, marks).any())
    ):
        raise InputError(
            "mask has missing values, which are neither True nor False; say which cells are "
            "barriers, as in mask == 1"
        )
    return stored


def _readable(given: Array, name: str) -> Array:
    """The array itself, unless its type or layout is one that the library lacks."""
    if str(getattr(given, "dtype", "")).endswith("bfloat16"):
        given = _arrays.as_type(given, np.dtype(np.float32))
    if _arrays.gpu_of(given) is not None:
        return given
    array = as_numbers(given.data if np.ma.isMaskedArray(given) else given, name)
    dtype = np.dtype(np.float64) if array.itemsize > 8 else array.dtype.newbyteorder("=")
    return np.require(array, dtype, "A")
