"""The binding's solver, with arcs under the input's numbers and options in their plain form."""

import math
import operator
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core
from ._arcs import column_names
from ._arrays import NO_ARC, Array
from ._core import InputError
from ._graph import Graph
from ._options import Progress, choose, listening, warn
from ._tables import as_numbers

Sums: TypeAlias = Iterable[Hashable] | Mapping[Any, ArrayLike]
"""Names of the graph's columns, or a dictionary from a name to a value for each arc."""

Found: TypeAlias = dict[str, Any]

# Up to here, a second copy of the arcs costs too little to ask the user about.
_MOST_ARCS_KEPT_UNASKED = 2**24


class CpuFallbackWarning(RuntimeWarning):
    """There is no usable GPU, so the work runs on the CPU."""


class HierarchyWarning(RuntimeWarning):
    """A long run on real weights went without a hierarchy, so that no distance is rounded anew."""


class DeviceMemoryWarning(RuntimeWarning):
    """Part of the graph did not fit in the GPU's memory, and is read from the host's."""


class Session:
    def __init__(
        self,
        graph: Graph,
        *,
        backend: str,
        device: int | None,
        reverse: bool,
        stream: int,
        hierarchy: str,
        keep_arcs: bool | None,
        no_through: NDArray[np.uint32] | None,
        device_memory: int | None,
    ) -> None:
        if device_memory is not None and not 0 < operator.index(device_memory) < 2**64:
            raise InputError(f"device_memory must be a positive number of bytes: {device_memory}")
        csr = {"offsets": graph.offsets, "heads": graph.heads, "weights": graph.weights}
        for name, array in csr.items():
            _arrays.require_non_negative(array, name)
        if keep_arcs is None:
            keep_arcs = graph.arc_count <= _MOST_ARCS_KEPT_UNASKED
        self._graph = graph if keep_arcs else None
        self.device = (graph.device or 0) if device is None else device
        self.stream = stream
        self.labels = graph._labels
        given = np.dtype(_arrays.dtype_name(graph.weights))
        self.weight_type = given if given.kind == "f" else np.dtype(f"u{given.itemsize}")
        self.distance_type: np.dtype[Any] = given if given.kind == "f" else np.dtype(np.uint64)
        offsets, heads, weights = (_arrays.export(array, stream) for array in csr.values())
        self.core = _core.Solver(
            offsets,
            heads,
            weights,
            on_device=graph.device is not None,
            backend=choose(_core.Backend, backend, "backend"),
            device=self.device,
            reverse=bool(reverse),
            stream=stream,
            hierarchy=choose(_core.Hierarchy, hierarchy, "hierarchy"),
            keep_arcs=bool(keep_arcs),
            no_through=no_through,
            device_memory=device_memory,
        )
        self._has_warned = False
        if reason := self.core.info.fallback_reason:
            warn(f"gpusssp is using the CPU: {reason}", CpuFallbackWarning)
        self._memory_notice = ""
        self.warn_of_memory()

    def warn_of_memory(self) -> None:
        """If more or other arrays are on the host than it last said."""
        notice = self.core.memory_notice
        if notice not in ("", self._memory_notice):
            warn(notice, DeviceMemoryWarning)
        self._memory_notice = notice

    @property
    def graph(self) -> Graph:
        """For whatever speaks of arcs."""
        if self._graph is None:
            raise InputError("arcs, sums, loads and new weights need a solver with keep_arcs=True")
        return self._graph

    def require_reachable(self, array: Array, name: str) -> None:
        gpu = _arrays.gpu_of(array)
        if gpu is not None and (self.core.info.backend.name, self.device) != ("gpu", gpu):
            raise InputError(f"{name} is on GPU {gpu}, and the solver is not")

    def ask(
        self,
        sources: NDArray[np.uint32],
        *,
        cutoff: float | None,
        progress: Progress = False,
        arcs: bool = False,
        sums: Sums = (),
        **query: Array,
    ) -> Found:
        """The binding's flat arrays. "sums" is a dictionary of them."""
        numbers = self.graph._arc_numbers if arcs else None
        columns = self._columns(sums)
        if "targets" in query and len(query["targets"]) == 0:
            sources = sources[:0]  # the library would take no targets for all vertices
        with listening(progress) as listener:
            found: Found = self.core.ask(
                sources,
                arcs=arcs,
                sums=list(columns.values()),
                cutoff=self._cutoff(cutoff),
                progress=listener,
                **query,
            )
        self._mention_hierarchy()
        found["sums"] = {name: found["sums"][i :: len(columns)] for i, name in enumerate(columns)}
        if arcs:
            for key in ("arcs", "path_arcs"):
                found[key] = _numbered(found[key], numbers)
        return found

    def per_entry(self, values: Array, name: str) -> NDArray[Any]:
        """Checks a host array that has a number for each of the input's arcs."""
        array = as_numbers(np.asarray(values), name)
        self.require_per_entry(array, name)
        numbers = self.graph._arc_numbers
        if numbers is None or array.dtype.kind != "f" or not np.isnan(array).any():
            return array
        is_used = np.zeros(len(array), bool)  # a closed row gave no arc, and needs no number
        is_used[numbers] = True
        return np.where(is_used, array, 0)

    def require_per_entry(self, array: Array, name: str) -> None:
        count = self.graph._entry_count
        if tuple(array.shape) != (count,):
            raise InputError(
                f"{name} must have a value for each of {count} arcs, "
                f"not the shape {tuple(array.shape)}"
            )

    def column(self, name: Hashable) -> NDArray[Any]:
        if name not in self.graph.columns:
            known = ", ".join(map(repr, self.graph.columns)) or "none"
            raise InputError(f"the graph has no column {name!r}; it has {known}")
        return self.graph.columns[name]

    def resolve(self, sums: Sums) -> Mapping[Any, ArrayLike]:
        if isinstance(sums, Mapping):
            return sums
        return {name: self.column(name) for name in column_names(sums)}

    def _columns(self, sums: Sums) -> dict[Hashable, NDArray[np.float64]]:
        columns = {}
        for name, values in self.resolve(sums).items():
            column, numbers = self.per_entry(values, f"column {name!r}"), self.graph._arc_numbers
            slots = column if numbers is None else column[numbers]
            columns[name] = np.ascontiguousarray(slots, np.float64)
            if not np.isfinite(columns[name]).all():
                arc = np.isfinite(column).argmin()
                raise InputError(f"column {name!r} has {column[arc]} for arc {arc}")
        return columns

    def _cutoff(self, cutoff: float | None) -> float | None:
        if cutoff is None or cutoff == math.inf:
            return None
        if not cutoff >= 0:
            raise InputError(f"the cutoff must be zero or more, not {cutoff}")
        if self.distance_type.kind == "f":
            return min(float(cutoff), float(np.finfo(self.distance_type).max))
        return min(int(cutoff), 2**64 - 1)

    def _mention_hierarchy(self) -> None:
        if not self._has_warned and self.core.hierarchy.withheld_for_exactness:
            self._has_warned = True
            warn(
                'this work would be faster with hierarchy="on", which may change the last digits '
                'of real distances; hierarchy="off" keeps them, without this warning',
                HierarchyWarning,
            )


def _numbered(slots: NDArray[np.uint64], numbers: NDArray[Any] | None) -> NDArray[np.int64]:
    arcs = np.full(len(slots), NO_ARC, np.int64)
    is_arc = slots < NO_ARC
    arcs[is_arc] = slots[is_arc] if numbers is None else numbers[slots[is_arc]]
    return arcs
