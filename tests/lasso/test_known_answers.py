"""Stored degenerate cases, the diabetes data, the worst case, and general position."""

from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from sklearn.linear_model import lars_path

import exactpath as ep
from tests.oracle import is_optimal, tie_rich
from tests.support import load_cases


def fractions(values):
    return tuple(map(Fraction, values))


@pytest.mark.parametrize("case", load_cases("lasso")["cases"], ids=lambda case: case["name"])
def test_stored_case(case):
    X, y = case["X"], case["y"]
    assert set(fractions(case["fitted_knots"])) <= set(ep.lasso_path(X, y).knots)
    for check in case["checks"]:
        solution = ep.solve(X, y, check["lambda1"], check["lambda2"])
        assert solution == ep.lasso_path(X, y, check["lambda2"]).at(check["lambda1"])
        assert solution.objective == Fraction(check["objective"])
        assert solution.fitted == fractions(check["fitted"])
        assert solution.l1_norm == Fraction(check["l1_norm"])
        assert list(solution.equicorrelation) == check["equicorrelation"]
        assert solution.unique == check["unique"]
        if solution.unique:
            assert solution.coef == fractions(check["coef"])


def test_diabetes_takes_the_published_twelve_steps():
    table = ep.read_table("diabetes")
    path = ep.lasso_path(table.X, table.y, intercept=True, standardize=True)
    steps = [(e.feature + 1, e.kind) for segment in path.segments for e in segment.events]
    entering = [(j, "enters") for j in (3, 9, 4, 7, 2, 10, 5, 8, 6, 1)]
    assert steps == [*entering, (7, "leaves"), (7, "enters")]
    X, y = np.array(table.X, dtype=float), np.array(table.y, dtype=float)
    alphas, _, _ = lars_path((X - X.mean(0)) / X.std(0), y - y.mean(), method="lasso")
    assert np.allclose(alphas[:-1] * len(y), np.array(path.knots, dtype=float), rtol=1e-9)


def extended(patterns):
    """Return the order of patterns that Proposition B.6 predicts."""
    negated = [tuple(-s for s in pattern) for pattern in patterns[1:]]
    return [(*s, 0) for s in patterns] + [(*s, 1) for s in patterns[::-1] + negated]


def test_the_worst_case_follows_proposition_b6():
    expected = [(0,), (1,)]
    for p in range(1, 8):
        assert [segment.pattern for segment in ep.stream_path(*ep.mairal_yu(p))] == expected
        assert len(expected) == (3**p + 1) // 2
        expected = extended(expected)


def test_the_worst_case_takes_the_largest_unit_fractions():
    X, y = ep.mairal_yu(6)
    assert [1 / X[j][j] for j in range(6)] == [1, 4, 66, 1156, 24850, 631060]
    assert ep.extend_worst_case(*ep.mairal_yu(5)) == (X, y)


def test_any_qualifying_design_extends():
    X, y = [[2, 1], [1, -1], [3, 0]], [0, 3, 3]
    patterns = [segment.pattern for segment in ep.stream_path(X, y)]
    longer = ep.stream_path(*ep.extend_worst_case(X, y))
    assert [segment.pattern for segment in longer] == extended(patterns)


@pytest.mark.parametrize(
    ("X", "y", "keywords", "message"),
    [
        ([[1, 1]], [1], {}, "independent"),
        ([[1], [0]], [1, 1], {}, "span"),
        ([[1]], [0], {}, "not zero"),
        ([[1]], [1], {"scale": "1/3"}, "below 1/3"),
    ],
)
def test_a_design_that_does_not_qualify_is_refused(X, y, keywords, message):
    with pytest.raises(ep.InputError, match=message):
        ep.extend_worst_case(X, y, **keywords)


def test_a_long_kept_path_still_answers_everywhere():
    X, y = ep.mairal_yu(10)
    path = ep.lasso_path(X, y)
    for upper, lower in list(pairwise(path.knots))[::7000]:
        middle = (upper + lower) / 2
        assert is_optimal(X, y, path.at(middle).coef, middle)
        assert ep.solve(X, y, middle) == path.at(middle)


def in_general_position(X):
    """Definition 6 by brute force: any m + 1 or fewer signed columns are affinely independent."""
    columns = list(zip(*X, strict=True))
    size = min(len(X) + 1, len(columns))
    return all(
        sympy.Matrix([[1, *(s * x for x in c)] for s, c in zip(signs, some, strict=True)]).rank()
        == size
        for some in combinations(columns, size)
        for signs in product((1, -1), repeat=size)
        if signs[0] == 1
    )


@settings(max_examples=50)
@given(tie_rich(3, 4))
def test_general_position_matches_brute_force_and_names_columns(problem):
    X, _ = problem
    position = ep.general_position(X)
    assert bool(position) == in_general_position(X)
    if not position:
        terms = list(zip(position.columns, position.combination, position.signs, strict=True))
        assert all(k for _, k, _ in terms)
        assert all(sum(k * row[j] for j, k, _ in terms) == 0 for row in X)
        assert sum(k * s for _, k, s in terms) == 0
