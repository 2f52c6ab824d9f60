"""SymPy symbols and numbers for formulas. Import this on request: SymPy loads slowly."""

from fractions import Fraction

import sympy

LAMBDA1, LAMBDA2 = sympy.symbols("lambda1 lambda2")
"""Plain symbols without assumptions, so that ``formula.subs("lambda1", value)`` works."""


def to_sympy(value: Fraction | int) -> sympy.Rational:
    """Return the same number as a SymPy rational."""
    return sympy.Rational(value.numerator, value.denominator)
