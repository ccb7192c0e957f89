"""What NetworkX says of a graph that is not connected."""

from typing import Any

import networkx as nx


def no_eccentricity(graph: "nx.Graph[Any]") -> nx.NetworkXError:
    why = "digraph is not strongly connected" if graph.is_directed() else "graph is not connected"
    return nx.NetworkXError(f"Found infinite path length because the {why}")


def no_average(graph: "nx.Graph[Any]") -> nx.NetworkXError:
    return nx.NetworkXError(f"Graph is not {'strongly ' if graph.is_directed() else ''}connected.")
