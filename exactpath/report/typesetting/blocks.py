"""What a document is made of.

Prose is a string in which ``$...$`` is mathematics, ``~`` is a space that does not break, and
`literal` marks users' text. Mathematics is the LaTeX that MathJax and KaTeX also read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from exactpath.notation.terminal import printable

Kind: TypeAlias = Literal["words", "literal", "math"]

_MARKED = re.compile(r"\x02(?P<literal>[^\x03]*)\x03|\$(?P<math>[^$]*)\$|(?P<words>[^$\x02]+)")


def literal(text: str) -> str:
    """Return prose that every renderer sets as exactly this text."""
    return f"\x02{printable(text)}\x03"  # printable text has neither mark, so it cannot break out


def spans(prose: str) -> Iterator[tuple[Kind, str]]:
    """Split prose by kind.

    >>> list(spans("Let $x$ be " + literal("$y$")))
    [('words', 'Let '), ('math', 'x'), ('words', ' be '), ('literal', '$y$')]
    """
    kinds: tuple[Kind, ...] = ("words", "literal", "math")
    for match in _MARKED.finditer(prose):
        yield next((kind, match[kind]) for kind in kinds if match[kind] is not None)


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
