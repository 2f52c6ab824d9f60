"""``exactpath logistic bounds``: the paper's learning guarantees, with explicit constants."""

from fractions import Fraction
from typing import Any

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.arithmetic.reading import positive, probability
from exactpath.cli.logistic.inputs import Source, penalty_option, range_option, source_options
from exactpath.cli.logistic.printing import at_most, print_lines
from exactpath.cli.options import NUMBER, json_option
from exactpath.cli.output import notice, print_json
from exactpath.errors import InputError
from exactpath.logistic import bounds
from exactpath.logistic.design import Design
from exactpath.logistic.grid import as_range
from exactpath.notation.numbers import counted, short_text

_COUNT = click.IntRange(min=1)
_DEFAULT_CELLS = 1000


@click.command("bounds")
@click.argument("table", required=False)
@range_option
@penalty_option
@click.option("--entry-bound", type=NUMBER, help="R1, a bound on all entries.  [default: TABLE's]")
@click.option("--n-features", type=_COUNT, help="The number of features.  [default: TABLE's]")
@click.option("--n-val", type=_COUNT, help="Validation rows, for Theorem 4.3.  [default: TABLE's]")
@click.option("--step", type=NUMBER, help="The step in Theorem 4.3.  [default: for 1,000 cells]")
@click.option("--instances", type=_COUNT, default=10_000, show_default=True, help="Their number.")
@click.option(
    "--delta", type=NUMBER, default="0.05", show_default=True, help="The risk of failure."
)
@click.option(
    "--tolerance", type=NUMBER, default="0.1", show_default=True, help="The excess loss to reach."
)
@json_option
@source_options
def command(
    *,
    table: str | None,
    strengths: tuple[Fraction, Fraction],
    penalty: str,
    entry_bound: Fraction | None,
    n_features: int | None,
    n_val: int | None,
    step: Fraction | None,
    instances: int,
    delta: Fraction,
    tolerance: Fraction,
    as_json: bool,
    tables: Source,
) -> None:
    """Evaluate Lemma C.2 and Theorems 4.1 and 4.3 to 4.5.

    The setting comes from the flags, or from a TABLE that is typical of the instances. For l1
    there is no guarantee on the true loss, as Theorems 4.4 and 4.5 are unproved for it.
    """
    low, high = as_range(strengths)
    delta, tolerance = probability(delta, "--delta"), positive(tolerance, "--tolerance")
    if table is not None:
        data = tables.load(table, None)[0]
        n_features, n_val = n_features or data.n_features, n_val or data.n_rows
        if entry_bound is None:
            entry_bound = max(Design(data).sizes)
            notice("the bounds hold only if no instance has an entry larger than this table's")
    if entry_bound is None or n_features is None:
        raise InputError("give a TABLE, or both --entry-bound and --n-features")
    cells = _DEFAULT_CELLS if step is None else -((low - high) // positive(step, "--step"))
    sizes: dict[str, Any] = {"entry_bound": entry_bound, "n_features": n_features}
    height = bounds.loss_bound(low=low, penalty=penalty, **sizes)
    report = sizes | {
        "penalty": penalty,
        "loss_bound": height,
        "n_cells": cells,
        "n_instances": instances,
        "pdim_bound": bounds.pdim_bound(cells),
        "paper_pdim_bound": n_val and bounds.paper_pdim_bound(cells, n_val),
        "rademacher_bound": bounds.rademacher_bound(instances, cells, loss_bound=height),
    }
    if penalty == "l2":
        setting: dict[str, Any] = sizes | {"strengths": strengths, "delta": delta}
        report |= {
            "path_error": bounds.path_error(low=low, **sizes),
            "guarantee": bounds.guarantee(instances, **setting),
            "tolerance": tolerance,
            "sample_size": bounds.sample_size(tolerance, **setting),
        }
    if as_json:
        print_json(report)
        return
    click.echo(
        f"{penalty} penalty, strengths from {short_text(low)} to {short_text(high)}, "
        f"{counted(n_features, 'feature')}, entries at most {short_text(entry_bound)}"
    )
    _print_classes(report)
    if penalty == "l2":
        _print_guarantees(report)
    else:
        click.echo("\nTheorems 4.1, 4.4 and 4.5 are not proved for l1: no guarantee is offered.")


def _print_classes(report: dict[str, Any]) -> None:
    click.echo(
        f"\nLemma C.2: the validation loss is at most H = {at_most(report['loss_bound'], 6)}."
    )
    click.echo(
        f"\nTheorem 4.3, for approximate paths on {counted(report['n_cells'], 'shared cell')}:"
    )
    lines = {"pseudo-dimension": f"at most {report['pdim_bound']:,}"}
    if report["paper_pdim_bound"]:
        lines["by the paper's proof"] = f"at most {report['paper_pdim_bound']:,}"
    on = f"on {counted(report['n_instances'], 'instance')}, for losses cut off at H"
    lines["Rademacher complexity"] = f"at most {at_most(report['rademacher_bound'])} {on}"
    print_lines(lines)
    if report["penalty"] == "l1":
        click.echo("It covers --form reconstructed; the default form's cells are not shared.")


def _print_guarantees(report: dict[str, Any]) -> None:
    error, found = report["path_error"], report["guarantee"]
    longest = decimal_text(error.max_step, 4, direction=-1)
    click.echo(f"\nTheorem 4.1 and Lemma 4.2, for Appendix D.2's form and steps up to {longest}:")
    constants = {"coefficients' error": error.constant, "loss's error": error.loss_constant}
    print_lines({name: f"at most {at_most(c)} step^2" for name, c in constants.items()})
    chance = short_text(1 - found.delta, direction=-1)
    click.echo(
        f"\nTheorems 4.4 and 4.5, for {counted(found.n_instances, 'independent instance')}, "
        f"each line with probability {chance}:"
    )
    excess, factor = at_most(found.excess), at_most(bounds.zero_one_bound(1), 5)
    enough = counted(report["sample_size"], "instance")
    print_lines(
        {
            "mean loss": f"within {at_most(found.deviation)} of its expectation, at every strength",
            "tuned strength's loss": f"at most the best + {excess}, in expectation",
            "its 0-1 loss": f"at most {factor} (the best logistic loss + {excess})",
            "sample size": f"{enough} bring the excess down to {short_text(report['tolerance'])}",
        }
    )
    click.echo("The tuned strength has the least true mean loss; for that of tune, add its gap.")
