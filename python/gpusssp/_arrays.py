"""Arrays from NumPy and, through DLPack, from other libraries."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._core import InputError
from ._values import is_missing, plain

Array: TypeAlias = Any
"""A NumPy array, or any that speaks DLPack; their libraries share no base class."""

NO_VERTEX: Final = 2**32 - 1
"""Stands where there is no vertex, such as the predecessor of a source."""

NO_ARC: Final = 2**63 - 1
"""Stands where there is no arc. Unlike -1, it cannot pass for an index."""

_PART_SIZE = 2**17
_MOST_THREADS = 8
_MANY_PAGES_BYTES = 2**23
_DLPACK_CUDA = 2
_DLPACK_CUDA_MANAGED = 13
_DLPACK_DEFAULT_STREAM = 1


def gpu_of(array: Array) -> int | None:
    """The GPU that holds the array, or None if it is on the host."""
    try:
        kind, index = array.__dlpack_device__()
    except (AttributeError, TypeError):  # Some versions of Arrow refuse for an array with nulls.
        return None
    return int(index) if kind in (_DLPACK_CUDA, _DLPACK_CUDA_MANAGED) else None


def export(array: Array, stream: int = 0) -> object:
    """The array as the binding takes it. Work on `stream` will wait for pending writes to it."""
    if gpu_of(array) is None:
        return array
    stream = stream or _DLPACK_DEFAULT_STREAM
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # a library older than DLPack 1, which has no read-only arrays
        return array.__dlpack__(stream=stream)


def dtype_name(array: Array) -> str:
    if isinstance(array, np.ndarray):
        return _spelled(array.dtype)
    return _core.dtype_name(export(array))


@functools.lru_cache
def _spelled(dtype: np.dtype[Any]) -> str:
    """NumPy takes a tenth as long for this as SciPy does for a small search."""
    return str(dtype)


def as_type(array: Array, dtype: np.dtype[Any], copy: bool = False) -> Array:
    """Converted where it lies, by its own library. Signed integers pass for unsigned ones."""
    name = dtype_name(array)
    if name not in (dtype.name, dtype.name.removeprefix("u")):
        name = "int64" if dtype.kind == "u" else dtype.name  # PyTorch has little for uint64
    elif not copy:
        return array
    if "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor):
        return array.to(getattr(sys.modules["torch"], name), copy=True)
    device: Array = getattr(array, "device", None)  # CuPy would copy to whichever GPU is current
    with device if hasattr(device, "__enter__") else contextlib.nullcontext():
        converted = array.astype(name)
    require_layout(converted, "a converted array", [name])
    return converted


def require_layout(array: Array, name: str, dtypes: Collection[str]) -> None:
    """For an array that is used where it lies, and so cannot be converted."""
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"{name} must be an array, not {type(array).__name__}")
    if dtype_name(array) not in dtypes:
        raise TypeError(f"{name} must be {' or '.join(dtypes)}, not {dtype_name(array)}")
    if not _core.is_contiguous(export(array)):
        raise InputError(f"{name} must be contiguous, in C order")


def require_non_negative(array: Array, name: str) -> None:
    """The library reads signed integers as unsigned, and so cannot see a negative one."""
    if dtype_name(array).startswith("int") and array.shape[0] > 0 and array.min() < 0:
        raise InputError(f"{name} must not be negative, but include {int(array.min())}")


def integers(values: ArrayLike, name: str) -> NDArray[Any]:
    array = plain(values)
    if array.size == 0:
        return array.astype(np.uint32)
    if array.dtype.kind in "fO" and any(map(is_missing, array.flat)):
        raise InputError(f"{name} must not have missing values")
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    return array


def vertices(values: ArrayLike, name: str, vertex_count: int, ndim: int = 1) -> NDArray[np.uint32]:
    """A checked copy, as the library's ids."""
    array = integers(values, name)
    if array.ndim != ndim:
        raise InputError(f"{name} must have {ndim} dimension(s), not {array.ndim}")
    for extreme in (int(array.min()), int(array.max())) if array.size > 0 else ():
        if not 0 <= extreme < vertex_count:
            raise InputError(
                f"{name}: {extreme} is outside the graph, "
                f"whose ids run from 0 to {vertex_count - 1}"
            )
    return array.astype(np.uint32, order="C")


def allocate_result(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An uninitialised array. Threads touch the pages of a large one, since a copy from the GPU
    would otherwise take their faults one at a time."""
    array = np.empty(shape, dtype)
    if array.nbytes >= _MANY_PAGES_BYTES:
        _core.fault_in(array)
    return array


def map_parts(
    function: Callable[[NDArray[Any]], Array], array: NDArray[Any], dtype: DTypeLike
) -> NDArray[Any]:
    """`function(array)`, for one that treats each element by itself: in parts that fit a cache,
    and on several threads if there are many."""
    result = np.empty(len(array), dtype)

    def work(part: slice) -> None:
        np.copyto(result[part], function(array[part]))

    parts = [slice(first, first + _PART_SIZE) for first in range(0, len(array), _PART_SIZE)]
    if len(parts) < 2 * _MOST_THREADS:
        for part in parts:
            work(part)
    else:
        with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MOST_THREADS)) as pool:
            list(pool.map(work, parts))
    return result
