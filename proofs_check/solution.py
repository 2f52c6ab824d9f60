"""Certificates of the solution at one pair of penalties."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from proofs_check.errors import Rejected
from proofs_check.fields import fields, non_negative, shown
from proofs_check.points import check_optimal, check_witness, read_point
from proofs_check.problem import Problem


def check(header: Any, records: Iterator[Any]) -> str:
    """Return the statement that the certificate proves."""
    data, *penalties = fields(header, "problem", "lambda1", "lambda2")
    problem, (lambda1, lambda2) = Problem(data), map(non_negative, penalties)
    lines = list(islice(records, 2))
    if len(lines) != 1:
        raise Rejected("COVER", "the header must be followed by exactly one solution")
    coef, witness, other = fields(lines[0], "coef", "witness", "other")
    point = read_point(problem, coef)
    b = [Fraction(top, point.denominator) for top in point.numerators]
    tight = check_optimal(problem, point, lambda1, lambda2)

    role = "the only minimiser" if lambda2 else "a minimiser"
    if witness is not None or not (lambda2 or other is not None):
        unique = check_witness(problem, point, tight, witness)
        role = "the only minimiser" if unique or lambda2 else "the least-norm minimiser"
    if other is not None:
        second = read_point(problem, other)
        check_optimal(problem, second, lambda1, lambda2)
        if b == [Fraction(top, second.denominator) for top in second.numerators]:
            raise Rejected("OTHER", "the second solution equals the first")
        role += ", and not the only one,"
    listed = ", ".join(map(shown, b[:12])) + ", ..." * (len(b) > 12)
    return (
        f"For the file's data ({problem.shape()}), at lambda1 = {shown(lambda1)} and lambda2 = "
        f"{shown(lambda2)}, b = ({listed}) is {role} of {problem.objective()}."
    )
