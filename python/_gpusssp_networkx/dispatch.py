"""The backend as NetworkX sees it. NotImplementedError hands a call back to it."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from numbers import Real
from typing import Any, TypeVar

import networkx as nx

from . import FUNCTIONS, workload

_Result = TypeVar("_Result")


def convert_from_nx(graph: "nx.Graph[Any]", **_: object) -> "nx.Graph[Any]":
    """The functions convert the graph themselves, so that they can tell when it has changed."""
    _leave_cache(graph)
    return graph


def convert_to_nx(result: _Result, **_: object) -> _Result:
    """No function of this backend returns a graph."""
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """This adds to the time of the smallest calls too, so the arguments are judged later."""
    _leave_cache(args[0] if args else kwargs["G"])  # a graph from a pickle may have an entry
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    min_work = nx.config.backends.gpusssp.min_work  # type: ignore[attr-defined]
    if min_work == 0:
        return True
    return name in workload.JUDGES and workload.JUDGES[name](min_work, *args, **kwargs)


def _call(name: str, /, *args: object, **kwargs: object) -> object:
    for parameter, value in (*zip(_parameters(name), args, strict=False), *kwargs.items()):
        if value is not None and parameter in _LIMITS and not _LIMITS[parameter](value):
            raise NotImplementedError(f"this value of {parameter} is not supported")
    return getattr(import_module(workload.PACKAGE), name)(*args, **kwargs)


_LIMITS: dict[str, Callable[[Any], bool]] = {
    "weight": lambda weight: not callable(weight),
    "distance": lambda weight: not callable(weight),
    "cutoff": lambda cutoff: isinstance(cutoff, Real) and float(cutoff) >= 0,
    "method": lambda method: method in workload.METHODS,
    "usebounds": lambda usebounds: not usebounds,
    "sp": lambda _: False,
    "e": lambda _: False,
}


def _leave_cache(graph: "nx.Graph[Any]") -> None:
    """NetworkX would use what it keeps there unchecked, warn of that, and pickle it."""
    kept = getattr(graph, "__networkx_cache__", None)
    if kept and "backends" in kept:
        kept["backends"].pop("gpusssp", None)


@cache
def _parameters(name: str) -> list[str]:
    return list(inspect.signature(getattr(nx, name)).parameters)


globals().update({name: partial(_call, name) for name in FUNCTIONS})
