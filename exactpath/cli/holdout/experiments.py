"""``exactpath holdout experiments``: the poster's three experiments, as tables."""

from concurrent.futures import Executor

import click

from exactpath.cli.options import NUMBERS, json_option, seed_option
from exactpath.cli.output import print_json, progress_bar
from exactpath.cli.plots import plot_option, write_plot
from exactpath.cli.workers import worker_options
from exactpath.data.arrays import Vector
from exactpath.holdout import BoundsRow, Experiments, Mean, RefitRow, run_experiments
from exactpath.holdout.bounds import TITLES
from exactpath.holdout.experiments import BASELINE_TOLERANCE, DEFAULT_DRAWS, DEFAULT_SIZES
from exactpath.notation.numbers import short_text
from exactpath.notation.terminal import table_text

_SETTING = ["problem", "n", "n_val"]


def _setting(row: BoundsRow | RefitRow) -> list[str]:
    return [row.problem, str(row.n), str(row.n_val)]


def _with_error(mean: Mean) -> str:
    return f"{mean.value:.2g} +- {mean.error:.1g}"


def _bounds(result: Experiments) -> str:
    def bound(row: BoundsRow, name: str) -> str:
        return f"{row.bounds[name]:.3g}{'*' if row.bounds[name] >= row.worst_excess_risk else ' '}"

    def risk(row: BoundsRow, name: str) -> str:
        return f"{row.excess_risks[name].value:.2g}"

    one, printed, repaired, three = TITLES
    header = ["split", "Thm 1", "refitted", "printed", "repaired", "rough", "Thm 3", "failures"]
    rows = [
        [
            *_setting(row),
            *(risk(row, one), bound(row, one)),
            *(risk(row, printed), bound(row, printed), bound(row, repaired)),
            *(risk(row, three), bound(row, three)),
            str(sum(row.failures.values())),
        ]
        for row in result.bounds
    ]
    agreements = [
        [problem, *("{} of {}".format(*counts[name]) for name in TITLES)]
        for problem, counts in result.concordance.items()
    ]
    return (
        "1. True excess risks of the split, refitted and rough models, each before its bounds\n"
        "   (* no model in any class is that bad)\n"
        + table_text(_SETTING + header, rows, "<")
        + "\n\nPairs of settings that a bound orders as the true excess risk does\n"
        + table_text(["problem", *TITLES.values()], agreements, "<")
    )


def _refitting(result: Experiments) -> str:
    header = ["never", "always", "heuristic", "never - always", "improvement", "threshold"]
    rows = [
        [
            *_setting(row),
            *(f"{mean.value:.2g}" for mean in (row.never, row.always, row.heuristic)),
            _with_error(row.gain),
            f"{row.improvement.value:.2g}",
            f"{float(row.threshold.upper):.2g}",
            *map(str, (row.refits, row.matches)),
        ]
        for row in result.refitting
    ]
    return (
        "2. Excess risk by the rule for refitting; the draws in which Heuristic 1 refits, and\n"
        "   those in which it matches the better choice\n"
        + table_text([*_SETTING, *header, "refits", "matches"], rows, "<")
    )


def _work(result: Experiments) -> str:
    header = ["n", "gamma", "tolerance", "gradients", "speedup", "exact fits' risk", "added risk"]
    rows = [
        [
            *(str(row.n), short_text(row.gamma), f"{float(row.tolerance):.2g}"),
            *(f"{row.gradients:.1f}", f"{row.speedup:.1f}"),
            *(f"{row.exact_excess_risk.value:.2g}", _with_error(row.added_risk)),
        ]
        for row in result.work
    ]
    return (
        "3. Work saved and excess risk added by Heuristic 3, on the regression problem; the\n"
        f"   speedup is in gradients, against a tolerance of {short_text(BASELINE_TOLERANCE)}\n"
        + table_text(header, rows)
    )


@click.command()
@click.option("--draws", default=DEFAULT_DRAWS, show_default=True, help="Samples per setting.")
@click.option(
    "--sizes",
    type=NUMBERS,
    default=",".join(map(str, DEFAULT_SIZES)),
    show_default=True,
    help="The sample sizes n.",
)
@seed_option
@plot_option("the three experiments")
@json_option
@worker_options
def command(
    *,
    draws: int,
    sizes: Vector,
    seed: int,
    plot: str | None,
    as_json: bool,
    executor: Executor | None,
) -> None:
    """Repeat the poster's three experiments on synthetic data whose true risks are known."""
    if any(size.denominator != 1 for size in sizes):
        raise click.BadParameter("sample sizes are whole numbers", param_hint="--sizes")
    with progress_bar("settings") as progress:
        result = run_experiments(
            seed=seed,
            draws=draws,
            sizes=list(map(int, sizes)),
            progress=progress,
            executor=executor,
        )
    write_plot(result, plot)
    if as_json:
        print_json(result)
        return
    opening = (
        f"Sampled, not proved: means of {draws:,} draws (seed {seed}), +- one standard error; "
        f"delta = {short_text(result.delta)}."
    )
    click.echo("\n\n".join([opening, _bounds(result), _refitting(result), _work(result)]))
