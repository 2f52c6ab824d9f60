"""Certificates that instances are pseudo-shattered: a line for each subset of them."""

from collections.abc import Iterator
from typing import Any

from proofs_check.errors import Malformed, Rejected
from proofs_check.fields import counted, fields, index, items, non_negative, rational
from proofs_check.points import check_independent, check_optimal, check_witness, read_point
from proofs_check.problem import Problem, Validation, dot

MAX_INSTANCES = 26


def check(header: Any, records: Iterator[Any]) -> str:
    """Return the statement that the certificate proves."""
    given, independent, listed = fields(header, "problems", "independent", "instances")
    if not 0 < len(items(listed)) <= MAX_INSTANCES:
        raise Malformed(f"expected from 1 to {MAX_INSTANCES} instances")
    problems = list(map(Problem, items(given)))
    for problem, witness in zip(problems, items(independent, len(problems)), strict=True):
        if problem.model != problems[0].model:
            raise Rejected("FAMILY", "the problems do not share one objective")
        if witness is not None:
            check_independent(problem, range(problem.size), witness)
    instances = []
    for record in listed:
        position, X_val, y_val, level = fields(record, "problem", "X_val", "y_val", "threshold")
        validation = Validation(problems[index(position, len(problems))], X_val, y_val)
        threshold = rational(level) * validation.divisor
        instances.append((position, validation, *threshold.as_integer_ratio()))

    seen, ridges, unique = bytearray(2 ** len(instances)), set(), True
    for record in records:
        above, *penalties, solutions = fields(record, "above", "lambda1", "lambda2", "solutions")
        lambda1, lambda2 = map(non_negative, penalties)
        if not lambda1:
            raise Rejected("PENALTY", "lambda1 must be positive")
        ridges.add(bool(lambda2))
        points = []
        for problem, full_rank, solution in zip(
            problems, independent, items(solutions, len(problems)), strict=True
        ):
            coef, witness = fields(solution, "coef", "witness")
            points.append(read_point(problem, coef))
            tight = check_optimal(problem, points[-1], lambda1, lambda2)
            if witness is not None or not (lambda2 or full_rank):
                unique &= check_witness(problem, points[-1], tight, witness)
        squares, pattern = [point.denominator**2 for point in points], ""
        for position, validation, top, bottom in instances:
            residuals = validation.residuals(*points[position])
            pattern += "01"[dot(residuals, residuals) * bottom >= top * squares[position]]
        if above != pattern:
            raise Rejected("LOSS", f"the losses give the pattern {pattern}, not the stated one")
        if seen[int(pattern, 2)]:
            raise Rejected("COVER", f"the pattern {pattern} comes twice")
        seen[int(pattern, 2)] = 1
    if (missing := seen.find(0)) >= 0:
        raise Rejected("COVER", f"no line has the pattern {missing:0{len(instances)}b}")

    family = "weighted " * bool(problems[0].model[2]) + (
        "Elastic Net" if True in ridges else "LASSO"
    )
    ridge = "=" if ridges == {False} else ">" if ridges == {True} else ">="
    rows, size = max(p.n_rows for p in problems), max(p.size for p in problems)
    return (
        f"The {family}'s validation losses have pseudo-dimension at least {len(instances)} on "
        f"instances with up to {counted(rows, 'training row')} and {counted(size, 'feature')}: "
        f"each of the {len(seen):,} subsets of the file's {counted(len(instances), 'instance')} is "
        f"the set with loss >= threshold at some lambda1 > 0 and lambda2 {ridge} 0. Each loss is "
        f"that of the {'only' if unique else 'least-norm'} minimiser of {problems[0].objective()}."
    )
