"""Fit blocks to a width: break formulas into lines, and cut tables into parts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from exactpath.report.typesetting.blocks import (
    Block,
    Display,
    Equation,
    Equations,
    Figure,
    Heading,
    Paragraph,
    Table,
    spans,
)
from exactpath.report.typesetting.widths import math_width, prose_width

_GUTTER = 1.2  # between a table's columns
_QQUAD = 2.0
_MOST_LINES = 16  # of one part of a table, which cannot break across pages


@dataclass(frozen=True)
class Lines:
    """Displayed lines, either centred or aligned at their ``&`` marks."""

    lines: Sequence[str]
    aligned: bool


@dataclass(frozen=True)
class Grid:
    """A table that fits. ``wraps`` has the width of each column whose cells wrap, else None."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    wraps: Sequence[float | None]


Fitted: TypeAlias = Heading | Paragraph | Lines | Grid | Figure


def fitted(blocks: Iterable[Block], width: float, *, paged: bool) -> Iterator[Fitted]:
    """Yield blocks no wider than ``width`` ems; if ``paged``, none is taller than a page."""
    for block in blocks:
        if isinstance(block, Equations):
            lines = _aligned(block, width)
            yield Lines(lines, True) if lines[1:] else Lines([lines[0].replace("&", "")], False)
        elif isinstance(block, Table):
            yield from _grids(block, width, paged)
        elif not isinstance(block, Display):
            yield block
        elif max(widths := list(map(math_width, block.formulas))) > width:
            yield from fitted(block.otherwise, width, paged=paged)
        else:
            runs = _runs([w + _QQUAD for w in widths], width + _QQUAD)
            yield Lines([r" \qquad ".join(block.formulas[run]) for run in runs], aligned=False)


def _runs(sizes: Sequence[float], room: float) -> Iterator[slice]:
    """Cut a sequence greedily into runs that fit; each has at least one item.

    >>> list(_runs([2, 2, 9, 1], 5))
    [slice(0, 2, None), slice(2, 3, None), slice(3, 4, None)]
    """
    start, used = 0, 0.0
    for i, size in enumerate(sizes):
        if i > start and used + size > room:
            yield slice(start, i)
            start, used = i, 0.0
        used += size
    yield slice(start, len(sizes))


def _aligned(block: Equations, width: float) -> list[str]:
    rows = block.rows
    left = max(math_width(row.left) for row in rows) + math_width("=,")
    sides = [_broken(row, width - left) for row in rows]
    ends = [","] * (len(rows) - 1) + [block.end]
    lines = [
        f"{row.left} &= {side[0]}" if not i else rf"&\quad {{}}{line}"
        for row, side, end in zip(rows, sides, ends, strict=True)
        for side in [[*side[:-1], side[-1] + end]]
        for i, line in enumerate(side)
    ]
    if len(lines) > len(rows):
        return lines
    each = left + _QQUAD + max(math_width(side[0]) for side in sides)
    across = max(1, min(3, int((width + _QQUAD) / each)))
    across = math.ceil(len(lines) / math.ceil(len(lines) / across))
    return [r" &\qquad ".join(lines[i : i + across]) for i in range(0, len(lines), across)]


def _broken(row: Equation, room: float) -> list[str]:
    if row.whole and math_width(row.whole) <= room:
        return [row.whole]
    widths = [math_width("{}" + part) + 0.45 for part in row.parts]  # a leading sign is binary
    return [" ".join(row.parts[run]) for run in _runs(widths, room)]


def _grids(table: Table, width: float, paged: bool) -> Iterator[Grid]:
    """Yield groups of columns, each with the first column again, and a few rows at a time."""
    columns = list(zip(table.header, *table.rows, strict=True))
    natural = [max(map(prose_width, column)) for column in columns]
    wraps: list[float | None] = [None] * len(columns)
    if sum(natural) + _GUTTER * len(columns) > width:
        for k, column in enumerate(columns):
            spare = width - sum(natural) + natural[k] - _GUTTER * len(columns) - 0.2
            share = max(spare, 0.3 * width, *map(_unbreakable, column))
            wraps[k] = round(share, 1) + 0.1 if natural[k] > share else None
    widths = [(wrap or size) + _GUTTER for wrap, size in zip(wraps, natural, strict=True)]
    for run in _runs(widths[1:], width - widths[0]):
        kept = [0, *range(run.start + 1, run.stop + 1)]
        rows = [[row[k] for k in kept] for row in table.rows]
        limits = [wraps[k] for k in kept]
        heights = [max(map(_height, row, limits)) for row in rows]
        parts = math.ceil(sum(heights) / _MOST_LINES) if paged else 1
        header, align = [table.header[k] for k in kept], "".join(table.align[k] for k in kept)
        for part in _runs(heights, math.ceil(sum(heights) / parts)):
            yield Grid(header, rows[part], align, limits)


def _unbreakable(cell: str) -> float:
    """Return the widest formula between two commas; words and users' text break sooner."""
    formulas = (text for kind, text in spans(cell) if kind == "math")
    return max((math_width(f"{p},") for text in formulas for p in text.split(", ")), default=0)


def _height(cell: str, wrap: float | None) -> int:
    return max(1, math.ceil(prose_width(cell) / wrap)) if wrap else 1
