"""A finished worked example, which renders as LaTeX or Markdown."""

from dataclasses import dataclass
from pathlib import Path

from exactpath.arithmetic.reading import shown, whole_number
from exactpath.data.files import FilePath, atomic_file
from exactpath.errors import InputError
from exactpath.notation.display import Displayed
from exactpath.report.typesetting import latex, markdown
from exactpath.report.typesetting.blocks import Block, literal

FORMATS = ("latex", "markdown")

LEAST_WIDTH, MOST_WIDTH = 22, 48
"""In ems: one column of a two-column article, and an A4 page with narrow margins."""

_PAGE, _FRAGMENT = 42, 32  # the standard classes have lines of 32.9 to 34.5 ems
_SUFFIXES = {".tex": "latex", ".md": "markdown", ".markdown": "markdown", ".qmd": "markdown"}


@dataclass(frozen=True, repr=False)
class Document(Displayed):
    """What `example` returns. In Jupyter it displays as its Markdown.

    ``rounded`` says whether a number is cut short, and ``abridged`` whether rows, steps or
    formulas are left out. The text marks both.
    """

    title: str
    rounded: bool
    abridged: bool
    _blocks: tuple[Block, ...]

    def latex(self, *, fragment: bool = False, width: int | None = None) -> str:
        r"""Return a whole document for pdflatex, or a ``fragment`` to ``\input``.

        No line is longer than ``width`` ems: by default 42, and 32 in a fragment. A fragment has
        no title, and its first line names the packages that it needs.
        """
        ems = _ems(width, _FRAGMENT if fragment else _PAGE)
        return latex.render(literal(self.title), self._blocks, ems, fragment=fragment)

    def markdown(self, *, fragment: bool = False, width: int | None = None) -> str:
        """Return Markdown with ``$`` mathematics and no figure. A ``fragment`` has no title."""
        ems = _ems(width, MOST_WIDTH)
        return markdown.render(literal(self.title), self._blocks, ems, fragment=fragment)

    def save(
        self,
        path: FilePath,
        *,
        format: str | None = None,
        fragment: bool = False,
        width: int | None = None,
    ) -> None:
        """Write a UTF-8 file as ``"latex"`` or ``"markdown"``: by default, as its suffix says."""
        render = self.latex if format_of(path, format) == "latex" else self.markdown
        text = render(fragment=fragment, width=width)
        with atomic_file(path) as file:
            file.write(text.encode())

    def _repr_markdown_(self) -> str:
        return self.markdown()

    _repr_latex_ = None  # type: ignore[assignment]


def format_of(path: FilePath, format: str | None) -> str:
    """Return the format that was asked for, or else the one that a file's suffix stands for."""
    if format is None and (format := _SUFFIXES.get(Path(path).suffix.lower())) is None:
        raise InputError(f"{path} ends in neither .tex nor .md; rename it, or give the format")
    if format not in FORMATS:
        raise InputError(f"format {shown(format)} is unknown; use {' or '.join(FORMATS)}")
    return format


def _ems(width: int | None, default: int) -> int:
    given = default if width is None else width
    return whole_number(given, "width", least=LEAST_WIDTH, most=MOST_WIDTH)
