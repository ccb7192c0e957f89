"""User equilibrium: what it is given, and what it finds."""

from collections.abc import Hashable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _frames
from .._bulk_results import Loads
from .._core import Error, InputError

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class TrafficClass:
    """Trips that see the same costs. The first three are as in `Solver.loads`."""

    origins: Iterable[Hashable]
    destinations: Iterable[Hashable]
    demand: ArrayLike
    _: KW_ONLY
    car_equivalent: float = 1
    closed: ArrayLike | None = None
    """A mask of the arcs that it may not take."""
    fixed_cost: ArrayLike | None = None
    """It adds to that of all classes."""


@dataclass(frozen=True, eq=False)
class Selected:
    """The trips that take at least one of the chosen arcs."""

    trips: NDArray[np.float64]
    """In the shape of the demand."""
    loads: Loads


@dataclass(frozen=True, eq=False)
class ClassEquilibrium:
    """One class's part. `demand` and the two matrices have one shape."""

    loads: Loads
    """In its own vehicles."""
    costs: NDArray[np.float64]
    """Of each arc; infinity where it may not go."""
    origins: NDArray[Any]
    destinations: NDArray[Any]
    demand: NDArray[np.float64]
    cost_matrix: NDArray[np.float64]
    time_matrix: NDArray[np.float64]
    """The cheapest path's cost, without the fixed costs."""
    selected: dict[Hashable, Selected]
    _key: int = field(repr=False)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each pair: `origin`, `destination`, `trips`, `cost`, `time`, and the trips of
        each selection."""
        starts, ends = self.origins, self.destinations
        if self.demand.ndim == 2:
            starts, ends = np.repeat(starts, len(ends)), np.tile(ends, len(starts))
        numbers = {"trips": self.demand, "cost": self.cost_matrix, "time": self.time_matrix}
        own: dict[Hashable, Any] = {"origin": starts, "destination": ends}
        own |= {name: values.reshape(-1) for name, values in numbers.items()}
        return _frames.frame(own, {k: each.trips.reshape(-1) for k, each in self.selected.items()})


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Times and costs are in the input's order, in two columns if some row leads backward."""

    loads: Loads
    """In cars, of all classes."""
    times: NDArray[np.float64]
    costs: NDArray[np.float64]
    """With the fixed cost that all classes pay."""
    gaps: NDArray[np.float64] = field(repr=False)
    """The relative gap at each iteration."""
    objective: float
    """Beckmann's."""
    classes: dict[Hashable, ClassEquilibrium] = field(repr=False)
    """Demand that was given without a class goes by None."""

    @property
    def gap(self) -> float:
        return float(self.gaps[-1])

    @property
    def iterations(self) -> int:
        return len(self.gaps)

    @property
    def time_matrix(self) -> NDArray[np.float64]:
        """As that of the only class, like the next two."""
        return self._only().time_matrix

    @property
    def cost_matrix(self) -> NDArray[np.float64]:
        return self._only().cost_matrix

    @property
    def selected(self) -> dict[Hashable, Selected]:
        return self._only().selected

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each open arc and direction: `arc`, `from`, `to`, `load`, `time`, `cost`, and
        each named class's load and cost."""
        rows = self.loads._graph._arcs.is_open() | (self.loads.each_way != 0)
        columns = {"time": self.times, "cost": self.costs}
        for name, own in self.classes.items():
            if name is not None:
                columns |= {f"load_{name}": own.loads.each_way, f"cost_{name}": own.costs}
        sides = {name: values.reshape(len(rows), -1) for name, values in columns.items()}
        chosen = {name: np.broadcast_to(each, rows.shape)[rows] for name, each in sides.items()}
        return self.loads.to_frame().assign(**chosen)

    def _only(self) -> ClassEquilibrium:
        if len(self.classes) > 1:
            raise InputError("each class has its own; see Equilibrium.classes")
        return next(iter(self.classes.values()))


class GapNotReached(Error):
    """The iterations ran out. `assign(..., start=error.last)` goes on from there."""

    def __init__(self, last: Equilibrium, wanted: float) -> None:
        super().__init__(last, wanted)
        self.last, self.wanted = last, wanted

    def __str__(self) -> str:
        return (
            f"the gap is still {self.last.gap:.3g} after {self.last.iterations} iterations, and "
            f"not {self.wanted:g}; raise max_iterations, or start again from this error's .last"
        )
