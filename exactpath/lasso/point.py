"""The solution at one pair of penalties, without the whole path."""

from fractions import Fraction

from exactpath.arithmetic.reading import non_negative
from exactpath.data.arrays import ArrayLike
from exactpath.lasso.forms import conditions, starting_signs
from exactpath.lasso.problem import Problem, problem_of
from exactpath.lasso.solution import Solution
from exactpath.lasso.tableau import FreshSolver, Tableau
from exactpath.lasso.walk import Line, line_of, walk

__all__ = ["Solution", "solve", "solve_problem"]

_SMALL = 24  # up to this many features, exact pivots cost less than a float guess
_PATIENCE = 3  # block pivots allowed without progress, before single ones take over


def solve(
    X: ArrayLike,
    y: ArrayLike,
    lambda1: object,
    lambda2: object = 0,
    intercept: bool = False,
    *,
    weights: ArrayLike | None = None,
    standardize: bool = False,
    convention: str = "canonical",
) -> Solution:
    """Minimise ``|y - X b|^2 / 2 + lambda1 |b|_1 + (lambda2 / 2) |b|^2`` exactly.

    Any rational data will do. Among many minimisers, ``coef`` is the one of least Euclidean
    norm; at ``lambda1 = lambda2 = 0`` it is the end of the LASSO path.

    >>> solve([[1, 0], [0, 1]], [1, 1], "0.1").coef
    (Fraction(9, 10), Fraction(9, 10))
    """
    penalties = non_negative(lambda1, "lambda1"), non_negative(lambda2, "lambda2")
    return solve_problem(problem_of(X, y, intercept, weights, standardize, convention), *penalties)


def solve_problem(problem: Problem, lambda1: Fraction, lambda2: Fraction) -> Solution:
    """`solve` for validated input."""
    u, t = lambda1 / problem.unit1, problem.t_of(lambda2)
    line = _by_pivoting(problem, u, t) or next(
        line for line in walk(problem, t) if line.lower[0] <= u * line.lower[1]
    )
    return Solution(lambda1, lambda2, problem.coef_of(*line.at(u)), problem)


def _by_pivoting(problem: Problem, u: Fraction, t: Fraction) -> Line | None:
    """Return the line just above u, which by continuity holds at u too; None if that is slow.

    This is Júdice and Pires' block pivoting: flip every failed condition while their number
    keeps falling, and otherwise only the first, as in Murty's rule.
    """
    engine: Tableau | FreshSolver
    if problem.size <= _SMALL:
        engine, signs, rounds = Tableau(problem, t), starting_signs(problem), 200 * problem.size
    else:
        from exactpath.lasso.guess import guessed_signs  # NumPy loads slowly

        engine, signs, rounds = FreshSolver(problem, t), guessed_signs(problem, u, t), problem.size
    changed = [j for j, sign in enumerate(signs) if sign]
    fewest, patience, point = 2 * problem.size + 1, _PATIENCE, u.as_integer_ratio()
    for _ in range(rounds):
        form = engine.form(signs, changed)
        failed = [c for c in conditions(problem, t, signs, form) if c.fails(point, 1)]
        if not failed:
            return line_of(signs, form, point, point)
        if len(failed) > max(2 * _SMALL, problem.dataset.n_rows):
            break  # a wide problem far from its solution: the working set would only swell
        fewest, patience = (
            (len(failed), _PATIENCE) if len(failed) < fewest else (fewest, patience - 1)
        )
        flipped = failed if patience >= 0 else failed[:1]
        for condition in flipped:
            signs[condition.feature] = condition.becomes
        changed = sorted((c.feature for c in flipped), key=lambda j: abs(signs[j]))
    return None
