"""Finds millions of 64-bit ids at once.

A binary search misses the cache some twenty times for each id, and this hash table twice. Every
step works on a whole array of ids, so the loops turn only as often as the longest probe.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import NO_VERTEX, map_parts

_SLOTS_PER_ID = 4
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class IntegerIndex:
    """The positions of distinct int64 or uint64 ids, by linear probing."""

    def __init__(self, ids: NDArray[Any]) -> None:
        self._ids = ids
        bits = (_SLOTS_PER_ID * len(ids)).bit_length()
        self._shift = np.uint64(64 - bits)
        self._last_slot = 2**bits - 1
        self._table = np.full(2**bits, NO_VERTEX, np.uint32)
        waiting, slots = np.arange(len(ids), dtype=np.uint32), self._first_slots(ids)
        while len(waiting) > 0:
            is_free = self._table[slots] == NO_VERTEX
            self._table[slots[is_free]] = waiting[is_free]
            lost = self._table[slots] != waiting
            waiting, slots = waiting[lost], (slots[lost] + 1) & self._last_slot

    def positions(self, keys: NDArray[Any]) -> NDArray[np.uint32]:
        """NO_VERTEX for a key that is not among the ids."""
        return map_parts(self._probe, keys, np.uint32)

    def _first_slots(self, keys: NDArray[Any]) -> NDArray[np.int64]:
        return ((keys.view(np.uint64) * _GOLDEN_RATIO) >> self._shift).view(np.int64)

    def _probe(self, given: NDArray[Any]) -> NDArray[np.uint32]:
        keys = given.astype(self._ids.dtype)
        slots = self._first_slots(keys)
        found = self._table.take(slots)
        searching = np.flatnonzero(self._holds_another(found, keys))
        while len(searching) > 0:
            slots[searching] = (slots[searching] + 1) & self._last_slot
            found[searching] = self._table.take(slots[searching])
            searching = searching[self._holds_another(found[searching], keys[searching])]
        if given.dtype.kind != keys.dtype.kind:
            found[(given < 0) != (keys < 0)] = NO_VERTEX  # the cast wrapped these round
        return found

    def _holds_another(self, found: NDArray[np.uint32], keys: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray((found != NO_VERTEX) & (self._ids.take(found, mode="clip") != keys))
