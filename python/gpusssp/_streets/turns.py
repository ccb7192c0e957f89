"""Rules on which arc may follow which."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Turns(NamedTuple):
    """The library's `Turns` as arrays, in which an arc is twice its row, plus one for backward."""

    froms: NDArray[np.uint64]
    tos: NDArray[np.uint64]
    costs: NDArray[np.float64]
    offsets: NDArray[np.uint64]
    """Of each restriction's arcs in `sides`."""
    sides: NDArray[np.uint64]
    is_only: NDArray[np.uint8]
    destination_only: NDArray[np.uint64]

    @property
    def has_fractions(self) -> bool:
        return bool(np.any(self.costs != np.floor(self.costs)))

    def with_costs_of(self, other: "Turns") -> "Turns":
        return self._replace(
            froms=np.concatenate((self.froms, other.froms)),
            tos=np.concatenate((self.tos, other.tos)),
            costs=np.concatenate((self.costs, other.costs)),
        )

    def only_bans(self) -> "Turns":
        is_ban = np.isinf(self.costs)
        return self._replace(
            froms=self.froms[is_ban], tos=self.tos[is_ban], costs=self.costs[is_ban]
        )
