"""``exactpath tune``: the penalties of least mean validation loss over many instances."""

from concurrent.futures import Executor
from fractions import Fraction

import click

from exactpath.arithmetic.interval import Interval
from exactpath.certificates import certify
from exactpath.cli.instances import Loaded, instances_argument
from exactpath.cli.options import (
    NUMBER,
    NUMBERS,
    certificate_option,
    exact_option,
    json_option,
    model_options,
)
from exactpath.cli.output import UNDECIDED, Numbers, notice, print_json, progress_bar
from exactpath.cli.workers import worker_options
from exactpath.data.conventions import CONVENTIONS, Options
from exactpath.errors import InputError
from exactpath.learning.tuning import GridPoint, Tuning, tune
from exactpath.learning.tuning.budget import MAX_BOXES, MAX_PIECES
from exactpath.learning.tuning.result import MAX_GRID_POINTS
from exactpath.learning.tuning.tuner import GAP
from exactpath.notation.numbers import counted
from exactpath.notation.terminal import printable, table_text

MOST_TIES_SHOWN = 10
DIGITS = 12


@click.command("tune")
@click.option(
    "--lambda1",
    type=NUMBERS,
    metavar="LOW,HIGH",
    help="The l1 penalty's range, or one value; 0 gives ridge.  [default: all values]",
)
@click.option(
    "--lambda2",
    type=NUMBERS,
    metavar="LOW,HIGH",
    default="0",
    show_default=True,
    help="The ridge penalty's range, or one value.",
)
@click.option(
    "--gap",
    type=NUMBER,
    default=GAP,
    show_default=True,
    help="How far the loss may exceed the bound, when lambda2 has a range.",
)
@click.option(
    "--max-boxes",
    type=click.IntRange(min=0),
    default=MAX_BOXES,
    show_default=True,
    help="The budget of the search over lambda2.",
)
@click.option(
    "--max-pieces",
    type=click.IntRange(min=1),
    default=MAX_PIECES,
    show_default=True,
    help="The budget of each instance's region map.",
)
@click.option("--max-seconds", type=NUMBER, help="Stop the search over lambda2 after this long.")
@click.option(
    "--grid",
    type=click.IntRange(4, MAX_GRID_POINTS),
    default=100,
    show_default=True,
    metavar="POINTS",
    help="The size of the grid to compare with.",
)
@click.option("--curve", is_flag=True, help="Also print the loss's quadratic pieces in lambda1.")
@model_options
@certificate_option
@exact_option
@json_option
@instances_argument
@worker_options
def command(
    *,
    loaded: Loaded,
    lambda1: tuple[Fraction, ...] | None,
    lambda2: tuple[Fraction, ...],
    gap: Fraction,
    max_boxes: int,
    max_pieces: int,
    max_seconds: Fraction | None,
    grid: int,
    curve: bool,
    options: Options,
    certificate: str | None,
    exact: bool,
    as_json: bool,
    executor: Executor | None,
) -> None:
    """Find the penalties of least mean validation loss, with a proof.

    SOURCE is one table, which is split into folds, or a folder of training and validation tables
    named like a_train.csv and a_val.csv. With one value of lambda2 the optimum is exact. With a
    range, it is found to within --gap; if a budget runs out first, the exit status is 4.
    """
    ridge = _ends(lambda2, "--lambda2")
    if certificate is not None and ridge[0] != ridge[1]:
        raise InputError("a certificate covers one value of --lambda2, not a range")
    with progress_bar("steps") as progress:
        best = tune(
            loaded.instances,
            None if lambda1 is None else _ends(lambda1, "--lambda1"),
            ridge,
            gap=gap,
            intercept=options.intercept,
            weights=options.weights,
            standardize=options.standardize,
            convention=options.convention,
            max_boxes=max_boxes,
            max_pieces=max_pieces,
            max_seconds=max_seconds,
            executor=executor,
            progress=progress,
        )
    varies = best.lambda1_range.width or best.lambda2_range.width
    point = best.best_on_grid(grid, executor=executor) if varies else None
    if as_json:
        print_json(_as_json(best, loaded, point, curve))
    else:
        show = Numbers(exact)
        _print_problem(best, loaded, show)
        _print_optimum(best, show)
        _print_remarks(best, point, show, unbounded=lambda1 is None)
        if curve:
            _print_curve(best, show)
        show.print_legend()
    if certificate is not None:
        certify(best, certificate)
        notice(f"wrote {certificate}")
    if not best.decided:
        notice("undecided: raise --max-boxes, --max-pieces or --max-seconds, or widen --gap")
        raise SystemExit(UNDECIDED)


def _ends(values: tuple[Fraction, ...], flag: str) -> tuple[Fraction, Fraction]:
    if len(values) > 2:
        raise InputError(f"{flag} has {len(values)} numbers; give one, or LOW,HIGH")
    return values[0], values[-1]


def _scikit_learn(best: Tuning) -> dict[str, Fraction]:
    """Return ``ElasticNet``'s arguments, which exist only in the mean convention."""
    if best.convention != "mean":
        return {}
    alpha = best.lambda1 + best.lambda2
    return {"alpha": alpha, "l1_ratio": best.lambda1 / alpha if alpha else Fraction(1)}


def _as_json(
    best: Tuning, loaded: Loaded, point: GridPoint | None, curve: bool
) -> dict[str, object]:
    names = "status", "lambda1", "lambda2", "loss", "lower_bound", "minimizers", "edges"
    names_of_problem = "lambda1_range", "lambda2_range", "convention", "boxes"
    return {
        **{name: getattr(best, name) for name in (*names, *names_of_problem)},
        **_scikit_learn(best),
        "instances": loaded.names,
        "kernel": loaded.kernel and loaded.kernel.formula,
        "standardize": best._options.standardize,
        "grid": point,
        **({"curve": best.curve.pieces} if curve else {}),
    }


def _span(span: Interval, show: Numbers) -> str:
    return f"from {show(span.lower)} to {show(span.upper)}" if span.width else show(span.lower)


def _print_problem(best: Tuning, loaded: Loaded, show: Numbers) -> None:
    click.echo(printable(loaded.description))
    click.echo(f"objective: {CONVENTIONS[best.convention].formula}")
    if loaded.kernel:
        click.echo(f"kernel: {loaded.kernel.formula}")
    if best._options.standardize:
        click.echo("standardised per instance; results are exact for the rounded deviations")
    click.echo(
        f"lambda1: {_span(best.lambda1_range, show)}; lambda2: {_span(best.lambda2_range, show)}\n"
    )


def _print_optimum(best: Tuning, show: Numbers) -> None:
    lines = {name: show(getattr(best, name), DIGITS) for name in ("lambda1", "lambda2")}
    lines |= {name: show(value, DIGITS) for name, value in _scikit_learn(best).items()}
    lines["mean loss"] = show(best.loss, DIGITS)
    if best.status == "exact":
        click.echo("Proved: the exact global minimum.")
    else:
        lines["lower bound"] = show(best.lower_bound, DIGITS, direction=-1)
        lines["gap"] = show(best.loss - best.lower_bound, 3, direction=1)
        boxes = counted(best.boxes, "box", "boxes")
        click.echo(
            f"Proved: the global minimum, to within the gap ({boxes})."
            if best.decided
            else f"Undecided: the budget ran out after {boxes}. The best point and bound so far:"
        )
    for name, text in lines.items():
        click.echo(f"  {name:<12} {text}")


def _print_remarks(
    best: Tuning, point: GridPoint | None, show: Numbers, *, unbounded: bool
) -> None:
    ties, remarks = best.minimizers, []
    if len(ties) > 1 or any(tie.width for tie in ties):
        more = len(ties) - MOST_TIES_SHOWN
        listed = "; ".join(_span(tie, show) for tie in ties[:MOST_TIES_SHOWN])
        remarks.append(f"Ties in lambda1: {listed}" + (f"; {more:,} more." if more > 0 else "."))
    if unbounded and ties and ties[-1].upper == best.lambda1_range.upper:
        remarks.append("Every larger lambda1 gives the same loss.")
    for edge in best.edges:
        name, end = edge.split()
        advice = "; a wider range may do better" if getattr(best, name) else ""
        remarks.append(f"The point is on the edge: the {end} end of {name}'s range{advice}.")
    if point is not None:
        where = f"lambda1 = {show(point.lambda1)}, lambda2 = {show(point.lambda2)}"
        verb = "loses" if point.excess >= 0 else "beats this point by"
        share = f" ({show(100 * abs(point.excess) / best.loss, 3)}%)" if best.loss else ""
        amount = show(abs(point.excess), 3) + share if point.excess else "nothing"
        remarks.append(f"A {point.points:,}-point logarithmic grid {verb} {amount}, at {where}.")
    if remarks:
        click.echo("\n" + "\n".join(remarks))


def _print_curve(best: Tuning, show: Numbers) -> None:
    rows = [[show(v) for v in (p.lower, p.upper, p.a, p.b, p.c)] for p in best.curve.pieces]
    click.echo(f"\nAt lambda2 = {show(best.lambda2)} the mean loss is a lambda1^2 + b lambda1 + c:")
    click.echo(table_text(["from", "to", "a", "b", "c"], rows))
