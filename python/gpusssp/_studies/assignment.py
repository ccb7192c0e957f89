"""From the arguments of `Solver.assign` to the library's arrays, and back."""

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._bulk_results import Loads
from .._core import InputError, Pairing
from .._graph import Graph
from .._options import Listener
from .._solving.amounts import demand_between, mention_unserved
from .._solving.session import Session
from .._values import Column, as_doubles, as_mask, plain
from .equilibrium import ClassEquilibrium, Equilibrium, GapNotReached, Selected, TrafficClass

GapProgress: TypeAlias = bool | Callable[[int, float], object]
"""True for a counter, which needs tqdm, or a function that hears `(iteration, gap)`."""

_Parts: TypeAlias = dict[str, Any]
_NO_MASK = np.zeros(0, np.uint8)


def find_equilibrium(
    session: Session,
    classes: Mapping[Any, TrafficClass],
    curves: _Parts,
    *,
    gap: float,
    max_iterations: int,
    start: Equilibrium | None,
    select: Column,
    progress: GapProgress,
) -> Equilibrium:
    graph = session.graph
    if not 0 < operator.index(max_iterations) < 2**64:
        raise InputError(f"max_iterations must be 1 or more, not {max_iterations}")
    if not isinstance(start, Equilibrium | None):
        raise TypeError(f"start must be an Equilibrium, not {type(start).__name__}")
    if start and len(start.times) != len(graph._arcs):
        raise InputError(
            f"start is of a network with {len(start.times)} arcs, and this one has "
            f"{len(graph._arcs)}; leave it out, or keep all arcs in both and close some"
        )
    if start and start.classes.keys().isdisjoint(classes):
        raise InputError(
            f"start has the loads of the classes {list(start.classes)}, and of none of "
            f"{list(classes)}"
        )
    network, options, free_flow_times = session.in_doubles()
    congestion = _congestion(graph, **curves) | {"free_flow_times": free_flow_times}
    given = {name: _class(graph, own) for name, own in classes.items()}
    for name, own in given.items():
        earlier = start.classes.get(name) if start else None
        own["start"] = _numbers(graph, earlier.loads.each_way if earlier else None, "start")
        own["start_key"] = earlier._key if earlier else 0
    chosen = (
        select if isinstance(select, Mapping) else {} if select is None else {"selected": select}
    )
    masks = [_selection(graph, arcs) for arcs in chosen.values()]
    with _listening(progress) as listener:
        arrays = congestion, list(given.values()), masks
        found = _core.assign(network, options, *arrays, float(gap), max_iterations, listener)
    results = {
        name: _class_result(graph, own, parts, list(chosen))
        for (name, own), parts in zip(given.items(), found["classes"], strict=True)
    }
    times, costs = (_by_arc(graph, found[name]) for name in ("times", "costs"))
    lost = sum(own.loads.unserved_amount for own in results.values())
    unserved = next(iter(results.values())).loads.unserved if len(results) == 1 else None
    loads = Loads._of(graph, found["loads"], unserved, lost)
    result = Equilibrium(loads, times, costs, found["gaps"], found["objective"], results)
    if result.gap > gap:
        raise GapNotReached(result, gap)
    return result


def _numbers(graph: Graph, given: Column, name: str) -> NDArray[np.float64]:
    """One for all arcs, a column's name, or an array. None gives none."""
    values = graph._column(given) if isinstance(given, str) else given
    if values is None:
        return np.zeros(0)
    return as_doubles(values if np.ndim(values) == 0 else graph._per_arc(values, name), name)


def _mask(graph: Graph, given: Column, name: str) -> NDArray[np.uint8]:
    return np.ascontiguousarray(as_mask(graph._per_arc(given, name), name), np.uint8)


def _congestion(
    graph: Graph, capacity: Column, alpha: Column, beta: Column, fixed_cost: Column
) -> _Parts:
    """The columns that stand in for what is not given are those that the command would take."""
    names = {str(name).lower(): name for name in graph.columns}

    def or_column(given: Column, *usual: str) -> Column:
        found = (graph.columns[names[name]] for name in usual if name in names)
        return next(found, None) if given is None else given

    capacity = capacity if "lanes" in names else or_column(capacity, "capacity")
    if capacity is None:
        raise InputError(
            "the graph has no column of capacities, or one that may be for each lane; "
            "pass capacity="
        )
    alpha = or_column(alpha, "alpha", "vdf_alpha", *(["b"] if "power" in names else []))
    return {
        "capacities": _numbers(graph, capacity, "capacity"),
        "alphas": _numbers(graph, alpha, "alpha"),
        "betas": _numbers(graph, or_column(beta, "power", "beta", "vdf_beta"), "beta"),
        "fixed_costs": _numbers(graph, fixed_cost, "fixed_cost"),
    }


def _class(graph: Graph, given: TrafficClass) -> _Parts:
    if not isinstance(given, TrafficClass):
        raise TypeError(f"each class must be a TrafficClass, not {type(given).__name__}")
    starts, ends, demand = demand_between(
        graph._labels, given.origins, given.destinations, given.demand
    )
    return {
        "origins": starts,
        "destinations": ends,
        "demand": demand.copy(),
        "pairing": Pairing.each if demand.ndim == 2 else Pairing.pairs,
        "car_equivalent": float(given.car_equivalent),
        "closed": _NO_MASK if given.closed is None else _mask(graph, given.closed, "closed"),
        "fixed_costs": _numbers(graph, given.fixed_cost, "fixed_cost"),
    }


def _selection(graph: Graph, arcs: Column) -> NDArray[np.uint8]:
    mask = np.zeros(len(graph._arcs), np.uint8)
    if hasattr(arcs, "get_indexer"):  # a pandas index, of some of the graph's rows
        rows = graph._index_like(arcs)
        for label in arcs[~arcs.isin(rows)][:1]:
            raise InputError(f"select is a pandas index, and no row of the graph is {label!r}")
        return mask | rows.isin(arcs)
    given = np.atleast_1d(plain(list(arcs) if isinstance(arcs, Set) else arcs))
    if given.dtype == bool or any(isinstance(each, bool) for each in given.flat):
        return _mask(graph, arcs, "select")
    if given.ndim > 1:
        raise InputError("select takes the numbers of arcs, and not their ends; or give a mask")
    numbers = graph._checked(given)
    mask[numbers] = 1
    if len(numbers) == len(mask) and not mask.all():
        raise InputError(
            "select has a number for each arc, and so could be a list of arcs or a mask; give each "
            "arc once, or a mask of True and False"
        )
    return mask


def _by_arc(graph: Graph, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values if len(values) == len(graph._arcs) else values.reshape(-1, 2)


def _class_result(
    graph: Graph, given: _Parts, found: _Parts, selections: list[Hashable]
) -> ClassEquilibrium:
    demand, unserved = given["demand"], found["unserved"].astype(np.int64)
    return ClassEquilibrium(
        Loads._of(graph, found["loads"], unserved, mention_unserved(demand, unserved)),
        _by_arc(graph, found["costs"]),
        graph._labels.take(given["origins"]),
        graph._labels.take(given["destinations"]),
        demand,
        found["pair_costs"].reshape(demand.shape),
        found["pair_times"].reshape(demand.shape),
        {
            name: Selected(trips.reshape(demand.shape), Loads._of(graph, loads))
            for name, (trips, loads) in zip(selections, found["selected"], strict=True)
        },
        found["key"],
    )


@contextmanager
def _listening(progress: GapProgress) -> Iterator[Listener | None]:
    """The binding tells the gap by its bits."""

    def as_gap(bits: int) -> float:
        return float(np.uint64(bits).view(np.float64))

    if callable(progress):
        yield lambda iteration, bits: progress(iteration, as_gap(bits))
    elif not progress:
        yield None
    else:
        from tqdm.auto import tqdm

        with tqdm(unit=" iterations") as counter:

            def advance(iteration: int, bits: int) -> None:
                counter.set_postfix(gap=as_gap(bits), refresh=False)
                counter.update(iteration - counter.n)

            yield advance
