"""Text for a terminal: aligned tables, and users' text made printable."""

from collections.abc import Sequence


def printable(text: str) -> str:
    r"""Return the text on one line, with control characters spelt out.

    >>> print(printable("a\x1b[0m"))
    a\x1b[0m
    """
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def table_text(header: Sequence[str], rows: Sequence[Sequence[str]], align: str = "") -> str:
    """Return aligned columns; ``align`` has ``<`` or ``>`` for each, and ``>`` by default.

    >>> print(table_text(["name", "coef"], [["age", "1/3"]], "<>"))
    name  coef
    ----  ----
    age    1/3
    """
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    formats = [f"{side}{width}" for side, width in zip(align + ">" * len(widths), widths)]  # noqa: B905
    return "\n".join("  ".join(map(format, line, formats)).rstrip() for line in lines)
