"""What makes a solver answer as another library's Dijkstra does, to the last bit."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ALLOWANCE = 1 + 1e-12


def strict_cutoff(limit: float | None) -> float | None:
    """The cutoff that, with the solver's allowance for rounding, ends exactly at `limit`."""
    if limit is None or not 0 < limit < math.inf:
        return limit
    cutoff = math.nextafter(limit / _ALLOWANCE, math.inf)
    while cutoff * _ALLOWANCE > limit:
        cutoff = math.nextafter(cutoff, 0)
    return cutoff


def adds_up_exactly(weights: NDArray[Any], vertex_count: int) -> bool:
    """Whether these are whole numbers whose sums a hierarchy cannot change."""
    is_small = float(weights.max(initial=0)) * vertex_count < 2**44  # as `WeightRange`
    return is_small and bool(np.array_equal(weights, np.floor(weights)))
