"""What a document is made of.

Prose is a string in which ``$...$`` is mathematics, ``~`` is a space that does not break, and
`literal` marks users' text. Mathematics is the LaTeX that MathJax and KaTeX also read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, cast

from exactpath.notation.terminal import printable

Kind: TypeAlias = Literal["words", "literal", "sup", "sub", "math"]

_MARKED = re.compile(
    r"\x02(?P<literal>.*?)\x03|\x04(?P<sup>.*?)\x03|\x05(?P<sub>.*?)\x03"
    r"|\$(?P<math>[^$]*)\$|(?P<words>[^$\x02-\x05]+)"
)


def literal(text: str) -> str:
    """Return prose that every renderer sets as exactly this text."""
    return f"\x02{printable(text)}\x03"  # printable text has no mark, so it cannot break out


def script(text: str, *, raised: bool) -> str:
    """Return a few characters of text as a superscript or a subscript."""
    return ("\x04" if raised else "\x05") + literal(text)[1:]


def spans(prose: str) -> Iterator[tuple[Kind, str]]:
    """Split prose by kind.

    >>> list(spans("Let $x$ be " + literal("$y$")))
    [('words', 'Let '), ('math', 'x'), ('words', ' be '), ('literal', '$y$')]
    """
    for match in _MARKED.finditer(prose):
        kind = cast(Kind, match.lastgroup)
        yield kind, match[kind]


@dataclass(frozen=True)
class Heading:
    prose: str


@dataclass(frozen=True)
class Paragraph:
    """``label`` runs in before the prose, in bold."""

    prose: str
    label: str = ""


class Equation(NamedTuple):
    """``left``, then ``parts`` with line breaks between them, or ``whole`` if that fits a line."""

    left: str
    parts: Sequence[str]
    whole: str | None = None


@dataclass(frozen=True)
class Equations:
    """Equations that are aligned at their equals signs, and finish a sentence with ``end``."""

    rows: Sequence[Equation]
    end: str = "."


@dataclass(frozen=True)
class Display:
    """Unbreakable formulas, side by side. If one is too wide, ``otherwise`` stands for them all."""

    formulas: Sequence[str]
    otherwise: Sequence["Block"] = ()


@dataclass(frozen=True)
class Table:
    """Cells of prose. ``align`` has l, c or r for each column; the first column names the row."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str


@dataclass(frozen=True)
class Figure:
    """A picture for LaTeX alone: ``draw`` returns its TikZ source for a width in ems."""

    draw: Callable[[float], str]
    caption: str


Block: TypeAlias = Heading | Paragraph | Equations | Display | Table | Figure
