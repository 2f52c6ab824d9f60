"""Newton's method at any precision. It finds a point; `proof` decides what the point proves."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from flint import arb

from exactpath.arithmetic.balls import to_ball
from exactpath.arithmetic.rationals import ZERO, sign, to_fmpq
from exactpath.data.arrays import Vector
from exactpath.logistic.design import Expansion, norm_bound
from exactpath.logistic.floats import MAX_FLOAT_GUARD, FloatModel
from exactpath.logistic.objective import Objective
from exactpath.logistic.quadratic import LassoModel, ridge_step, rounded
from exactpath.logistic.rounding import on_grid

_MAX_STEPS = 200
_FLOAT_REACH = 600  # bits; beyond them a step in doubles gains too little
_FLOAT_GAIN = 1024


class Newton:
    """Approaches one objective's minimiser, at the caller's precision."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.guard = objective.design.guard_bits(objective.strength)

    @cached_property
    def _floats(self) -> FloatModel | None:
        return FloatModel(self.objective) if self.guard <= MAX_FLOAT_GUARD else None

    def guess(self) -> Vector:
        """Return a starting point."""
        if self._floats is None:
            return (ZERO,) * self.objective.design.n_features
        return tuple(self._floats.guess())

    def polish(self, point: Sequence[Fraction], goal: int, bits: int) -> Expansion:
        """Return a point whose residual is under ``2^-goal``, or the best within the budget."""
        objective = self.objective
        here, cheap = Expansion(objective.design, point), goal <= _FLOAT_REACH
        for _ in range(_MAX_STEPS + self.guard):
            residual = objective.residual(here)
            if norm_bound(residual) * (1 << goal) < 1:
                break
            better = self._float_step(here, residual) if cheap else None
            if better is None:
                cheap, better = False, self._full_step(here, bits)
            if better.point == here.point:
                break
            here = better
        return here

    def _float_step(self, here: Expansion, residual: Sequence[arb]) -> Expansion | None:
        """Return the step with a Hessian in doubles, if it keeps the signs and gains much."""
        if self._floats is None:
            return None
        step = self._floats.correct(here.point, [float(r) for r in residual])
        point = [b + s for b, s in zip(here.point, step, strict=True)]
        if self._floats.sparse and [*map(sign, point)] != [*map(sign, here.point)]:
            return None
        there = Expansion(here.design, point)
        gained = norm_bound(self.objective.residual(there)) * _FLOAT_GAIN < norm_bound(residual)
        return there if gained else None

    def _full_step(self, here: Expansion, bits: int) -> Expansion:
        strength = self.objective.strength
        if self.objective.penalty == "l1":
            exact = to_fmpq(strength)
            target = rounded(LassoModel(here, bits).minimiser(exact).at(exact), bits)
        else:
            offset, slope = ridge_step(here, strength, bits)
            target = tuple(a + strength * b for a, b in zip(offset, slope, strict=True))
        step = [b - a for a, b in zip(here.point, target, strict=True)]

        def moved(length: Fraction) -> list[Fraction]:
            return [b + length * s for b, s in zip(here.point, step, strict=True)]

        length = Fraction(1)
        # While no margin moves by 1/4 the curvature barely changes, and the full step descends.
        if not all(4 * abs(shift) < 1 for shift in here.design.margins(step)):
            value = self.objective.value(target)
            for factor in (Fraction(1, 2), Fraction(2)):  # separable data needs the long steps
                while (trial := self.objective.value(moved(length * factor))) < value:
                    length, value = length * factor, trial
        return Expansion(here.design, [on_grid(to_ball(b), bits) for b in moved(length)])
