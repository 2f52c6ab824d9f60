"""The logistic loss's first two derivatives at a rational point, with bounds on their errors."""

import decimal
from fractions import Fraction
from operator import mul

from proofs_check.fields import cleared


def miss(z: Fraction, digits: int) -> int:
    """Return ``10^digits / (1 + exp z)`` to within 2, and exactly for z = 0.

    Cutting z off costs 1/4, the correctly rounded exponential 1/20 and the last division 1.

    >>> miss(Fraction(0), 3), miss(Fraction(1), 3), miss(Fraction(-10**99), 3)
    (500, 268, 1000)
    """
    scale = int(10**digits)
    if abs(z) > 3 * digits:  # then exp(-|z|) < 10^-digits
        return 0 if z > 0 else scale
    cut = decimal.Decimal(abs(z) * scale // 1).as_tuple().digits
    context = decimal.Context(digits + 1, decimal.ROUND_HALF_EVEN, -(10**8), 10**8, traps=[])
    top, bottom = context.exp(decimal.Decimal((1, cut, -digits))).as_integer_ratio()
    return scale * (top if z > 0 else bottom) // (top + bottom)


class Loss:
    """The mean of ``ln(1 + exp(-a_i . b))`` at b = centre, where ``a_i = y_i x_i``."""

    def __init__(self, rows: list[list[Fraction]], centre: list[Fraction], digits: int) -> None:
        integers, self.unit = cleared(rows)
        (point,), below = cleared([centre])
        self.columns = list(zip(*integers, strict=True))
        self.scale, self.n_rows = int(10**digits), len(rows)
        margins = [Fraction(sum(map(mul, row, point)), self.unit * below) for row in integers]
        self.misses = [miss(z, digits) for z in margins]
        self.sizes = [Fraction(max(map(abs, column)), self.unit) for column in self.columns]
        self.error = Fraction(2 * any(margins), self.scale)

    def gradient(self) -> list[tuple[Fraction, Fraction]]:
        """Return a lower and an upper bound on each entry."""
        divisor, bounds = self.n_rows * self.unit * self.scale, []
        for column, size in zip(self.columns, self.sizes, strict=True):
            middle = Fraction(-sum(map(mul, column, self.misses)), divisor)
            bounds.append((middle - size * self.error, middle + size * self.error))
        return bounds

    def hessian(self, features: list[int]) -> tuple[list[list[int]], int]:
        """Return integers over a denominator: a semidefinite matrix that the Hessian exceeds."""
        weights = [max(0, t * (self.scale - t) // self.scale - 2) for t in self.misses]
        columns = [self.columns[j] for j in features]
        weighted = [list(map(mul, column, weights)) for column in columns]
        gram = [[sum(map(mul, a, b)) for b in columns] for a in weighted]
        return gram, self.n_rows * self.unit**2 * self.scale
