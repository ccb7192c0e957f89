"""Which calls the backend takes. A reason, as a string, declines one."""

import inspect
from collections.abc import Hashable, Mapping
from functools import cache
from numbers import Real
from typing import Any, TypeVar

import networkx as nx

from .converted import ConvertedGraph

_Result = TypeVar("_Result")

# Below this many nodes, NetworkX ends a search about as soon as we could start one.
_MIN_NODES_FOR_ONE_SEARCH = 1000
_WORK_KEY = "gpusssp_work"
_START_ARGUMENTS = ("source", "sources", "target", "center_nodes", "u", "v")


def convert_from_nx(
    graph: "nx.Graph[Any]", edge_attrs: Mapping[Hashable, object] | None = None, **_: object
) -> ConvertedGraph:
    return ConvertedGraph(graph, edge_attrs or {})


def convert_to_nx(result: _Result, **_: object) -> _Result:
    """No function of this backend returns a graph."""
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    given = _arguments(name, args, kwargs)
    if callable(given.get("weight")) or callable(given.get("distance")):
        return "the weight is a function"
    cutoff = given.get("cutoff")
    if cutoff is not None and not (isinstance(cutoff, Real) and float(cutoff) >= 0):
        return "the cutoff is not a number from zero up"
    if given.get("sp") is not None or given.get("e") is not None:
        return "the distances are given"
    if given.get("usebounds"):
        return "bounds choose each search by the last"
    if given.get("method") not in (None, "dijkstra", "bellman-ford", "unweighted"):
        return "the method is another one"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Work is nodes times searches. It adds up over the calls on one graph, so a loop of small
    calls moves here once it has cost about as much as converting and starting CUDA do."""
    given = _arguments(name, args, kwargs)
    graph, min_work = given["G"], nx.config.backends["gpusssp"].min_work
    starts = [given[each] for each in _START_ARGUMENTS if given.get(each) is not None]
    if not starts:
        work = len(graph) ** 2
    elif len(graph) >= min(_MIN_NODES_FOR_ONE_SEARCH, min_work):
        work = len(graph)
    else:
        return "the graph is too small to gain"
    if (graph_cache := getattr(graph, "__networkx_cache__", None)) is not None:
        work = graph_cache[_WORK_KEY] = graph_cache.get(_WORK_KEY, 0) + work
    return work >= min_work or "the work so far is too little to gain"


def _arguments(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(_parameters(name), args, strict=False)) | kwargs


@cache
def _parameters(name: str) -> list[str]:
    return list(inspect.signature(getattr(nx, name)).parameters)
