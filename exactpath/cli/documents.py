"""The flags that shape a worked example and say where it goes."""

import functools
from dataclasses import dataclass
from typing import Any

import click

from exactpath.cli.options import OUTPUT_FILE, Callback, json_option
from exactpath.cli.output import notice, print_json
from exactpath.report.document import FORMATS, LEAST_WIDTH, MOST_WIDTH, format_of
from exactpath.report.examples import DIGITS, LEAST_DIGITS, MAX_ITEMS, MOST_DIGITS, example

_FLAGS = {
    "format": click.option(
        "--format",
        type=click.Choice(FORMATS),
        help="[default: by the suffix of --output, or else markdown]",
    ),
    "output": click.option(
        "--output", "-o", type=OUTPUT_FILE, help="Write the example to this file."
    ),
    "fragment": click.option(
        "--fragment", is_flag=True, help="Leave out the preamble and title, for \\input."
    ),
    "title": click.option("--title", metavar="TEXT", help="The title, as plain text."),
    "digits": click.option(
        "--digits",
        type=click.IntRange(LEAST_DIGITS, MOST_DIGITS),
        default=DIGITS,
        show_default=True,
        help="Longer fractions are cut to this many digits.",
    ),
    "max_items": click.option(
        "--max-items",
        type=click.IntRange(min=1),
        default=MAX_ITEMS,
        show_default=True,
        help="The most rows, steps or terms in any one list.",
    ),
    "width": click.option(
        "--width",
        type=click.IntRange(LEAST_WIDTH, MOST_WIDTH),
        metavar="EMS",
        help="The length of a line.  [default: 42, or 32 in a LaTeX fragment]",
    ),
    "figure": click.option(
        "--figure/--no-figure", default=True, help="Whether LaTeX includes a TikZ picture."
    ),
    "as_json": json_option,
}


@dataclass(frozen=True)
class Publisher:
    """The values of the flags, with the format settled."""

    format: str
    output: str | None
    fragment: bool
    title: str | None
    digits: int
    max_items: int
    width: int | None
    figure: bool
    as_json: bool

    def __call__(self, result: object, introduction: str | None = None, **fields: object) -> None:
        """Write or print a result's example; ``fields`` join the JSON."""
        document = example(
            result,
            title=self.title,
            introduction=introduction,
            digits=self.digits,
            max_items=self.max_items,
            figure=self.figure,
        )
        if self.output is not None:
            document.save(self.output, format=self.format, fragment=self.fragment, width=self.width)
            notice(f"wrote {self.output}")
        if self.as_json or self.output is None:
            render = document.latex if self.format == "latex" else document.markdown
            text = render(fragment=self.fragment, width=self.width)
            if self.as_json:
                marks = {name: getattr(document, name) for name in ("title", "rounded", "abridged")}
                print_json({**fields, **marks, "format": self.format, "text": text})
            else:
                click.echo(text.encode(), nl=False)  # UTF-8, as in a file


def document_options(callback: Callback) -> Callback:
    """Add the flags; the callback receives ``publish``, a `Publisher`."""

    @functools.wraps(callback)
    def wrapped(**others: Any) -> None:
        choices = {name: others.pop(name) for name in _FLAGS}
        if choices["output"] is None:
            choices["format"] = choices["format"] or "markdown"
        else:
            choices["format"] = format_of(choices["output"], choices["format"])
        callback(publish=Publisher(**choices), **others)

    for flag in reversed(_FLAGS.values()):
        flag(wrapped)
    return wrapped
