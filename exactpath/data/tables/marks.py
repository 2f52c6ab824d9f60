"""Which of point and comma is a table's decimal mark, and numbers respelt with a point."""

import re
from collections.abc import Iterator, Sequence

from exactpath.arithmetic.reading import shown
from exactpath.data.tables.cells import plain
from exactpath.data.tables.grid import Grid

_WORDS = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_SPELLING = {
    mark: re.compile(
        rf"([+-]?)(\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(?:\3\d{{3}})*)"
        rf"(?:[{mark}](\d*))?((?:[eE][+-]?\d+)?)",
        re.ASCII,
    )
    for mark, other in _OTHER.items()
}


def with_point(cell: str, mark: str) -> str | None:
    """Return a decimal with a point and no groups, or None if it is none under this mark.

    >>> with_point("1.234,5", ","), with_point("1,234", "."), with_point("1,5", ".")
    ('1234.5', '1234', None)
    """
    match = _SPELLING[mark].fullmatch(cell)
    if not match or not (match[2] or match[4]):
        return None
    sign, whole, group, fraction, exponent = match.groups()
    if group and exponent:
        return None
    whole = whole.replace(group, "") if group else whole
    return sign + whole + ("" if fraction is None else f".{fraction}") + exponent


def _marked_cells(grid: Grid, columns: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    for j in columns:
        for i, cell in enumerate(grid.cells(j)):
            if "," in cell or "." in cell:
                yield i, j, cell if cell.isascii() else plain(cell)


def find_mark(grid: Grid, columns: Sequence[int]) -> str:
    """Return the decimal mark that the cells prove; refuse a number that has two readings.

    ``1,234`` is 1.234 beside ``0,5`` and 1234 beside ``1,234.5``. Beside ``0.5`` it is still
    unclear, since it may be a slip. ``1.234`` is in doubt only beside commas or semicolons.
    """
    has_comma = any("," in grid.texts[j] for j in columns)
    if not has_comma and grid.sheet.delimiter != ";":
        return "."
    proofs: dict[str, tuple[int, int, str]] = {}
    doubts: dict[str, tuple[int, int, str]] = {}
    groups: set[str] = set()
    for i, j, cell in _marked_cells(grid, columns):
        marks = [mark for mark in _WORDS if with_point(cell, mark) is not None]
        if len(marks) == 2:
            doubts.setdefault("," if "," in cell else ".", (i, j, cell))
        elif marks:
            proofs.setdefault(marks[0], (i, j, cell))
            groups.update(_OTHER[marks[0]] if _OTHER[marks[0]] in cell else ())
            if not has_comma and marks == ["."]:
                return "."
    if len(proofs) == 2:
        (i, j, cell), (k, other, first) = sorted(proofs.values(), reverse=True)
        where = f"row {grid.numbers[k]}, {grid.label(other)}"
        problem = f"{shown(cell)} has another decimal mark than {shown(first)} in {where}"
        raise grid.error(i, j, f"{problem}; use one mark throughout")
    for sign, (i, j, cell) in doubts.items():
        # A workbook's true numbers are spelt with a point here, whatever its text cells use.
        if (sign not in proofs and sign not in groups) or _mixes(grid, proofs, sign):
            readings = " or ".join(str(with_point(cell, mark)) for mark in (sign, _OTHER[sign]))
            remedy = f"give --decimal {_WORDS[sign]} or --decimal {_WORDS[_OTHER[sign]]}"
            raise grid.error(i, j, f"{shown(cell)} is ambiguous: {readings}; {remedy}")
    return next(iter(proofs), ".")


def _mixes(grid: Grid, proofs: dict[str, tuple[int, int, str]], sign: str) -> bool:
    return grid.sheet.delimiter is None and sign == "." and "," in proofs
