"""One input for a solver: data and a penalty, held exactly."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactpath.data.arrays import Rows, Vector
from exactpath.notation.display import Displayed
from exactpath.testing.source import literal


@dataclass(frozen=True, repr=False)
class Case(Displayed):
    """Data and a penalty in the canonical objective. Its repr is whole, and can be pasted."""

    X: Rows
    y: Vector
    lambda1: Fraction

    def arrays(self) -> tuple[Any, Any, float]:
        """Return X and y as new NumPy arrays of doubles, and lambda1 as a float.

        Nothing is rounded if the case was drawn with ``floats=True``.
        """
        import numpy

        return numpy.array(self.X, float), numpy.array(self.y, float), float(self.lambda1)

    def __repr__(self) -> str:
        return f"Case(X={literal(self.X)}, y={literal(self.y)}, lambda1={literal(self.lambda1)})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # Hypothesis would otherwise spell out every Fraction
