"""Short reprs, and mathematics in Jupyter, for results of any size."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sized
from fractions import Fraction
from typing import Any

from exactpath.arithmetic.interval import Interval
from exactpath.notation.numbers import short_latex, short_text

_MOST_ITEMS = 6
_MOST_CHARACTERS = 80
_SYMBOLS = {"lambda1": r"\lambda_1", "lambda2": r"\lambda_2", "coef": r"\hat\beta"}


class Displayed:
    """Base of result classes, which are declared ``@dataclass(frozen=True, repr=False)``.

    Both displays show `_summary`: by default the fields that are public and have ``repr=True``.

    >>> @dataclasses.dataclass(frozen=True, repr=False)
    ... class Fit(Displayed):
    ...     coef: tuple
    >>> Fit((Fraction(1, 3), Fraction(10**5000, 3)))
    Fit(coef=(1/3, ~3.33333e4999))
    """

    __slots__ = ()

    def _summary(self) -> Mapping[str, object]:
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        return {f.name: getattr(self, f.name) for f in fields if f.repr and f.name[0] != "_"}

    def __repr__(self) -> str:
        parts = (f"{name}={_text(value)}" for name, value in self._summary().items())
        return f"{type(self).__name__}({', '.join(parts)})"

    def _repr_latex_(self) -> str:
        rows = [rf"&\textbf{{{type(self).__name__}}}"]
        for name, value in self._summary().items():
            rows.append(f"{_SYMBOLS.get(name) or _words(name)} &= {_latex(value)}")
        return r"$\displaystyle\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}$"


def _items(value: Any, show: Callable[[object, int], str], depth: int, dots: str) -> str:
    """Return a few items of a sequence; the deeper it lies, the fewer."""
    most = 12 if depth == 0 and len(value) <= 12 else _MOST_ITEMS // (depth + 1) * (depth < 2)
    parts = [show(item, depth + 1) for item in value[:most]]
    return ", ".join(parts + [dots.format(len(value) - most)] * (len(value) > most))


def _clipped(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 3] + "..."


def _text(value: object, depth: int = 0) -> str:
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        return short_text(value)
    if isinstance(value, (tuple, list)):
        comma = "," * (len(value) == 1 and depth < 2)
        return f"({_items(value, _text, depth, '... {:,} more')}{comma})"
    if isinstance(value, Interval):
        return value.text(6)
    if isinstance(value, str):
        return repr(_clipped(value))
    if value is None or isinstance(value, (bool, float)):
        return repr(value)
    size = f" of {len(value):,}" if isinstance(value, Sized) else ""
    return f"<{type(value).__name__}{size}>"


def _words(text: str) -> str:
    # MathJax and KaTeX disagree on escapes inside \text, so only harmless characters stay.
    return r"\text{" + re.sub(r"[^\w .,:;()/=+*!?'|~\[\]-]|_", " ", _clipped(text)) + "}"


def _latex(value: object, depth: int = 0) -> str:
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        return short_latex(value)
    if isinstance(value, (tuple, list)):
        dots = r"\ldots\ \text{{{:,} more}}"
        return rf"\left({_items(value, _latex, depth, dots)}\right)"
    if isinstance(value, Interval):
        lower = short_latex(value.lower, direction=-1)
        return rf"\left[{lower}, {short_latex(value.upper, direction=1)}\right]"
    return _words(value if isinstance(value, str) else _text(value))
