"""Which patterns face each other across a line of constant lambda2."""

from collections.abc import Iterator, Sequence

from proofs_check.errors import Rejected
from proofs_check.regions_edges import Curve, Edge, Pattern
from proofs_check.roots import Root


def facing(old: Sequence[Edge], new: Sequence[Edge], at: Root) -> Iterator[tuple[Pattern, Pattern]]:
    """Yield the two patterns beside each stretch of positive length of the line.

    The two runs of edges start on the same curve, and end on the same curve.
    """
    left, right = ([(e.above, e.curve) for e in run[:0:-1] if e.above] for run in (old, new))
    upper = old[0].curve
    while left and right:
        (before, left_floor), (after, right_floor) = left[-1], right[-1]
        order = _compare(left_floor, right_floor, at)
        lower = left_floor if order >= 0 else right_floor
        if _compare(upper, lower, at):
            yield before, after
        upper = lower
        if order >= 0:
            left.pop()
        if order <= 0:
            right.pop()


def _compare(first: Curve | None, second: Curve | None, at: Root) -> int:
    """Return the sign of one height minus another; None is infinity.

    The curves are bounded and in lowest terms, so their denominators are still positive here.
    """
    if first is None or second is None or first is second:
        return (first is None) - (second is None)
    sign = at.sign_of(first.minus(second))
    if sign is None:
        raise Rejected("BREAKPOINT", "two curves meet at it, but its polynomial is not minimal")
    return sign
