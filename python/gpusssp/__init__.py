"""Exact single-source shortest paths on NVIDIA GPUs."""

from scipy.sparse.csgraph import NegativeCycleError

from ._arrays import NO_ARC, NO_VERTEX
from ._bulk_results import Catchments, KNearest, Loads, Matrix, Pairs
from ._core import (
    DeviceError,
    Error,
    HierarchyInfo,
    InputError,
    OutOfDeviceMemory,
    OutOfHostMemory,
    __version__,
    why_gpu_unusable,
)
from ._drawing import draw
from ._geojson import to_geojson
from ._graph import Graph
from ._input.reading import read_graph
from ._raster.raster import Raster
from ._raster.results import NO_DIRECTION, Surface
from ._raster.session import BlockedSourceWarning
from ._results import Route, Statistics, Summary, Tree
from ._scipy import bellman_ford, dijkstra, johnson, shortest_path
from ._solving.amounts import UnservedDemandWarning
from ._solving.session import CpuFallbackWarning, DeviceMemoryWarning
from ._solving.solver import Solver
from ._streets.places import Places
from ._studies.betweenness import Betweenness
from ._studies.equilibrium import Equilibrium, GapNotReached, TrafficClass

__all__ = [
    "NO_ARC",
    "NO_DIRECTION",
    "NO_VERTEX",
    "Betweenness",
    "BlockedSourceWarning",
    "Catchments",
    "CpuFallbackWarning",
    "DeviceError",
    "DeviceMemoryWarning",
    "Equilibrium",
    "Error",
    "GapNotReached",
    "Graph",
    "HierarchyInfo",
    "InputError",
    "KNearest",
    "Loads",
    "Matrix",
    "NegativeCycleError",
    "OutOfDeviceMemory",
    "OutOfHostMemory",
    "Pairs",
    "Places",
    "Raster",
    "Route",
    "Solver",
    "Statistics",
    "Summary",
    "Surface",
    "TrafficClass",
    "Tree",
    "UnservedDemandWarning",
    "__version__",
    "bellman_ford",
    "dijkstra",
    "draw",
    "johnson",
    "read_graph",
    "shortest_path",
    "to_geojson",
    "why_gpu_unusable",
]
