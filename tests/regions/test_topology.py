"""Components and lines of constant lambda2, against paths just beside each breakpoint."""

from fractions import Fraction
from itertools import product

from hypothesis import example, given, settings

import exactpath as ep
from exactpath.regions import Algebraic
from exactpath.regions.slabs import slabs_of
from tests.regions import designs
from tests.regions.slices import FAR, stretches

NEAR, WIDE = Fraction(1, 10**150), Fraction(1, 10**60)


def component_at(regions, pattern, lambda2):
    (found,) = (
        component
        for component in regions.pieces[regions.patterns.index(pattern)].components
        if component.breakpoints[0] < lambda2 < (component.breakpoints[-1] or FAR)
    )
    return found


@settings(max_examples=40)
@given(designs.models())
@example((*designs.IRRATIONAL_LINE, {}, {}))
@example((*designs.TOUCHING_LINE, {}, {}))
@example((*designs.CROWDED_LINE, {}, {}))
def test_what_faces_what_across_each_breakpoint(model):
    X, y, options, box = model
    regions = ep.region_map(X, y, **options, **box)
    arcs = [arc for b in regions.boundaries if b.constant_lambda2 for arc in b.arcs]
    walls, joins, continued = set(), set(), set()
    for at in [Algebraic(slab.start) for slab in slabs_of(regions)][1:]:
        bounds = at.enclosure(150)
        sides = bounds.lower - NEAR, bounds.upper + NEAR
        left, right = (list(stretches(X, y, options, t, regions.lambda1)) for t in sides)
        for (before, a, b), (after, c, d) in product(left, right):
            low, high = max(a, c), min(b, d)
            if high - low < WIDE:
                continue
            if before != after:
                walls.add((at, before, after))
            elif at.rational:
                on_line = ep.solve(X, y, (low + high) / 2, at.rational, **options)
                joins |= {(at, before)} if on_line.pattern == before else set()
            else:
                joins.add((at, before))
        for pattern in {p for p, _, _ in left} & {p for p, _, _ in right}:
            first, second = (component_at(regions, pattern, t) for t in sides)
            continued |= {(at, pattern)} if first is second else set()
    assert walls == {(arc.start.lambda2, arc.below, arc.above) for arc in arcs}
    assert len(walls) == len(arcs)
    assert joins == continued
