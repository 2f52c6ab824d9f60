"""``exactpath logistic solve``: intervals that hold the minimiser."""

from fractions import Fraction

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import decimal_exponent
from exactpath.arithmetic.reading import positive
from exactpath.cli.logistic.inputs import (
    Source,
    digits_option,
    penalty_option,
    source_options,
    validation_option,
)
from exactpath.cli.logistic.printing import at_most, described, enclosed, print_heading, print_lines
from exactpath.cli.options import NUMBER, certificate_option, json_option
from exactpath.cli.output import UNDECIDED, notice, print_json, write_certificate
from exactpath.logistic.design import Design
from exactpath.logistic.enclosure import Enclosure, enclosure_of
from exactpath.notation.jsonable import jsonable
from exactpath.notation.numbers import short_text
from exactpath.notation.terminal import table_text

_SIGNS = {1: "+", -1: "-", 0: "0", None: "?"}
_STATEMENTS = {
    "proved": "Proved: there is one minimiser, and it lies in these intervals.",
    "knot": "Proved: there is one minimiser, and it lies in these intervals.\n"
    "Undecided: the signs marked ?, as the strength is at or very near a knot.",
    "dependent": "Proved: every minimiser lies in these intervals.\n"
    "Undecided: whether there is only one, as the columns that may be active are dependent.",
    "gap": "Proved, from the duality gap: every minimiser lies in these intervals.\n"
    "Undecided: anything narrower, at the highest precision tried.",
}
_MANY = "Proved: there are many minimisers, as active columns repeat; all lie in these intervals."


@click.command("solve")
@click.argument("table")
@click.option("--strength", type=NUMBER, required=True, help="The penalty's factor.")
@penalty_option
@digits_option(30, "The digits to certify.")
@validation_option
@certificate_option
@json_option
@source_options
def command(
    *,
    table: str,
    strength: Fraction,
    penalty: str,
    digits: int,
    validation: str | None,
    certificate: str | None,
    as_json: bool,
    tables: Source,
) -> None:
    """Enclose the minimiser at one strength.

    For l1 the support is proved too. If a sign or uniqueness stays undecided, what is printed is
    still true, and the exit status is 4.
    """
    positive(strength, "--strength")
    train, held_out, labels = tables.load(table, validation)
    fit = enclosure_of(Design(train), strength, penalty, digits)
    losses = {}
    if held_out:
        losses = {"validation_loss": fit._loss(held_out), "zero_one_loss": fit._zero_one(held_out)}
    if as_json:
        about = {"features": train.names, "labels": labels, "support": fit.support}
        print_json(jsonable(fit) | about | losses)
    else:
        print_heading(described(table, train), labels, penalty, short_text(strength))
        _print_fit(fit, train.names, losses)
    write_certificate(fit, certificate)
    if fit.status != "proved" and fit.unique is not False:
        notice("undecided: the intervals are true, but leave a sign or uniqueness open")
        raise SystemExit(UNDECIDED)


def _ends(value: Interval, digits: int) -> list[str]:
    digits += 1 + max(0, decimal_exponent(max(-value.lower, value.upper, Fraction(1))))
    ends = (value.lower, -1), (value.upper, 1)
    return [decimal_text(end, digits, direction=direction) for end, direction in ends]


def _print_fit(fit: Enclosure, names: tuple[str, ...], losses: dict[str, Interval]) -> None:
    click.echo(f"\n{_MANY if fit.unique is False else _STATEMENTS[fit.status]}\n")
    entries = zip(names, fit.pattern, fit.coef, strict=True)
    rows = [[name, _SIGNS[sign], *_ends(value, fit.digits)] for name, sign, value in entries]
    click.echo(table_text(["feature", "sign", "lower", "upper"], rows, "<<<<") + "\n")
    lines = {"least objective": enclosed(fit.objective, fit.digits)}
    if fit.penalty == "l1" and fit.support is not None:
        lines["support"] = f"{len(fit.support):,} of {len(names):,}; the others are exactly 0"
    if fit.status == "gap":
        lines["duality gap"] = f"at most {at_most(fit.objective_gap)}"
    for title, loss in zip(("validation loss", "0-1 loss"), losses.values(), strict=False):
        lines[title] = enclosed(loss, fit.digits)
    print_lines(lines)
