"""Enclosures of the margins and losses that every minimiser has on other data."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from exactpath.arithmetic.balls import precision, to_ball
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import ZERO, over_common_denominator
from exactpath.data.arrays import Column
from exactpath.data.dataset import Dataset
from exactpath.logistic.design import mean_loss
from exactpath.logistic.proof import Proof
from exactpath.logistic.rounding import above, below


def _ranges(data: Dataset, coef: Sequence[Interval]) -> list[Interval]:
    """Return the exact range of each row's margin over a box of coefficients."""
    sizes = tuple(Column(tuple(map(abs, c.numerators)), c.denominator) for c in data.columns)
    middles = data.predict([b.midpoint for b in coef])
    radii = replace(data, columns=sizes).predict([b.width / 2 for b in coef])
    rows = zip(data.target.numerators, middles, radii, strict=True)
    return [Interval(y * middle - radius, y * middle + radius) for y, middle, radius in rows]


def margin_ranges(proof: Proof, data: Dataset) -> list[Interval]:
    """Return enclosures of ``y_i x_i . b``; narrow where x_i repeats the training dependencies."""
    ranges, curvature = _ranges(data, proof.coef), proof.curvature
    if curvature is None or not curvature.dependent:
        return ranges
    columns, coef = list(data.columns), list(proof.coef)
    for i, j in enumerate(curvature.basis):
        coef[j] = curvature.reduced(i, proof.centre)
    for k, relation in zip(curvature.dependent, curvature.relations, strict=True):
        factors = {k: Fraction(1)} | {j: -t for j, t in zip(curvature.basis, relation, strict=True)}
        rest = data.predict([factors.get(j, ZERO) for j in range(data.n_features)])
        columns[k] = Column.reduced(*over_common_denominator(rest))
    others = _ranges(replace(data, columns=tuple(columns)), coef)
    pairs = zip(ranges, others, strict=True)
    return [Interval(max(a.lower, b.lower), min(a.upper, b.upper)) for a, b in pairs]


def logistic_loss(margins: Sequence[Interval], bits: int) -> Interval:
    """Return an enclosure of the mean loss, which falls as each margin grows."""
    largest = max(max(z.upper, -z.lower) for z in margins)
    with precision(bits + 16 + int(largest).bit_length()):
        least = mean_loss([to_ball(z.upper) for z in margins])
        most = mean_loss([to_ball(z.lower) for z in margins])
        return Interval(max(ZERO, below(least, bits)), above(most, bits))


def zero_one_loss(margins: Sequence[Interval]) -> Interval:
    """Return an enclosure of the share of margins that are at most 0."""
    surely, possibly = sum(z.upper <= 0 for z in margins), sum(z.lower <= 0 for z in margins)
    return Interval(Fraction(surely, len(margins)), Fraction(possibly, len(margins)))


def point_loss(data: Dataset, point: Sequence[Fraction], bits: int) -> Interval:
    """Return an enclosure of one point's mean loss."""
    pairs = zip(data.target.numerators, data.predict(point), strict=True)
    margins = [y * fitted for y, fitted in pairs]
    with precision(bits + 16 + int(max(map(abs, margins))).bit_length()):
        value = mean_loss([to_ball(z) for z in margins])
        return Interval(max(ZERO, below(value, bits)), above(value, bits))
