"""One penalised objective, and how far a point is from minimising it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from exactpath.arithmetic.balls import to_ball
from exactpath.arithmetic.rationals import ZERO, sign
from exactpath.logistic.design import Design, Expansion, mean_loss


@dataclass(frozen=True)
class Objective:
    """The mean logistic loss plus ``strength |b|_1`` or ``strength |b|^2``."""

    design: Design
    penalty: str
    strength: Fraction

    def value(self, point: Sequence[Fraction]) -> arb:
        """Return the objective at a point."""
        size = sum((abs(b) if self.penalty == "l1" else b * b for b in point), ZERO)
        return mean_loss(self.design.margins(point)) + to_ball(self.strength * size)

    def residual(self, here: Expansion) -> list[arb]:
        """Return the shortest subgradient; where an l1 coefficient is 0, a bound on its size."""
        strength = to_ball(self.strength)
        pairs = zip(here.point, here.gradient, strict=True)
        if self.penalty == "l2":
            return [g + 2 * strength * to_ball(b) for b, g in pairs]
        return [
            g + sign(b) * strength if b else (g.abs_upper() - strength).max(arb(0))
            for b, g in pairs
        ]

    def zero_is_optimal(self) -> bool:
        """Return, exactly, whether 0 is a minimiser. If it is one, it is the only one."""
        steepest = max(map(abs, self.design.gradient_at_zero()))
        return steepest <= (self.strength if self.penalty == "l1" else 0)
