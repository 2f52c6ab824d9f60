"""The strengths at which an approximate path starts a new cell."""

import math
from dataclasses import dataclass
from fractions import Fraction

from exactpath.arithmetic.rationals import decimal_exponent
from exactpath.arithmetic.reading import penalty_range, positive, shown
from exactpath.errors import InputError
from exactpath.logistic.rounding import rounded_up

MAX_GRID_CELLS = 100_000
MAX_COEFFICIENTS = 5_000_000
"""The most that the cells of one call's paths, times the features, may come to."""


@dataclass(frozen=True)
class Grid:
    """Rising ``nodes``; the last cell is cut short at the top of the range."""

    nodes: tuple[Fraction, ...]
    step: Fraction
    relative: bool

    @property
    def n_cells(self) -> int:
        return len(self.nodes) - 1


def as_range(strengths: object) -> tuple[Fraction, Fraction]:
    """Validate a pair ``(low, high)`` with ``0 < low < high``."""
    low, high = penalty_range(strengths, "the range of strengths")
    if positive(low, "the lowest strength") == high:
        raise InputError("the range of strengths is a single point; its top must exceed its bottom")
    return low, high


def as_grid(strengths: object, step: object, relative: bool, n_features: int) -> Grid:
    """Return cells of width ``step``, or, if ``relative``, of about ``step`` times their start."""
    (low, high), width = as_range(strengths), positive(step, "step")
    if not isinstance(relative, bool):
        raise InputError(f"relative must be True or False, not {shown(relative)}")
    most = min(MAX_GRID_CELLS, MAX_COEFFICIENTS // n_features)
    if relative:  # in floats: this only decides whether to refuse
        top, bottom = (high / low).as_integer_ratio()
        growth = math.log1p(min(width, Fraction(10**300)))
        too_many = growth == 0 or math.log(top) - math.log(bottom) > most * growth
    else:
        too_many = high - low > most * width
    if too_many:
        raise InputError(f"the step gives more cells than the limit, {most:,}; take a longer step")
    nodes, digits = [low], 3 - min(0, decimal_exponent(width))
    while (last := nodes[-1]) < high:
        nodes.append(
            min(high, rounded_up(last * (1 + width), digits) if relative else last + width)
        )
    return Grid(tuple(nodes), width, relative)
