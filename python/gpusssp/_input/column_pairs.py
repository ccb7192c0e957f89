"""Tables of two columns. Their names decide before their positions, as a file's do."""

import itertools
from collections.abc import Hashable, Iterable, Sequence, Sized

from .. import _core
from .._core import InputError
from .._values import Column, is_pandas


def two_columns(pairs: Column) -> tuple[Column, Column]:
    """The source and the target of each pair, in their own types."""
    if getattr(pairs, "shape", ())[1:] == (2,):
        if hasattr(type(pairs), "column"):  # Arrow
            source, target = _ends_among(pairs.column_names)
            return pairs.column(source), pairs.column(target)
        source, target = _ends_among(pairs.columns) if hasattr(pairs, "columns") else (0, 1)
        table = pairs.iloc if is_pandas(pairs) else pairs
        return table[:, source], table[:, target]
    rows = list(pairs)
    if any(isinstance(row, str) or not isinstance(row, Sized) or len(row) != 2 for row in rows):
        raise InputError("each of the pairs must have a source and a target")
    ends = list(itertools.chain.from_iterable(rows))
    return ends[::2], ends[1::2]


def require_forward_first(values: Column, name: str) -> None:
    """Of a table with a column for each direction."""
    names = list(getattr(values, "column_names", None) or getattr(values, "columns", ()))
    if len(names) != 2:
        return
    options = _core.ReadOptions()
    options.columns = ["1", "2", "4"]
    # A shared word lets a bare "backward" be the reverse of "forward".
    for prefix in ("", "value "):
        try:
            layout = _core.TableLayout(["u", "v", *(f"{prefix}{n}" for n in names)], [], options)
        except InputError:  # they are the two directions of different things
            continue
        if layout.reverse_weight is not None:
            raise InputError(
                f"{name} must have the forward column first, but has {names[0]!r} before "
                f"{names[1]!r}; swap them, or pass .to_numpy() to go by position"
            )


def is_target_first(names: Sequence[Hashable]) -> bool:
    """Whether the first two names are such as "to" and "from"."""
    try:
        return len(names) > 1 and _ends_among(names[:2]) == (1, 0)
    except InputError:
        return False


def with_ends_as(values: Column, names: Sequence[Hashable]) -> Column:
    """A pandas object whose index has the two ends in the order of `names`, if its own tell."""
    own = list(values.index.names)
    is_swapped = is_target_first(own[1::-1] if is_target_first(names) else own)
    return values.swaplevel(0, 1) if is_swapped else values


def _ends_among(names: Iterable[Hashable]) -> tuple[int, int]:
    texts = [str(name) or "unnamed" for name in names]
    options = _core.ReadOptions()
    options.unweighted, options.direction = True, _core.Direction.directed
    try:
        layout = _core.TableLayout(texts, [], options)
    except InputError:
        raise InputError(
            f"it is unclear which of the columns {texts[0]!r} and {texts[1]!r} holds the sources; "
            "pairs(sources, targets) takes them one by one"
        ) from None
    return layout.tail, layout.head
