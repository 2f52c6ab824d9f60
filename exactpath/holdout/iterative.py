"""An iterative solver for least squares on an l1 ball, whose stopping rule is a proof.

It is accelerated projected gradient with restarts, in fixed-point integers: the iterates are
``radius k / 2^bits`` with ``|k|_1 <= 2^bits``. So they are feasible, their gradients are exact,
and a run is the same on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from operator import mul

from flint import fmpz_mat

from exactpath.arithmetic.rationals import ZERO, over_common_denominator
from exactpath.data.dataset import Dataset
from exactpath.errors import LimitError
from exactpath.holdout.moments import Gram, Model, dot
from exactpath.notation.display import Displayed
from exactpath.notation.numbers import short_text

MAX_GRADIENTS = 100_000
_GUARD_BITS = 40  # keeps the grid far finer than the tolerance


@dataclass(frozen=True, repr=False)
class Descent(Displayed):
    """A model whose training risk is within ``gap`` of the least, and the work that it took."""

    model: Model
    gap: Fraction
    gradients: int


def _projected(values: list[int], size: int) -> list[int]:
    """Return the nearest point with l1 norm at most ``size``, rounded toward zero."""
    sums = accumulate(sorted(map(abs, values), reverse=True))
    cut = max(0, *(-((size - total) // count) for count, total in enumerate(sums, 1)))
    return [max(v - cut, 0) if v > 0 else min(v + cut, 0) for v in values]


class Solver:
    """Minimises ``(b' G b - 2 c . b + s) / (2 d)``: a sample's risk, with the best intercept."""

    def __init__(self, data: Dataset, intercept: bool, counts: Sequence[int] | None = None) -> None:
        weights, columns = counts or (1,) * data.n_rows, (data.target, *data.columns)
        units, common = over_common_denominator(Fraction(1, c.denominator) for c in columns)
        size, totals = sum(weights), [dot(c.numerators, weights) * intercept for c in columns]
        self._means = [
            Fraction(total, size * c.denominator) for c, total in zip(columns, totals, strict=True)
        ]
        target, *features = (
            [(size * entry - total) * unit for entry in c.numerators]
            for c, total, unit in zip(columns, totals, units, strict=True)
        )
        weighted = list(map(mul, target, weights))
        self._gram, self._d = Gram(features, counts), size**3 * common**2
        self._linear, self._constant = [dot(x, weighted) for x in features], dot(target, weighted)
        self._curvature = max(1, self._gram.curvature())

    def _model(self, k: list[int], unit: Fraction) -> Model:
        coef = tuple(entry * unit for entry in k)
        return Model(coef, self._means[0] - sum(map(mul, coef, self._means[1:])))

    def descend(
        self, radius: Fraction, tolerance: Fraction, max_gradients: int = MAX_GRADIENTS
    ) -> Descent:
        """Start at 0, and stop once the risk is provably within ``tolerance`` of the least.

        The proof is the smaller of the risk itself and the Frank-Wolfe gap ``b . g + radius
        |g|_inf``, which bounds the suboptimality of a convex function with gradient g.
        """
        k = [0] * len(self._linear)
        if not radius:
            return Descent(self._model(k, radius), ZERO, 1)
        spread = radius**2 * self._curvature * len(k) / (self._d * tolerance)
        size = 1 << (_GUARD_BITS + int(spread).bit_length())
        unit = radius / size
        top, bottom = unit.as_integer_ratio()
        linear = [entry * bottom for entry in self._linear]
        denominator = 2 * self._d * bottom**2  # of the risk and the gap
        allowed, curvature = int(tolerance * denominator), self._curvature * top
        constant = self._constant * bottom**2
        before, last_risk, streak = k, constant, 0
        for gradients in range(1, max_gradients + 1):
            products = self._gram.times(fmpz_mat([k])).entries()
            g = [top * int(entry) - c for entry, c in zip(products, linear, strict=True)]
            slope = dot(k, g)
            risk = constant + top * (slope - dot(k, linear))
            gap = min(risk, 2 * top * (slope + size * max(map(abs, g))))
            if gap <= allowed:
                return Descent(self._model(k, unit), Fraction(gap, denominator), gradients)
            streak = streak + 1 if risk < last_risk else 0
            # The gradient is affine, so extrapolating steps is stepping from the extrapolation.
            step = [entry - part // curvature for entry, part in zip(k, g, strict=True)]
            pairs = zip(step, before, strict=True)
            k = _projected([a + (a - b) * streak // (streak + 3) for a, b in pairs], size)
            before, last_risk = step, risk
        raise LimitError(
            f"the inner solver did not reach the tolerance {short_text(tolerance)} at radius "
            f"{short_text(radius)} within {max_gradients:,} gradients; raise gamma or rescale"
        )
