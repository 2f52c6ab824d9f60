"""Bad input, budgets and progress."""

import math

import pytest

import exactpath as ep
from tests.regions.designs import RATIONAL_LINE


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lambda1": 1}, "lambda1 must be a pair"),
        ({"lambda2": (1, 1)}, "no width"),
        ({"lambda1": (2, 1)}, "swap the ends"),
        ({"lambda2": (-1, None)}, "at least 0"),
        ({"X_val": [[1, 2]]}, "both or neither"),
        ({"X_val": [[1]], "y_val": [1]}, "same features"),
        ({"weights": [1]}, "one for each"),
        ({"max_pieces": 0}, "at least 1"),
        ({"max_seconds": 0}, "positive"),
    ],
)
def test_bad_keywords(keywords, message):
    with pytest.raises(ep.InputError, match=message):
        ep.region_map(*RATIONAL_LINE, **keywords)


def test_the_data_come_once():
    with pytest.raises(ep.InputError, match="y is missing"):
        ep.region_map([[1]])
    with pytest.raises(ep.InputError, match="leave out y"):
        ep.region_map(ep.Instance([[1]], [1], [[1]], [1]), [1])


def test_infinity_has_two_spellings():
    for top in (None, math.inf):
        assert ep.region_map(*RATIONAL_LINE, lambda2=(2, top)).lambda2 == (2, None)


def test_points_off_the_map_or_an_arc_are_refused():
    regions = ep.region_map(*RATIONAL_LINE, lambda2=(0, 5))
    with pytest.raises(ep.InputError, match="lambda2 = 6 is outside the map"):
        regions.locate(1, 6)
    for boundary in regions.boundaries:
        with pytest.raises(ep.InputError, match=r"off this arc|lambda2 is constant"):
            boundary.arcs[0].lambda1_at(6)


def test_a_spent_budget_says_how_far_the_sweep_got():
    assert len(ep.region_map(*RATIONAL_LINE, max_pieces=4).pieces) == 4
    with pytest.raises(ep.LimitError, match="found 3 pieces and reached lambda2 = 1;"):
        ep.region_map(*RATIONAL_LINE, max_pieces=3)
    with pytest.raises(ep.LimitError, match="reached lambda2 = 0, down to lambda1 = 3;"):
        ep.region_map(*RATIONAL_LINE, max_pieces=1)
    with pytest.raises(ep.LimitError, match="takes more than 1e-12 s"):
        ep.region_map(*RATIONAL_LINE, max_seconds="1e-12")


def test_progress_counts_the_pieces():
    calls = []
    ep.region_map(*RATIONAL_LINE, progress=lambda *call: calls.append(call))
    assert calls == [(count, None) for count in (1, 2, 3, 4)]
