import enum
import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

__version__: str
CUTOFF_ALLOWANCE: float
EXACT_SUM_BITS: int

_Listener: TypeAlias = Callable[[int, int], object] | None

class Error(Exception): ...
class InputError(Error, ValueError): ...
class OutOfHostMemory(Error, MemoryError): ...
class DeviceError(Error, RuntimeError): ...
class OutOfDeviceMemory(DeviceError, MemoryError): ...

def why_gpu_unusable(device: int = 0) -> str | None: ...
def fill_potentials(
    offsets: object, heads: object, weights: object, potentials: NDArray[np.float64]
) -> bool: ...
def convert_to_reals(distances: NDArray[np.uint64], /) -> bool: ...
def fault_in(untouched: NDArray[Any], /) -> None: ...
def suffers_as_real(weight: int, /) -> bool: ...
def dtype_name(array: object, /) -> str: ...
def is_contiguous(array: object, /) -> bool: ...

class Graph:
    @staticmethod
    def view(offsets: object, heads: object, weights: object) -> Graph: ...
    @staticmethod
    def from_edges(
        vertex_count: int,
        tails: object,
        heads: object,
        weights: object,
        ways: object,
        infinite: object,
    ) -> Graph: ...
    def __len__(self) -> int: ...
    def edges(self) -> tuple[NDArray[Any], ...]: ...
    def csr(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]: ...

class StepCost(enum.Enum):
    mean = 0
    entered = 1

class Raster:
    def __init__(
        self,
        costs: object,
        mask: object,
        spacing: list[float],
        neighbours: int | None,
        step_cost: StepCost,
        nodata: float | None,
    ) -> None: ...
    def barriers_among(self, cells: NDArray[np.uint32]) -> list[int]: ...
    def suits_one_core(self) -> bool: ...
    def steps(self) -> list[list[int]]: ...

class Format(enum.Enum):
    dimacs = 0
    galois = 1
    pace = 2
    mtx = 3
    metis = 4
    edges = 5
    tntp = 6
    osm = 7

class Profile(enum.Enum):
    car = 0
    bicycle = 1
    foot = 2

class Direction(enum.Enum):
    directed = 0
    undirected = 1

class WeightType(enum.Enum):
    uint32 = 0
    uint64 = 1
    float32 = 2
    float64 = 3

class ArcPositions(enum.Enum):
    drop = 0
    keep = 1

class DecimalMark(enum.Enum):
    point = 0
    comma = 1

class QueryFileOptions:
    columns: list[str]
    comments: bool | None
    encoding: str
    decimal_mark: DecimalMark | None
    node_file: str | os.PathLike[str] | None
    tntp_zones: int | None

class DirectionColumn:
    column: int
    may_list_way_back: bool
    def ways_of(self, cell: str, /) -> int: ...
    def lists_way_back(self, tails: NDArray[np.uint32], heads: NDArray[np.uint32], /) -> bool: ...

class TableLayout:
    tail: int
    head: int
    weight: int | None
    reverse_weight: int | None
    direction: DirectionColumn | None
    def __init__(
        self, names: list[str], rows: list[tuple[str, ...]], options: ReadOptions, /
    ) -> None: ...
    def reverse_of(self, column: int, /) -> int | None: ...

class ReadOptions:
    arc_positions: ArcPositions
    format: Format | None
    direction: Direction | None
    unweighted: bool
    weight_type: WeightType | None
    columns: list[str]
    header: bool | None
    reverse_weight: str | None
    comments: bool | None
    encoding: str
    decimal_mark: DecimalMark | None
    keep_na: bool
    kept_columns: list[str]
    profile: Profile | None
    speeds: dict[str, float]
    labels: str | os.PathLike[str] | None

class Labels:
    def __init__(self, texts: list[bytes], /) -> None: ...
    def __len__(self) -> int: ...
    @property
    def all_integers(self) -> bool: ...
    def take(self, vertices: NDArray[np.uint32], /) -> list[bytes]: ...
    def find(self, texts: list[bytes], /) -> list[int]: ...

def read(
    path: str | os.PathLike[str], options: ReadOptions, progress: _Listener
) -> dict[str, Any]: ...
def read_demand(
    path: str | os.PathLike[str],
    vertex_count: int,
    labels: Labels | None,
    options: QueryFileOptions,
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64], list[str]]: ...
def read_coordinates(
    path: str | os.PathLike[str],
    vertex_count: int,
    labels: Labels | None,
    options: QueryFileOptions,
) -> tuple[NDArray[np.float64], NDArray[np.float64], list[str]]: ...
def read_turns(
    path: str | os.PathLike[str],
    vertex_count: int,
    labels: Labels | None,
    options: QueryFileOptions,
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[np.float64], list[str]]: ...
def read_places(
    path: str | os.PathLike[str], options: QueryFileOptions
) -> tuple[list[tuple[str, float, float]], list[str]]: ...
def find_place_ids(names: list[str], /) -> int | None: ...
def find_coordinates(names: list[str], /) -> list[int]: ...
def find_turn_columns(names: list[str], /) -> list[int]: ...
def with_turns(graph: Graph, /, *arrays: NDArray[Any]) -> Graph: ...
def with_geometry(graph: Graph, /, *members: NDArray[Any] | bool) -> Graph: ...
def turns_between(
    graph: Graph, labels: Labels | None, rows: NDArray[np.uint32], costs: NDArray[np.float64]
) -> tuple[NDArray[Any], ...] | None: ...

default_max_snap_metres: float

class Snapper:
    @staticmethod
    def of(graph: Graph, zone_count: int, /) -> Snapper: ...
    def snap(
        self, places: NDArray[np.float64], ids: list[str], max_metres: float, /
    ) -> NDArray[np.float64]: ...

class Shapes:
    @staticmethod
    def between(vertices: NDArray[np.float64], /) -> Shapes: ...
    @staticmethod
    def of(graph: Graph, /) -> Shapes: ...
    def with_places(self, landings: NDArray[np.float64], /) -> Shapes: ...
    def lines_of(
        self, offsets: NDArray[Any], vertices: NDArray[Any], arcs: NDArray[Any], /
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]: ...

class Backend(enum.Enum):
    auto = 0
    gpu = 1
    cpu = 2

class SolverInfo:
    @property
    def backend(self) -> Backend: ...
    @property
    def device_name(self) -> str: ...
    @property
    def fallback_reason(self) -> str: ...

class Hierarchy(enum.Enum):
    auto = 0
    on = 1
    off = 2

class HierarchyInfo:
    @property
    def build_ms(self) -> float: ...
    @property
    def in_use(self) -> bool: ...
    @property
    def levels(self) -> int: ...
    @property
    def core_vertices(self) -> int: ...
    @property
    def core_arcs(self) -> int: ...
    @property
    def rounds_reals(self) -> bool: ...

class Decay(enum.Enum):
    none = 0
    linear = 1
    exponential = 2
    inverse = 3
    distance = 4

class Pairing(enum.Enum):
    each = 0
    nearest = 1
    pairs = 2

class SolverOptions:
    backend: Backend
    device: int
    reverse: bool
    hierarchy: Hierarchy
    keep_arcs: bool
    no_through: list[int]
    device_memory: int | None
    def set_stream(self, address: int, /) -> None: ...

class Solver:
    def __init__(
        self, graph: Graph | Raster | tuple[object, ...], options: SolverOptions, /
    ) -> None: ...
    @property
    def memory_notice(self) -> str: ...
    @property
    def info(self) -> SolverInfo: ...
    @property
    def hierarchy(self) -> HierarchyInfo: ...
    def ask(
        self,
        sources: NDArray[np.uint32],
        targets: NDArray[np.uint32] | None = None,
        pairing: Pairing = ...,
        distances: bool = True,
        predecessors: bool = False,
        into: tuple[object, ...] | None = None,
        cutoff: float | None = None,
        progress: _Listener = None,
        places: NDArray[np.float64] | None = None,
        **parameters: object,
    ) -> dict[str, NDArray[Any]]: ...
    def set_weights(self, weights: object, closed: object, infinite: object) -> None: ...

def assign(
    graph: Graph,
    options: SolverOptions,
    congestion: dict[str, Any],
    classes: list[dict[str, Any]],
    selections: list[NDArray[np.uint8]],
    gap: float,
    max_iterations: int,
    progress: _Listener,
    /,
) -> dict[str, Any]: ...
def geojson(features: object, shapes: Shapes, json_of_vertex: Callable[[int], str]) -> str: ...
