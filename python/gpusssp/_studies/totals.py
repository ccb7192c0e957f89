"""Sums of values over what each source reaches."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core import Decay, InputError
from .._labels import Labels
from .._options import Progress, choose
from .._solving.amounts import values_by_vertex
from .._solving.session import Session
from .._streets.places import Places
from .._values import Column, as_doubles, is_pandas

DecayName: TypeAlias = Literal["none", "linear", "exponential", "inverse", "distance"]


def find_totals(
    session: Session,
    sources: NDArray[np.uint32],
    places: Places | None,
    values: Column,
    cutoff: float | Sequence[float] | None,
    decay: DecayName | Sequence[DecayName] | None,
    rate: float | None,
    progress: Progress,
) -> NDArray[np.float64]:
    columns = _columns(session.graph._labels, values)
    limits: Any = math.inf if cutoff is None else cutoff
    radii = as_doubles(limits, "cutoff").reshape(np.shape(limits))
    names = np.array("none" if decay is None else decay, object)
    if 0 in (columns.size, radii.size, names.size) or max(radii.ndim, names.ndim) > 1:
        raise InputError("totals take one column of values, cutoff and decay, or a list of some")
    if rate is not None and not rate > 0:
        raise InputError(f"rate must be above zero, not {rate}")
    found = session.ask(
        sources,
        places=places,
        distances=False,
        vertex_values=columns.reshape(-1),
        radii=radii.reshape(-1),
        decays=[choose(Decay, name, "decay") for name in names.flat],
        decay_rate=float(rate or 0),
        cutoff=radii.max().item(),
        progress=progress,
    )
    shape = len(sources), *columns.shape[:-1], *radii.shape, *names.shape
    return np.reshape(found["totals"], shape)


def _columns(labels: Labels, values: Column) -> NDArray[np.float64]:
    """The last axis is that of the vertices."""
    if isinstance(values, Mapping) or len(np.shape(values)) != 2:
        return values_by_vertex(labels, values)
    if is_pandas(values):
        return np.array([values_by_vertex(labels, column) for _, column in values.items()])
    return np.array([values_by_vertex(labels, each) for each in as_doubles(values, "values").T])
