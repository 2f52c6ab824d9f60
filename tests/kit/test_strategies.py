"""Each kind of input really has its difficulty, in Hypothesis and in the corpus."""

from fractions import Fraction
from itertools import combinations, permutations

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

import exactpath as ep
from exactpath import testing
from exactpath.testing.shrinking import search_failure


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def rank(vectors):
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in v] for v in vectors]).rank()


def ties(X, y):
    """Return the position of each knot at which two or more features are 0 and on their bound."""
    path = ep.lasso_path(X, y)
    solutions = enumerate(map(path.at, path.knots))
    return [k for k, s in solutions if len(s.equicorrelation) - len(s.support) > 1]


def nearly_parallel(u, v):
    return 0 < 1 - dot(u, v) ** 2 / (dot(u, u) * dot(v, v)) < Fraction(1, 10**5)


DIFFICULTIES = {
    "general": lambda X, y, C: rank(C) == len(C),
    "ternary": lambda X, y, C: {x for row in (*X, y) for x in row} <= {-1, 0, 1},
    "first-tie": lambda X, y, C: rank(C) == len(C) and 0 in ties(X, y),
    "later-tie": lambda X, y, C: rank(C) == len(C) and any(ties(X, y)),
    "duplicate": lambda X, y, C: any(u == v and any(u) for u, v in combinations(C, 2)),
    "negated": lambda X, y, C: any(
        u == tuple(-x for x in v) and any(u) for u, v in combinations(C, 2)
    ),
    "dependent": lambda X, y, C: any(
        rank(three) == 2 and all(rank(two) == 2 for two in combinations(three, 2))
        for three in combinations(C, 3)
    ),
    "zero": lambda X, y, C: not all(map(any, C)),
    "wide": lambda X, y, C: len(C) > len(y),
    "collinear": lambda X, y, C: any(nearly_parallel(u, v) for u, v in combinations(C, 2)),
    "scaled": lambda X, y, C: any(
        max(map(abs, u)) >= 1000 * max(map(abs, v)) > 0 for u, v in permutations(C, 2)
    ),
    "worst-case": lambda X, y, C: len(ep.lasso_path(X, y).segments) == (3 ** len(C) + 1) // 2,
}


def are_doubles(*rows):
    return all(Fraction(float(x)) == x for row in rows for x in row)


@pytest.mark.parametrize("kind", testing.KINDS)
@pytest.mark.parametrize("floats", [False, True])
def test_a_kind_has_its_difficulty(kind, floats):
    @settings(max_examples=12)
    @given(testing.problems(kind, floats=floats, max_features=5))
    def check(problem):
        X, y = problem
        assert DIFFICULTIES[kind](X, y, list(zip(*X, strict=True)))
        assert not floats or are_doubles(*X, y)

    check()


def test_the_corpus_has_the_same_difficulties():
    for case in testing.corpus(120, seed=1)["cases"]:
        X, y = ep.decimals(case["exact"]["X"]), ep.decimals(case["exact"]["y"])
        assert DIFFICULTIES[case["kind"]](X, y, list(zip(*X, strict=True))), case["id"]


@pytest.mark.parametrize("place", ["between", "at", "beside", "above"])
def test_penalties_are_where_they_were_asked_for(place):
    @settings(max_examples=15)
    @given(testing.cases("first-tie", "worst-case", places=place, lambda2=1, max_features=3))
    def check(case):
        knots = ep.lasso_path(case.X, case.y, 1).knots
        distance = min(abs(case.lambda1 / knot - 1) for knot in knots)
        assert case.lambda1 > 0
        assert (distance == 0) == (place == "at")
        assert (case.lambda1 >= 2 * knots[0]) == (place == "above")
        assert place != "beside" or distance <= Fraction(1, 1024)

    check()


@settings(max_examples=25)
@given(testing.cases(floats=True, min_rows=3, max_rows=4, min_features=2, max_features=3))
def test_bounds_are_kept_and_arrays_round_nothing(case):
    X, y, lambda1 = case.arrays()
    assert X.shape in [(3, 2), (3, 3), (4, 2), (4, 3)]
    assert (X.tolist(), y.tolist(), lambda1) == (
        list(map(list, case.X)),
        list(case.y),
        case.lambda1,
    )


@settings(max_examples=10)
@given(testing.instances("duplicate", elements=st.integers(7, 9), min_validation_rows=2))
def test_instances_have_validation_rows_of_the_given_elements(instance):
    assert len(instance.y_val) in (2, 3)
    assert {x for row in (*instance.X, *instance.X_val) for x in row} <= {7, 8, 9}


@pytest.mark.parametrize("kind", ["first-tie", "later-tie", "dependent", "wide"])
def test_a_kind_shrinks_to_small_integers(kind):
    X, y = search_failure(testing.problems(kind), lambda problem: False).value
    assert len(y) <= 3 and len(X[0]) <= 3
    assert {x for row in (*X, y) for x in row} <= {-2, -1, 0, 1, 2}


def test_the_repr_of_a_case_can_be_pasted():
    case = testing.Case(((Fraction(1, 3), Fraction(0.1)),), (Fraction(2),), Fraction(1, 2))
    assert repr(case) == "Case(X=[['1/3', 0.1]], y=[2], lambda1=0.5)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: testing.problems("tie"), "unknown; use general"),
        (lambda: testing.problems("later-tie", max_features=2), "widen the bounds"),
        (lambda: testing.problems(min_rows=7), "max_rows must be at least 7"),
        (lambda: testing.problems(max_rows=10**6), "past the limit"),
        (lambda: testing.problems(elements=[1, 2]), "Hypothesis strategy"),
        (lambda: testing.cases(places="near"), "places must be among"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, message):
    with pytest.raises(ep.InputError, match=message):
        call()
