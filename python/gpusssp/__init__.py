"""Exact single-source shortest paths on NVIDIA GPUs."""

from ._core import (
    DeviceError,
    Error,
    InputError,
    OutOfDeviceMemory,
    OutOfHostMemory,
    Statistics,
    __version__,
    why_gpu_unusable,
)
from ._dijkstra import dijkstra
from ._graph import Graph, read_graph
from ._results import NO_VERTEX, Route, Summary, Tree
from ._solver import CpuFallbackWarning, Solver

__all__ = [
    "NO_VERTEX",
    "CpuFallbackWarning",
    "DeviceError",
    "Error",
    "Graph",
    "InputError",
    "OutOfDeviceMemory",
    "OutOfHostMemory",
    "Route",
    "Solver",
    "Statistics",
    "Summary",
    "Tree",
    "__version__",
    "dijkstra",
    "read_graph",
    "why_gpu_unusable",
]
