"""Shrinks a failing case by editing its data, which reaches further than redrawing it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from exactpath.data.arrays import Vector
from exactpath.testing.case import Case

_ENTRIES = tuple(map(Fraction, (0, 1, -1, 2, -2)))
_PENALTIES = (Fraction(1), Fraction(1, 2), Fraction(2), Fraction(1, 4), Fraction(1, 8))


def _simpler(value: Fraction, simplest: Vector) -> Vector:
    return simplest[: simplest.index(value)] if value in simplest else simplest


def _deletions(case: Case, min_rows: int, min_features: int) -> Iterator[Case]:
    X, y = case.X, case.y
    rows = range(len(y) if len(y) > min_rows else 0)
    features = range(len(X[0]) if len(X[0]) > min_features else 0)
    narrower = [tuple(row[:j] + row[j + 1 :] for row in X) for j in features]
    yield from (replace(case, X=smaller) for smaller in narrower)
    for smaller in (X, *narrower):
        for i in rows:
            yield replace(case, X=smaller[:i] + smaller[i + 1 :], y=y[:i] + y[i + 1 :])


def _edits(case: Case, min_rows: int, min_features: int) -> Iterator[Case]:
    """Each edit lowers the size or moves a number up a finite list, so the shrinking ends."""
    X, y, penalties = case.X, case.y, _simpler(case.lambda1, _PENALTIES)
    for smaller in _deletions(case, min_rows, min_features):
        yield smaller
        yield from (replace(smaller, lambda1=other) for other in _PENALTIES[:2])
    yield from (replace(case, lambda1=other) for other in penalties)
    for i, row in enumerate(X):
        for other in _simpler(y[i], _ENTRIES):
            yield replace(case, y=(*y[:i], other, *y[i + 1 :]))
        for j, value in enumerate(row):
            for other in _simpler(value, _ENTRIES):
                yield replace(case, X=(*X[:i], (*row[:j], other, *row[j + 1 :]), *X[i + 1 :]))


def simplified(
    case: Case, passes: Callable[[Case], bool], min_rows: int, min_features: int
) -> Case:
    """Return a failing case from which no row or column can go, and no entry be made simpler."""
    while True:
        failing = (edit for edit in _edits(case, min_rows, min_features) if not passes(edit))
        if (simpler := next(failing, None)) is None:
            return case
        case = simpler
