"""Columns of text as exact numbers."""

import re
from collections.abc import Sequence

from exactpath.arithmetic.reading import MAX_DIGITS, parse_ratio, shown
from exactpath.data.arrays import SEPARATOR, Column, short_decimals
from exactpath.data.tables.cells import TRUTHS, fault, is_number, is_word, plain
from exactpath.data.tables.grid import Grid
from exactpath.data.tables.marks import find_mark, with_point
from exactpath.errors import InputError

MAX_EXPONENT_SUM = 20_000_000
"""The most that a table's exponents of 100 and over may add up to: each is as many digits."""

_GROUPED = {mark: re.compile(rf"\d([{other}'\u2019\s])\d{{3}}") for mark, other in (".,", ",.")}
_RUN_TOGETHER = re.compile(r"[-+.,\d]+(?:,|[;|\s][-+.,;|\s\d]+)")
_LARGE_EXPONENT = re.compile(r"[eEdDf][+\u2212\u2013-]?0*+(\d{3,6})(?!\d)", re.ASCII)


def prepare(grid: Grid, columns: Sequence[int], mark: str | None) -> str:
    """Refuse columns that would expand past the limit, and return their decimal mark."""
    total = 0
    for j in columns:
        for match in _LARGE_EXPONENT.finditer(grid.texts[j]):
            total += min(int(match[1]), MAX_DIGITS)
            if total > MAX_EXPONENT_SUM:
                row = grid.texts[j].count(SEPARATOR, 0, match.start())
                problem = f"the exponents so far add up to over the limit, {MAX_EXPONENT_SUM:,}"
                raise grid.error(row, j, f"{problem}; rescale the data")
    if mark is None:
        mark = find_mark(grid, columns)
        if mark == ",":
            grid.sheet.note("read the comma as the decimal mark")
    return mark


def cell_ratio(cell: str, mark: str) -> tuple[int, int]:
    """Return a cell's numerator and denominator; the error gives the cause but not the place."""
    if mark == "." or "." not in cell:
        try:
            return parse_ratio(cell.replace(mark, "."))
        except InputError as error:
            if "is not a number" not in str(error):
                raise
    text = plain(cell)
    if re.fullmatch(r"[+-]?\d+ */ *\d+", text, re.ASCII):
        return parse_ratio(text)
    if (decimal := with_point(text, mark)) is not None:
        return parse_ratio(decimal)
    if with_point(text, "." if mark == "," else ",") is not None:
        raise InputError(f"{fault(cell).partition(';')[0]} when the decimal mark is '{mark}'")
    raise InputError(fault(cell))


def _cell_error(grid: Grid, i: int, j: int, cause: str) -> InputError:
    """Add the remedy that the cell's surroundings suggest."""
    cells, first = grid.cells(j), [text.partition(SEPARATOR)[0] for text in grid.texts]
    number, has_numbers = grid.numbers[i], any(map(is_number, first))
    if _RUN_TOGETHER.fullmatch(cells[i]):
        cause += "; give --delimiter if the columns are split in the wrong places"
    elif i == 0 and grid.header and not has_numbers and any(map(is_word, first[j:])):
        cause = f"{shown(cells[i])} is not a number, nor is any cell of the row; give --skip-rows "
        cause += f"{number} if it holds units, or skip the row above if that is a title"
    elif i == 0 and not grid.header and not (first[0] and has_numbers):
        cause += f"; give --header if the row has names, or --skip-rows {number} if it is a title"
    elif cells[i] and not any(map(is_number, cells[:100])):
        cause += "; to leave the column out, name the others with --features and --target"
    elif is_word(cells[i]) and cells[i] == grid.name(j):
        cause = f"the header is repeated; give --skip-rows {number}"
    elif is_word(cells[i]):
        cause += f", or give --skip-rows {number} if the row is not data"
    return grid.error(i, j, cause)


def exact_column(grid: Grid, j: int, mark: str) -> Column:
    """Return a column's numbers, or name its first cell that is none."""
    text = grid.texts[j]
    if (mark == "." or "." not in text) and (column := short_decimals(text.replace(mark, "."))):
        return column
    cells = grid.cells(j)
    if cells[0] in TRUTHS and all(cell in TRUTHS or not is_number(cell) for cell in cells):
        for i, cell in enumerate(cells):
            if cell not in TRUTHS:
                raise grid.error(i, j, fault(cell))
        grid.sheet.note(f"read true as 1 and false as 0 in {grid.label(j)}")
        return Column(tuple([TRUTHS[cell] for cell in cells]))
    if grouped := _GROUPED[mark].search(grid.texts[j]):
        grid.sheet.note(f"read {shown(grouped[1])} as a thousands separator in {grid.label(j)}")
    ratios: list[tuple[int, int]] = []
    try:
        for cell in cells:
            ratios.append(cell_ratio(cell, mark))
        return Column.from_ratios(ratios)
    except InputError as error:
        if len(ratios) == len(cells):
            raise InputError(f"{grid.sheet.name}, {grid.label(j)}: {error}") from None
        raise _cell_error(grid, len(ratios), j, str(error)) from None
