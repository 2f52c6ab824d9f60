"""Users' text, made to stay text in LaTeX, Markdown and Matplotlib labels."""

import re
import unicodedata

from exactpath.notation.terminal import printable

_LATEX = {
    **{c: "\\" + c for c in "#$%&{}"},
    "_": r"\textunderscore{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    **{c: "{" + c + "}" for c in "-[]*'"},  # no ligature, and no argument of a preceding \\
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ı": r"\i{}",
    "°": r"\ensuremath{^\circ}",
    "²": r"\ensuremath{^2}",
    "³": r"\ensuremath{^3}",
    "±": r"\ensuremath{\pm}",
    "×": r"\ensuremath{\times}",
    "µ": r"\ensuremath{\mu}",
    "£": r"\pounds{}",
    "–": "--",
    "—": "---",
    "’": "{'}",
    "‘": "{`}",
    "“": "{``}",
    "”": "{''}",
    "…": r"\ldots{}",
    "−": r"\ensuremath{-}",
    "≤": r"\ensuremath{\le}",
    "≥": r"\ensuremath{\ge}",
    "≠": r"\ensuremath{\ne}",
    "·": r"\ensuremath{\cdot}",
}
_LATEX |= {  # Unicode's names are LaTeX's, but for its spelling of lambda
    letter: rf"\ensuremath{{\{name.lower() if letter.islower() else name.title()}}}"
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")]
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_MARKDOWN = re.compile(
    r"[\\`*_{}\[\]<>#|$&~^@]|:(?=\S)|(?<=www)\."
)  # the last two: links and emoji


def latex_text(text: str) -> str:
    r"""Return ASCII that any LaTeX sets as the text; a character with no glyph shows its code.

    >>> print(latex_text("50% é 中"))
    50\% \'{e} {[U+4E2D]}
    """
    return "".join(map(_latex_character, unicodedata.normalize("NFC", printable(text))))


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    base, marks = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return "\\" + _ACCENTS[marks] + "{" + {"i": r"\i"}.get(base, base) + "}"
    return f"{{[U+{ord(character):04X}]}}"


def markdown_text(text: str) -> str:
    """Return text that is literal in Markdown and between HTML tags, in a table's cell too.

    >>> markdown_text("<b>a_b")
    '&#60;b&#62;a&#95;b'
    """
    escaped = _MARKDOWN.sub(lambda match: f"&#{ord(match[0])};", printable(text))
    # GitHub and MathJax look for mathematics in the decoded text, but not across elements.
    return re.sub("&#(36|92);", r"<span>\g<0></span>", escaped)


def plot_text(text: str) -> str:
    r"""Return a label in which Matplotlib finds no mathematics.

    >>> print(plot_text("$x$"))
    \$x\$
    """
    return printable(text).replace("$", r"\$")
