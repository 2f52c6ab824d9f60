"""Linear models, and their mean squared loss from a sample's second moments."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import mul

from flint import fmpz_mat

from exactpath.arithmetic.rationals import ZERO, over_common_denominator
from exactpath.data.arrays import Vector
from exactpath.data.dataset import Dataset
from exactpath.notation.display import Displayed


def dot(left: Sequence[int], right: Sequence[int]) -> int:
    total: int = sum(map(mul, left, right))
    return total


@dataclass(frozen=True, repr=False)
class Model(Displayed):
    """The function ``intercept + x . coef``."""

    coef: Vector
    intercept: Fraction = ZERO


@dataclass(frozen=True)
class Ray:
    """For each of ``radii``, ``(intercept, *coef) = (base + radius direction) / denominator``."""

    radii: Sequence[Fraction]
    base: list[int]
    direction: list[int]
    denominator: int

    def at(self, radius: Fraction) -> Model:
        top, bottom = radius.as_integer_ratio()
        intercept, *coef = (
            Fraction(a * bottom + b * top, self.denominator * bottom)
            for a, b in zip(self.base, self.direction, strict=True)
        )
        return Model(tuple(coef), intercept)


class Gram:
    """The sums of products of integer columns, over rows taken ``counts`` times.

    With more columns than rows it stays in two factors, and so is never larger than the data.
    """

    def __init__(self, columns: Sequence[Sequence[int]], counts: Sequence[int] | None) -> None:
        left = fmpz_mat(columns)
        self.rows = left.transpose()
        if counts is not None:
            left = fmpz_mat([list(map(mul, column, counts)) for column in columns])
        self._factors = [left, self.rows] if left.nrows() > left.ncols() else [left * self.rows]

    def times(self, w: fmpz_mat) -> fmpz_mat:
        """Return the product of each row of ``w`` with the matrix."""
        return reduce(mul, self._factors, w)

    def curvature(self) -> int:
        """Return a bound on the largest eigenvalue, which swapping the factors keeps."""
        square = reduce(mul, reversed(self._factors)).tolist()
        trace = sum(row[j] for j, row in enumerate(square))
        return int(min(trace, max(sum(map(abs, row)) for row in square)))


class Moments:
    """The means of products of ``(y, 1, x_1, ..., x_p)``, over rows taken ``counts`` times.

    >>> from exactpath.data.dataset import as_dataset
    >>> Moments(as_dataset([[1], [2]], [1, 0]), [1, 3]).risk(Model((Fraction(1),)))
    Fraction(3, 2)
    """

    def __init__(self, data: Dataset, counts: Sequence[int] | None = None) -> None:
        lines = [data.target.numerators, (1,) * data.n_rows, *(c.numerators for c in data.columns)]
        self._gram = Gram(lines, counts)
        self._size = data.n_rows if counts is None else sum(counts)
        denominators = [data.target.denominator, 1, *(c.denominator for c in data.columns)]
        self._units, self._common = over_common_denominator(Fraction(1, d) for d in denominators)

    def _residual(self, model: Model) -> tuple[fmpz_mat, int]:
        """Return what turns a stored row into the model's residual, and its denominator."""
        numerators, common = over_common_denominator((-1, model.intercept, *model.coef))
        entries = list(map(mul, numerators, self._units))
        return fmpz_mat([entries]), common * self._common

    def risk(self, model: Model) -> Fraction:
        """Return the mean of ``(y - f(x))^2 / 2``."""
        w, denominator = self._residual(model)
        squares = int((self._gram.times(w) * w.transpose())[0, 0])
        return Fraction(squares, 2 * self._size * denominator**2)

    def risks_along(self, ray: Ray) -> list[Fraction]:
        """Return the risk at each of the ray's radii, from one quadratic."""
        lines = (-ray.denominator, *ray.base), (0, *ray.direction)
        w = fmpz_mat([list(map(mul, line, self._units)) for line in lines])
        c, b, _, a = map(int, (self._gram.times(w) * w.transpose()).entries())
        scale = 2 * self._size * (ray.denominator * self._common) ** 2
        ratios = (radius.as_integer_ratio() for radius in ray.radii)
        return [Fraction((a * r + 2 * b * s) * r + c * s * s, scale * s * s) for r, s in ratios]

    def largest_loss(self, model: Model) -> tuple[Fraction, int]:
        """Return the model's largest loss on one row, and that row."""
        w, denominator = self._residual(model)
        sizes = list(map(abs, (self._gram.rows * w.transpose()).entries()))
        top = max(sizes)
        return Fraction(int(top) ** 2, 2 * denominator**2), sizes.index(top)
