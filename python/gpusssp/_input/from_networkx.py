"""The arcs in a NetworkX graph."""

from collections.abc import Hashable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arcs import BOTH, WEIGHT_RULE, Rows, column_names, first_bad_weight
from .._core import InputError
from .._labels import ListedLabels, as_array
from .._streets.lines import Lines
from .._values import as_numbers, as_weights

if TYPE_CHECKING:
    import networkx


class EdgeList:
    """A graph's edges, in the order of `graph.edges`."""

    def __init__(self, graph: "networkx.Graph[Any]") -> None:
        if len(graph) == 0:
            raise InputError("the graph has no vertices")
        self._is_directed = graph.is_directed()
        self.labels = ListedLabels(as_array(iter(graph), "nodes"))
        index = {node: position for position, node in enumerate(graph)}
        options: dict[str, Any] = {"keys": True} if graph.is_multigraph() else {}
        tails, heads = [], []
        keys: list[Hashable] = []
        self._attributes: list[dict[Any, Any]] = []
        for edge in graph.edges(data=True, **options):
            tails.append(index[edge[0]])
            heads.append(index[edge[1]])
            keys.extend(edge[2:-1])
            self._attributes.append(edge[-1])
        self._ends = np.array(tails, np.uint32), np.array(heads, np.uint32)
        self._keys = as_array(keys, "keys") if graph.is_multigraph() else None

    def values(self, name: Hashable, default: object = None) -> NDArray[Any]:
        """An attribute's values, as objects."""
        return np.fromiter((each.get(name, default) for each in self._attributes), object)

    def lacking(self, name: Hashable) -> list[int]:
        return [edge for edge, each in enumerate(self._attributes) if name not in each]

    def attribute_names(self) -> list[Hashable]:
        return list(dict.fromkeys(chain.from_iterable(self._attributes)))

    def describe(self, edge: int) -> str:
        ends = np.array([each[edge] for each in self._ends])
        return f"edge {tuple(self.labels.take(ends).tolist())}"

    def with_weights(self, values: NDArray[Any], name: Hashable) -> Rows:
        weights = as_weights(values, f"attribute {name!r}")
        if (edge := first_bad_weight(weights)) is not None:
            raise InputError(
                f"{self.describe(edge)} has the {name!r} {values[edge]}; {WEIGHT_RULE}"
            )
        ways = None if self._is_directed else np.full(len(weights), BOTH, np.uint8)
        return Rows(self.labels, *self._ends, weights, ways, keys=self._keys)


def _require_weights(edges: EdgeList, weight: Hashable) -> None:
    """Only edges without any attribute leave no doubt that hops are meant."""
    if not (lacking := edges.lacking(weight)):
        return
    names = edges.attribute_names()
    if weight in names:
        raise InputError(
            f"{len(lacking)} edge(s) have no {weight!r}, such as {edges.describe(lacking[0])}; "
            "default= gives them one"
        )
    if names or weight != "weight":
        known = ", ".join(map(repr, names)) or "none"
        raise InputError(
            f"no edge has the attribute {weight!r}; they have {known}. "
            "weight= names the one to add up, and weight=None counts hops"
        )


def arcs_of_networkx(
    graph: "networkx.Graph[Any]",
    weight: Hashable | None,
    default: float | None,
    columns: Iterable[Hashable],
) -> Rows:
    if callable(weight):
        raise TypeError("weight must name an attribute; store the function's values in one")
    edges = EdgeList(graph)
    if weight is not None and default is None:
        _require_weights(edges, weight)
    arcs = edges.with_weights(edges.values(weight, 1 if default is None else default), weight)
    if "x" in next(iter(graph.nodes.values())):
        arcs.lines = Lines.of_geometries(edges.values("geometry"))
    if weight is not None:
        arcs.columns[weight] = arcs.weights
    for name in column_names(columns):
        if len(edges.lacking(name)) == len(arcs.weights) > 0:
            raise InputError(f"no edge has the attribute {name!r}")
        arcs.columns.setdefault(name, as_numbers(edges.values(name), f"attribute {name!r}"))
    return arcs
