"""The four ways to carry a solution across a grid: Algorithms 1 and 2, each in two forms."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from exactpath.arithmetic.balls import precision, to_ball
from exactpath.arithmetic.rationals import ZERO, sign, to_fmpq
from exactpath.arithmetic.reading import shown
from exactpath.data.arrays import Vector
from exactpath.errors import InputError
from exactpath.logistic.cell import Cell
from exactpath.logistic.design import Design, Expansion
from exactpath.logistic.grid import Grid
from exactpath.logistic.objective import Objective
from exactpath.logistic.quadratic import LassoModel, Line, ridge_step, rounded
from exactpath.logistic.refine import enclose
from exactpath.logistic.rounding import bits_for

FORMS = {"l2": ("appendix", "printed"), "l1": ("repaired", "reconstructed")}
"""Each penalty's form of order 2, which is the default, and its form of order 1."""


def as_form(form: object, penalty: str) -> str:
    """Validate the name of a form; None stands for the one of order 2."""
    default, other = FORMS[penalty]
    if form is not None and (not isinstance(form, str) or form not in FORMS[penalty]):
        raise InputError(
            f"for the {penalty} penalty, form must be '{default}' or '{other}', not {shown(form)}"
        )
    return form or default


def trace(design: Design, grid: Grid, penalty: str, form: str, digits: int) -> Iterator[Cell]:
    """Yield the cells from the lowest strength up, starting at the solution there."""
    bits = bits_for(digits) + design.guard_bits(grid.nodes[0], grid.nodes[-1])
    point = enclose(Objective(design, penalty, grid.nodes[0]), digits).centre
    pattern = tuple(map(sign, point))
    for index, (lower, upper) in enumerate(pairwise(grid.nodes)):
        with precision(bits + 16):
            here = Expansion(design, point)
            if penalty == "l2":
                cells = [Cell(index, lower, upper, *ridge_step(here, upper, bits))]
            elif form == "repaired":
                model = LassoModel(here, bits, shortest=True)
                cells = list(_split(index, lower, upper, model, bits))
            else:
                pattern = _entered(here, lower) if index else pattern
                line = LassoModel(here, bits).line(pattern)
                cells = [Cell(index, lower, upper, *_formula(line, bits))]
        point = cells[-1].at(upper)
        if form == "printed":
            cells = [Cell(index, lower, upper, point, (ZERO,) * len(point))]
        elif form == "reconstructed":  # a coefficient that changed its sign is dropped
            point = tuple(b if b * s > 0 else ZERO for b, s in zip(point, pattern, strict=True))
        yield from cells


def _formula(line: Line, bits: int) -> tuple[Vector, Vector]:
    return rounded(line.offset, bits), rounded(line.slope, bits)


def _entered(here: Expansion, strength: Fraction) -> tuple[int, ...]:
    """Return the point's signs, with each feature added whose gradient exceeds the strength."""
    limit, pairs = to_ball(strength), zip(here.point, here.gradient, strict=True)
    return tuple(sign(b) or int(-g > limit) - int(g > limit) for b, g in pairs)


def _split(
    index: int, lower: Fraction, upper: Fraction, model: LassoModel, bits: int
) -> Iterator[Cell]:
    """Yield the model's exact LASSO path across one step of the grid."""
    top = to_fmpq(upper)
    for event, line in model.path(to_fmpq(lower), top):
        # Where dependent columns trade places the slope nears 2^bits, so events need twice that.
        end = upper if event == top else min(upper, rounded([event], 2 * bits)[0])
        if end > lower:
            yield Cell(index, lower, end, *_formula(line, bits))
            lower = end
