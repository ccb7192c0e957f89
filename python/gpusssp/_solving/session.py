"""The binding's solver, for whichever type of weight the work at hand needs."""

import math
import os
import threading
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _arrays, _core, _distances
from .._arcs import WEIGHT_TYPES, SharedArcs, by_side, column_names
from .._arrays import NO_ARC, Array
from .._core import DeviceError, InputError
from .._graph import Graph
from .._options import Progress, listening, warn
from .._streets.located import Located
from .._streets.places import Places
from .._values import as_mask, as_summable, as_weights, is_pandas
from .weights import Weights

Sums: TypeAlias = Iterable[Hashable] | Mapping[Any, ArrayLike]
"""Names of the graph's columns, or a dictionary from a name to a value for each arc."""

Found: TypeAlias = dict[str, Any]

# In vertices and arcs. One core searches so small a graph before a GPU has begun, and visits that
# many in a fraction of the time that CUDA takes to start.
_TINY_GRAPH = 5_000
_LEAST_GPU_WORK = 1_000_000
_USUAL_ITERATIONS = 100

_PER_THREAD_STREAM = 2
_FIRST_PROCESS = os.getpid()
_USE_SPAWN = (
    "neither a solver nor CUDA survives fork(); start the process with "
    'multiprocessing.get_context("spawn"), and make the solver there'
)


class CpuFallbackWarning(RuntimeWarning):
    """There is no usable GPU, so the work runs on the CPU."""


class DeviceMemoryWarning(RuntimeWarning):
    """Part of the graph did not fit in the GPU's memory, and is read from the host's."""


class Session:
    """Left to choose, it keeps a tiny network on the CPU until some call needs the GPU, and stays
    there from then on. Counts decide, so that a program takes the same way each time."""

    def __init__(
        self, graph: Graph, options: _core.SolverOptions, dtype: DTypeLike | None, stream: int
    ) -> None:
        self.graph = graph
        self.dtype = _distances.chosen_type(dtype, graph._arcs.weight_type)
        arcs, own = graph._arcs, graph._arcs.weight_type
        self._size = graph.vertex_count + graph.arc_count
        self._is_waiting = self._may_wait(options, stream) and self._size < _TINY_GRAPH
        if self._is_waiting and isinstance(arcs, SharedArcs):
            arcs = SharedArcs(*map(np.copy, arcs.csr))  # the user's may change before a GPU's turn
        self._weights = Weights(arcs, self.dtype, own if own.kind == "u" else self.dtype)
        self._turns, self._located = graph._turns, self._located_for_free(options)
        if self._turns is not None and self._turns.has_fractions:
            self._weights = self._weights.as_reals()
        self._start(options, stream, self._weights.type)

    def _may_wait(self, options: _core.SolverOptions, stream: int) -> bool:
        """Whether nothing so far speaks of a GPU."""
        is_plain = options.hierarchy is not _core.Hierarchy.on and options.device_memory is None
        is_nowhere = self.graph.device is None and options.device == stream == 0
        return options.backend is _core.Backend.auto and is_plain and is_nowhere

    def _start(self, options: _core.SolverOptions, stream: int, weight_type: np.dtype[Any]) -> None:
        # Our worker thread has another per-thread stream. The default stream waits for them all.
        self._options, self._stream = options, 0 if stream == _PER_THREAD_STREAM else stream
        options.set_stream(self._stream)
        self._process, self._lock = os.getpid(), threading.RLock()
        self._has_warned, self._memory_notice = False, ""
        if self._is_waiting:
            options.backend = _core.Backend.cpu
        self._core, self._core_type = self._prepare(weight_type), weight_type
        self._settle()

    def _settle(self) -> None:
        info = self._core.info
        self._options.backend = info.backend
        if info.fallback_reason:
            warn(f"gpusssp is using the CPU: {info.fallback_reason}", CpuFallbackWarning)
        self._mention_memory()

    def _stop_waiting(self) -> None:
        """After an error, nothing has changed."""
        with self._turn():
            if not self._is_waiting:
                return
            self._options.backend = _core.Backend.auto
            try:
                self._prepare_again()
            except BaseException:
                self._options.backend = _core.Backend.cpu
                raise
            self._is_waiting = False
            self._settle()

    def _prepare_again(self) -> None:
        self._use(self._weights, self._core_type, is_stale=True)

    def _needs_gpu(self, sources: NDArray[np.uint32], query: Mapping[str, Any]) -> bool:
        searches = len(sources)
        if query.get("pairing", _core.Pairing.each) is not _core.Pairing.each:
            searches = min(searches, self.graph.vertex_count)
        if "betweenness" in query:
            searches = query.get("sample") or searches or self.graph.vertex_count
        return searches * self._size >= _LEAST_GPU_WORK

    def _foresee(self, sources: NDArray[np.uint32], query: Mapping[str, Any]) -> None:
        if self._is_waiting and self._needs_gpu(sources, query):
            self._stop_waiting()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Solver cannot be pickled; send its graph, and make a solver there")

    @property
    def core(self) -> _core.Solver:
        with self._turn():
            return self._core

    @property
    def knows_bends(self) -> bool:
        """Whether it pays to find a path's arcs, which tell the way that its line takes."""
        return self._options.keep_arcs and self.graph._lines is not None

    def admit_places(self) -> None:
        """Prepares the solver anew if it has integer weights, or lacks the graph's coordinates."""
        with self._turn():
            weights, before = self._weights.as_reals(), self._located
            self._located = self.graph._located()
            is_prepared = before is not None and before.coordinates is self._located.coordinates
            try:
                self._use(weights, weights.type, is_stale=not is_prepared)
            except BaseException:
                self._located = before
                raise

    def ask(
        self, sources: NDArray[np.uint32], *, arcs: bool = False, sums: Sums = (), **query: Array
    ) -> Found:
        """The binding's flat arrays. "sums" is a dictionary of them."""
        columns = self._columns(sums)
        if arcs or columns or "demand" in query or "betweenness" in query:
            self._require_arcs()
        if "targets" in query and len(query["targets"]) == 0:
            sources = sources[:0]  # the library would take no targets for all vertices
        query |= {"arcs": bool(arcs), "sums": list(columns.values())}
        self._foresee(sources, query)
        found = self._ask(*self._core_for(None), sources, **query)
        found["sums"] = {name: found["sums"][i :: len(columns)] for i, name in enumerate(columns)}
        return found

    def fill(self, sources: NDArray[np.uint32], arrays: tuple[Array, ...], **query: Array) -> Found:
        """Trees, into arrays of distances, predecessors and nearest sources, or None."""
        self._foresee(sources, query)
        distances = arrays[0]
        dtype = None if distances is None else _arrays.dtype_name(distances)
        core, weight_type = self._core_for(distances)
        is_converted = weight_type.kind == "u" and dtype == "float64"
        if is_converted:
            arrays = (distances.view(np.uint64), *arrays[1:])
        into = tuple(_arrays.export(array, self._stream) for array in arrays)
        found = self._ask(core, weight_type, sources, distances=False, into=into, **query)
        longest = found["max_distance"].max(initial=0).item()
        if is_converted:
            _distances.convert_in_place(arrays[0], np.dtype(np.float64))
        elif dtype == "int64" and longest >= 2**63:
            raise InputError("a distance is too large for int64; use uint64")
        elif weight_type.kind != self._weights.type.kind and longest >= _distances.LAST_EXACT:
            raise _distances.too_long()
        return found

    def fillable_types(self) -> tuple[str, ...]:
        if self._weights.type.kind == "u":
            return "float64", "uint64", "int64"
        is_single = self._weights.arcs.weight_type == np.float32
        return ("float64", "float32") if is_single else ("float64",)

    def set_weights(self, given: Array, closed: Array) -> None:
        self._require_arcs()
        with self._turn():
            weights = self._weights
            if given is not None:
                weights = weights.with_values(self._new_weights(given))
            if closed is not None or given is None:
                weights = replace(weights, closed=self._mask(closed))
            is_same_type = weights.type == self._weights.type
            self._use(weights, self._core_type if is_same_type else weights.type)
        self._mention_memory()

    def in_doubles(self) -> tuple[_core.Graph, _core.SolverOptions, NDArray[np.float64]]:
        """What another solver of this network is made of, and the weights in force, with infinity
        for each arc that is closed."""
        if _USUAL_ITERATIONS * self.graph.vertex_count * self._size >= _LEAST_GPU_WORK:
            self._stop_waiting()
        with self._turn():
            weights = self._weights
        if any(map(_is_on_gpu, (weights.arcs.heads, weights.values, weights.closed))):
            raise InputError("an equilibrium needs its graph, weights and closures on the host")
        real = np.dtype(np.float64)
        given = weights.arcs.weights if weights.values is None else weights.values_as(real)[0]
        values = by_side(np.ma.filled(given.astype(real), np.inf))
        if weights.closed is not None:
            values = np.where(by_side(weights.closed), np.inf, values)
        return self._with_turns(real), self._options, np.ascontiguousarray(values)

    def require_reachable(self, array: Array, name: str) -> None:
        gpu = _arrays.gpu_of(array)
        if gpu is None:
            return
        self._stop_waiting()
        if (self._options.backend.name, self._options.device) != ("gpu", gpu):
            raise InputError(f"{name} is on GPU {gpu}, and the solver is not")

    def resolve(self, sums: Sums) -> Mapping[Any, ArrayLike]:
        given: Array = sums
        if isinstance(sums, Mapping) or (is_pandas(given) and given.ndim == 2):
            return dict(given.items())
        return {name: self.graph._column(name) for name in column_names(sums)}

    def _turn(self) -> "threading.RLock":
        if os.getpid() != self._process:
            raise DeviceError(_USE_SPAWN)
        return self._lock

    def _located_for_free(self, options: _core.SolverOptions) -> Located | None:
        """With zones, a solver that takes places searches a larger graph, so it waits for some."""
        graph = self.graph
        is_free = graph._turns is not None or not options.no_through
        takes_places = graph.coordinates is not None and graph.device is None
        return graph._located() if is_free and takes_places else None

    def _with_turns(self, weight_type: np.dtype[Any]) -> Array:
        graph: Array = self._weights.arcs.for_solver(weight_type, self._stream)
        return graph if self._turns is None else _core.with_turns(graph, *self._turns)

    def _network(self, weight_type: np.dtype[Any]) -> Array:
        graph = self._with_turns(weight_type)
        return graph if self._located is None else self._located.locate(graph)

    def _prepare(self, weight_type: np.dtype[Any]) -> _core.Solver:
        try:
            core = _core.Solver(self._network(weight_type), self._options)
        except DeviceError as error:
            _explain_fork(str(error))
            raise
        _explain_fork(core.info.fallback_reason)
        return core

    def _core_for(self, distances: Array) -> tuple[_core.Solver, np.dtype[Any]]:
        """The solver that can fill this array, or for None the usual one, and its weights' type."""
        with self._turn():
            weight_type = self._weights.type
            dtype = "" if distances is None else _arrays.dtype_name(distances)
            # Only NumPy's arrays can take integers first, and be converted.
            is_convertible = weight_type.kind == "u" and isinstance(distances, np.ndarray)
            if dtype.startswith("float") and not is_convertible:
                weight_type = np.dtype(dtype)
            if weight_type != self._core_type:
                self._use(self._weights, weight_type)
            return self._core, weight_type

    def _use(self, weights: Weights, weight_type: np.dtype[Any], is_stale: bool = False) -> None:
        """After an error, nothing has changed."""
        is_prepared = weight_type == self._core_type and not is_stale
        core = self._core if is_prepared else self._prepare(weight_type)
        known = self._weights if is_prepared else replace(weights, values=None, closed=None)
        values, infinite = (
            weights.values_as(weight_type) if weights.values is not known.values else (None, None)
        )
        closed = None if weights.closed is known.closed else weights.closed
        if values is not None or closed is not None:
            core.set_weights(*(_arrays.export(a, self._stream) for a in (values, closed, infinite)))
        self._core, self._core_type, self._weights = core, weight_type, weights

    def _ask(
        self,
        core: _core.Solver,
        weight_type: np.dtype[Any],
        sources: NDArray[np.uint32],
        *,
        cutoff: float | None,
        progress: Progress = False,
        places: Places | None = None,
        **query: Array,
    ) -> Found:
        if places is not None:
            query["places"] = places._landings
        with listening(progress) as listener:
            found = core.ask(
                sources, cutoff=_cutoff(cutoff, weight_type), progress=listener, **query
            )
        for name in ("arcs", "path_arcs"):
            found[name] = np.minimum(found[name], NO_ARC, out=found[name]).view(np.int64)
        return found

    def _mention_memory(self) -> None:
        """If more or other arrays are on the host than it last said."""
        notice, before = self._core.memory_notice, self._memory_notice
        self._memory_notice = notice
        if notice not in ("", before):
            warn(notice, DeviceMemoryWarning)

    def _require_arcs(self) -> None:
        if not self._options.keep_arcs:
            raise InputError(
                "arcs, sums, loads, betweenness and new weights need a solver with keep_arcs=True"
            )

    def _on_gpu(self, array: Array, name: str, dtypes: tuple[str, ...]) -> Array:
        _arrays.require_layout(array, name, dtypes)
        self.require_reachable(array, name)
        return self.graph._per_arc(array, name)

    def _new_weights(self, given: Array) -> Array:
        if _arrays.gpu_of(given) is not None:
            return self._on_gpu(given, "weights", WEIGHT_TYPES)
        column = self.graph._column(given) if isinstance(given, str) else given
        column = self.graph._per_arc(column, "weights")
        return column if np.ma.isMaskedArray(column) else as_weights(column)

    def _mask(self, closed: Array) -> Array:
        if closed is None or closed is False:
            return np.zeros(len(self._weights.arcs), bool)
        if _arrays.gpu_of(closed) is not None:
            mask = self._on_gpu(closed, "closed", ("bool", "uint8"))
            return _arrays.as_type(mask, np.dtype(_arrays.dtype_name(mask)), True)
        return as_mask(self.graph._per_arc(closed, "closed"), "closed").copy(order="C")

    def _columns(self, sums: Sums) -> dict[Hashable, NDArray[Any]]:
        named = ((name, f"column {name!r}", values) for name, values in self.resolve(sums).items())
        return {
            name: as_summable(self.graph._per_arc(each, what), what) for name, what, each in named
        }


def _is_on_gpu(array: Array) -> bool:
    return array is not None and _arrays.gpu_of(array) is not None


def _explain_fork(reason: str) -> None:
    """These are CUDA's words in a process that was forked after its parent had started CUDA."""
    if "initialization error" in reason and os.getpid() != _FIRST_PROCESS:
        raise DeviceError(_USE_SPAWN)


def _cutoff(cutoff: float | None, weight_type: np.dtype[Any]) -> float | None:
    if cutoff is None or cutoff == math.inf:
        return None
    if not cutoff >= 0:
        raise InputError(f"the cutoff must be zero or more, not {cutoff}")
    if weight_type.kind == "f":
        return min(float(cutoff), float(np.finfo(weight_type).max))
    return min(int(cutoff), 2**64 - 1)
