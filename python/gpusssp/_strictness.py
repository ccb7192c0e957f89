"""What makes a solver answer as another library's Dijkstra does, to the last bit."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import CUTOFF_ALLOWANCE, EXACT_SUM_BITS


def strict_cutoff(limit: float | None) -> float | None:
    """The cutoff that, with the solver's allowance for rounding, ends exactly at `limit`."""
    if limit is None or not 0 < limit < math.inf:
        return limit
    cutoff = math.nextafter(limit / CUTOFF_ALLOWANCE, math.inf)
    while cutoff * CUTOFF_ALLOWANCE > limit:
        cutoff = math.nextafter(cutoff, 0)
    return cutoff


def adds_up_exactly(weights: NDArray[Any], vertex_count: int) -> bool:
    """Whether these are whole numbers whose sums a hierarchy cannot change."""
    if any(weight % 1 for weight in weights[:8].tolist()):  # spares most reals the passes below
        return False
    is_small = float(weights.max(initial=0)) * vertex_count < 2**EXACT_SUM_BITS
    return is_small and bool(np.array_equal(weights, np.floor(weights)))
