"""A rational rounded to decimal text, without passing through a float."""

from fractions import Fraction

from exactpath.arithmetic.rationals import decimal_exponent, integer_text, round_significant


def decimal_text(value: Fraction | int, digits: int = 6, *, direction: int = 0) -> str:
    """Return ``digits`` significant digits, rounded as by `round_significant`, with no mark.

    >>> decimal_text(Fraction(2, 3)), decimal_text(Fraction(-1, 10**400), 3), decimal_text(120)
    ('0.666667', '-1e-400', '120')
    """
    rounded = round_significant(Fraction(value), digits, direction=direction)
    if not rounded:
        return "0"
    exponent = decimal_exponent(rounded)
    figures = integer_text(int(abs(rounded) / Fraction(10) ** (exponent - digits + 1))).rstrip("0")
    suffix = ""
    if not -5 <= exponent < max(digits, 6):
        exponent, suffix = 0, f"e{exponent}"
    if exponent < 0:
        body = "0." + "0" * (-exponent - 1) + figures
    else:
        whole, fraction = figures[: exponent + 1].ljust(exponent + 1, "0"), figures[exponent + 1 :]
        body = f"{whole}.{fraction}" if fraction else whole
    return ("-" if rounded < 0 else "") + body + suffix
