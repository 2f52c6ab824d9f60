"""``exactpath holdout laboratory`` and ``counterexample``: how often the bounds fail."""

from fractions import Fraction

import click

from exactpath.cli.options import NUMBER, NUMBERS, exact_option, json_option, seed_option
from exactpath.cli.output import REJECTED, UNDECIDED, Numbers, print_json, progress_bar
from exactpath.cli.tables import Reader, table_options
from exactpath.data.arrays import Vector
from exactpath.errors import InputError
from exactpath.holdout import (
    Failure,
    Laboratory,
    counterexample,
    estimate_failure_probabilities,
    failure_probabilities,
    l1_laboratory,
    laboratory_cases,
)
from exactpath.holdout.bounds import TITLES
from exactpath.holdout.failure import DEFAULT_DRAWS, enumerable
from exactpath.holdout.selection import DEFAULT_DELTA
from exactpath.notation.numbers import counted
from exactpath.notation.terminal import table_text

_ENUMERATED_UNASKED = 20_000


def _print_failures(lab: Laboratory, failures: dict[str, Failure], show: Numbers) -> None:
    first = failures["theorem_1"]
    sampled = first.method == "sampled"
    header = ["bound", "verdict", "testable", "failure"]
    rows = [
        [TITLES[f.name], f.verdict, show(f.testable, 3), show(f.probability, 3)]
        + [f.interval.text(3)] * sampled
        for f in failures.values()
    ]
    click.echo(
        f"Bayes risk {show(lab.bayes_risk)}; approximation risks "
        f"{', '.join(map(show, lab.approximation_risks))}; B = {show(lab.loss_bound)}.\n"
        f"{'Estimated from' if sampled else 'Exact, over all'} "
        f"{counted(first.samples, 'draw' if sampled else 'sample')}; delta = {show(first.delta)}.\n"
        + table_text(header + [f"{show(100 * first.confidence)}% interval"] * sampled, rows, "<<")
    )


def _check_cases(seed: int, show: Numbers, as_json: bool) -> list[Failure]:
    """Return the results that bear on the theorems, which the control's do not."""
    records, results = [], []
    for case in laboratory_cases():
        with progress_bar("samples") as progress:
            failures = case.check(seed=seed, progress=progress)
        lab = case.laboratory()
        records.append({"case": case, "laboratory": lab, "failures": failures})
        results += [] if case.control else list(failures.values())
        if not as_json:
            role = " (a control, which should fail)" * case.control
            click.echo(
                f"{case.name}: {case.description}{role}; n = {case.n}, n_val = {case.n_val}."
            )
            _print_failures(lab, failures, show)
            click.echo()
    if as_json:
        print_json({"cases": records})
    return results


@click.command()
@click.argument("table", required=False)
@click.option("--radii", type=NUMBERS, help="The l1 radii, as 1,2,4.")
@click.option("--n", type=int, help="The size of a sample, both splits together.")
@click.option("--n-val", type=int, help="How many of its points are held out.")
@click.option("--delta", type=NUMBER, help="The failure probability.  [default: 0.05]")
@click.option(
    "--draws",
    type=int,
    help=f"Estimate from this many samples.  [default: all if few, else {DEFAULT_DRAWS}]",
)
@seed_option
@exact_option
@json_option
@table_options
def laboratory(
    *,
    table: str | None,
    read: Reader,
    radii: Vector | None,
    n: int | None,
    n_val: int | None,
    delta: Fraction | None,
    draws: int | None,
    seed: int,
    exact: bool,
    as_json: bool,
) -> None:
    """Find how often each bound is below the true excess risk.

    The rows of TABLE are the equally likely points of a distribution, and the classes are l1
    balls. Without TABLE, check the built-in cases. The exit status is 3 if a bound fails (the
    control aside), and 4 if the draws leave one undecided.
    """
    show = Numbers(exact)
    if table is None:
        if any(value is not None for value in (radii, n, n_val, delta, draws)):
            raise InputError("--radii, --n, --n-val, --delta and --draws need a TABLE")
        results = _check_cases(seed, show, as_json)
    elif radii is None or n is None or n_val is None:
        raise InputError("a TABLE needs --radii, --n and --n-val")
    else:
        data = read(table)
        lab = l1_laboratory(data.X, data.y, radii)
        failures = _check(lab, n, n_val, DEFAULT_DELTA if delta is None else delta, draws, seed)
        results = list(failures.values())
        if as_json:
            print_json({"laboratory": lab, "failures": failures})
        else:
            _print_failures(lab, failures, show)
            click.echo()
    if not as_json:
        click.echo(
            "testable: how often the bound is below the worst model's excess risk.\n"
            "Unless that exceeds delta, the check cannot fail and is called vacuous."
        )
        show.print_legend()
    for verdict, status in (("fails", REJECTED), ("undecided", UNDECIDED)):
        if any(result.verdict == verdict for result in results):
            click.get_current_context().exit(status)


def _check(
    lab: Laboratory, n: int, n_val: int, delta: Fraction, draws: int | None, seed: int
) -> dict[str, Failure]:
    few = 0 < n_val < n and enumerable(lab, n - n_val, n_val, _ENUMERATED_UNASKED)
    with progress_bar("samples") as progress:
        if few and draws is None:
            return failure_probabilities(lab, n=n, n_val=n_val, delta=delta, progress=progress)
        count = DEFAULT_DRAWS if draws is None else draws
        return estimate_failure_probabilities(
            lab, n=n, n_val=n_val, delta=delta, draws=count, seed=seed, progress=progress
        )


@click.command()
@click.option("--n", default=2400, show_default=True, help="The points in both splits together.")
@click.option("--n-val", default=1200, show_default=True, help="How many of them are held out.")
@click.option(
    "--delta", type=NUMBER, default="0.1", show_default=True, help="The failure probability."
)
@exact_option
@json_option
def coin(*, n: int, n_val: int, delta: Fraction, exact: bool, as_json: bool) -> None:
    """Compute the counterexample to Theorem 2 as printed, and test the repaired bound on it."""
    result = counterexample(n=n, n_val=n_val, delta=delta)
    if as_json:
        print_json(result)
        return
    show = Numbers(exact)
    rows = [
        [TITLES[name], show(chance), result.lowest[name].total.text(4)]
        for name, chance in result.probability.items()
    ]
    verdict = "above" if result.refuted else "within"
    click.echo(
        "The label is a fair coin, x has no atoms and the loss is 0-1, so every excess risk is 0.\n"
        "Class 1 is {0}; class 2 holds the functions that are 1 at all but finitely many points.\n"
        f"With {n - n_val:,} training and {n_val:,} validation points, by exact binomial sums:\n\n"
        + table_text(["bound", "P(bound < 0)", "lowest value"], rows, "<")
        + f"\n\nTheorem 2 as printed fails with a probability {verdict} delta = {show(delta)}: "
        + ("it is refuted." if result.refuted else "these sizes do not refute it.")
    )
    show.print_legend()
