"""Likely reasons for a failed audit: another objective, an early stop, or a tie in the path."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactpath.data.conventions import CONVENTIONS, Options
from exactpath.lasso.path import path_of
from exactpath.lasso.point import solve_problem
from exactpath.lasso.problem import Problem
from exactpath.testing.optimality import Judge, Tolerance
from exactpath.testing.vector_audit import Audit

_MOST_FEATURES_FOR_TIES = 8  # finding a tie takes the path, which can be exponentially long
_LOOSE_TOLERANCES = [Fraction(1, 10**digits) for digits in (5, 4, 3, 2)]


def _variants(options: Options) -> Iterator[tuple[str, str | bool]]:
    yield from (("convention", name) for name in CONVENTIONS if name != options.convention)
    yield "intercept", not options.intercept
    yield "standardize", not options.standardize


def passing_option(result: Audit) -> tuple[str, str | bool] | None:
    """Return one keyword, with its value, that would make the audit pass."""
    if result.coef is None or not any(result.coef):  # zero solves too many problems to tell
        return None
    judge, lambda1, lambda2 = result._judge, result.solution.lambda1, result.solution.lambda2
    for name, value in _variants(judge.problem.options):
        options = replace(judge.problem.options, **{name: value})  # type: ignore[arg-type]
        problem = Problem(judge.data, options)
        exact = solve_problem(problem, lambda1, lambda2)
        other = Judge(problem, lambda2, judge.tolerance)
        if other.measure(result.coef, result.intercept_value, exact).passed:
            return name, value
    return None


def passing_tolerance(result: Audit) -> Fraction | None:
    """Return the least power of ten, from 1e-5 to 1e-2, at which the audit would pass."""
    judge, exact = result._judge, result.solution
    for relative in _LOOSE_TOLERANCES:
        if result.coef is not None and relative > result.tolerance:
            looser = Judge(
                judge.problem, exact.lambda2, Tolerance(relative, judge.tolerance.rounding)
            )
            if looser.measure(result.coef, result.intercept_value, exact).passed:
                return relative
    return None


def earlier_tie(result: Audit) -> tuple[Fraction, list[int]] | None:
    """Return the first knot above the penalty at which several features change, and those."""
    if result._judge.data.n_features > _MOST_FEATURES_FOR_TIES:
        return None
    exact = result.solution
    path = path_of(result._judge.problem, exact.lambda2, stop=exact.lambda1)
    for knot, above, below in zip(path.knots, path.segments, path.segments[1:], strict=False):
        changed = [j for j, s in enumerate(above.pattern) if s != below.pattern[j]]
        if len(changed) > 1:
            return knot, changed
    return None
