"""``exactpath search example``: small integer data with a wanted property."""

from collections.abc import Sequence

import click
from click.core import ParameterSource

from exactpath.cli.documents import Publisher, document_options
from exactpath.cli.options import OUTPUT_FILE, seed_option
from exactpath.cli.output import notice, progress_bar
from exactpath.data.dataset import default_names
from exactpath.data.files import atomic_file
from exactpath.errors import InputError
from exactpath.notation.numbers import counted, pattern_text, short_text
from exactpath.notation.terminal import table_text
from exactpath.report.finder.goals import NAMES
from exactpath.report.finder.search import MAX_ENTRY, TRIES, Found, find_example

_COUNT = click.IntRange(min=1)


@click.command("example")
@click.argument("wanted", type=click.Choice(NAMES), metavar="PROPERTY")
@click.argument("k", type=_COUNT, required=False)
@click.option("--n-features", type=_COUNT, help="Try only this many features.")
@click.option("--n-rows", type=_COUNT, help="Try only this many training rows.")
@click.option("--n-validation-rows", type=_COUNT, help="[default: 1 for two-minima, else none]")
@click.option(
    "--max-entry", type=_COUNT, default=MAX_ENTRY, show_default=True, help="The largest entry."
)
@click.option(
    "--tries", type=_COUNT, default=TRIES, show_default=True, help="The draws for each shape."
)
@seed_option
@click.option("--csv", type=OUTPUT_FILE, help="Write the training data as a table.")
@click.option("--validation-csv", type=OUTPUT_FILE, help="Write the validation data as a table.")
@document_options
def command(
    *,
    wanted: str,
    k: int | None,
    csv: str | None,
    validation_csv: str | None,
    publish: Publisher,
    **limits: int,
) -> None:
    """Find small integer data with a PROPERTY.

    \b
    leaves        a feature leaves the path
    returns       a feature returns with the other sign
    tie           two events share a knot
    non-unique    the solution is not unique
    disconnected  a region of the Elastic Net's map has two parts
    two-minima    the validation loss has two local minima
    segments K    the path has exactly K segments

    With --format or --output you get the worked example. A miss has exit status 4.
    """
    if validation_csv and wanted != "two-minima" and not limits["n_validation_rows"]:
        raise InputError("--validation-csv needs two-minima, or --n-validation-rows")
    with progress_bar("tries") as progress:
        found = find_example(wanted, segments=k, progress=progress, **limits)
    for file, X, y in ((csv, found.X, found.y), (validation_csv, found.X_val, found.y_val)):
        if file is not None:
            with atomic_file(file) as stream:
                stream.writelines(f"{','.join(row)}\n".encode() for row in _cells(X, y))
            notice(f"wrote {file}")
    formatted = click.get_current_context().get_parameter_source("format")
    printed = publish.as_json or (formatted != ParameterSource.DEFAULT and not publish.output)
    if not printed:
        _print(found)
    if printed or publish.output:
        data = {name: getattr(found, name) for name in ("X", "y", "X_val", "y_val")}
        exact = {name: _as_text(value) for name, value in data.items()}
        publish(found, None, wanted=wanted, **exact, knots=found.path.knots, n_tried=found.n_tried)


def _as_text(value: object) -> object:
    return list(map(_as_text, value)) if isinstance(value, tuple) else str(value)


def _cells(X: Sequence[Sequence[int]], y: Sequence[int]) -> list[list[str]]:
    rows = [[*map(str, row), str(target)] for row, target in zip(X, y, strict=True)]
    return [[*default_names(len(X[0])), "y"], *rows]


def _print(found: Found) -> None:
    tries = counted(found.n_tried, "try", "tries")
    click.echo(f"Found {found.description}. These data were the smallest in {tries}.")
    for lead, X, y in (("", found.X, found.y), ("validation\n", found.X_val, found.y_val)):
        if y:
            header, *rows = _cells(X, y)
            click.echo(f"\n{lead}{table_text(header, rows)}")
    rows = [[pattern_text(s.pattern), str(s.lower)] for s in found.path.segments]
    click.echo("\n" + table_text(["pattern", "down to lambda1"], rows, "<"))
    if found.wanted == "two-minima":
        for x in found.local_minima:
            click.echo(f"local minimum at lambda1 = {x}: loss {found.tuning.curve(x)}")
    if found.wanted == "disconnected":
        for piece in found.regions.pieces:
            if len(piece.components) > 1:
                points = (", ".join(map(short_text, part.point)) for part in piece.components)
                around = " and ".join(f"({point})" for point in points)
                click.echo(f"{pattern_text(piece.pattern)} has parts around {around}")
