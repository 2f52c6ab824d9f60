"""Rules about one coefficient vector: it is optimal, and it is the only or least-norm one.

All minimisers at one penalty share ``H b``, and so their correlations. Another minimiser is
therefore ``b + d``, with ``H d = 0``, with d zero where a correlation is below its bound, and
with ``sign_j d_j >= 0`` where the bound is positive and ``b_j = 0``. Those last features are
*pinned*; the rest of the features on their bounds are *loose*.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from proofs_check.errors import Rejected
from proofs_check.fields import fields, integers, items, positive_integer
from proofs_check.problem import Problem, dot


class Point(NamedTuple):
    """A vector, as integers over one positive denominator."""

    numerators: list[int]
    denominator: int


def read_point(problem: Problem, record: Any) -> Point:
    """Return the vector that a record holds."""
    numerators, denominator = fields(record, "numerators", "denominator")
    return Point(integers(numerators, problem.size), positive_integer(denominator))


def check_optimal(
    problem: Problem, point: Point, lambda1: Fraction, lambda2: Fraction
) -> dict[int, int]:
    """Rule KKT: each correlation lies in its bound times the subdifferential of ``|b_j|``.

    Return the features whose correlation is on its bound, each with that correlation's sign.
    """
    tops, bottom = point
    slopes = [h * bottom - x for h, x in zip(problem.linear, problem.times(tops), strict=True)]
    if lambda2:
        t, stretch = lambda2.as_integer_ratio()
        terms = zip(slopes, problem.ridge, tops, strict=True)
        slopes, bottom = [g * stretch - t * r * top for g, r, top in terms], bottom * stretch
    level, stretch = lambda1.numerator * bottom, lambda1.denominator
    tight = {}
    for j, (slope, weight, top) in enumerate(zip(slopes, problem.l1, tops, strict=True)):
        slack, sign = level * weight - abs(slope) * stretch, (slope > 0) - (slope < 0)
        if slack < 0:
            raise Rejected("KKT", f"feature {j}'s correlation exceeds its bound")
        if top and (slack or sign * top < 0):
            raise Rejected("KKT", f"feature {j} is active, but not on its signed bound")
        if not slack:
            tight[j] = sign
    return tight


def check_independent(problem: Problem, features: Sequence[int], witness: Any) -> None:
    """Rule RANK: H on these features, times the witness, is diagonal and invertible modulo q.

    Its determinant is then not zero modulo q, and so not zero.
    """
    modulus, inverse = fields(witness, "modulus", "inverse")
    q, size = positive_integer(modulus), len(features)
    columns = [integers(column, size) for column in items(inverse, size)]
    for i, j in enumerate(features):
        row = [problem.row(j)[k] % q for k in features]
        product = [dot(row, column) % q for column in columns]
        if q == 1 or math.gcd(product.pop(i), q) != 1 or any(product):
            raise Rejected("RANK", "the witness does not show that the columns are independent")


def split(tight: dict[int, int], *points: Point) -> tuple[list[int], dict[int, int]]:
    """Return the features that are loose at one of the points, and the rest with their signs."""
    pinned = {j: s for j, s in tight.items() if s and not any(p.numerators[j] for p in points)}
    return [j for j in tight if j not in pinned], pinned


def check_least_norm(
    problem: Problem, point: Point, loose: Iterable[int], pinned: dict[int, int], witness: Any
) -> None:
    """Rule LEAST-NORM: ``(H z)_j`` is ``r_j b_j`` if j is loose, and not of j's sign if pinned.

    Then ``sum r_j b_j d_j = z'H d - sum over pinned (H z)_j d_j >= 0``, so the norm grows along d.
    """
    z = read_point(problem, witness)
    image, (tops, bottom) = problem.times(z.numerators), point
    if any(image[j] * bottom != problem.ridge[j] * tops[j] * z.denominator for j in loose) or any(
        image[j] * sign > 0 for j, sign in pinned.items()
    ):
        raise Rejected("LEAST-NORM", "the witness does not show that the norm is least")


def check_witness(problem: Problem, point: Point, tight: dict[int, int], witness: Any) -> bool:
    """Check that a minimiser is the only one (return True), or the one of least norm (False).

    Rule UNIQUE: ``(H z)_j`` is zero if j is loose, and has j's sign if pinned. From ``z'H d = 0``
    it follows that d is zero on the pinned features, and the loose ones are independent.
    """
    loose, pinned = split(tight, point)
    if witness is None:
        raise Rejected("UNIQUE", "nothing shows that the solution is the only one")
    if isinstance(witness, dict) and "least_norm" in witness:
        check_least_norm(problem, point, loose, pinned, *fields(witness, "least_norm"))
        return False
    independent, separator = fields(witness, "independent", "separator")
    check_independent(problem, loose, independent)
    image = problem.times(integers(separator, problem.size))
    if any(image[j] for j in loose) or any(image[j] * sign <= 0 for j, sign in pinned.items()):
        raise Rejected("UNIQUE", "the separator does not hold the zero coefficients in place")
    return True
