"""The bounds and heuristics against the poster's formulas, evaluated by mpmath."""

from fractions import Fraction
from functools import partial

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactpath import InputError, Interval, LimitError, holdout

mp = mpmath.mp.clone()
mp.dps = 150

SIZES = {"n": 1000, "n_val": 200, "n_candidates": 10, "loss_bound": 1, "delta": "0.05"}


def real(value):
    return mp.mpf(value.numerator) / value.denominator


def encloses(interval, value):
    return real(interval.lower) <= value <= real(interval.upper) and interval.width < 1e-25


def deviation(B, L, delta, n):
    return real(B) * mp.sqrt(2 * mp.log(L / real(delta)) / n)


def threshold(n, n_val, k, B, delta):
    beta = deviation(B, 2 * k + 3, delta, n) + deviation(B, 2 * k + 3, delta, n_val)
    return beta - deviation(B, 2 * k + 2, delta, n_val)


shares = st.integers(1, 999).map(lambda k: Fraction(k, 1000))
counts = st.integers(1, 10**6)
loss_bounds = shares.map(lambda share: 20 * share)


@settings(max_examples=40)
@given(st.lists(st.tuples(counts, shares), min_size=1, max_size=4), counts, counts, shares, shares)
def test_each_theorem_encloses_its_formula(classes, n_train, n_val, delta, extra):
    B, k, n = Fraction(3), len(classes), n_train + n_val
    deltas = [partial(holdout.finite_class_estimation, size=s, loss_bound=B) for s, _ in classes]
    shared = {"estimation": deltas, "approximation": [risk for _, risk in classes]}
    shared |= {"n": n, "n_val": n_val, "loss_bound": B, "delta": delta}

    def twice(size, points, L):
        return 6 * mp.sqrt(mp.log(2 * size * L / real(delta)) / (2 * points))

    def common(L):
        least = min(twice(size, n_train, L) + real(risk) for size, risk in classes)
        return least + deviation(B, L, delta, n_val)

    L2 = 2 * k + 3
    expected = [
        (holdout.theorem_1(**shared), common(2 * k + 2)),
        (
            holdout.theorem_2_as_printed(improvement=extra, **shared),
            common(L2) - real(extra) + deviation(B, L2, delta, n),
        ),
        (
            holdout.theorem_2_repaired(chosen_estimation=deltas[-1], improvement=extra, **shared),
            common(L2) - real(extra) + twice(classes[-1][0], n, L2),
        ),
        (holdout.theorem_3(tolerance=extra, **shared), common(3 * k + 2) + real(extra)),
    ]
    for bound, value in expected:
        assert encloses(bound.total, value)
        assert bound.vacuous == (value >= 3)
        enclosed = bound.estimation.upper + bound.validation.upper + bound.refit.upper
        exact = bound.approximation - bound.improvement + bound.tolerance
        assert bound.total.upper == enclosed + exact


@settings(max_examples=40)
@given(st.integers(500, 10**6), counts, st.integers(1, 100), loss_bounds, shares)
def test_refitting_is_decided_within_a_hundred_digits_of_the_threshold(n_val, more, k, B, delta):
    sizes = {"n": n_val + more, "n_val": n_val, "n_candidates": k, "loss_bound": B, "delta": delta}
    value = threshold(*sizes.values())
    below = Fraction(int(value * 10**100), 10**100)
    assert encloses(holdout.refit_threshold(**sizes), value)
    assert holdout.should_refit(improvement=below, **sizes) is False
    assert holdout.should_refit(improvement=below + Fraction(1, 10**100), **sizes) is True


def test_a_refit_that_made_things_worse_is_not_kept():
    assert holdout.should_refit(improvement=-1e-17, **SIZES) is False


@settings(max_examples=40)
@given(counts, counts, loss_bounds, shares, shares)
def test_the_tolerance_is_just_below_heuristic_3(n_val, k, B, delta, gamma):
    rho = holdout.inner_tolerance(
        n_val=n_val, n_candidates=k, loss_bound=B, delta=delta, gamma=gamma
    )
    assert 1 - 1e-11 < real(rho) / (real(gamma) * deviation(B, 3 * k + 2, delta, n_val)) <= 1


def test_overlapping_estimations_enclose_every_possible_minimum():
    wide = Interval(0, Fraction(1, 2))
    bound = holdout.theorem_1(estimation=[wide, "0.1"], approximation=[0, "0.1"], **SIZES)
    assert bound.total.lower == bound.validation.lower
    assert bound.total.upper == bound.validation.upper + Fraction(3, 10)
    assert bound.holds(0) and not bound.holds(1)
    with pytest.raises(LimitError):
        bound.holds(bound.total.midpoint)


@pytest.mark.parametrize(("intercept", "width", "d"), [(False, 49 - 0.5, 5), (True, 196 - 0.5, 6)])
def test_the_estimation_bound_of_a_ball(intercept, width, d):
    found = holdout.l1_ball_estimation(
        900, "1/8", radius=3, n_features=4, feature_bound=2, target_bound=1, intercept=intercept
    )
    assert encloses(found, width * mp.sqrt(mp.log(d * (d + 1) * 8) / 1800))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 0}, "delta must lie strictly between"),
        ({"delta": 1}, "delta must lie strictly between"),
        ({"delta": float("nan")}, "delta: nan is not finite"),
        ({"n_val": 0}, "n_val must be at least 1"),
        ({"n_val": 1000}, "training split is empty"),
        ({"n_candidates": 0}, "n_candidates must be at least 1"),
        ({"loss_bound": 0}, "loss_bound must be positive"),
        ({"improvement": 2}, "above loss_bound"),
    ],
)
def test_bad_numbers_are_named(change, message):
    numbers = {"improvement": 0, **SIZES, **change}
    with pytest.raises(InputError, match=message):
        holdout.should_refit(**numbers)
    with pytest.raises(InputError, match=message):
        holdout.theorem_2_as_printed(estimation=[0], approximation=[0], **numbers)


@pytest.mark.parametrize(
    ("estimation", "approximation", "message"),
    [
        ([], [], "at least one class"),
        ([0], [0, 0], "give both"),
        ([-1], [0], r"estimation\[0\] must be at least 0"),
        ([0], [2], "above loss_bound"),
        ([0] * 11, [0] * 11, "11 classes are listed"),
    ],
)
def test_bad_classes_are_named(estimation, approximation, message):
    with pytest.raises(InputError, match=message):
        holdout.theorem_1(estimation=estimation, approximation=approximation, **SIZES)
