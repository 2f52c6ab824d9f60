"""The Clopper-Pearson confidence interval, with ends that are proven to lie outside the true."""

from bisect import bisect_left
from fractions import Fraction

from flint import arb

from exactpath.arithmetic.balls import precision, to_ball
from exactpath.arithmetic.interval import Interval
from exactpath.holdout.terms import BITS

_GRID = 10**7


def _at_most(count: int, draws: int, chance: Fraction) -> arb:
    """Enclose the probability of at most ``count`` successes, for ``0 < chance < 1``."""
    odds = to_ball(chance / (1 - chance))
    total = term = to_ball(1 - chance) ** draws
    for k in range(count):
        term = term * odds * (draws - k) / (k + 1)
        total += term
    return total


def confidence_interval(count: int, draws: int, confidence: Fraction) -> Interval:
    """Return the two-sided interval for a probability that showed ``count`` times in the draws.

    >>> confidence_interval(0, 100, Fraction(95, 100))
    Interval[0, 0.0362167]
    """
    inner = range(1, _GRID)
    with precision(BITS):
        tail = to_ball((1 - confidence) / 2)

        def too_high(step: int) -> bool:
            return count < draws and bool(_at_most(count, draws, Fraction(step, _GRID)) < tail)

        def plausible(step: int) -> bool:
            return not (count and 1 - _at_most(count - 1, draws, Fraction(step, _GRID)) < tail)

        lower = bisect_left(inner, True, key=plausible)
        upper = bisect_left(inner, True, key=too_high) + 1
    return Interval(Fraction(lower, _GRID), Fraction(upper, _GRID))
