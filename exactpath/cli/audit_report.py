"""What ``exactpath audit`` prints, for people and as JSON."""

from collections.abc import Sequence
from typing import Any

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.cli.output import Numbers
from exactpath.cli.penalties import Request
from exactpath.notation.numbers import counted
from exactpath.notation.terminal import printable, table_text
from exactpath.testing.explanation import Wording, finding_lines, knot_lines, nearest_intercept
from exactpath.testing.path_audit import PathAudit
from exactpath.testing.printing import printed_digits
from exactpath.testing.vector_audit import Audit

_VECTOR_FIELDS = (
    *("malformed", "coef", "intercept_value", "objective_gap", "allowed_gap", "violation"),
    *("nearest", "squared_distance", "false_features", "missed_features"),
)
_PATH_FIELDS = (
    *("passed", "malformed", "knots", "first_bad_knot"),
    *("missed_knots", "spurious_knots", "extra_knots"),
)


def _verdict(result: Audit) -> str:
    return "passed" if result else "undecided" if printed_digits(result) else "failed"


def _vector_record(result: Audit) -> dict[str, Any]:
    exact = result.solution
    record = {"verdict": _verdict(result), "passed": result.passed, "unique": exact.unique}
    record |= {"lambda1": exact.lambda1, "lambda2": exact.lambda2}
    return record | {name: getattr(result, name) for name in _VECTOR_FIELDS}


def report_record(
    names: Sequence[str], audits: Sequence[Audit], path: PathAudit | None, request: Request
) -> dict[str, Any]:
    """Return the JSON data: one vector's fields, or ``points`` if the penalties were listed."""
    points = [_vector_record(result) for result in audits]
    if request.glmnet:
        points = [p | {"lambda": value} for p, value in zip(points, request.given, strict=True)]
    convention = request.options.convention
    common = {"features": names, "convention": convention, "tolerance": audits[0].tolerance}
    if not request.listed:
        return points[0] | common
    verdicts = {point["verdict"] for point in points}
    verdict = next(name for name in ("failed", "undecided", "passed") if name in verdicts)
    if verdict == "passed" and path is not None and not path:
        verdict = "failed"
    whole = None if path is None else {name: getattr(path, name) for name in _PATH_FIELDS}
    outcome = {"verdict": verdict, "passed": verdict == "passed"}
    return outcome | common | {"points": points, "path": whole}


def _as_flag(name: str, value: str | bool | float, glmnet: bool) -> str:
    if not isinstance(value, bool):
        instead = " in place of --glmnet" if glmnet and name == "convention" else ""
        return f"with --{name} {value}{instead}"
    if glmnet:
        return f"{'without' if value else 'with'} --no-{name}"
    return f"{'with' if value else 'without'} --{name}"


def _print_vector(result: Audit, names: Sequence[str], words: Wording) -> None:
    if result.coef is not None and result.nearest is not None:
        rows = list(zip(names, result.coef, result.nearest, strict=True))
        if result.intercept_value is not None:
            rows.insert(0, ("(intercept)", result.intercept_value, nearest_intercept(result)))
        cells = [[name, *map(words.number, values)] for name, *values in rows]
        click.echo(table_text(["feature", "given", "exact"], cells, "<") + "\n")
    digits = None if result else printed_digits(result)
    for line in finding_lines(result, words, hints=not digits):
        click.echo(printable(line))
    if digits:
        click.echo(f"hint: it is right to the {digits} digits that it has; write the file with 17")


def _print_points(
    verdict: str,
    names: Sequence[str],
    audits: Sequence[Audit],
    path: PathAudit | None,
    request: Request,
    words: Wording,
) -> None:
    label = "lambda" if request.glmnet else "lambda1"
    points, rows = list(zip(request.given, audits, strict=True)), []
    for value, result in points:
        gap = "malformed" if result.objective_gap is None else words.number(result.objective_gap)
        wrong = map(words.features, (result.false_features, result.missed_features))
        rows.append([words.number(value), gap, _verdict(result), *wrong])
    click.echo(table_text([label, "objective gap", "verdict", "false", "missed"], rows, ">><<<"))
    failures = [point for point in points if _verdict(point[1]) == verdict != "passed"]
    if path is not None and verdict != "undecided":
        click.echo("\n" + "\n".join(knot_lines(path, words)))
        if path.first_failure is not None and _verdict(path.first_failure) == "failed":
            failures.append((path.first_failure.solution.lambda1, path.first_failure))
    if failures:
        value, first = max(failures, key=lambda point: point[0])
        click.echo(f"\nThe first failure, at {label} = {words.number(value)}:\n")
        _print_vector(first, names, words)


def print_report(
    verdict: str,
    names: Sequence[str],
    audits: Sequence[Audit],
    path: PathAudit | None,
    request: Request,
    exact: bool,
) -> None:
    """Print the verdict, and the whole story of the vector or of the first failure."""
    numbers = Numbers(exact)
    words = Wording(
        lambda value: numbers(value, 9),
        names.__getitem__,
        lambda name, value: _as_flag(name, value, request.glmnet),
    )
    subject = "the path" if path is not None else counted(len(audits), "coefficient vector")
    tolerance = decimal_text(audits[0].tolerance, 3)
    click.echo(f"{verdict.capitalize()}: {subject}, at tolerance {tolerance}.\n")
    if request.listed:
        _print_points(verdict, names, audits, path, request, words)
    else:
        _print_vector(audits[0], names, words)
    numbers.print_legend()
