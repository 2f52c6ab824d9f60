"""Each step of the search over lambda2 is sound, and not only the bound at the end."""

import random
from fractions import Fraction as F

import pytest
from flint import fmpz_poly

import exactpath as ep
from exactpath.arithmetic.balls import from_ball, precision, to_ball
from exactpath.arithmetic.rationals import from_fmpq, to_fmpq
from exactpath.learning.tuning import search, window
from exactpath.learning.tuning.taylor import ceiling, floor, models, span_model
from tests.tuning.families import planted_family, random_family


@pytest.mark.parametrize("seed", range(2, 12))
def test_what_a_step_discards_or_bounds_is_true_on_exact_lines(monkeypatch, seed):
    instances = random_family(seed, 3) if seed % 3 else planted_family(seed, 3, 5, 3)
    steps, examine, stream = [], search.examine, random.Random(seed)

    def recorded(task):
        steps.append((task, examine(task)))
        return steps[-1][1]

    def least(low, high, t):
        return ep.tune(instances, (low, high), t).loss * len(instances)

    monkeypatch.setattr(search, "examine", recorded)
    if seed % 2:  # chords, which otherwise only many instances need
        monkeypatch.setattr(window, "MOST_CHOICES", 1)
    ep.tune(instances, (0, 9), ("1/8", 30), max_boxes=150)
    assert steps
    for task, outcome in stream.sample(steps, min(len(steps), 6)):
        start, end = task.lambda2
        t = start + (end - start) * F(stream.randint(0, 8), 8)
        for low, high, bound in outcome.windows[:4]:
            assert least(low, high, t) >= bound
        for low, high, _ in task.windows[:4]:
            inside = sorted(w[:2] for w in outcome.windows if low <= w.low and w.high <= high)
            ends = [low, *(x for pair in inside for x in pair), high]
            for first, last in zip(ends[::2], ends[1::2], strict=True):
                assert first >= last or least(first, last, t) >= task.target
        if outcome.reached is not None:
            assert least(0, 9, (start + end) / 2) <= outcome.reached


@pytest.mark.parametrize("seed", range(10))
def test_a_model_encloses_its_function_even_beside_a_pole(seed):
    stream = random.Random(seed)
    top = fmpz_poly([stream.randint(-99, 99) for _ in range(7)])
    bottom = fmpz_poly([1, 10 ** (seed % 4)]) ** 2 * fmpz_poly([stream.randint(1, 9), 1, 3])
    high = F(4, 2**seed)
    with precision(200):
        [model] = models((top,), bottom, span_model(F(0), high))
        for k in range(17):
            t = to_fmpq(high * k / 16)
            value = from_fmpq(top(t) / bottom(t))
            assert value in from_ball(model(to_ball(F(k - 8, 8))))
            assert from_ball(floor(model)).lower <= value <= from_ball(ceiling(model)).upper
        assert models((top,), fmpz_poly([-1, 3]), span_model(F(0), F(1))) is None
