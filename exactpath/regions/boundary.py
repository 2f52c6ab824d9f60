"""The curves that separate the pieces, and their arcs."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import fmpz_poly

from exactpath.arithmetic.algebraic import Algebraic
from exactpath.arithmetic.polynomials import Polynomial
from exactpath.arithmetic.rationals import from_fmpq
from exactpath.arithmetic.roots import Root
from exactpath.data.arrays import ArrayLike
from exactpath.errors import InputError
from exactpath.notation.display import Displayed
from exactpath.regions.cell import Pattern
from exactpath.regions.curve import Curve
from exactpath.regions.drawing import Canvas, Point
from exactpath.regions.topology import Span, Topology, Wall
from exactpath.regions.units import Units


@dataclass(frozen=True, repr=False)
class Vertex(Displayed):
    """An end of an arc; None stands for infinity. At ``lambda2=None``, lambda1 is the limit."""

    lambda1: Algebraic | None
    lambda2: Algebraic | None

    def _summary(self) -> dict[str, object]:
        ends = {"lambda1": self.lambda1, "lambda2": self.lambda2}
        return {name: "infinity" if x is None else str(x) for name, x in ends.items()}

    def __repr__(self) -> str:
        return "Vertex(lambda1={lambda1}, lambda2={lambda2})".format_map(self._summary())


@dataclass(frozen=True, repr=False, eq=False)
class Arc(Displayed):
    """A maximal stretch of a boundary with one pattern on each side.

    It runs toward larger lambda2, with ``below`` on the side of smaller lambda1. On a line of
    constant lambda2 the two penalties swap these roles.
    """

    below: Pattern
    above: Pattern
    _stretch: Span | Wall
    _units: Units

    @property
    def constant_lambda2(self) -> bool:
        """Whether it is a straight stretch from `start` to `end` on which only lambda1 varies."""
        return isinstance(self._stretch, Wall)

    @cached_property
    def start(self) -> Vertex:
        s = self._stretch
        return self._vertex(*((s.curve, s.start) if isinstance(s, Span) else (s.lower, s.at)))

    @cached_property
    def end(self) -> Vertex:
        s = self._stretch
        return self._vertex(*((s.curve, s.end) if isinstance(s, Span) else (s.upper, s.at)))

    def lambda1_at(self, lambda2: object) -> Fraction:
        """Return the arc's lambda1 at a lambda2 from its start to its end."""
        span, units = self._stretch, self._units
        if isinstance(span, Wall):
            raise InputError("lambda2 is constant on this arc; use its start and end")
        t = units.within(lambda2, span.start, span.end, "arc")
        return from_fmpq(span.curve.at(t) * units.unit1)

    def polyline(self, lambda2: ArrayLike, *, top: object) -> tuple[Point, ...]:
        """Return points ``(lambda1, lambda2)`` to draw, for the part that some values span.

        They are the ends of that part and the points at the values between. An irrational end is
        rounded to about 19 digits, and ``top`` stands in for an infinite lambda1.
        """
        s, canvas = self._stretch, Canvas(self._units, lambda2, top)
        if isinstance(s, Wall):
            return tuple(canvas.across(s.at, s.lower, s.upper))
        return tuple(canvas.along(s.curve, canvas.samples(s.start, s.end)))

    def _vertex(self, curve: Curve | None, t: Root | None) -> Vertex:
        units = self._units
        return Vertex(units.lambda1(curve, t) if curve else None, units.lambda2(t) if t else None)


@dataclass(frozen=True, repr=False, eq=False)
class Boundary(Displayed):
    """An irreducible curve with at least one arc; the axes and the box's edges do not count."""

    arcs: tuple[Arc, ...]
    _rows: tuple[fmpz_poly, ...]
    _units: Units

    @cached_property
    def polynomial(self) -> Polynomial:
        """The irreducible polynomial that vanishes on it, of degree at most 1 in lambda1."""
        return self._units.polynomial(self._rows)

    @property
    def degree(self) -> int:
        """The polynomial's total degree."""
        return max(i + row.degree() for i, row in enumerate(self._rows))

    @property
    def constant_lambda2(self) -> bool:
        """Whether the polynomial is free of lambda1, so that its arcs lie on such lines."""
        return len(self._rows) == 1

    def _summary(self) -> dict[str, object]:
        return {"polynomial": self.polynomial, "degree": self.degree, "arcs": len(self.arcs)}


def boundaries_of(topology: Topology, units: Units) -> tuple[Boundary, ...]:
    """Group the arcs by their polynomial, in order of degree."""
    curves: dict[Curve, list[Arc]] = {}
    for span in sorted(topology.spans, key=lambda span: span.start):
        curves.setdefault(span.curve, []).append(Arc(span.below, span.above, span, units))
    lines: dict[tuple[int, ...], list[Arc]] = {}
    for wall in topology.walls:
        key = tuple(map(int, wall.at.polynomial.coeffs()))
        lines.setdefault(key, []).append(Arc(wall.before, wall.after, wall, units))
    found = [Boundary(tuple(arcs), (-top, bottom), units) for (top, bottom), arcs in curves.items()]
    found += [Boundary(tuple(arcs), (fmpz_poly(list(key)),), units) for key, arcs in lines.items()]
    return tuple(sorted(found, key=lambda boundary: boundary.degree))
