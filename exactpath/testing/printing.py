"""Recognises a right answer that was written to a file with too few digits."""

from fractions import Fraction

from exactpath.arithmetic.rationals import decimal_exponent, round_significant
from exactpath.testing.explanation import nearest_intercept
from exactpath.testing.vector_audit import Audit

_DIGITS = range(1, 18)
_FEWEST = 3  # shorter numbers are more likely typed in full than rounded
_HALF_UNIT = Fraction(51, 100)  # the solver's own error may tip the rounding


def printed_digits(result: Audit) -> int | None:
    """Return the answer's significant digits, if it is an exact solution rounded to them.

    The rounding may be to a number of digits or to a number of decimal places.
    """
    if result.coef is None or result.nearest is None:
        return None
    pairs = list(zip(result.coef, result.nearest, strict=True))
    if result.intercept_value is not None:
        pairs.append((result.intercept_value, nearest_intercept(result)))
    lengths = {
        given: next((d for d in _DIGITS if round_significant(given, d) == given), 0)
        for given, _ in pairs
        if given
    }
    if not all(lengths.values()) or (digits := max(lengths.values(), default=0)) < _FEWEST:
        return None
    last_place = min(decimal_exponent(given) + 1 - length for given, length in lengths.items())
    for given, exact in pairs:
        place = max(last_place, decimal_exponent(given) + 1 - digits) if given else last_place
        if abs(given - exact) > _HALF_UNIT * Fraction(10) ** place:
            return None
    return digits
