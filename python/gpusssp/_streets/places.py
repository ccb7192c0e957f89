"""Places on a graph's streets, and how a query numbers them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _frames
from .._arrays import NO_VERTEX
from .._core import InputError
from .._labels import Label, Labels, as_array

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Places:
    """What `graph.snap` returns. It serves as the sources or targets of a query, and `places[id]`
    as one of them. Each array has a row for each place."""

    ids: NDArray[Any]
    coordinates: NDArray[np.float64]
    """As given, but in the graph's projection."""
    _landings: NDArray[np.float64] = field(repr=False)
    _crs: Any = field(repr=False)
    _max_metres: float = field(repr=False)

    @property
    def points(self) -> NDArray[np.float64]:
        """Where each landed."""
        return self._landings[:, 2:4]

    @property
    def metres(self) -> NDArray[np.float64]:
        """How far away that is; on a projected graph, in its unit."""
        return self._landings[:, 4]

    @property
    def arcs(self) -> NDArray[np.int64]:
        return self._landings[:, 0].astype(np.int64)

    @property
    def fractions(self) -> NDArray[np.float64]:
        """Of the arc's length, from its tail."""
        return self._landings[:, 1]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, ids: Label) -> "Places":
        """By an id, or by a list or array of them."""
        wanted = [ids] if isinstance(ids, Hashable) else list(ids)
        for unknown in (each for each in wanted if each not in self._positions):
            raise KeyError(unknown)
        return self.take([self._positions[each] for each in wanted])

    def __iter__(self) -> Iterator[Label]:
        """The ids."""
        yield from self.ids.tolist()

    def take(self, positions: ArrayLike) -> "Places":
        """By position, from 0."""
        rows = np.arange(len(self)).take(np.asarray(positions, np.intp)).reshape(-1)
        return replace(
            self,
            ids=self.ids[rows],
            coordinates=self.coordinates[rows],
            _landings=self._landings[rows],
        )

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each, under its id: where it landed, as `lon`, `lat`, `arc` and `fraction`, and
        `snap_metres`. On a projected graph, `lon` and `lat` are its x and y."""
        columns: dict[Hashable, Any] = {
            "lon": self.points[:, 0],
            "lat": self.points[:, 1],
            "snap_metres": self.metres,
            "arc": self.arcs,
            "fraction": self.fractions,
        }
        return _frames.frame(columns, index=("id", self.ids))

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {each: position for position, each in enumerate(self.ids.tolist())}


def _keys_of(places: Places) -> list[tuple[Any, ...]]:
    return list(zip(places.ids.tolist(), *places.coordinates.T.tolist(), strict=True))


class WithPlaces(Labels):
    """A graph's labels, followed by the ids of one query's places."""

    are_indices = False
    places: Places

    def __init__(self, labels: Labels, parts: list[Places]) -> None:
        super().__init__(labels.count)
        self._labels = labels
        keys = [key for part in parts for key in _keys_of(part)]
        rows = dict(zip(keys, range(len(keys)), strict=True))
        self._numbers = {key: self.count + number for number, key in enumerate(rows)}
        self.places = replace(
            parts[0],
            ids=as_array([key[0] for key in keys], "ids"),
            coordinates=np.concatenate([part.coordinates for part in parts]),
            _landings=np.concatenate([part._landings for part in parts]),
        ).take(list(rows.values()))

    def take(self, vertices: NDArray[Any]) -> NDArray[Any]:
        is_place = vertices >= self.count
        ids = self.places.ids[vertices[is_place] - self.count]
        labels = self._labels.take(vertices[~is_place])
        if len(ids) == 0 or len(labels) == 0:
            return ids if len(ids) > 0 else labels
        both = np.empty(len(vertices), ids.dtype if ids.dtype == labels.dtype else object)
        both[is_place], both[~is_place] = ids, labels
        return both

    def positions(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        """A place's id comes before a vertex's label."""
        found = np.array([self.places._positions.get(each, -1) for each in labels.tolist()], int)
        vertices = np.full(len(labels), NO_VERTEX, np.uint32)
        vertices[found >= 0] = self.count + found[found >= 0]
        vertices[found < 0] = self._labels.positions(labels[found < 0])
        return vertices

    def find(self, labels: Iterable[Hashable], name: str) -> NDArray[np.uint32]:
        if isinstance(labels, Places):
            return np.array([self._numbers[key] for key in _keys_of(labels)], np.uint32)
        return self._labels.find(labels, name)

    def find_one(self, label: Label, name: str) -> NDArray[np.uint32]:
        if not isinstance(label, Places):
            return self._labels.find_one(label, name)
        if len(label) != 1:
            raise InputError(f"{name} must be one place, such as places[id], not {len(label)}")
        return self.find(label, name)
