"""Minimisers of the loss's quadratic model plus a penalty, as affine functions of the strength."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb_mat, fmpq, fmpq_mat, fmpz, fmpz_mat

from exactpath.arithmetic.balls import to_ball
from exactpath.arithmetic.rationals import sign, to_fmpq
from exactpath.data.arrays import Vector
from exactpath.errors import LimitError
from exactpath.logistic.design import Expansion
from exactpath.logistic.rounding import on_grid, whole

Pattern = tuple[int, ...]


def ridge_step(here: Expansion, strength: Fraction, bits: int) -> tuple[Vector, Vector]:
    """Return the offset and slope in l of ``b - (H + 2 strength I)^-1 (g + 2 l b)``, rounded."""
    features = range(len(here.point))
    matrix, ridge = here.hessian(features, bits), to_ball(2 * strength)
    for j in features:
        matrix[j, j] += ridge
    point = [to_ball(b) for b in here.point]
    sides = arb_mat([[g, 2 * b] for g, b in zip(here.gradient, point, strict=True)])
    steps = matrix.solve(sides, nonstop=True, algorithm="approx")
    if not all(entry.is_finite() for entry in steps.entries()):
        raise LimitError("a Newton system is singular at this precision; ask for more digits")
    offset = tuple(on_grid(point[j] - steps[j, 0], bits) for j in features)
    return offset, tuple(on_grid(-steps[j, 1], bits) for j in features)


def rounded(values: Sequence[fmpq], bits: int) -> Vector:
    """Return the nearest multiples of ``2^-bits``."""
    return tuple(Fraction(int((v * (1 << bits) + fmpq(1, 2)).floor()), 1 << bits) for v in values)


@dataclass(frozen=True)
class Line:
    """The stationary point on one pattern, ``offset + strength * slope``.

    The pattern is optimal while ``constant + strength * rate >= 0`` for each of the
    ``conditions``, which are ``(feature, its sign once this fails, constant, rate)``.
    """

    pattern: Pattern
    offset: list[fmpq]
    slope: list[fmpq]
    conditions: list[tuple[int, int, fmpq, fmpq]]

    def at(self, strength: fmpq) -> list[fmpq]:
        return [a + strength * b for a, b in zip(self.offset, self.slope, strict=True)]


def _changed(pattern: Pattern, feature: int, to: int) -> Pattern:
    return (*pattern[:feature], to, *pattern[feature + 1 :])


class LassoModel:
    """The quadratic model at a point, plus ``strength |b|_1``, solved exactly.

    Only the rows' weights and probabilities are rounded, so dependent columns stay dependent. A
    ridge as small as that rounding makes the Hessian definite. Among tied minimisers it picks the
    one nearest to the point or, if ``shortest``, to 0, which is the same choice from every point.
    """

    def __init__(self, here: Expansion, bits: int, *, shortest: bool = False) -> None:
        design = self._design = here.design
        self._weights = here.weights(bits)
        if shortest:  # every row must far outweigh the ridge, or the pull to 0 would move margins
            weights = [max(w, fmpz(1)) for w in self._weights]
            extra = bits - min(weights).bit_length()
            self._weights, bits = [w << extra for w in weights], bits + extra
        self._scale = design.n_rows << bits
        self._columns: dict[int, list[fmpq]] = {}
        self._start = [to_fmpq(b) for b in here.point]
        self.pattern = tuple(map(sign, here.point))
        misses = fmpz_mat(design.n_rows, 1, [whole(t, bits) for t in here.misses])
        sums = (design.integers * misses).entries()
        self._linear = [fmpq(s, d) for s, d in zip(sums, design.denominators, strict=True)]
        for j, b in enumerate(self._start):
            if b:
                pairs = zip(self._linear, self._column(j), strict=True)
                self._linear = [c + b * h for c, h in pairs]
                if shortest:
                    self._linear[j] -= b * self._ridge(j) / design.denominators[j] ** 2

    def _ridge(self, j: int) -> int:
        return max(map(abs, self._design.columns[j])) ** 2 or 1

    def _column(self, j: int) -> list[fmpq]:
        """Return a column of the Hessian; few are needed where the solution is sparse."""
        if j not in self._columns:
            design = self._design
            sums = (design.integers * design.weighted(self._weights, [j]).transpose()).entries()
            sums[j] += self._ridge(j)
            own = design.denominators[j]
            pairs = zip(sums, design.denominators, strict=True)
            self._columns[j] = [fmpq(s, d * own) for s, d in pairs]
        return self._columns[j]

    def line(self, pattern: Pattern) -> Line:
        """Return Newton's step on the pattern's features, with its signs."""
        p, scale = len(pattern), self._scale
        active = [j for j, s in enumerate(pattern) if s]
        offset, slope, pulls = [fmpq(0)] * p, [fmpq(0)] * p, fmpq_mat(p, 2)
        if active:
            columns = [self._column(j) for j in active]
            block = fmpq_mat([[column[j] for j in active] for column in columns])
            coef = block.solve(fmpq_mat([[self._linear[j], -scale * pattern[j]] for j in active]))
            for i, j in enumerate(active):
                offset[j], slope[j] = coef[i, 0], coef[i, 1]
            pulls = fmpq_mat(columns).transpose() * coef
        conditions = []
        for j, s in enumerate(pattern):
            if s:
                conditions.append((j, 0, s * offset[j], s * slope[j]))
            else:
                constant, rate = pulls[j, 0] - self._linear[j], pulls[j, 1]
                conditions += [(j, to, to * constant, scale + to * rate) for to in (1, -1)]
        return Line(pattern, offset, slope, conditions)

    def minimiser(self, strength: fmpq) -> Line:
        """Return a line that is optimal at the strength, by descent from the model's own point."""
        point, pattern = self._start, self.pattern
        while True:
            line = self.line(pattern)
            target = line.at(strength)
            wrong = [j for j, s in enumerate(pattern) if s * target[j] < 0]
            if wrong:  # go as far as the first change of sign
                share, j = min((point[j] / (point[j] - target[j]), j) for j in wrong)
                point = [a + share * (b - a) for a, b in zip(point, target, strict=True)]
                pattern = _changed(pattern, j, 0)
                continue
            slack, j, to = min((c + strength * r, j, to) for j, to, c, r in line.conditions)
            if slack >= 0:
                return line
            point, pattern = target, _changed(pattern, j, to)

    def path(self, lower: fmpq, upper: fmpq) -> Iterator[tuple[fmpq, Line]]:
        """Yield the lines from ``lower`` up to ``upper``, each with the strength where it ends."""
        line = self.minimiser(lower)
        while True:
            ends = [(-c / r, j, to) for j, to, c, r in line.conditions if r < 0]
            end, j, to = min(ends, default=(upper, 0, 0))  # in a tie, Murty's least index
            if end >= upper:
                yield upper, line
                return
            if end > lower:
                yield end, line
            lower, line = end, self.line(_changed(line.pattern, j, to))
