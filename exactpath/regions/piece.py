"""A piece of the map: all the points of one pattern, with its formulas."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactpath.arithmetic.polynomials import Polynomial, RationalFunction
from exactpath.notation.display import Displayed
from exactpath.regions.cell import Cell, Pattern, cell_of
from exactpath.regions.component import Component
from exactpath.regions.formulas import Formulas


@dataclass(frozen=True, repr=False)
class PieceFormulas(Displayed):
    """A piece's formulas as SymPy expressions in the plain symbols ``lambda1`` and ``lambda2``."""

    coef: tuple[Any, ...]
    intercept: Any
    conditions: tuple[Any, ...]
    loss: Any | None


@dataclass(frozen=True, repr=False, eq=False)
class Piece(Displayed):
    """All the points of one pattern. Its formulas are computed on first use.

    ``components`` are its connected parts, in order of lambda2. A pattern without interior,
    which only `RegionMap.locate` returns, has none.
    """

    pattern: Pattern
    components: tuple[Component, ...]
    _formulas: Formulas
    _located: tuple[Fraction, Fraction] | None = None

    @property
    def support(self) -> tuple[int, ...]:
        """The features whose coefficient is not zero."""
        return tuple(j for j, sign in enumerate(self.pattern) if sign)

    @property
    def point(self) -> tuple[Fraction, Fraction]:
        """A short rational ``(lambda1, lambda2)`` in the piece, interior to it if any point is."""
        return self._located or self.components[0].point

    @cached_property
    def conditions(self) -> tuple[Polynomial, ...]:
        """Polynomials that are all at least 0 just where `coef` is the solution, if lambda2 > 0.

        In the order of the features: an active one keeps its sign, and any other has two, for
        entering with sign 1 and with sign -1. Common factors are not removed.
        """
        return self._formulas.conditions(self._cell)

    @cached_property
    def coef(self) -> tuple[RationalFunction, ...]:
        """The closed form of each coefficient."""
        return self._formulas.coef(self._cell)

    @cached_property
    def intercept(self) -> RationalFunction:
        """The closed form of the intercept, which is 0 if none is fitted."""
        return self._formulas.intercept(self._cell)

    @cached_property
    def loss(self) -> RationalFunction | None:
        """``|y_val - intercept - X_val coef|^2 / (2 m_val)``, or None without validation data."""
        return None if self._formulas.validation is None else self._formulas.loss(self._cell)

    def formulas(self) -> PieceFormulas:
        """Return the coefficients, intercept, conditions and loss as SymPy expressions."""
        return PieceFormulas(
            tuple(function.to_sympy() for function in self.coef),
            self.intercept.to_sympy(),
            tuple(condition.to_sympy() >= 0 for condition in self.conditions),
            None if self.loss is None else self.loss.to_sympy(),
        )

    @property
    def _cell(self) -> Cell:
        return cell_of(self._formulas.problem, self.pattern)

    def _summary(self) -> dict[str, object]:
        return {"pattern": self.pattern, "point": self.point, "components": len(self.components)}
