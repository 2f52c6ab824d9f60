"""A user's conjecture gives a shrunk exact counterexample, or the range searched."""

from fractions import Fraction

import pytest
from hypothesis import assume
from hypothesis import strategies as st

import exactpath as ep
from exactpath.claims import check_conjecture
from tests.oracle import least_norm

ONE_PROBLEM = {"kinds": "zero", "elements": st.just(0), "max_rows": 1, "max_features": 1}


def test_a_path_counterexample_is_small_and_real():
    found = check_conjecture(lambda path: len(path.knots) < 2, lambda2="1/2")
    X, y, lambda2 = (found.counterexample[name] for name in ("X", "y", "lambda2"))
    assert found.refuted and len(X[0]) == 2 and len(X) <= 2 and lambda2 == Fraction(1, 2)
    first, second = found.subject.knots[:2]
    supports = [sum(map(bool, least_norm(X, y, at, lambda2))) for at in (first, second, second / 2)]
    assert supports == [0, 1, 2]
    assert "lambda2 = 1/2" in found.explain()


def test_an_instance_is_shrunk_with_its_validation_rows():
    found = check_conjecture(lambda i: i.loss([0] * i.n_features) < 2, over="instances")
    assert [found.counterexample[name] for name in ("X", "y", "X_val")] == [((0,),), (0,), ((0,),)]
    assert found.subject.y_val == (2,)


def test_maps_are_searched():
    found = check_conjecture(lambda regions: len(regions.pieces) < 2, over="maps")
    assert len(found.subject.pieces) == 2
    assert found.counterexample["X"] == ((1,),)


def test_a_true_conjecture_reports_its_range_and_is_no_proof():
    found = check_conjecture(lambda path: path.stop == 0, max_examples=20, max_rows=3, seed=5)
    assert (found.refuted, found.counterexample, found.tried) == (False, None, 20)
    for part in ("20 inputs (seed 5)", "1 to 3 rows", "not a proof"):
        assert part in found.explain()
    with pytest.raises(TypeError, match="refuted"):
        bool(found)


@pytest.mark.filterwarnings("ignore:Using `assume` outside")
def test_shrinking_keeps_to_the_range_and_the_condition():
    def never(subject):
        return False

    X = check_conjecture(never, min_rows=3, min_features=2).counterexample["X"]
    assert (len(X), len(X[0])) == (3, 2)
    assert check_conjecture(never, where=lambda path: len(path.knots)).subject.knots
    assert check_conjecture(lambda path: assume(path.knots) and False).subject.knots
    plain = check_conjecture(never, kinds=ep.testing.KINDS[:1], elements=st.integers(7, 9))
    assert plain.counterexample["X"] == ((7,),)


@pytest.mark.parametrize(
    ("predicate", "options", "message"),
    [
        (lambda path: None, {}, "returned None"),
        (lambda path: (knot < 0 for knot in path.knots), {}, "returned an iterator"),
        (lambda path: [False], {}, r"a collection \(list\)"),
        (bool, {"where": lambda path: [False]}, "where returned a collection"),
        (lambda path: path.at, {}, "returned a function"),
        ("path.knots", {}, "give a function"),
        (bool, {"where": 3}, "where is 3"),
        (bool, {"where": lambda path: False, **ONE_PROBLEM}, "no input met"),
        (bool, {"over": "path"}, "use paths, maps, instances"),
        (bool, {"over": "maps", "lambda2": 1}, "applies to paths"),
        (bool, {"kinds": "unknown"}, "unknown"),
        (bool, {"max_examples": 0}, "max_examples"),
    ],
)
def test_mistakes_are_named(predicate, options, message):
    with pytest.raises(ep.InputError, match=message):
        check_conjecture(predicate, **options)


def test_an_exception_is_not_a_counterexample():
    with pytest.raises(IndexError):
        check_conjecture(lambda path: path.knots[0] > 0)
