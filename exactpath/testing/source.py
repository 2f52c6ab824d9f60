"""Exact numbers as Python source that exactpath reads back unchanged."""

from fractions import Fraction
from typing import Any

from exactpath.arithmetic.rationals import exact_text
from exactpath.testing.placement import is_double


def literal(value: Any) -> str:
    """Return a number, or nested sequences of them: integers, doubles, or else strings.

    >>> print(literal([[Fraction(2), Fraction(0.1)], [Fraction(1, 3)]]))
    [[2, 0.1], ['1/3']]
    """
    if not isinstance(value, (int, Fraction)):
        return f"[{', '.join(map(literal, value))}]"
    if value.denominator == 1 and abs(value.numerator) < 2**63:
        return exact_text(value)
    return repr(float(value) if is_double(Fraction(value)) else exact_text(value))
