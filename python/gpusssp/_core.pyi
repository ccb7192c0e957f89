import enum
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

__version__: str

class Error(Exception): ...
class InputError(Error, ValueError): ...
class OutOfHostMemory(Error, MemoryError): ...
class DeviceError(Error, RuntimeError): ...
class OutOfDeviceMemory(DeviceError, MemoryError): ...

def why_gpu_unusable(device: int = 0) -> str | None: ...
def dtype_name(array: object, /) -> str: ...
def is_contiguous(array: object, /) -> bool: ...

class Format(enum.Enum):
    dimacs = 0
    galois = 1
    pace = 2
    mtx = 3
    metis = 4
    edges = 5

class Direction(enum.Enum):
    directed = 0
    undirected = 1

class WeightType(enum.Enum):
    uint32 = 0
    uint64 = 1
    float32 = 2
    float64 = 3

class ReadOptions:
    format: Format | None
    direction: Direction | None
    unweighted: bool
    weight_type: WeightType | None
    columns: list[str]
    header: bool | None
    labels: str | os.PathLike[str] | None

class Labels:
    @property
    def all_integers(self) -> bool: ...
    def label(self, vertex: int, /) -> str: ...
    def index_of(self, label: str, /) -> int: ...

def read(
    path: str | os.PathLike[str], options: ReadOptions, /
) -> tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[Any], Labels | None, list[str]]: ...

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

class Statistics:
    @property
    def solve_ms(self) -> float: ...
    @property
    def copy_ms(self) -> float: ...
    @property
    def rounds(self) -> int: ...
    @property
    def relaxations(self) -> int: ...

class Solver:
    def __init__(
        self,
        offsets: object,
        heads: object,
        weights: object,
        on_device: bool,
        backend: Backend,
        device: int,
        reverse: bool,
        stream: int,
    ) -> None: ...
    @property
    def info(self) -> SolverInfo: ...
    def trees(
        self,
        sources: NDArray[np.uint32],
        nearest: bool,
        distances: object,
        predecessors: object,
        nearest_sources: object,
        cutoff: float | None,
    ) -> list[tuple[int, float, float, Statistics]]: ...
    def routes(
        self, sources: NDArray[np.uint32], nearest: bool, target: int, cutoff: float | None
    ) -> list[tuple[float, list[int]]]: ...
    def distance_matrix(
        self,
        sources: NDArray[np.uint32],
        targets: NDArray[np.uint32],
        distances: NDArray[Any],
        cutoff: float | None,
    ) -> None: ...
    def pair_distances(
        self, pairs: NDArray[np.uint32], distances: NDArray[Any], cutoff: float | None
    ) -> None: ...
