"""Columns out of pandas, Polars and Arrow tables, none of which this needs to import."""

import importlib.util
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _labels
from .._core import InputError
from .._values import as_numbers, as_weights, in_one_order, is_missing, plain, refuse_rounding

AnyTable: TypeAlias = Any
"""A pandas or Polars DataFrame, an Arrow table or stream, a dictionary of columns, or the path of a
Parquet file."""

_STORED_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0")
"""What becomes of a pandas index without a name, in Parquet and in CSV."""


class Table:
    """Named columns. The named levels of a pandas index count too: OSMnx keeps ids there."""

    def __init__(self, table: AnyTable) -> None:
        if isinstance(table, str | os.PathLike):
            table = importlib.import_module("pyarrow.parquet").read_table(table)
        self._source = table
        if isinstance(table, Mapping):
            self._columns = in_one_order(table)
        elif hasattr(table, "column_names"):
            self._columns = _by_name(table.column_names, table.columns)
        elif hasattr(table, "get_columns"):
            self._columns = _by_name(table.columns, table.get_columns())
        elif hasattr(table, "iloc") and hasattr(table, "columns"):
            levels = [name for name in table.index.names if name is not None]
            self._columns = {name: table.index.get_level_values(name) for name in levels}
            self._columns |= _by_name(table.columns, (column for _, column in table.items()))
        elif hasattr(table, "__arrow_c_stream__"):
            self._columns = Table(importlib.import_module("pyarrow").table(table))._columns
        else:
            raise TypeError(f"expected a pandas, Polars or Arrow table, not {type(table).__name__}")
        if len(set(map(len, self._columns.values()))) > 1:
            raise InputError("the table's columns must have one length")
        self.names = sorted(self._columns, key=lambda name: not _is_stored_index(name))

    def header(self) -> list[str]:
        """The names as a file would have them, where an index is an unnamed first column."""
        return [
            ("index" if column > 0 else "") if _is_stored_index(name) else str(name)
            for column, name in enumerate(self.names)
        ]

    def indexed_parts(self) -> list[AnyTable]:
        """Any pandas object among these has the rows' index, which Arrow keeps for pandas."""
        stored = getattr(getattr(self._source, "schema", None), "pandas_metadata", None)
        if stored and hasattr(self._source, "select") and importlib.util.find_spec("pandas"):
            levels = [name for name in self.names if name in stored["index_columns"]]
            return [self._source.select(levels).to_pandas()]
        return [self._source, *self._columns.values()]

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def position(self, name: Hashable) -> int:
        self._column(name)
        return self.names.index(name)

    def texts(self, name: Hashable, count: int) -> list[str]:
        """The first cells, as a file would have them."""
        column = self._column(name)
        first = column.iloc[:count] if hasattr(column, "iloc") else column[:count]
        return list(map(_as_text, _cells(first)))

    def distinct_texts(self, name: Hashable) -> tuple[list[str], NDArray[np.intp]]:
        """Likewise each value that occurs, and which of them each row has."""
        cells = _cells(self._column(name))
        if cells.dtype != object:
            values, codes = np.unique(cells, return_inverse=True)
            return list(map(_as_text, values)), codes
        seen: dict[str, int] = {}
        numbers = (seen.setdefault(_as_text(cell), len(seen)) for cell in cells)
        codes = np.fromiter(numbers, np.intp, len(cells))
        return list(seen), codes

    def geometries(self) -> Iterable[Any] | None:
        """Those of a GeoDataFrame."""
        has_them = hasattr(type(self._source), "geom_type")
        return getattr(self._source, "geometry", None) if has_them else None

    def numeric_names(self) -> list[Hashable]:
        # One row shows the type, without converting a whole column of text.
        kinds = {name: np.asarray(column[:1]).dtype.kind for name, column in self._columns.items()}
        return [name for name, kind in kinds.items() if kind in "biuf"]

    def numbers(self, name: Hashable) -> NDArray[Any]:
        """Missing values become NaN."""
        return as_numbers(self._column(name), f"column {name!r}")

    def weights(self, *names: Hashable) -> NDArray[Any]:
        """One column, or two side by side."""
        columns = [as_weights(self._column(name), f"column {name!r}") for name in names]
        if np.result_type(*columns).kind == "f":
            for integers in (each for each in columns if each.dtype.kind != "f"):
                refuse_rounding(integers[integers > 2**53])
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def ids(self, name: Hashable) -> NDArray[Any]:
        """Integers or objects, none of them missing."""
        column = self._column(name)
        if hasattr(column, "__array__"):
            column = plain(column)
            if column.dtype.kind == "f":
                _require_ids(name, np.isnan(column))
        ids = _labels.as_array(column, f"the ids in column {name!r}")
        if ids.dtype != object or set(map(type, ids)) == {str}:
            return ids
        _require_ids(name, np.fromiter(map(is_missing, ids), bool))
        return _labels.as_array(map(_as_integer_if_whole, ids), name=f"column {name!r}")

    def _column(self, name: Hashable) -> AnyTable:
        if name not in self._columns:
            names = ", ".join(map(repr, self._columns))
            raise InputError(f"the table has no column {name!r}, only {names}")
        return self._columns[name]


def _is_stored_index(name: Hashable) -> bool:
    return isinstance(name, str) and _STORED_INDEX.fullmatch(name) is not None


def _by_name(names: Iterable[Hashable], columns: Iterable[AnyTable]) -> dict[Hashable, AnyTable]:
    by_name = {}
    for name, column in zip(names, columns, strict=True):
        if name in by_name:
            raise InputError(f"the table has two columns named {name!r}")
        by_name[name] = column
    return by_name


def _cells(column: AnyTable) -> NDArray[Any]:
    return plain(column) if hasattr(column, "__array__") else np.fromiter(column, object)


def _as_text(cell: object) -> str:
    if is_missing(cell):
        return ""
    if not isinstance(cell, str | Number | np.generic):  # a geometry would be slow to spell
        return type(cell).__name__
    return str(cell).encode(errors="replace").decode()


def _as_integer_if_whole(label: Hashable) -> Hashable:
    return int(label) if isinstance(label, float | Decimal) and label % 1 == 0 else label


def _require_ids(name: Hashable, is_missing: NDArray[np.bool_]) -> None:
    if is_missing.any():
        raise InputError(f"column {name!r} has no id in row {is_missing.argmax()}, counting from 0")
