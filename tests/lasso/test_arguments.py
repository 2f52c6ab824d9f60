"""The forms that numbers may take, budgets, and bad input."""

import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import numpy as np
import pandas as pd
import pytest
import sympy

import exactpath as ep


@pytest.mark.parametrize(
    "X",
    [
        [["0.5", "2e0"], ["1/4", "-1"]],
        [[Decimal("0.5"), np.int64(2)], [sympy.Rational(1, 4), -1.0]],
        [["+.50", Decimal("0.2E+1")], [Decimal("25E-2"), "-1."]],
        np.array([[0.5, 2], [0.25, -1]], dtype=np.float32),
        pd.DataFrame({"a": [0.5, 0.25], "b": [2, -1]}),
        sympy.Matrix([[sympy.Rational(1, 2), 2], [sympy.Rational(1, 4), -1]]),
    ],
)
def test_every_form_of_a_matrix_gives_the_same_answer(X):
    assert ep.solve(X, [3, 0], 0).coef == (3, Fraction(3, 4))


@pytest.mark.parametrize(
    "cells",
    [
        ["1.25", "-.50", "+00.00", "-0.05"],
        ["1.5", "2.25"],
        ["2.25", "1.5"],
        ["7", "1.5"],
        ["1.5", "7"],
        ["1.500", "1.5e1"],
        ["1.5e1", "1.500"],
        ["1.", "2."],
        ["12", "34"],
    ],
)
def test_decimals_with_equal_or_unequal_places_are_read_exactly(cells):
    identity = np.eye(len(cells), dtype=int)
    assert ep.solve(identity, cells, 0).coef == tuple(map(Fraction, cells))


def test_a_float_is_binary_unless_read_as_a_decimal():
    assert ep.solve([[1]], [0.1], 0).coef == (Fraction(0.1),)
    assert ep.solve([[1]], ep.decimals([0.1]), 0).coef == (Fraction(1, 10),)


def test_numpy_integers_do_not_overflow():
    big = np.array([[2**62]])
    assert ep.lasso_path(big, big[0]).knots == (2**124,)


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (([[1], [2]], [1], 1), {}, "2 rows but y has 1"),
        (([[1, 2], [3]], [1, 2], 1), {}, "row"),
        (([], [], 1), {}, "X"),
        (([[float("nan")]], [1], 1), {}, "not finite"),
        (([["1\x002"], ["3"]], [1, 2], 1), {}, r"X\[0\]\[0\].*not a number"),
        (([["1e999999999"]], [1], 1), {}, "limit"),
        (([[1]], [1], -1), {}, "lambda1 must be at least 0"),
        (([[1]], [1], 1, "x"), {}, "lambda2"),
        (([[1]], [1], 1), {"weights": [1, 1]}, "one for each"),
        (([[1]], [1], 1), {"weights": [-1]}, "at least 0"),
        (([[1]], [1], 1), {"convention": "glmnet"}, "canonical"),
    ],
)
def test_bad_input_names_its_cause(arguments, keywords, message):
    with pytest.raises(ep.InputError, match=message):
        ep.solve(*arguments, **keywords)


def test_a_path_stops_where_it_is_told():
    X, y = ep.mairal_yu(3)
    whole = ep.lasso_path(X, y)
    for stop in (whole.knots[3], (whole.knots[2] + whole.knots[3]) / 2):
        path = ep.lasso_path(X, y, stop=stop)
        assert path.knots == whole.knots[:3]
        assert path.at(stop) == whole.at(stop)
        with pytest.raises(ep.InputError, match="lower stop"):
            path.at(stop / 2)
        with pytest.raises(ep.InputError, match="lower stop"):
            path.at_norm(1000)


def test_a_budget_is_spent_only_when_more_is_left():
    assert len(ep.lasso_path(*ep.mairal_yu(3), max_segments=14).segments) == 14
    with pytest.raises(ep.LimitError, match="13 segments"):
        ep.lasso_path(*ep.mairal_yu(3), max_segments=13)


def test_a_stream_starts_without_the_whole_path():
    first = islice(ep.stream_path(*ep.mairal_yu(25)), 3)
    assert [segment.pattern[:3] for segment in first] == [(0, 0, 0), (1, 0, 0), (1, 1, 0)]


def test_results_pickle_and_have_short_reprs():
    path = ep.lasso_path([["1e-5000", 1], [1, 3]], [1, 7])
    for result in (path, path.segments[-1], path.at(0)):
        assert pickle.loads(pickle.dumps(result)) == result
        assert len(repr(result)) < 200
    assert len(ep.exact_text(path.at(0).coef[0])) > 4300
    lambda1 = next(iter(path.segments[-1].formula()[0].free_symbols))
    assert path.segments[-1].formula()[0].subs(lambda1, 0) == path.at(0).coef[0]
