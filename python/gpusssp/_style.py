"""What the pictures of graphs and of rasters share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROUTE: dict[str, Any] = {
    "color": "#111111",
    "linewidth": 2,
    "marker": "o",
    "markevery": [0, -1],
    "zorder": 3,
}
SOURCES: dict[str, Any] = {"s": 40, "facecolor": "white", "edgecolor": "black", "zorder": 4}


def new_axes() -> "Axes":
    from matplotlib import pyplot

    ax = pyplot.subplots(layout="constrained")[1]
    ax.set_axis_off()
    return ax


def band_limits(bands: Sequence[float]) -> NDArray[np.float64]:
    limits = np.array([0, *bands], np.float64)
    if len(limits) < 2 or not (np.all(np.diff(limits) > 0) and np.isfinite(limits[-1])):
        raise InputError(f"bands must be finite, above zero and rising, not {list(bands)}")
    return limits
