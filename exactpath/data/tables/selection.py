"""Which columns are the target and the features, and what they are called."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias

from exactpath.arithmetic.reading import shown
from exactpath.data.tables.grid import Grid
from exactpath.data.tables.sheet import listed, span_of
from exactpath.errors import InputError

Key: TypeAlias = str | int
"""A name; or a position, from 1 in text (``"3"``, ``"2-5"``) and from 0 as an integer."""


@dataclass(frozen=True)
class Selection:
    target: int
    features: list[int]
    names: dict[int, str]


class _Columns:
    def __init__(self, grid: Grid, names: dict[int, str]) -> None:
        self.grid, self.names = grid, names
        self.exact: dict[str, list[int]] = defaultdict(list)
        self.folded: dict[str, list[int]] = defaultdict(list)
        for j, name in names.items():
            self.exact[name].append(j)
            self.folded[name.casefold()].append(j)

    def named(self, name: str) -> list[int]:
        found = self.exact.get(name) or self.folded.get(name.casefold(), [])
        if len(found) > 1:
            raise InputError(
                f"{self.grid.sheet.name}: columns {listed(j + 1 for j in found)} are all named "
                f"{shown(name)}; rename them, or pick by number with --features and --target"
            )
        return found

    def find(self, key: Key, flag: str) -> list[int]:
        width = len(self.grid.texts)
        if isinstance(key, str):
            if found := self.named(key.strip()):
                return found
            if (span := span_of(key)) and span[-1] <= width:
                return [number - 1 for number in span]
        elif isinstance(key, Integral) and -width <= key < width:
            return [int(key) % width]
        raise InputError(
            f"{self.grid.sheet.name} has no column {shown(key)} for {flag}; "
            f"its columns are {listed(self.names.values(), 20)}"
        )


def _names(grid: Grid, columns: list[int]) -> dict[int, str]:
    """Unnamed columns are x1, x2, ... by their place among the columns of data."""
    return {j: grid.name(j) or f"x{k + 1}" for k, j in enumerate(columns)}


def _target(columns: _Columns, key: Key | None) -> int:
    grid = columns.grid
    if key is not None:
        found = columns.find(key, "--target")
        if len(found) > 1:
            raise InputError(f"--target is one column, not {shown(key)}")
        return found[0]
    if found := columns.named("y"):
        return found[0]
    last = max(columns.names)
    if grid.header:
        grid.sheet.note(f"no column is named y, so the target is the last, {grid.label(last)}")
    return last


def _features(columns: _Columns, keys: str | Iterable[Key], target: int) -> list[int]:
    if isinstance(keys, str):
        keys = [keys] if columns.named(keys) else keys.split(",")
    elif not isinstance(keys, Iterable):
        raise InputError(f"features must list columns, not {shown(keys)}")
    features = [j for key in keys for j in columns.find(key, "--features")]
    grid, seen = columns.grid, set()
    for j in features:
        if j == target:
            problem = "is the target; leave it out of --features, or give another --target"
            raise InputError(f"{grid.sheet.name}: {grid.label(j)} {problem}")
        if j in seen:
            raise InputError(f"{grid.sheet.name}: --features has {grid.label(j)} twice")
        seen.add(j)
    return features


def _is_row_counter(grid: Grid, j: int) -> bool:
    """Return whether a column that is read as a feature looks like an index."""
    if len(grid.numbers) < 4 or grid.name(j).lower() not in ("", "id", "index", "row", "#"):
        return False
    cells = grid.cells(j)
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def select(grid: Grid, target: Key | None, features: str | Iterable[Key] | None) -> Selection:
    """Return the chosen columns, and note those that were left out unasked."""
    filled, index = grid.filled(), grid.index_columns()
    columns = _Columns(grid, _names(grid, filled[len(index) :]))
    y = _target(columns, target)
    xs = [j for j in columns.names if j != y]
    xs = xs if features is None else _features(columns, features, y)
    if not xs:
        raise InputError(
            f"{grid.sheet.name} has no feature beside the target, {grid.label(y)}; "
            "if its columns ran together, give --delimiter"
        )
    names = {j: columns.names.get(j) or grid.name(j) or f"column{j + 1}" for j in (*xs, y)}
    if not grid.header and target is None:
        names[y] = "y"
    chosen = _Columns(grid, names)
    for name in names.values():
        chosen.named(name)
    if not grid.header:
        last = ", and the last column is the target" * (target is None)
        grid.sheet.note(f"no header: the data start in row {grid.numbers[0]}{last}")
    for j in names:
        if grid.header and not grid.name(j):
            grid.sheet.note(f"column {j + 1} has no name; called it {names[j]}")
    if features is None and _is_row_counter(grid, xs[0]):
        grid.sheet.note(f"{grid.label(xs[0])} counts the rows; --features can leave it out")
    for j in index:
        if j not in names:
            grid.sheet.note(f"skipped column {j + 1}, an unnamed index")
    if empty := sorted(set(range(filled[-1])).difference(filled, names)):
        grid.sheet.note(
            f"skipped the empty column{'s' * (len(empty) > 1)} {listed(j + 1 for j in empty)}"
        )
    grid.refuse_summary([j for j in filled if j not in names])
    return Selection(y, xs, names)
