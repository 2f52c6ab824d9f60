"""Guesses in floating point. They only save time: nothing that is proved rests on them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactpath.arithmetic.rationals import ZERO
from exactpath.logistic.objective import Objective

Floats: TypeAlias = NDArray[np.float64]

MAX_FLOAT_GUARD = 400
"""Data and strengths of a wider scale than this would overflow, and get no guess."""

_MAX_STEPS = 1000  # separable data takes about two for each decade of the strength


class FloatModel:
    """The objective in doubles."""

    def __init__(self, objective: Objective) -> None:
        design = objective.design
        pairs = zip(design.columns, design.denominators, strict=True)
        self.rows: Floats = np.array([_doubles(column, d) for column, d in pairs]).T
        self.strength = float(objective.strength)
        self.sparse = objective.penalty == "l1"

    def guess(self) -> list[Fraction]:
        """Return roughly the minimiser, by Newton's method; for l1, an orthant at a time."""
        point: Floats = np.zeros(self.rows.shape[1])
        with np.errstate(all="ignore"):
            for _ in range(_MAX_STEPS + 20 * min(self.rows.shape) * self.sparse):
                better = self._search(point, self._direction(point))
                if better is None:
                    break
                point = better
        return [Fraction(b) for b in point.tolist()]

    def correct(self, point: Sequence[Fraction], residual: Sequence[float]) -> list[Fraction]:
        """Return the Newton step for a residual that was computed accurately elsewhere."""
        start = np.array([float(b) for b in point])
        free = (start != 0) | (not self.sparse)
        with np.errstate(all="ignore"):
            step = self._newton(self._hessian(start, free), np.array(residual), free)
        return [Fraction(s) if np.isfinite(s) else ZERO for s in step.tolist()]

    def _value(self, point: Floats) -> float:
        penalty = np.abs(point).sum() if self.sparse else point @ point
        return float(np.logaddexp(0, -self.rows @ point).mean() + self.strength * penalty)

    def _hessian(self, point: Floats, free: NDArray[np.bool_]) -> Floats:
        tail = np.exp(-np.abs(self.rows @ point))
        rows = self.rows[:, free] * (np.sqrt(tail / len(tail)) / (1 + tail))[:, None]
        hessian: Floats = rows.T @ rows
        # The slight damping keeps dependent columns solvable.
        ridge = 1e-14 * hessian.diagonal() if self.sparse else 2 * self.strength
        hessian[np.diag_indices_from(hessian)] += ridge
        return hessian

    @staticmethod
    def _newton(hessian: Floats, residual: Floats, free: NDArray[np.bool_]) -> Floats:
        step = np.zeros(len(free))
        try:
            step[free] = -np.linalg.solve(hessian, residual[free])
        except np.linalg.LinAlgError:
            return step  # no step: the exact iteration takes over
        return step

    def _direction(self, point: Floats) -> Floats:
        gradient = -self.rows.T @ (1 / (1 + np.exp(self.rows @ point))) / len(self.rows)
        if not self.sparse:
            free = np.ones(len(point), dtype=bool)
            residual = gradient + 2 * self.strength * point
            return self._newton(self._hessian(point, free), residual, free)
        signs = np.where(point != 0, np.sign(point), -np.sign(gradient))
        residual, free = gradient + self.strength * signs, point != 0
        excess = np.where(free, 0, np.abs(gradient) - self.strength * (1 + 1e-9))
        if excess.max() > 2 * np.abs(residual[free]).max(initial=0):  # let the steepest one in
            free[excess.argmax()] = True
        step = self._newton(self._hessian(point, free), residual, free)
        if np.any((point == 0) & (step * signs < 0)):
            return self._newton(self._hessian(point, point != 0), residual, point != 0)
        return step

    def _search(self, point: Floats, step: Floats) -> Floats | None:
        """Return a point along the step with a lower objective; l1 stops at a change of sign."""
        crossings = np.where(self.sparse & (point * step < 0), -point / step, np.inf)
        length, value = min(1.0, crossings.min()), self._value(point)
        for _ in range(30):
            trial = np.where(crossings <= length, 0.0, point + length * step)
            if self._value(trial) < value:
                return trial
            length /= 2
            if length * np.abs(step).max() <= 1e-9 * np.abs(point).max():
                break
        return None


def _doubles(numerators: list[int], denominator: int) -> Floats:
    if denominator.bit_length() < 500:  # with the guard's limit, no numerator overflows
        doubles: Floats = np.array(numerators, dtype=float) / float(denominator)
        return doubles
    return np.array([value / denominator for value in numerators])
