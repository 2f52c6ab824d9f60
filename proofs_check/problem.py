"""A regression problem, rebuilt from its data as a quadratic programme in integers."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from proofs_check.errors import Malformed, Rejected
from proofs_check.fields import cleared, counted, fields, items, non_negative, samples

# Each objective is |y - X b|^2 / (k m^e) + lambda1 |b|_1 + lambda2 |b|^2 / r, as (k, e, r).
_OBJECTIVES = {
    "canonical": (2, 0, 2),
    "mean": (2, 1, 2),
    "paper": (2, 1, 1),
    "paper-eq1": (2, 0, 1),
    "zou-hastie": (1, 0, 1),
}


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    """Return the inner product over the shorter vector's length."""
    return sum(map(mul, a, b))


class Problem:
    """``b'H b / 2 - h'b + lambda1 sum v_j |b_j| + (lambda2 / 2) sum r_j b_j^2``.

    Up to a positive factor and a constant, this is the record's objective with the best
    intercept put in. H has the rows `row`; h is `linear`, v is `l1` and r is `ridge`.
    """

    def __init__(self, record: Any) -> None:
        keys = "X", "y", "intercept", "weights", "scales", "convention"
        X, y, intercept, weights, scales, convention = fields(record, *keys)
        if not isinstance(intercept, bool) or convention not in list(_OBJECTIVES):
            raise Malformed(f"expected a boolean intercept and one of {', '.join(_OBJECTIVES)}")
        rows, unit = cleared(samples(X, y))
        self.n_rows = m = len(rows)
        self.size = p = len(rows[0]) - 1
        self._columns = list(zip(*rows, strict=True))
        self._sums = [sum(column) * intercept for column in self._columns]
        self.means = [Fraction(total, m * unit) for total in self._sums]
        """The means of X's columns and of y if there is an intercept, and else zeros."""

        w, s = (
            [Fraction(1)] * p if given is None else list(map(non_negative, items(given, p)))
            for given in (weights, scales)
        )
        self.model = convention, intercept, () if weights is None else tuple(w), scales is not None
        """What the problems of one family share; the weights are empty if none were given."""
        for j, column in enumerate(self._columns[:p] if scales is not None else []):
            variance = Fraction(m * dot(column, column) - sum(column) ** 2, (m * unit) ** 2) or 1
            if abs(s[j] ** 2 - variance) * 10**14 > variance:
                raise Rejected("SCALE", f"feature {j}'s scale is not its standard deviation")

        k, e, r = _OBJECTIVES[convention]
        factor = Fraction(m * unit**2 * k * m**e, 2)  # turns the squared error into H and h
        l1 = [factor * weight * scale for weight, scale in zip(w, s, strict=True)]
        ridge = [factor * scale**2 * 2 / r for scale in s]
        (self.l1, self.ridge), self._stretch = cleared([l1, ridge])
        self._rows: dict[int, list[int]] = {}
        self.linear = self.row(p)

    def row(self, j: int) -> list[int]:
        """Return the products of column j with X's columns, centred if there is an intercept."""
        if j not in self._rows:
            own, total = self._columns[j], self._sums[j]
            self._rows[j] = [
                self._stretch * (self.n_rows * dot(own, self._columns[k]) - total * self._sums[k])
                for k in range(self.size)
            ]
        return self._rows[j]

    def times(self, vector: Sequence[int]) -> list[int]:
        """Return ``H vector``."""
        entries = [x for x in vector if x]
        rows = [self.row(j) for j, x in enumerate(vector) if x]
        return [sum(map(mul, entries, c)) for c in zip(*rows, strict=True)] or [0] * self.size

    def objective(self) -> str:
        """Return the objective in words."""
        convention, intercept, weights, scaled = self.model
        k, e, r = _OBJECTIVES[convention]
        divisor = " / (2 m)" if e else " / 2" * (k == 2)
        l1, l2 = "w " * bool(weights) + "s " * scaled, "s " * scaled
        return (
            f"|y - {'b0 - ' * intercept}X b|^2{divisor} + lambda1 |{l1}b|_1"
            f" + lambda2 |{l2}b|^2{' / 2' * (r == 2)}"
            + ", where w holds the file's weights"
            * bool(weights)
            + ", where s holds the standard deviations to 14 digits (1 for a constant column) "
            "and b's norm is |s b|" * scaled
        )

    def shape(self) -> str:
        """Return the data's size in words."""
        return f"{counted(self.n_rows, 'row')} and {counted(self.size, 'feature')}"


class Validation:
    """Validation data, whose loss is ``|y_val - b0 - X_val b|^2 / (2 m_val)``."""

    def __init__(self, problem: Problem, X_val: Any, y_val: Any) -> None:
        rows = samples(X_val, y_val, problem.size)
        centred = ([x - mean for x, mean in zip(row, problem.means, strict=True)] for row in rows)
        self._rows, unit = cleared(centred)
        self.divisor = 2 * len(rows) * unit**2

    def residuals(self, numerators: Sequence[int], denominator: int) -> list[int]:
        """Return integers whose squares sum to the loss times ``divisor * denominator^2``."""
        return [row[-1] * denominator - sum(map(mul, row, numerators)) for row in self._rows]
