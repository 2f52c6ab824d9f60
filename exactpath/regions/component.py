"""A connected part of a piece, with what a drawing of it needs."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from exactpath.arithmetic.algebraic import Algebraic
from exactpath.arithmetic.rationals import from_fmpq, simplest_between
from exactpath.arithmetic.roots import Root, rational_between
from exactpath.data.arrays import ArrayLike
from exactpath.notation.display import Displayed
from exactpath.regions.cell import Pattern
from exactpath.regions.drawing import Canvas, Point
from exactpath.regions.topology import Trapezoid
from exactpath.regions.units import Units


@dataclass(frozen=True, repr=False, eq=False)
class Component(Displayed):
    """A connected part of a piece's interior. It meets each lambda2 in one interval of lambda1."""

    pattern: Pattern
    _trapezoids: tuple[Trapezoid, ...]
    _units: Units

    @cached_property
    def breakpoints(self) -> tuple[Algebraic | None, ...]:
        """Where in lambda2 it starts, its outline changes curve, and it ends; None is infinity."""
        parts = self._trapezoids
        turns = [
            after.start
            for before, after in pairwise(parts)
            if (before.upper.curve, before.lower.curve) != (after.upper.curve, after.lower.curve)
        ]
        ends = [parts[0].start, *turns, parts[-1].end]
        return tuple(self._units.lambda2(t) if t else None for t in ends)

    @cached_property
    def point(self) -> tuple[Fraction, Fraction]:
        """A short rational ``(lambda1, lambda2)`` strictly inside."""
        points = map(self._inside, self._trapezoids)
        return min(points, key=lambda point: sum(map(_length, point)))

    def lambda1_range(self, lambda2: object) -> tuple[Fraction, Fraction | None]:
        """Return its lower and upper edge at a lambda2 from its first breakpoint to its last.

        None stands for infinity. Where the outline jumps, this is the range just above lambda2.
        """
        parts = self._trapezoids
        t = self._units.within(lambda2, parts[0].start, parts[-1].end, "component")
        part = parts[bisect_right(parts, Root.of(t), key=lambda part: part.start) - 1]
        unit, ceiling = self._units.unit1, part.upper.curve
        high = from_fmpq(ceiling.at(t) * unit) if ceiling else None
        return from_fmpq(part.floor.at(t) * unit), high

    def outline(self, lambda2: ArrayLike, *, top: object) -> tuple[Point, ...]:
        """Return a polygon of points ``(lambda1, lambda2)``, sampled as in `Arc.polyline`.

        It runs along the lower edge and back along the upper one, and is empty if the values
        span no part of the component.
        """
        canvas = Canvas(self._units, lambda2, top)
        lower: list[Point] = []
        upper: list[Point] = []
        for part in self._trapezoids:
            samples, ceiling = canvas.samples(part.start, part.end), part.upper.curve
            floor = canvas.along(part.floor, samples)
            lower += floor
            upper += canvas.along(ceiling, samples) if ceiling else canvas.over(floor)
        return (*lower, *reversed(upper))

    def _inside(self, part: Trapezoid) -> tuple[Fraction, Fraction]:
        convert, end = self._units.root, part.end
        lambda2 = from_fmpq(rational_between(convert(part.start), convert(end) if end else None))
        return simplest_between(*self.lambda1_range(lambda2)), lambda2

    def _summary(self) -> dict[str, object]:
        return {"pattern": self.pattern, "point": self.point}


def _length(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()
