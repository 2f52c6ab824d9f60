"""The counterexample to Theorem 2, against a direct sum and against the procedure itself."""

import math
import random
from fractions import Fraction

import pytest

from exactpath import holdout


@pytest.fixture(scope="module")
def found():
    return holdout.counterexample()


def test_the_printed_bound_fails_with_the_probability_of_a_binomial_sum(found):
    fixed = math.sqrt(2 * math.log(140) / 1200)
    fixed += math.sqrt(2 * math.log(70)) * (2400**-0.5 + 1200**-0.5)
    zeros = tuple(k for k in range(600) if fixed < k / 2400)
    chance = Fraction(sum(math.comb(1200, k) for k in zeros), 2**1200)
    assert found.failing_zeros == zeros
    assert found.probability["theorem_2_as_printed"] == chance
    assert round(float(chance), 4) == 0.4733
    assert found.refuted


def test_the_other_bounds_survive_every_sample(found):
    for name in ("theorem_1", "theorem_2_repaired"):
        assert found.probability[name] == 0
        assert 0 < found.lowest[name].total.lower < Fraction(1, 2)


def test_running_the_procedure_fails_on_the_same_samples(found):
    outcomes = set()
    for seed in range(8):
        draw = random.Random(seed).random
        points = [(draw(), int(draw() < 0.5)) for _ in range(2400)]

        def fit(k, sample):
            zeros = {x for x, y in sample if y == 0}
            return lambda x: int(k == 1 and x not in zeros)

        def risk(model, sample):
            return Fraction(sum(model(x) != y for x, y in sample), len(sample))

        train, held_out = points[:1200], points[1200:]
        k = min((0, 1), key=lambda k: risk(fit(k, train), held_out))
        bound = holdout.theorem_2_as_printed(
            estimation=[holdout.finite_class_estimation(1200, "1/70", size=1, loss_bound=1), "1/2"],
            approximation=[0, 0],
            improvement=risk(fit(k, train), points) - risk(fit(k, points), points),
            n=2400,
            n_val=1200,
            loss_bound=1,
            delta="0.1",
        )
        assert bound.holds(0) == (sum(1 - y for _, y in held_out) not in found.failing_zeros)
        outcomes.add(bound.holds(0))
    assert outcomes == {True, False}


def test_small_samples_refute_nothing():
    assert not holdout.counterexample(n=200, n_val=100).refuted
