"""``exactpath logistic path`` and ``study``: an approximate path, and how its error falls."""

from collections.abc import Sequence
from fractions import Fraction

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.cli.logistic.inputs import Source, path_options, source_options, validation_option
from exactpath.cli.logistic.printing import (
    FORM_NAMES,
    at_most,
    described,
    note_divergence,
    print_heading,
    step_text,
)
from exactpath.cli.options import NUMBERS, json_option
from exactpath.cli.output import print_json, progress_bar
from exactpath.cli.plots import plot_option, write_plot
from exactpath.logistic.algorithms import as_form
from exactpath.logistic.design import Design
from exactpath.logistic.grid import as_grid
from exactpath.logistic.path import ApproximatePath, path_of
from exactpath.logistic.study import MAX_RUNGS, ErrorStudy, study_of
from exactpath.notation.jsonable import jsonable
from exactpath.notation.numbers import counted, short_text
from exactpath.notation.terminal import table_text

_NOT_PROVED = "Proved for every strength: nothing, as no such bound is known for l1."


@click.command("path")
@click.argument("table")
@path_options("0.05")
@click.option("--at", type=NUMBERS, help="Print the coefficients here.  [default: LOW,HIGH]")
@click.option("--formulas", is_flag=True, help="Also print each cell's affine formula.")
@json_option
@source_options
def path(
    *,
    table: str,
    strengths: tuple[Fraction, Fraction],
    penalty: str,
    step: Fraction,
    relative: bool,
    form: str | None,
    digits: int,
    at: tuple[Fraction, ...] | None,
    formulas: bool,
    as_json: bool,
    tables: Source,
) -> None:
    """Follow the minimiser over a range of strengths, approximately.

    For l2, the error is bounded at every strength.
    """
    form = as_form(form, penalty)
    train, _, labels = tables.load(table, None)
    grid = as_grid(strengths, step, relative, train.n_features)
    if not all(strengths[0] <= strength <= strengths[1] for strength in at or ()):
        raise click.BadParameter("every strength must lie within --range", param_hint="--at")
    with progress_bar("cells") as progress:
        found = path_of(Design(train), grid, penalty, form, digits, progress)
    note_divergence([found])
    points = {strength: found.at(strength) for strength in at or strengths}
    errors = found.error_bounds() if penalty == "l2" else None
    if as_json:
        listed = [{"strength": strength, "coef": coef} for strength, coef in points.items()]
        about = {"features": train.names, "labels": labels, "events": found.events}
        quality = {"proved_errors": errors, "diverged": found.diverged}
        print_json(jsonable(found) | about | {"points": listed} | quality)
        return
    print_heading(described(table, train), labels, penalty)
    click.echo(
        f"{FORM_NAMES[form]}: {counted(len(found.cells), 'cell')}, {step_text(step, relative)}"
    )
    proved = "\nProved for every strength: the distance to the minimiser is at most {}."
    click.echo(proved.format(at_most(max(errors))) if errors else f"\n{_NOT_PROVED}")
    click.echo("\nApproximate coefficients, by strength:")
    rows = [
        [name, *(decimal_text(b[j]) for b in points.values())] for j, name in enumerate(train.names)
    ]
    click.echo(table_text(["feature", *map(short_text, points)], rows, "<"))
    if penalty == "l1" and found.events:
        _print_events(found, train.names)
    if formulas:
        _print_formulas(found, train.names)


def _print_events(found: ApproximatePath, names: Sequence[str]) -> None:
    rows = [
        [decimal_text(below.upper), names[j], "leaves" if j in below.support else "enters"]
        for below, above in zip(found.cells, found.cells[1:], strict=False)
        for j in sorted({*below.support} ^ {*above.support})
    ]
    click.echo("\nApproximate events, as the strength rises:")
    click.echo(table_text(["strength", "feature", "event"], rows, "><<"))


def _print_formulas(found: ApproximatePath, names: Sequence[str]) -> None:
    rows = [
        [names[j], *(decimal_text(v, 10) for v in (c.lower, c.upper, c.offset[j], c.slope[j]))]
        for c in found.cells
        for j in c.support
    ]
    click.echo("\nEach coefficient is offset + slope * strength, or 0 if not listed (rounded):")
    click.echo(table_text(["feature", "from", "to", "offset", "slope"], rows, "<"))


@click.command("study")
@click.argument("table")
@path_options("0.2", "The longest step.")
@click.option(
    "--rungs",
    type=click.IntRange(1, MAX_RUNGS),
    default=4,
    show_default=True,
    help="The number of steps, each half the one before.",
)
@validation_option
@plot_option("the error against the step")
@json_option
@source_options
def study(
    *,
    table: str,
    strengths: tuple[Fraction, Fraction],
    penalty: str,
    step: Fraction,
    relative: bool,
    form: str | None,
    digits: int,
    rungs: int,
    validation: str | None,
    plot: str | None,
    as_json: bool,
    tables: Source,
) -> None:
    """Measure an approximate path's error over a ladder of steps.

    This tests Theorem 4.1 on a table and, with --validation, Lemma 4.2.
    """
    train, held_out, labels = tables.load(table, validation)
    steps = [step / 2**k for k in range(rungs)]
    with progress_bar("points") as progress:
        found = study_of(
            train, held_out, strengths, steps, penalty, form, relative, digits, progress
        )
    write_plot(found, plot)
    if as_json:
        print_json(jsonable(found) | {"labels": labels, "relative": relative})
        return
    print_heading(described(table, train), labels, penalty)
    click.echo(FORM_NAMES[found.form])
    _print_study(found, "relative step" if relative else "step")


def _print_study(found: ErrorStudy, step: str) -> None:
    sampled, proved = [], []
    for rung in found.rungs:
        start = [short_text(rung.step), f"{rung.n_cells:,}"]
        errors = [e.text(4) for e in (rung.sampled_error, rung.sampled_loss_error) if e]
        sampled.append([*start, f"{rung.n_points:,}", short_text(rung.worst_strength), *errors])
        bounds = rung.proved_error, rung.proved_loss_error
        proved.append([*start, *(at_most(bound) for bound in bounds if bound is not None)])
    titles = ["coefficients", "validation loss"][: len(errors)]
    click.echo("\nCertified at these points only: the largest error.")
    click.echo(table_text([step, "cells", "points", "worst at", *titles], sampled))
    orders = zip(titles, (found.order, found.loss_order), strict=False)
    fitted = "; ".join(f"{name} {'none' if x is None else f'{x:.2f}'}" for name, x in orders)
    click.echo(f"Fitted order, an estimate: {fitted}.")
    if found.order is None:
        click.echo("A fit needs three steps or more, and errors that are told apart from 0.")
    if found.penalty == "l1":
        click.echo(f"\n{_NOT_PROVED}")
    else:
        click.echo("\nProved for every strength: the error is at most this.")
        click.echo(table_text([step, "cells", *titles], proved))
