"""Numbers and polynomials in a document: exact where that is short, and else cut off by dots."""

from collections.abc import Iterable
from fractions import Fraction

from flint import fmpz_poly

from exactpath.arithmetic.algebraic import Algebraic
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.polynomials import Polynomial, RationalFunction
from exactpath.arithmetic.rationals import decimal_exponent, round_significant, sign
from exactpath.notation.numbers import exact_latex, is_short
from exactpath.report.subjects.formulas import LAMBDA1, LAMBDA2, power
from exactpath.report.typesetting.blocks import Equation

DOTS = r"{\ldots}"


class Numbers:
    r"""Spells numbers, and remembers whether it cut one short.

    A cut number shows its true leading digits, so equations and bounds stay true as printed.

    >>> number = Numbers(3)
    >>> print(number(Fraction(2, 3)), number(Fraction(-2000, 3001)), number(10**50 + 1))
    \frac{2}{3} -0.666{\ldots} 1.00{\ldots} \times 10^{50}
    """

    def __init__(self, digits: int) -> None:
        self.digits, self.rounded = digits, False

    def __call__(
        self, value: Fraction | int | Algebraic | Interval | None, *, decimal: bool = False
    ) -> str:
        """None is infinity. ``decimal`` prefers 0.5 to one half."""
        if value is None:
            return r"\infty"
        if isinstance(value, Algebraic):
            return self._algebraic(value)
        if isinstance(value, Interval):
            return self._interval(value)
        exact, whole = Fraction(value), value.denominator == 1
        if whole and is_short(exact, self.digits + 4):
            return exact_latex(exact)
        ends = self.terminates(exact)
        decimal = decimal or value.denominator % 1000 == 0
        if is_short(exact, self.digits) and not (ends and decimal):
            return exact_latex(exact)
        return self._decimal(exact, cut=not ends)

    def terminates(self, value: Fraction) -> bool:
        """Return whether the value is a decimal of at most ``digits`` significant digits."""
        return self._leading(value) == value

    def _leading(self, value: Fraction) -> Fraction:
        return round_significant(value, self.digits, direction=-sign(value))

    def _decimal(self, value: Fraction, *, cut: bool) -> str:
        if not value:
            return "0"
        self.rounded |= cut
        exponent = decimal_exponent(value)
        figures = str(int(abs(value) / Fraction(10) ** (exponent - self.digits + 1)))
        shift = exponent if -4 <= exponent < self.digits - 1 else 0
        figures, point = "0" * -shift + figures, max(shift, 0) + 1
        text = f"{figures[:point]}.{figures[point:]}"
        text = text + DOTS if cut else text.rstrip("0").rstrip(".")
        return "-" * (value < 0) + text + rf" \times 10^{{{exponent}}}" * (shift != exponent)

    def _algebraic(self, value: Algebraic) -> str:
        if value.rational is not None:
            return self(value.rational)
        digits = self.digits + 4
        while True:  # an irrational number is no decimal, so its digits settle
            found = value._enclosure(digits)
            if self._leading(found.lower) == self._leading(found.upper):
                return self._decimal(found.lower, cut=True)
            digits *= 2

    def _interval(self, value: Interval) -> str:
        if not value.width:
            return self(value.lower)
        if self._leading(value.lower) == self._leading(value.upper):
            return self._decimal(value.lower, cut=True)
        lower = round_significant(value.lower, self.digits, direction=-1)
        upper = round_significant(value.upper, self.digits, direction=1)
        return f"[{self(lower, decimal=True)}, {self(upper, decimal=True)}]"

    def terms(self, terms: Iterable[tuple[Fraction | int, str]]) -> list[str]:
        r"""Return the parts of a sum of multiples of symbols.

        >>> print(*Numbers(6).terms([(-2, ""), (0, "x"), (1, "y")]))
        -2 + y
        """
        parts: list[str] = []
        for factor, symbol in terms:
            if factor:
                size = "" if symbol and abs(factor) == 1 else self(max(factor, -factor))
                lead = ("- " if factor < 0 else "+ ") if parts else "-" * (factor < 0)
                parts.append(lead + f"{size} {symbol}".strip())
        return parts or ["0"]

    def line(self, left: str, offset: Fraction, slope: Fraction) -> Equation:
        """Return ``left = offset + slope lambda1``."""
        return Equation(left, self.terms([(offset, ""), (slope, LAMBDA1)]))

    def polynomial(self, polynomial: Polynomial, divisor: int = 1) -> list[str]:
        return self.terms(
            (Fraction(c, divisor), power(LAMBDA1, i) + power(LAMBDA2, j))
            for (i, j), c in polynomial.terms.items()
        )

    def divisor(self, *polynomials: Polynomial) -> int:
        """Return 1 if all coefficients are short, and else the last polynomial's leading one."""
        short = all(is_short(c, self.digits + 4) for p in polynomials for c in p.terms.values())
        return 1 if short else abs(next(iter(polynomials[-1].terms.values())))

    def ratio(self, left: str, function: RationalFunction) -> Equation:
        """Return ``left = function``, as a fraction if that fits a line."""
        divisor = self.divisor(function.numerator, function.denominator)
        top = self.polynomial(function.numerator, divisor)
        bottom = self.polynomial(function.denominator, divisor)
        if bottom == ["1"]:
            return Equation(left, top)
        below = _factored(function.denominator) if divisor == 1 else " ".join(bottom)
        parts = [*_bracketed(top, ""), *_bracketed(bottom, r"\big/ ")]
        return Equation(left, parts, rf"\frac{{{' '.join(top)}}}{{{below}}}")


def _bracketed(parts: list[str], before: str) -> list[str]:
    opened = [rf"{before}\bigl({parts[0]}", *parts[1:]]
    return [*opened[:-1], rf"{opened[-1]}\bigr)"]


def _factored(denominator: Polynomial) -> str:
    """Return a polynomial in lambda2 with its repeated factors as powers."""
    content, factors = fmpz_poly(list(denominator.rows[0])).factor_squarefree()
    if all(exponent == 1 for _, exponent in factors):
        return denominator.latex()
    bases = ((Polynomial((tuple(map(int, f.coeffs())),)).latex(), e) for f, e in factors)
    powers = (power(base if base == LAMBDA2 else f"({base})", e) for base, e in bases)
    return ("" if content == 1 else str(content)) + "".join(powers)
