"""``--plot FILE``: a command's figure. A file that cannot be drawn is refused before the work."""

from collections.abc import Callable
from typing import Any

import click

from exactpath.cli.options import OUTPUT_FILE, Callback
from exactpath.cli.output import notice


def plot_option(
    subject: str, *, has_tikz: bool = False, flag: str = "--plot"
) -> Callable[[Callback], Callback]:
    """Return a flag that names the file for a figure of ``subject``."""

    def checked(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
        if path is not None:
            from exactpath.report.figures.files import format_of

            format_of(path, has_tikz=has_tikz)
        return path

    formats = ".png, .pdf, .svg or .tex (TikZ)" if has_tikz else ".png, .pdf or .svg"
    return click.option(
        flag, type=OUTPUT_FILE, callback=checked, help=f"Draw {subject} as {formats}."
    )


plot_scale_option = click.option(
    "--plot-scale",
    type=click.Choice(["auto", "linear", "log", "segments"]),
    default="auto",
    show_default=True,
    help="How --plot spaces the penalties; segments puts the knots at equal distances.",
)


def write_plot(result: object, path: str | None, **options: Any) -> None:
    """Write the file that a `plot_option` named, if it was given."""
    if path is not None:
        from exactpath.report.figures import save

        save(result, path, **options)
        notice(f"wrote {path}")
