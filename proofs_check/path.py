"""Certificates of a whole path, as its values at the knots.

The optimality conditions are linear in (lambda1, b) while the signs stay fixed. So they hold
along a segment if they hold at both ends and no penalised coefficient changes sign. The same goes
for a least-norm witness. That settles the inside of each segment, and the least-norm solution is
continuous, being the projection of 0 on a polyhedron whose right-hand side moves continuously.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from proofs_check.errors import Rejected
from proofs_check.fields import counted, fields, items, non_negative, shown
from proofs_check.points import (
    Point,
    check_independent,
    check_least_norm,
    check_optimal,
    read_point,
    split,
)
from proofs_check.problem import Problem


def verified_nodes(
    problem: Problem, lambda2: Fraction, independent: Any, records: Iterable[Any]
) -> Iterator[tuple[Fraction, Point]]:
    """Yield each node's lambda1 and coefficients, from the top down.

    By then the (least-norm) solution is proved to be constant above the first node and straight
    between nodes. The caller checks where the nodes end.
    """
    if independent is not None:
        check_independent(problem, range(problem.size), independent)
    above: tuple[Fraction, Point, dict[int, int]] | None = None
    for record in records:
        penalty, coef, witnesses = fields(record, "lambda1", "coef", "least_norm")
        lambda1, point = non_negative(penalty), read_point(problem, coef)
        tight = check_optimal(problem, point, lambda1, lambda2)
        if above is None:  # larger penalties only loosen the conditions on zero coefficients
            if any(v and top for v, top in zip(problem.l1, point.numerators, strict=True)):
                raise Rejected("START", "a penalised coefficient is not zero at the first node")
            start, held = point, {j: 0 for j, v in enumerate(problem.l1) if not v}
        else:
            upper, start, was_tight = above
            if lambda1 >= upper:
                raise Rejected("ORDER", "lambda1 does not fall")
            # On its bound all along: at both ends, with one sign. At 0 either sign will do.
            held = {j: sign for j, sign in was_tight.items() if tight.get(j) in (sign, 0)}
            for j, (a, b) in enumerate(zip(start.numerators, point.numerators, strict=True)):
                if (a or b) and (j not in held or held[j] * b < 0):
                    raise Rejected("SEGMENT", f"feature {j} is not optimal between the nodes")
        if witnesses is not None:
            for end, witness in zip((start, point), items(witnesses, 2), strict=True):
                check_least_norm(problem, end, *split(held, start, point), witness)
        elif not lambda2 and independent is None:
            raise Rejected("UNIQUE", "nothing shows which of the solutions the path follows")
        yield lambda1, point
        above = lambda1, point, tight


def check(header: Any, records: Iterator[Any]) -> str:
    """Return the statement that the certificate proves."""
    data, ridge, end, independent = fields(header, "problem", "lambda2", "stop", "independent")
    problem, lambda2, stop = Problem(data), non_negative(ridge), non_negative(end)
    knots, last, rise, run = 0, None, [0] * problem.size, 1
    for lambda1, (tops, bottom) in verified_nodes(problem, lambda2, independent, records):
        if last is not None:
            upper, old_tops, old_bottom = last
            gap, stretch = (upper - lambda1).as_integer_ratio()
            pairs = zip(tops, old_tops, strict=True)
            new_rise = [(a * old_bottom - b * bottom) * stretch for a, b in pairs]
            new_run = gap * bottom * old_bottom
            if all(a * run == b * new_run for a, b in zip(new_rise, rise, strict=True)):
                raise Rejected("BEND", f"the path does not bend at lambda1 = {shown(upper)}")
            knots, rise, run = knots + 1, new_rise, new_run
        last = lambda1, tops, bottom
    if last is None or last[0] != stop:
        raise Rejected("COVER", f"the nodes do not end at lambda1 = {shown(stop)}")
    role = "only" if lambda2 or independent is not None else "least-norm"
    reach = ">" if role != "only" and not stop else ">="
    return (
        f"For the file's data ({problem.shape()}), lambda2 = {shown(lambda2)} and every lambda1 "
        f"{reach} {shown(stop)}, the file's path is the {role} minimiser of {problem.objective()}. "
        f"It has exactly {counted(knots, 'knot')} above {shown(stop)}."
    )
