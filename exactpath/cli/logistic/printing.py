"""What the logistic commands print alike. Bounds are rounded so that they stay true."""

from collections.abc import Iterable
from fractions import Fraction

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.arithmetic.interval import Interval
from exactpath.cli.logistic.labels import Labels
from exactpath.cli.output import notice
from exactpath.data.dataset import Dataset
from exactpath.logistic.path import ApproximatePath
from exactpath.notation.numbers import counted, short_text
from exactpath.notation.terminal import printable

FORM_NAMES = {
    "appendix": "Algorithm 2, as Appendix D.2 gives it",
    "printed": "Algorithm 2, as the main text prints it",
    "reconstructed": "Algorithm 1, reconstructed",
    "repaired": "Algorithm 1, repaired by splitting cells at events",
}


def print_heading(subject: str, labels: Labels, penalty: str, strength: str = "strength") -> None:
    """Print the data, which label is positive, and the objective."""
    click.echo(printable(subject))
    click.echo(printable(str(labels)))
    norm = "|b|_1" if penalty == "l1" else "|b|^2"
    click.echo(f"objective: mean logistic loss + {strength} {norm}")


def note_divergence(paths: Iterable[ApproximatePath]) -> None:
    if any(path.diverged for path in paths):
        notice("an approximate path diverged; take a shorter --step, or the default --form")


def described(source: str, data: Dataset) -> str:
    return f"{source}: {counted(data.n_rows, 'row')}, {counted(data.n_features, 'feature')}"


def step_text(step: Fraction, relative: bool) -> str:
    return f"{'relative ' * relative}step {short_text(step)}"


def at_most(bound: Fraction, digits: int = 4) -> str:
    return decimal_text(bound, digits, direction=1)


def enclosed(value: Interval, digits: int = 12) -> str:
    """Return an interval, or the one number in it."""
    return value.text(digits) if value.width else short_text(value.lower, digits)


def print_lines(lines: dict[str, str]) -> None:
    """Print names with their values, indented and aligned."""
    width = max(map(len, lines))
    for name, text in lines.items():
        click.echo(f"  {name:<{width}}  {text}")
