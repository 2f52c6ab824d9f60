"""The laboratory, against risks worked out on paper and sums over ordered samples."""

import math
from fractions import Fraction
from itertools import product

import pytest
from scipy.stats import beta

from exactpath import InputError, holdout
from exactpath.holdout.binomial import confidence_interval
from exactpath.holdout.synthetic import classification, regression

CASES = {case.name: case for case in holdout.laboratory_cases()}


def binomial(n, chance, counts):
    return sum(math.comb(n, k) * chance**k * (1 - chance) ** (n - k) for k in counts)


def test_risks_of_l1_balls():
    # y = 2 x +- 1, with E x^2 = 7/4: the excess risk of b is (7/8) (b - 2)^2.
    X, y, chances = [[1], [1], [2], [2]], [1, 3, 3, 5], ["3/8", "3/8", "1/8", "1/8"]
    lab = holdout.l1_laboratory(X, y, [0, 1, 3], probabilities=chances)
    assert lab.bayes_risk == Fraction(1, 2)
    assert lab.approximation_risks == (Fraction(7, 2), Fraction(7, 8), 0)
    assert lab.excess_risk(["1/2"]) == Fraction(7, 8) * Fraction(9, 4)
    assert lab.worst_excess_risk == Fraction(7, 8) * 25
    assert lab.loss_bound == Fraction(121, 2)


def test_risks_of_the_synthetic_problems():
    assert regression().bayes_risk == Fraction(1, 8)
    assert [risk > 0 for risk in regression().approximation_risks] == [True] * 3 + [False] * 3
    bins = classification()
    assert bins.bayes_risk == Fraction(1 + 2 + 3 + 4 + 4 + 3 + 2 + 1, 80)
    assert bins.approximation_risks == tuple(Fraction(k, 80) for k in (20, 4, 4, 0))


def test_enumeration_agrees_with_every_ordered_sample():
    chances = Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)
    y, classes = [0, 1, 1], [[[0, 0, 0], [1, 1, 1]], [[1, 1, 0], [0, 0, 1]]]
    deltas = [lambda n, delta: 0] * 2
    lab = holdout.finite_laboratory(
        [[0], [0], [1]], y, classes, probabilities=chances, estimation=deltas
    )

    def errors(f, sample):
        return sum(f[i] != y[i] for i in sample)

    def risk(f):
        return sum(chance for i, chance in enumerate(chances) if f[i] != y[i])

    # With 20 validation points, Theorem 1's bound is 0.44 and only the function 0 exceeds it.
    bound, expected = math.sqrt(2 * math.log(6 / 0.9) / 20), 0
    for train in product(range(3), repeat=2):
        fits = [min(fs, key=lambda f: (errors(f, train), -risk(f))) for fs in classes]
        for a, b in ((i, j) for i in range(21) for j in range(21 - i)):
            held_out = [0] * a + [1] * b + [2] * (20 - a - b)
            best = min(fits, key=lambda f: errors(f, held_out))
            if risk(best) - Fraction(1, 6) > bound:
                orders = math.comb(20, a) * math.comb(20 - a, b)
                expected += orders * math.prod(chances[i] for i in (*train, *held_out))
    found = holdout.failure_probabilities(lab, n=22, n_val=20, delta="0.9")["theorem_1"]
    assert found.probability == expected > 0
    assert (found.method, found.interval.width) == ("enumerated", 0)


def test_the_control_fails_exactly_when_its_one_training_label_misleads():
    case = CASES["false-delta"]
    exact = case.check()["theorem_1"]
    assert (exact.verdict, exact.probability) == ("fails", Fraction(2, 5))
    sizes = {"n": case.n, "n_val": case.n_val, "delta": case.delta}
    many, again, few = (
        holdout.estimate_failure_probabilities(case.laboratory(), draws=draws, **sizes)["theorem_1"]
        for draws in (300, 300, 5)
    )
    assert many == again
    assert (many.verdict, many.method, few.verdict) == ("fails", "sampled", "undecided")
    assert exact.probability in many.interval


def test_a_check_that_cannot_fail_is_called_vacuous():
    lab = CASES["constants"].laboratory()
    failures = holdout.failure_probabilities(lab, n=4, n_val=2, delta="0.1")
    assert {(f.verdict, f.testable) for f in failures.values()} == {("vacuous", 0)}


def test_delta_of_a_ball_covers_the_exact_deviation():
    # For x = 1 and y = +-1, the largest deviation in the ball of radius r is r |mean of y|.
    n, delta = 60, Fraction(1, 2)
    for r in (Fraction(1, 2), 1, 2):
        limits = {"n_features": 1, "feature_bound": 1, "target_bound": 1}
        bound = holdout.l1_ball_estimation(n, delta, radius=r, **limits).lower
        beyond = [k for k in range(n + 1) if r * abs(Fraction(2 * k, n) - 1) > bound]
        assert 0 < binomial(n, Fraction(1, 2), beyond) <= delta


@pytest.mark.parametrize(("count", "draws"), [(0, 50), (1, 1), (7, 40), (199, 200)])
def test_confidence_intervals_lie_just_outside_clopper_and_pearsons(count, draws):
    found = confidence_interval(count, draws, Fraction(99, 100))
    lower = beta.ppf(0.005, count, draws - count + 1) if count else 0
    upper = beta.ppf(0.995, count + 1, draws - count) if count < draws else 1
    assert -1e-12 <= lower - found.lower < 2e-7
    assert -1e-12 <= found.upper - upper < 2e-7


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"classes": []}, "classes is empty"),
        ({"classes": [[]]}, r"classes\[0\] is empty"),
        ({"classes": [[[0, 1]]]}, "not a function of x"),
        ({"probabilities": [0.1, 0.9]}, "not as floats"),
        ({"probabilities": [1]}, "1 probabilities for 2 rows"),
        ({"loss": "hinge"}, "unknown"),
        ({"estimation": [0]}, "needs a function"),
    ],
)
def test_bad_laboratories_are_named(change, message):
    with pytest.raises(InputError, match=message):
        holdout.finite_laboratory([[0], [0]], [0, 1], **{"classes": [[[0, 0]]], **change})


def test_a_huge_enumeration_is_refused():
    with pytest.raises(InputError, match="use estimate_failure_probabilities"):
        holdout.failure_probabilities(regression(), n=100, n_val=50, delta="0.1")
