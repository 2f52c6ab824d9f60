"""The solution along one edge of a map, and what must be positive for it to be optimal."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd, lcm
from operator import mul
from typing import NamedTuple, TypeAlias

from proofs_check.errors import Rejected
from proofs_check.polynomials import Polynomial, combination, product, trimmed
from proofs_check.roots import Root, positive_between

Pattern: TypeAlias = tuple[int, ...]


class Form(NamedTuple):
    """``b'gram b / 2 - linear'b + lambda1 sum l1 |b| + lambda2 sum ridge b^2 / 2``, in integers."""

    gram: Sequence[Sequence[int]]
    linear: Sequence[int]
    l1: Sequence[int]
    ridge: Sequence[int]


class Curve(NamedTuple):
    """``lambda1 = numerator(lambda2) / denominator(lambda2)``."""

    numerator: Polynomial
    denominator: Polynomial


class State(NamedTuple):
    """A feature all along an edge: its coefficient's sign, and the signs it may have next to it."""

    sign: int
    allowed: frozenset[int]


@dataclass(frozen=True)
class Edge:
    """A curve from ``start`` on, with the patterns on its two sides; None is outside the box.

    A top at infinity has no curve and no states. The states are true once `prove` has passed.
    """

    above: Pattern | None
    below: Pattern | None
    curve: Curve | None
    start: Root
    place: str
    states: tuple[State, ...] = ()
    positives: tuple[tuple[str, Polynomial], ...] = ()

    def prove(self, end: Root | None) -> None:
        """Rule POSITIVE: no denominator, coefficient or slack changes sign before the end."""
        for name, polynomial in self.positives:
            if not positive_between(polynomial, self.start, end):
                raise Rejected("POSITIVE", f"{self.place}: {name} is not positive all along it")


def edge_of(
    form: Form,
    sides: tuple[Pattern | None, Pattern | None],
    curve: Curve,
    factor: Polynomial,
    start: Root,
    place: str,
) -> Edge:
    """Rule EQUATION: on the curve, one solution meets the equations of both patterns."""
    patterns = [pattern for pattern in sides if pattern is not None]
    signs = {j: s for j, s in enumerate(patterns[0]) if s and s == patterns[-1][j]}
    height, scale = (product(part, factor) for part in curve)
    height, coef, correlations = _solve(form, signs, height, scale, place)
    states, positives = [], [("the denominator", curve.denominator), ("the factor", factor)]
    for j, correlation in enumerate(correlations):
        if coef.get(j):
            states.append(State(signs[j], frozenset([signs[j]])))
            positives.append((f"signed coefficient {j}", combination(signs[j], coef[j], 0, ())))
        else:
            slacks = {s: combination(form.l1[j], height, -s, correlation) for s in (1, -1)}
            states.append(State(0, frozenset([0, *(s for s in slacks if not slacks[s])])))
            positives += [(f"the slack of feature {j}", f) for f in slacks.values() if f]
        if any(pattern[j] not in states[j].allowed for pattern in patterns):
            raise Rejected("EQUATION", f"{place}: feature {j} is active beside it, but not tight")
    return Edge(*sides, curve, start, place, tuple(states), tuple(positives))


def _solve(
    form: Form, signs: dict[int, int], height: Polynomial, scale: Polynomial, place: str
) -> tuple[Polynomial, dict[int, Polynomial], list[Polynomial]]:
    """Return lambda1, the coefficients and the correlations, times one multiple of ``scale``.

    With ``lambda1 = height / scale`` and ``b = N / scale``, an active feature's equation is
    ``linear scale - gram N - sign l1 height = lambda2 ridge N``. So each power of lambda2 in N
    follows from the one above it, and nothing may be left over at the end.
    """
    rows = [[row[j] for j in signs] for row in form.gram]
    ridge = [form.ridge[j] for j in signs]
    count = max(len(height), len(scale))
    padded = [(*f, *[0] * (count - len(f))) for f in (height, scale)]
    coef, rest, multiple, powers = [0] * len(signs), [], 1, []
    for u, d in reversed(list(zip(*padded, strict=True))):
        u, d = u * multiple, d * multiple
        pulls = [h * d - sum(map(mul, row, coef)) for h, row in zip(form.linear, rows, strict=True)]
        powers.append((multiple, [u, *coef, *pulls]))
        rest = [pulls[j] - s * form.l1[j] * u for j, s in signs.items()]
        grow = lcm(*(r // gcd(x, r) for x, r in zip(rest, ridge, strict=True)))  # keeps N whole
        coef, multiple = [x * grow // r for x, r in zip(rest, ridge, strict=True)], multiple * grow
    if any(rest):
        raise Rejected("EQUATION", f"{place}: no solution has the stated denominator")
    columns = [[x * up for x in values] for m, values in reversed(powers) for up in [multiple // m]]
    height, *found = map(trimmed, zip(*columns, strict=True))
    return height, dict(zip(signs, found, strict=False)), found[len(signs) :]
