"""Recognises right answers that were written to a file with too few digits."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from exactpath.arithmetic.rationals import ZERO, decimal_exponent, round_significant
from exactpath.lasso.point import solve_problem
from exactpath.lasso.solution import Solution
from exactpath.testing.explanation import nearest_intercept
from exactpath.testing.optimality import Judge, Tolerance
from exactpath.testing.vector_audit import Audit

_DIGITS = range(1, 18)
_FEWEST = 3  # shorter numbers are more likely typed in full than rounded
_HALF_UNIT = Fraction(51, 100)  # the solver's own error may tip the rounding


class _Format(NamedTuple):
    """A file's rounding, which may be to significant digits or to a decimal place."""

    digits: int
    last_place: int

    def error(self, value: Fraction) -> Fraction:
        place = decimal_exponent(value) + 1 - self.digits if value else self.last_place
        return _HALF_UNIT * Fraction(10) ** max(place, self.last_place)


def _format_of(values: Iterable[Fraction]) -> _Format | None:
    lengths = {
        value: next((d for d in _DIGITS if round_significant(value, d) == value), 0)
        for value in set(values) - {ZERO}
    }
    if not all(lengths.values()) or (digits := max(lengths.values(), default=0)) < _FEWEST:
        return None
    return _Format(digits, min(decimal_exponent(v) + 1 - length for v, length in lengths.items()))


def _numbers(result: Audit) -> list[Fraction]:
    """Return the given coefficients, and then the intercept if there is one."""
    constant = [] if result.intercept_value is None else [result.intercept_value]
    return [*(result.coef or ()), *constant]


class Printing(NamedTuple):
    """For each vector "passed", "failed", or "undecided" if it is right to the file's digits.

    ``tolerance`` is the audits' own, widened by what those digits can hide.
    """

    verdicts: list[str]
    digits: int | None
    tolerance: Tolerance


def printing_of(audits: Sequence[Audit], listed: Sequence[Fraction], both: bool) -> Printing:
    """Judge the audits of one file's vectors in the light of its digits.

    ``listed`` are their penalties if those came from a file too, and so may be rounded as well.
    ``both`` says that lambda2 is proportional to them, as lambda1 is.
    """
    tolerance = audits[0]._judge.tolerance
    form = _format_of(value for result in audits for value in _numbers(result))
    if form is None:
        return Printing(["passed" if result else "failed" for result in audits], None, tolerance)
    shares = [ZERO] * len(audits)  # how far each penalty may be off, relative to its size
    if own := _format_of(listed):
        shares = [min(own.error(v), form.error(v)) / v if v else ZERO for v in listed]
    pairs = list(zip(audits, shares, strict=True))
    verdicts = [
        "passed" if result else "undecided" if _rounded(result, form, share, both) else "failed"
        for result, share in pairs
    ]
    widest = max((_widened(r, form, share) for r, share in pairs), key=attrgetter("relative"))
    return Printing(verdicts, form.digits, widest)


def _widened(result: Audit, form: _Format, share: Fraction) -> Tolerance:
    """Return a tolerance at which rounding alone cannot fail this vector."""
    judge = result._judge
    hidden = share + judge.largest_move(list(map(form.error, _numbers(result))))
    return Tolerance(judge.tolerance.relative + 2 * hidden, judge.tolerance.rounding)


def _rounded(result: Audit, form: _Format, share: Fraction, both: bool) -> bool:
    """Return whether the vector is a rounded solution, for a penalty that may be off by a share."""
    if result.coef is None or result.nearest is None:
        return False
    exact = result.solution
    if not exact.unique:  # the solution that was rounded need not be the nearest one
        wider = Judge(result._judge.problem, exact.lambda2, _widened(result, form, share))
        return wider.measure(result.coef, result.intercept_value, exact).passed
    others = [_moved(result._judge, exact, 1 + s * share, both) for s in (-1, 1) if share]
    lines = [(*solution.coef, solution.intercept) for solution in (exact, *others)]
    drifts = [max(abs(v - values[0]) for v in values) for values in zip(*lines, strict=True)]
    rights = *result.nearest, nearest_intercept(result)
    return all(
        abs(given - right) <= form.error(given) + drift
        for given, right, drift in zip(_numbers(result), rights, drifts, strict=False)
    )


def _moved(judge: Judge, exact: Solution, factor: Fraction, both: bool) -> Solution:
    lambda2 = exact.lambda2 * factor if both else exact.lambda2
    return solve_problem(judge.problem, exact.lambda1 * factor, lambda2)
