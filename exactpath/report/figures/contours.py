"""Level sets of values on a grid, by marching squares."""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from exactpath.report.figures.chart import Point

_Node: TypeAlias = tuple[int, int]
_Edge: TypeAlias = tuple[_Node, _Node]
"""Neighbouring nodes (row, column), of which only the first is in the set."""


def loops_below(
    xs: Sequence[float], ys: Sequence[float], values: Sequence[Sequence[float]], level: float
) -> list[list[Point]]:
    """Return closed loops around ``values[row][column] <= level``; holes run the other way.

    >>> loops_below([0, 1], [0, 1], [[0, 2], [2, 2]], 1)
    [[(0, 0), (0, 0), (0.5, 0.0), (0.0, 0.5)]]
    """
    nodes = set(product(range(len(ys)), range(len(xs))))
    inside = {(i, j) for i, j in nodes if values[i][j] <= level}
    after: dict[_Edge, _Edge] = {}
    for i, j in product(range(-1, len(ys)), range(-1, len(xs))):  # a border closes every loop
        corners = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]
        for k in range(4):
            if corners[k - 1] in inside and corners[k] not in inside:
                back = k - 1
                while corners[back - 1] in inside:
                    back -= 1
                after[corners[k - 1], corners[k]] = corners[back], corners[back - 1]

    def crossing(edge: _Edge) -> Point:
        (i, j), (k, m) = edge
        if (k, m) not in nodes:
            return xs[j], ys[i]
        part = (level - values[i][j]) / (values[k][m] - values[i][j])
        return xs[j] + part * (xs[m] - xs[j]), ys[i] + part * (ys[k] - ys[i])

    loops = []
    while after:
        edge, loop = next(iter(after)), []
        while edge in after:
            loop.append(crossing(edge))
            edge = after.pop(edge)
        loops.append(loop)
    return loops
