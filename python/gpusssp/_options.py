"""Arguments and warnings that many calls share."""

import enum
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, TypeVar

from ._core import InputError

Listener: TypeAlias = Callable[[int, int], object]

Progress: TypeAlias = bool | Listener
"""True for a bar, which needs tqdm, or a function that hears `(done, total)` now and then."""

_Choice = TypeVar("_Choice", bound=enum.Enum)


def choose(choices: type[_Choice], name: str, what: str) -> _Choice:
    if name not in choices.__members__:
        raise InputError(f"{what} must be one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def column_list(columns: Sequence[str | int]) -> list[str]:
    """A file's columns: names or positions, in a list or with commas between them."""
    return columns.split(",") if isinstance(columns, str) else list(map(str, columns))


def warn(message: str, category: type[Warning]) -> None:
    """At the line that called into this package."""
    level, frame = 2, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(f"{Path(__file__).parent}/"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def listening(progress: Progress, unit: str = " searches") -> Iterator[Listener | None]:
    """The function that the binding is to tell. A total of zero is unknown."""
    if callable(progress):
        yield progress
    elif not progress:
        yield None
    else:
        from tqdm.auto import tqdm

        with tqdm(unit=unit, unit_scale=unit == "B") as bar:

            def advance(done: int, total: int) -> None:
                bar.total = total or None
                bar.update(done - bar.n)

            yield advance
