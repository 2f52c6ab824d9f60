"""Penalties placed at, beside, between and above the knots of a path."""

import math
from collections.abc import Sequence
from fractions import Fraction

from exactpath.arithmetic.rationals import ZERO, simplest_between
from exactpath.arithmetic.reading import shown
from exactpath.errors import InputError
from exactpath.testing.designs import Choose

PLACES = ("between", "at", "beside")
ALL_PLACES = (*PLACES, "above")

_OFFSET_BITS = (10, 30, 50)


def as_places(places: str | Sequence[str]) -> tuple[str, ...]:
    """Validate a caller's place or places."""
    names = (places,) if isinstance(places, str) else tuple(places)
    if not names or any(name not in ALL_PLACES for name in names):
        raise InputError(f"places must be among {', '.join(ALL_PLACES)}, not {shown(places)}")
    return names


def is_double(value: Fraction) -> bool:
    """Return whether a double holds the value exactly."""
    try:
        return float(value) == value
    except OverflowError:
        return False


def nearest_double(value: Fraction, name: str) -> Fraction:
    """Return the value rounded to a double."""
    try:
        return Fraction(float(value))
    except OverflowError:
        raise InputError(f"{name} is too large for a double; scale it down") from None


def _dyadic_between(low: Fraction, high: Fraction) -> Fraction:
    step = Fraction(1)
    while (low // step + 1) * step >= high:
        step /= 2
    return (low // step + 1) * step


def place_penalty(knots: Sequence[Fraction], place: str, choose: Choose, floats: bool) -> Fraction:
    """Return a positive lambda1; 1 if the path has no knot. The knots descend.

    With ``floats`` it is rounded to a double.

    >>> [place_penalty([Fraction(1)], place, min, True) for place in PLACES]
    [Fraction(1, 2), Fraction(1, 1), Fraction(1023, 1024)]
    """
    if not knots:
        return Fraction(1)
    k = choose(0, len(knots) - 1)  # from the last knot up: most features are active there
    if place == "above":
        value = knots[0] * 2 ** choose(1, 4)
    elif place == "between":
        ends = [ZERO, *reversed(knots)]
        value = (_dyadic_between if floats else simplest_between)(ends[k], ends[k + 1])
    else:
        value = knots[-1 - k]
        if place == "beside":
            value += (2 * choose(0, 1) - 1) * value / 2 ** _OFFSET_BITS[choose(0, 2)]
    return (nearest_double(value, "lambda1") or Fraction(math.ulp(0))) if floats else value
