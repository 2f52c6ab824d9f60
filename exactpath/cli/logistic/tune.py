"""``exactpath logistic tune``: the strength of least mean validation loss."""

from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.cli.instances import DEFAULT_FOLDS
from exactpath.cli.logistic.inputs import Source, path_options, source_options
from exactpath.cli.logistic.printing import (
    FORM_NAMES,
    at_most,
    enclosed,
    note_divergence,
    print_heading,
    print_lines,
    step_text,
)
from exactpath.cli.options import json_option
from exactpath.cli.output import print_json, progress_bar
from exactpath.cli.workers import worker_options
from exactpath.logistic.tuning import Tuning, tune
from exactpath.notation.jsonable import jsonable
from exactpath.notation.numbers import counted, short_text


@click.command("tune")
@click.argument("source")
@path_options("0.05")
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    metavar="K",
    help=f"Split a table into K blocks of rows.  [default: {DEFAULT_FOLDS}]",
)
@click.option("--leave-one-out", is_flag=True, help="Validate on each row of a table in turn.")
@click.option(
    "--shuffle", type=click.IntRange(min=0), metavar="SEED", help="Shuffle the rows first."
)
@json_option
@source_options
@worker_options
def command(
    *,
    source: str,
    strengths: tuple[Fraction, Fraction],
    penalty: str,
    step: Fraction,
    relative: bool,
    form: str | None,
    digits: int,
    folds: int | None,
    leave_one_out: bool,
    shuffle: int | None,
    as_json: bool,
    tables: Source,
    executor: Executor | None,
) -> None:
    """Choose the strength of least mean validation loss.

    SOURCE is one table, which is split into folds, or a folder of training and validation tables
    named like a_train.csv and a_val.csv. The choice is made on approximate paths; the true loss
    there is certified, and for l2 so is its distance from the true optimum.
    """
    instances, labels, description = tables.instances(source, folds, leave_one_out, shuffle)
    with progress_bar("instances") as progress:
        best = tune(
            instances,
            strengths,
            step,
            penalty,
            form=form,
            relative=relative,
            digits=digits,
            executor=executor,
            progress=progress,
        )
    note_divergence(best.paths)
    if as_json:
        report = jsonable(replace(best, paths=())) | {"labels": labels}
        del report["paths"]
        print_json(report | {"n_instances": len(instances)})
        return
    print_heading(description, labels, penalty)
    pieces = counted(best.n_pieces, "convex piece")
    click.echo(f"{FORM_NAMES[best.form]}: {step_text(step, relative)}, {pieces}")
    _print_choice(best)
    if best.strength in strengths:
        click.echo("\nThe strength is at an end of the range; a wider range may do better.")


def _print_choice(best: Tuning) -> None:
    click.echo("\nThe least mean loss of the approximate paths:")
    strength = short_text(best.strength, 12)
    print_lines({"strength": strength, "approximate loss": enclosed(best.approximate_loss)})
    click.echo("\nCertified at this strength, for the true minimisers:")
    print_lines({"mean loss": enclosed(best.loss), "mean 0-1 loss": enclosed(best.zero_one_loss)})
    if best.lower_bound is None or best.gap is None or best.optimum_range is None:
        click.echo(
            "\nProved for every strength: nothing about the true loss, as the penalty is l1."
        )
        return
    click.echo("\nProved for every strength in the range (a shorter --step tightens these):")
    print_lines(
        {
            "true mean loss": f"at least {decimal_text(best.lower_bound, 12, direction=-1)}",
            "gap to the optimum": f"at most {at_most(best.gap)}",
            "best strength": f"in {best.optimum_range.text(6)}",
        }
    )
