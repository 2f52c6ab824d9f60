"""``exactpath holdout TABLE``: the whole procedure, with exact or approximate inner fits."""

from fractions import Fraction
from typing import Any

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.arithmetic.interval import Interval
from exactpath.cli.options import NUMBER, NUMBERS, exact_option, json_option, seed_option
from exactpath.cli.output import Numbers, notice, print_json, progress_bar
from exactpath.cli.tables import table_argument
from exactpath.data.arrays import Vector
from exactpath.data.tables import Table
from exactpath.holdout.bounds import TITLES, Bound
from exactpath.holdout.candidates import Candidates, as_candidates
from exactpath.holdout.heuristics import DEFAULT_GAMMA
from exactpath.holdout.selection import (
    ApproximateSelection,
    Selection,
    approximate_among,
    select_among,
)
from exactpath.notation.numbers import ROUNDED, counted
from exactpath.notation.terminal import table_text


@table_argument
@click.option(
    "--radii", type=NUMBERS, help="The l1 radii, as 1,2,4.  [default: doublings around Y / X]"
)
@click.option(
    "--validation", type=NUMBER, default="0.25", show_default=True, help="The share held out."
)
@click.option(
    "--delta", type=NUMBER, default="0.05", show_default=True, help="The failure probability."
)
@click.option("--intercept", is_flag=True, help="Fit an intercept, outside the l1 norm.")
@click.option("--rescale", is_flag=True, help="Divide each feature by its own bound.")
@click.option("--feature-bound", type=NUMBER, help="X, the most |x_j| can be.  [default: as seen]")
@click.option("--target-bound", type=NUMBER, help="Y, the most |y| can be.  [default: as seen]")
@click.option("--loss-bound", type=NUMBER, help="B, the largest loss.  [default: from X and Y]")
@click.option("--approximate", is_flag=True, help="Stop each fit at Heuristic 3's tolerance.")
@click.option("--gamma", type=NUMBER, help="Its scale; implies --approximate.  [default: 0.1]")
@seed_option
@exact_option
@json_option
def callback(
    *,
    table: Table,
    validation: Fraction,
    delta: Fraction,
    approximate: bool,
    gamma: Fraction | None,
    seed: int,
    exact: bool,
    as_json: bool,
    **classes: Any,
) -> None:
    """Select an l1 radius on held-out rows, decide whether to refit, and bound the risk.

    The loss is (y - f(x))^2 / 2. With --intercept, X and Y are half the widths of the ranges.
    In place of TABLE, a study can be named; each has its own --help:

    \b
      laboratory      how often each bound fails where true risks are known
      counterexample  the failure of Theorem 2 as printed, and its repair
      experiments     the poster's three experiments, on synthetic data
    """
    balls = as_candidates(table.data, **classes)
    result: Selection | ApproximateSelection
    if approximate or gamma is not None:
        scale = DEFAULT_GAMMA if gamma is None else gamma
        with progress_bar("radii") as progress:
            result = approximate_among(balls, validation, seed, delta, scale, progress=progress)
    else:
        result = select_among(balls, validation, seed, delta)
    _advise(result, balls)
    if as_json:
        print_json(result)
        return
    show = Numbers(exact)
    click.echo(
        f"{counted(len(result.training_rows), 'training row')} and "
        f"{counted(len(result.validation_rows), 'validation row')} (seed {seed}); "
        "the loss is (y - f(x))^2 / 2.\n"
        + "A radius limits the sum of each |coefficient| times its feature's bound.\n"
        * classes["rescale"]
    )
    if isinstance(result, Selection):
        _print_exact(result, show)
    else:
        _print_approximate(result, show)
    terms = [("(intercept)", result.intercept)] * balls.intercept
    terms += zip(result.names, result.coef, strict=True)
    click.echo(table_text(["feature", "coefficient"], [[n, show(b)] for n, b in terms], "<"))
    _print_bounds(result, show)
    show.print_legend()


def _advise(result: Selection | ApproximateSelection, balls: Candidates) -> None:
    """Say so where a setting, and not the data, decided the outcome."""
    norm = sum(abs(b) * scale for b, scale in zip(result.coef, balls.scales, strict=True))
    if isinstance(result, Selection):
        if len(result.radii) > 1 and norm == result.radii[-1]:
            notice("The largest radius was selected and limits the fit; try larger --radii.")
    elif max(result.gradients) == 1 and any(result.suboptimalities):
        notice("The tolerance is so wide that every fit stopped at 0; try a smaller --gamma.")


def _upper(term: Interval, show: Numbers) -> str:
    if not term.width:
        return show(term.upper, direction=1)
    return ROUNDED + decimal_text(term.upper, 20 if show.exact else 6, direction=1)


def _candidates(result: Selection | ApproximateSelection, show: Numbers, **more: list[str]) -> str:
    def column(values: Vector) -> list[str]:
        return list(map(show, values))

    marks = ["selected" * (radius == result.radius) for radius in result.radii]
    columns = [column(result.radii), column(result.validation_losses), *more.values(), marks]
    return table_text(["radius", "validation loss", *more, ""], list(zip(*columns, strict=True)))


def _print_exact(result: Selection, show: Numbers) -> None:
    decision = "refit" if result.refit else "do not refit"
    click.echo(
        f"{_candidates(result, show)}\n\n"
        f"Refitting on all rows lowers their mean loss by {show(result.improvement)}.\n"
        f"Heuristic 1 asks for at least {_upper(result.threshold, show)}: {decision}.\n\n"
        f"The final model, of radius {show(result.radius)}, fitted on "
        f"{'all' if result.refit else 'the training'} rows:"
    )


def _print_approximate(result: ApproximateSelection, show: Numbers) -> None:
    table = _candidates(
        result,
        show,
        gradients=[f"{count:,}" for count in result.gradients],
        gap=[show(gap, direction=1) for gap in result.gaps],
        suboptimality=list(map(show, result.suboptimalities)),
    )
    click.echo(
        f"{table}\n\n"
        f"Each fit stopped when its gap was within Heuristic 3's {show(result.tolerance)}.\n"
        "The suboptimality is the true training loss above the exact optimum.\n"
        f"Exact fits select radius {show(result.exact_radius)}.\n\n"
        f"The final model, of radius {show(result.radius)}, fitted on the training rows:"
    )


def _terms(bound: Bound, show: Numbers) -> dict[str, str]:
    return {
        "estimation, 2 Delta": _upper(bound.estimation, show),
        "validation": _upper(bound.validation, show),
        "refit": _upper(bound.refit, show),
        "improvement": show(-bound.improvement, direction=1),
        "tolerance": show(bound.tolerance, direction=1),
        "total": _upper(bound.total, show),
        "trivial bound": show(bound.trivial, direction=1),
        "vacuous": "yes" if bound.vacuous else "no",
    }


def _print_bounds(result: Selection | ApproximateSelection, show: Numbers) -> None:
    columns = [_terms(bound, show) for bound in result.bounds.values()]
    rows = [[term, *(column[term] for column in columns)] for term in columns[0]]
    header = ["term, rounded up", *(TITLES[name] for name in result.bounds)]
    click.echo(
        f"\nRisk above the best in the selected ball, "
        f"except with probability {show(result.delta)}.\n"
        f"This assumes independent rows from a population with X = {show(result.feature_bound)}, "
        f"Y = {show(result.target_bound)} and B = {show(result.loss_bound, direction=1)}.\n"
        + table_text(header, [row for row in rows if set(row[1:]) != {"0"}], "<")
        + "\nFor the excess risk, add the ball's approximation risk, which a table does not reveal."
    )
    if isinstance(result, Selection):
        click.echo(
            "Theorem 1 is for the training rows' model, and Theorem 2 for the refitted one.\n"
            "Theorem 2 as printed is not a valid bound: see `exactpath holdout counterexample`."
        )
    if any(bound.vacuous for bound in result.bounds.values()):
        click.echo("A vacuous bound says nothing: the range of the loss alone gives as much.")
    others = [bound.total.lower for bound in result.bounds.values() if not bound.vacuous]
    if others and min(others) > min(result.validation_losses):
        click.echo("Even a total that is not vacuous says little: it exceeds the validation loss.")
