"""Results as pandas DataFrames. pandas is imported only when one is asked for."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import NO_VERTEX, Array
from ._distances import unreached
from ._labels import Labels

if TYPE_CHECKING:
    import pandas


def merged(own: Mapping[Any, Array], users: Mapping[Any, Array]) -> dict[Hashable, Array]:
    """Our columns, and then the user's. One of theirs that has a name of ours gets a "_" more."""
    columns = dict(own)
    for name, column in users.items():
        while name in columns:
            name = f"{name}_"
        columns[name] = column
    return columns


def frame(
    own: Mapping[Hashable, Array],
    users: Mapping[Hashable, Array] | None = None,
    *,
    index: tuple[str, NDArray[Any]] | None = None,
) -> "pandas.DataFrame":
    """Exact distances are missing where there is no path."""
    import pandas

    rows = None if index is None else pandas.Index(index[1], name=index[0], tupleize_cols=False)
    columns = merged(own, users or {})
    if "distance" in own and (distances := own["distance"]).dtype.kind == "u":
        columns["distance"] = optional(distances, distances == unreached(distances.dtype))
    return pandas.DataFrame(columns, index=rows)


def optional_labels(labels: Labels, vertices: NDArray[Any]) -> Array:
    """Missing for NO_VERTEX. Integers stay integers, where NaN would round the long ones."""
    is_missing = vertices == NO_VERTEX
    return optional(labels.take(np.where(is_missing, 0, vertices)), is_missing)


def optional(values: NDArray[Any], is_missing: NDArray[np.bool_]) -> Array:
    import pandas

    if values.dtype == object:
        return np.where(is_missing, np.array(None), values)
    return pandas.arrays.IntegerArray(values, is_missing)
