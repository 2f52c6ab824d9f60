"""How wide our prose and formulas are, in ems of Computer Modern, erring on the wide side."""

import re
import unicodedata
from collections.abc import Iterator

from exactpath.notation.escaping import latex_text
from exactpath.report.typesetting.blocks import spans

_TOKEN = re.compile(r"\\[a-zA-Z]+|\S")
_MATRIX = re.compile(r"\\left\(\\begin\{array\}\{\w+\}(.*?)\\end\{array\}\\right\)", re.DOTALL)
_SCRIPT = 0.82
_GLYPHS = {
    token: width
    for width, tokens in {
        0.0: r"\hat \mathcal \mathrm \operatorname \text \bigl \bigr \big \textstyle",
        0.3: r". \lvert \rvert",
        0.5: r"0 1 2 3 4 5 6 7 8 9 , ( ) [ ] / \lbrace \rbrace \lVert \rVert",
        1.0: r"\quad \infty m w",
        1.25: r"+ - \times \ldots",
        1.35: r"= < > \le \ge \ne \in",
        1.8: r"\sum \cdots \min",
        2.0: r"\qquad",
    }.items()
    for token in tokens.split()
}


def math_width(formula: str) -> float:
    r"""Return the width of a displayed formula.

    >>> round(math_width(r"\frac{1}{23} + x_1"), 2)
    3.62
    """
    outside = _group(iter(_TOKEN.findall(_MATRIX.sub("", formula))))
    return outside + sum(map(_matrix_width, _MATRIX.findall(formula)))


def _matrix_width(body: str) -> float:
    columns = zip(*(row.split("&") for row in body.split(r"\\")), strict=True)
    return 1.8 + sum(1 + max(map(math_width, column)) for column in columns)


def _group(tokens: Iterator[str]) -> float:
    total = 0.0
    for token in tokens:
        if token == "}":
            break
        total += 0.8 if token in "+-" and not total else _atom(token, tokens)
    return total


def _atom(token: str, tokens: Iterator[str]) -> float:
    def argument() -> float:
        return _atom(next(tokens), tokens)

    match token:
        case "{":
            return _group(tokens)
        case "_" | "^":
            return 0.05 + _SCRIPT * argument()
        case r"\frac" | r"\tfrac":
            return 0.25 + max(argument(), argument())
        case r"\boldsymbol":
            return 1.17 * argument()
    return _GLYPHS.get(token, 0.92 if token.isupper() or token[0] == "\\" else 0.66)


def text_width(text: str) -> float:
    """Return the width of plain text."""
    return sum(map(_character_width, unicodedata.normalize("NFC", text)))


def _character_width(character: str) -> float:
    if not character.isascii():
        return 5.0 if "U+" in latex_text(character) else 1.05
    if character in " ~.,:;!'()[]fijlrst":
        return 0.4
    return 0.56 if character.isdigit() or (character.islower() and character not in "mw") else 1.05


def prose_width(prose: str) -> float:
    """Return the width of prose on one line."""
    return sum(math_width(s) if kind == "math" else text_width(s) for kind, s in spans(prose))
