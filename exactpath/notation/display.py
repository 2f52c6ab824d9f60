"""Short reprs, and mathematics in Jupyter, for results of any size."""

import dataclasses
import math
import re
import sys
from collections.abc import Callable, Mapping, Sized
from fractions import Fraction
from itertools import islice
from typing import Any

from exactpath.arithmetic.interval import Interval
from exactpath.notation.numbers import is_short, short_latex, short_text
from exactpath.notation.terminal import printable

_MOST_ITEMS = 6
_MOST_CHARACTERS = 80
_MOST_NODES = 60
_ROUNDED = r"{\approx}"
_SYMBOLS = {"lambda1": r"\lambda_1", "lambda2": r"\lambda_2", "coef": r"\hat\beta"}
_ESCAPES = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: "{" + c + "}" for c in "<>|"},
    "\\": r"{\backslash}",
    "^": r"{\hat{\ }}",
    "~": r"{\sim}",
}
_SPECIAL = re.compile(f"([{re.escape(''.join(_ESCAPES))}])")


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
            label, shown = _SYMBOLS.get(name) or _words(name.replace("_", " ")), _latex(value)
            relation = r"\approx" if shown.startswith(_ROUNDED) else "="
            rows.append(f"{label} &{relation} {shown.removeprefix(_ROUNDED)}")
        return r"$\displaystyle\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}$"


def _items(value: Any, show: Callable[[object, int], str], depth: int, dots: str) -> str:
    """Return a few items of a sequence; the deeper it lies, the fewer."""
    most = 12 if depth == 0 and len(value) <= 12 else _MOST_ITEMS // (depth + 1) * (depth < 2)
    parts = [show(item, depth + 1) for item in value[:most]]
    return ", ".join(parts + [dots.format(len(value) - most)] * (len(value) > most))


def clipped(text: str) -> str:
    """Return the text, cut to the length that suits a repr."""
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 3] + "..."


def _is_small_sympy(value: Any) -> bool:
    """Return whether the value is a SymPy expression that is quick to print, and short."""
    sympy = sys.modules.get("sympy")  # without it there are no expressions, and it loads slowly
    if sympy is None or not isinstance(value, sympy.Basic):
        return False
    nodes = list(islice(sympy.preorder_traversal(value), _MOST_NODES + 1))
    return len(nodes) <= _MOST_NODES and all(is_short(n, 9) for n in nodes if n.is_Rational)


def _is_formula(value: object) -> bool:
    """Return whether the value is one of our polynomials or ratios, whose reprs are short."""
    return hasattr(value, "latex") and hasattr(value, "degree")


def _text(value: object, depth: int = 0) -> str:
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        return short_text(value)
    if isinstance(value, (tuple, list)):
        comma = "," * (len(value) == 1 and depth < 2)
        return f"({_items(value, _text, depth, '... {:,} more')}{comma})"
    if isinstance(value, Interval):
        return value.text(6)
    if isinstance(value, str):
        return repr(clipped(value))
    if value is None or isinstance(value, (bool, float)) or _is_formula(value):
        return repr(value)
    if _is_small_sympy(value):
        return clipped(str(value))
    size = f" of {len(value):,}" if isinstance(value, Sized) else ""
    return f"<{type(value).__name__}{size}>"


def _words(text: str) -> str:
    r"""Return LaTeX that shows the text as it is.

    MathJax and KaTeX disagree on escapes inside ``\text``, so special characters go between them.

    >>> print(_words("50% a_b"))
    \text{50}\%\text{ a}\_\text{b}
    """
    runs = _SPECIAL.split(clipped(printable(text)))
    return "".join(_ESCAPES.get(run) or rf"\text{{{run}}}" for run in runs if run) or r"\text{}"


def _latex(value: Any, depth: int = 0) -> str:
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        return short_latex(value)
    if isinstance(value, float) and math.isfinite(value):
        return short_latex(Fraction(value))
    if isinstance(value, (tuple, list)):
        dots = r"\ldots\ \text{{{:,} more}}"
        return rf"\left({_items(value, _latex, depth, dots)}\right)"
    if isinstance(value, Interval):
        lower = short_latex(value.lower, direction=-1)
        return rf"\left[{lower}, {short_latex(value.upper, direction=1)}\right]"
    if _is_formula(value) and len(formula := str(value.latex())) <= 4 * _MOST_CHARACTERS:
        return formula
    if _is_small_sympy(value):
        return str(sys.modules["sympy"].latex(value))
    return _words(value if isinstance(value, str) else _text(value))
