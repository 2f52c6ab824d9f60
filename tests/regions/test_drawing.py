"""Polylines and outlines."""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import example, given, settings

import exactpath as ep
from tests.regions import designs

GRID = [Fraction(k, 4) for k in range(1, 41)]


def area(polygon):
    return sum(a * d - b * c for (a, b), (c, d) in pairwise([*polygon, *polygon[:1]])) / -2


@settings(max_examples=25)
@given(designs.data() | designs.tied())
@example(designs.IRRATIONAL_LINE)
def test_outlines_tile_the_window_and_polylines_lie_on_their_curves(data):
    regions = ep.region_map(*data)
    outlines = [c.outline(GRID, top=1000) for piece in regions.pieces for c in piece.components]
    assert all(area(outline) > 0 for outline in outlines if outline)
    assert sum(map(area, outlines)) == pytest.approx(1000 * (GRID[-1] - GRID[0]), abs=0.5)
    for boundary in regions.boundaries:
        for arc in boundary.arcs:
            points = arc.polyline(GRID, top=1000)
            if not arc.constant_lambda2:
                assert not any(boundary.polynomial(*point) for point in points)
                inside = [t for t in GRID if arc.start.lambda2 < t < (arc.end.lambda2 or 11)]
                assert {t for _, t in points} >= set(inside)


def test_a_line_is_drawn_by_its_ends_where_the_window_holds_it():
    regions = ep.region_map(*designs.IRRATIONAL_LINE)
    ((arc,),) = (boundary.arcs for boundary in regions.boundaries if boundary.constant_lambda2)
    (low, t), (high, same) = arc.polyline([0, 1.5], top=9)
    assert (low, high, t) == (pytest.approx(0), 1, same)
    assert t < arc.start.lambda2 < t + Fraction(1, 10**18)
    assert arc.polyline([1, 2], top=9) == ()


def test_infinity_is_drawn_at_the_top():
    zero = ep.region_map([[1]], [1]).pieces[0].components[0]
    assert zero.outline([2, 1], top=5) == ((1, 1), (1, 2), (5, 2), (5, 1))
    with pytest.raises(ep.InputError, match="two different values"):
        zero.outline([1, 1], top=5)
