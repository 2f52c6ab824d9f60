"""Bounds on a gradient that hold at every strength in a cell, by Taylor's theorem in balls.

They work at the caller's precision, and return balls whose upper end is the bound.
"""

from functools import reduce

from flint import arb

from exactpath.arithmetic.balls import to_ball
from exactpath.logistic.cell import Cell
from exactpath.logistic.design import Design, Expansion, norm_bound

_PARTS = 4


class Drift:
    """The loss's gradient along a cell, ``t`` from its middle: a quadratic in t, and a rest."""

    def __init__(self, design: Design, cell: Cell) -> None:
        middle = (cell.lower + cell.upper) / 2
        self._middle, self._half = to_ball(middle), to_ball(cell.upper - middle)
        self._here, self._slope = Expansion(design, cell.at(middle)), cell.slope
        first, second, rest, eighth = [], [], arb(0), arb(1) / 8
        rows = zip(self._here.misses, design.margins(cell.slope), design.row_norms, strict=True)
        for miss, speed, norm in rows:
            weight = miss * (1 - miss)
            first.append(weight * speed)
            second.append(first[-1] * speed * (miss - 0.5))
            # The fourth derivative is at most 1/8 and at most the second, whose logarithm is
            # 1-Lipschitz.
            shift = speed.abs_upper() * self._half
            fourth = eighth.min(weight * shift.exp()) if shift < 64 else eighth
            rest += fourth * shift * shift * shift * norm
        self._terms = [self._here.gradient, design.average(first), design.average(second)]
        self._rest = rest / (6 * design.n_rows)

    def gradient(self) -> arb:
        """Bound the Euclidean norm of the loss's gradient."""
        return self._largest(self._terms, -self._half, self._half)

    def distance(self) -> arb:
        """Bound ``|gradient + 2 strength b| / (2 strength)``, and so b's error under l2."""
        point, slope = map(to_ball, self._here.point), map(to_ball, self._slope)
        ridge = [
            (2 * self._middle * b, 2 * (b + self._middle * s), 2 * s)
            for b, s in zip(point, slope, strict=True)
        ]
        terms = [
            [g + extra[k] for g, extra in zip(term, ridge, strict=True)]
            for k, term in enumerate(self._terms)
        ]
        cuts = [self._half * (2 * i - _PARTS) / _PARTS for i in range(_PARTS + 1)]
        bounds = [
            self._largest(terms, cuts[i], cuts[i + 1]) / (2 * (self._middle + cuts[i]))
            for i in range(_PARTS)
        ]
        return reduce(arb.max, bounds)

    def _largest(self, terms: list[list[arb]], left: arb, right: arb) -> arb:
        """A quadratic curve stays in the triangle of its Bernstein control points."""
        corners = [
            norm_bound([a + b * (s + t) / 2 + c * s * t for a, b, c in zip(*terms, strict=True)])
            for s, t in ((left, left), (left, right), (right, right))
        ]
        return reduce(arb.max, corners) + self._rest
