"""Arb balls: a scoped working precision, and conversion to and from rationals."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx

from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import to_fmpq
from exactpath.errors import LimitError

_PRECISION_LOCK = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work at ``bits`` of precision, then restore the caller's.

    FLINT's precision is shared by all threads, so they take turns here. Never yield from a
    generator or wait for an executor inside the block.
    """
    with _PRECISION_LOCK:
        previous, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = previous


def to_ball(value: Fraction | int | Interval) -> arb:
    """Return a ball that holds the number or the whole interval."""
    if isinstance(value, Interval):
        return to_ball(value.lower).union(to_ball(value.upper))
    return arb(to_fmpq(value))


def midpoint(ball: arb) -> Fraction:
    """Return the exact centre of a ball."""
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def from_ball(ball: arb) -> Interval:
    """Return the ball's exact ends.

    >>> with precision(64):
    ...     from_ball(to_ball(2).sqrt())
    Interval[1.41421356237, 1.41421356238]
    """
    if not ball.is_finite():
        raise LimitError("an enclosure is unbounded at this precision")
    centre, radius = midpoint(ball), midpoint(ball.rad())
    return Interval(centre - radius, centre + radius)
