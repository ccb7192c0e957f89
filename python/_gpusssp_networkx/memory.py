"""What the backend remembers of a graph."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import networkx as nx

if TYPE_CHECKING:
    from gpusssp._networkx.converted import ConvertedGraph


@dataclass
class Memory:
    """Of one graph under one weight."""

    converted: "ConvertedGraph | None" = None
    """As the graph once was."""
    work: int = 0
    """What has been left to NetworkX since a conversion was last in vain."""
    size: int = 0
    """Nodes and arcs, once they have been counted."""


class _Memories(dict[Hashable, Memory]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a deep copy of the graph has nothing of ours in it."""
        return dict, ()


def memory_of(graph: "nx.Graph[Any]", weight: Hashable) -> Memory:
    """It lies in the graph's cache, so it ends with the graph, or when a method changes that."""
    cache = getattr(graph, "__networkx_cache__", None)
    if cache is None or not nx.config.cache_converted_graphs:
        return Memory()
    memories = cache.get("gpusssp")
    if not isinstance(memories, _Memories):
        memories = cache["gpusssp"] = _Memories()
    return memories.get(weight) or memories.setdefault(weight, Memory())
