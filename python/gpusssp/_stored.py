"""Opens what release c98a1cd pickled: its arcs were in CSR order, and its trees by index."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arcs import BOTH, FORWARD, Arcs, ListedArcs, SharedArcs

State: TypeAlias = dict[str, Any]


class Stored:
    def __setstate__(self, state: State) -> None:
        for old_field, upgrade in _UPGRADES.items():
            if old_field in state:
                state = upgrade(dict(state))
                break
        vars(self).update(state)


def _graph(old: State) -> State:
    arcs: Arcs = SharedArcs(old["offsets"], old["heads"], old["weights"])
    entries = old["_entries"]
    if old["_arc_numbers"] is not None:
        arcs = _listed(arcs, old["_arc_numbers"], old["_entry_count"], entries)
    return {name: old[name] for name in ("notices", "columns", "coordinates", "_labels")} | {
        "_arcs": arcs,
        "_zones": old["no_through"],
        "_keys": entries and entries.keys,
    }


def _listed(arcs: Arcs, numbers: NDArray[Any], count: int, entries: Any) -> Arcs:  # noqa: ANN401
    """A file's rows were stored without their ends: a closed one becomes a closed loop."""
    tails, heads = np.zeros((2, count), np.uint32)
    rows, firsts = np.unique(numbers, return_index=True)
    if entries is None:
        tails[rows], heads[rows] = arcs.edges.tails[firsts], arcs.edges.heads[firsts]
    else:
        tails, heads = entries.tails, entries.heads
    is_second = np.ones(len(numbers), bool)
    is_second[firsts] = False
    is_loop = arcs.edges.tails == arcs.edges.heads
    sides = np.where(is_loop, is_second, arcs.edges.tails != tails[numbers]).astype(np.intp)
    weights, closed = np.zeros((count, 2), arcs.weight_type), np.ones((count, 2), bool)
    weights[numbers, sides], closed[numbers, sides] = arcs.weights, False
    ways = np.where(closed[:, 1], FORWARD, BOTH).astype(np.uint8)
    if np.all(closed[:, 1] | (~closed[:, 0] & (weights[:, 0] == weights[:, 1]))):
        weights, closed = weights[:, 0], closed[:, 0]
    return ListedArcs.of(arcs.vertex_count, tails, heads, weights, ways, closed)


def _tree(old: State) -> State:
    for name in ("source", "predecessor", "nearest_source"):
        old[f"{name}_indices"] = old.pop(f"{name}s")
    return old


def _route(old: State) -> State:
    old["path"] = old.pop("labels")
    return old


def _loads(old: State) -> State:
    arcs, by_slot = old["_graph"]._arcs, old.pop("_by_slot")
    sides = np.zeros((len(arcs), 2))
    order = np.arange(len(by_slot))
    if arcs.device is None:
        order = np.argsort(arcs.ends_of(arcs.is_open())[0], kind="stable")
    sides.flat[np.flatnonzero(arcs.is_open())[order]] = by_slot
    return old | {"each_way": sides}


_UPGRADES: dict[str, Callable[[State], State]] = {
    "_arc_numbers": _graph,
    "sources": _tree,
    "by_index": lambda old: dict(vars(old["by_index"])),
    "labels": _route,
    "_by_slot": _loads,
}
