"""Labels: what the user calls the vertices. The library knows them by index, from 0."""

import itertools
import os
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import NO_VERTEX
from ._core import InputError
from ._integer_index import IntegerIndex
from ._values import narrowed, plain

if TYPE_CHECKING:
    from ._streets.places import Places

Label: TypeAlias = Any
"""A label on its way out: whatever hashable object came in."""


def as_array(labels: Iterable[Hashable], name: str) -> NDArray[Any]:
    """One dimension of integers if all the labels fit them, and otherwise of objects."""
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise TypeError(f"{name} must be a collection of labels, not {type(labels).__name__}")
    if isinstance(labels, range) and max(abs(labels.start), abs(labels.stop)) < 2**62:
        return np.arange(labels.start, labels.stop, labels.step)
    array = plain(labels) if hasattr(labels, "__array__") else np.fromiter(labels, object)
    if array.ndim != 1:
        raise InputError(f"{name} must have 1 dimension, not {array.ndim}")
    if array.dtype.kind == "f" and np.any(abs(array) >= 2 ** (np.finfo(array.dtype).nmant + 1)):
        raise InputError(f"{name} are {array.dtype}, which has rounded them; keep ids as integers")
    if array.dtype.kind in "iu":
        return array
    return narrowed(array.astype(object, copy=False))


class Labels(ABC):
    """A label for each vertex, and the way back."""

    node_file: str | os.PathLike[str] | None = None
    """For a GMNS network, where the node of each zone is listed; empty if it came from no file."""
    tntp_zones: int | None = None
    """For a TNTP network, the number of zones that its trip tables must have."""
    places: "Places | None" = None
    """Those of a query, whose indices follow the vertices'."""

    def __init__(self, count: int) -> None:
        self.count = count

    @abstractmethod
    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        """The labels of one dimension of valid indices."""

    @abstractmethod
    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        """The indices of what `as_array` returns; NO_VERTEX for a label that is not there."""

    @cached_property
    def values(self) -> NDArray[Any]:
        values = self.take(np.arange(self.count))
        values.flags.writeable = False
        return values

    @cached_property
    def are_indices(self) -> bool:
        return self.values.dtype != object and np.array_equal(self.values, np.arange(self.count))

    def find(self, labels: Iterable[Hashable], name: str) -> NDArray[np.uint32]:
        if hasattr(labels, "_landings"):  # their ids might pass for labels
            raise InputError(f"{name} must be vertices here, and not places")
        if hasattr(type(labels), "columns"):
            raise InputError(f"{name} must be a list of vertices here, and not a table or places")
        array = as_array(labels, name)
        vertices = self.positions(array)
        if vertices.max(initial=0) == NO_VERTEX:
            unknown = array[vertices == NO_VERTEX]
            others = f", nor {len(unknown) - 1} more of these" if len(unknown) > 1 else ""
            examples = ", ".join(map(repr, self.take(np.arange(min(3, self.count))).tolist()))
            raise InputError(
                f"{name}: the graph has no vertex {unknown.item(0)!r}{others}; "
                f"its labels begin with {examples}"
                + ("; graph.snap makes places of coordinates" if _is_point(unknown[0]) else "")
            )
        # True equals 1, so a mask would pass for a list of two vertices.
        if len(array) > 0 and _is_bool(array[0]) and not _is_bool(self.take(vertices[:1])[0]):
            raise TypeError(f"{name} must be labels, not True or False; use graph.labels[mask]")
        return vertices

    def find_one(self, label: Label, name: str) -> NDArray[np.uint32]:
        """An array of the one index."""
        if hasattr(label, "__dlpack__") and label.ndim == 0:
            label = label.item()
        if hasattr(label, "__dlpack__") or not isinstance(label, Hashable):
            raise InputError(f"{name} must be one label, with no dimension, not {label!r}")
        return self.find([label], name)

    def take_optional(self, vertices: NDArray[Any]) -> NDArray[Any]:
        """As `take`, for any shape, and with NO_VERTEX left as it is."""
        if self.positions(np.array([NO_VERTEX]))[0] != NO_VERTEX:
            raise InputError(
                f"the graph has the label {NO_VERTEX}, which in this array would pass for "
                "NO_VERTEX; use to_frame() or the indices"
            )
        is_none = vertices == NO_VERTEX
        labels = self.take(np.where(is_none, 0, vertices).reshape(-1)).reshape(vertices.shape)
        return np.where(is_none, np.uint32(NO_VERTEX), labels)


def _is_point(label: object) -> bool:
    return isinstance(label, tuple | list) and [isinstance(x, float) for x in label] == [True] * 2


def _is_bool(label: object) -> bool:
    return isinstance(label, bool | np.bool_)


class Numbers(Labels):
    """A graph without labels: each vertex goes by its index."""

    are_indices = True

    def find_one(self, label: Label, name: str) -> NDArray[np.uint32]:
        if type(label) is int and 0 <= label < self.count:
            return np.array([label], np.uint32)
        return super().find_one(label, name)

    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        return vertices.astype(np.int64)

    def take_optional(self, vertices: NDArray[Any]) -> NDArray[Any]:
        return vertices

    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        if labels.dtype == object:
            labels = np.array([_whole_number(label) for label in labels], np.int64)
        if labels.min(initial=0) >= 0 and labels.max(initial=0) < self.count:
            return labels.astype(np.uint32)
        is_vertex = (labels >= 0) & (labels < self.count)
        return np.where(is_vertex, labels.astype(np.uint32), np.uint32(NO_VERTEX))

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbers, (self.count,)


def _whole_number(label: Hashable) -> int:
    """Or else -1."""
    if not isinstance(label, int | float | np.integer | np.floating):
        return -1
    return int(label) if 0 <= label < NO_VERTEX and label % 1 == 0 else -1


class ListedLabels(Labels):
    """Distinct integers or other hashable objects, which compare as a dictionary's keys do."""

    def __init__(self, values: NDArray[Any]) -> None:
        super().__init__(len(values))
        self.values = values
        values.flags.writeable = False

    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self.values[vertices])

    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        if self.values.dtype != object and labels.dtype != object:
            return self._integer_index.positions(labels)
        found = map(self._dictionary.get, labels.tolist(), itertools.repeat(NO_VERTEX))
        return np.fromiter(found, np.uint32, len(labels))

    @cached_property
    def _integer_index(self) -> IntegerIndex:
        return IntegerIndex(self.values)

    @cached_property
    def _dictionary(self) -> dict[Hashable, int]:
        return dict(zip(self.values.tolist(), itertools.count()))

    def __reduce__(self) -> tuple[Any, ...]:
        return ListedLabels, (self.values,), {"node_file": self.node_file}


def spell(labels: NDArray[Any]) -> list[bytes]:
    return [str(label).encode(errors="surrogateescape") for label in labels.tolist()]


class FileLabels(Labels):
    """Those of a file, which stay in the library. There 7 and "7" are one label."""

    def __init__(
        self,
        labels: _core.Labels,
        node_file: os.PathLike[str] | None = None,
        tntp_zones: int | None = None,
    ) -> None:
        super().__init__(len(labels))
        self.core, self.node_file, self.tntp_zones = labels, node_file, tntp_zones

    @classmethod
    def from_texts(cls, texts: list[bytes]) -> "FileLabels":
        return cls(_core.Labels(texts))

    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        if len(vertices) > self.count:
            return np.asarray(self.values[vertices])
        texts = self.core.take(vertices.astype(np.uint32))
        if self.core.all_integers:
            return as_array(map(int, texts), "labels")
        return np.fromiter((text.decode(errors="surrogateescape") for text in texts), object)

    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        return np.array(self.core.find(spell(labels)), np.uint32)

    def __reduce__(self) -> tuple[Any, ...]:
        texts = self.core.take(np.arange(self.count, dtype=np.uint32))
        state = {"node_file": self.node_file, "tntp_zones": self.tntp_zones}
        return FileLabels.from_texts, (texts,), state
