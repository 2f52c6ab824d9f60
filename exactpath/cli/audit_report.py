"""What ``exactpath audit`` prints, for people and as JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from exactpath.arithmetic.decimal_text import decimal_text
from exactpath.cli.output import Numbers
from exactpath.cli.penalties import Request
from exactpath.notation.numbers import counted
from exactpath.notation.terminal import printable, table_text
from exactpath.testing.explanation import Wording, finding_lines, knot_lines, nearest_intercept
from exactpath.testing.path_audit import PathAudit
from exactpath.testing.printing import Printing
from exactpath.testing.vector_audit import Audit

_VECTOR_FIELDS = (
    *("malformed", "coef", "intercept_value", "objective_gap", "allowed_gap", "violation"),
    *("nearest", "squared_distance", "false_features", "missed_features"),
)
_PATH_FIELDS = (
    *("passed", "tolerance", "malformed", "knots", "first_bad_knot"),
    *("missed_knots", "spurious_knots", "extra_knots"),
)


class Findings(NamedTuple):
    """An audit for each of a file's vectors, and one of their path if that was asked for."""

    names: Sequence[str]
    request: Request
    audits: Sequence[Audit]
    printing: Printing
    path: PathAudit | None
    on_path: str  # the path's own verdict

    @property
    def verdict(self) -> str:
        verdicts = {*self.printing.verdicts, self.on_path}
        return next(name for name in ("failed", "undecided", "passed") if name in verdicts)


def _vector_record(result: Audit, verdict: str) -> dict[str, Any]:
    exact = result.solution
    record = {"verdict": verdict, "passed": result.passed, "unique": exact.unique}
    record |= {"lambda1": exact.lambda1, "lambda2": exact.lambda2}
    return record | {name: getattr(result, name) for name in _VECTOR_FIELDS}


def report_record(findings: Findings) -> dict[str, Any]:
    """Return the JSON data: one vector's fields, or ``points`` if the penalties were listed."""
    names, request, audits, printing, path, _ = findings
    points = list(map(_vector_record, audits, printing.verdicts))
    if request.glmnet:
        points = [p | {"lambda": value} for p, value in zip(points, request.given, strict=True)]
    convention = request.options.convention
    common = {"features": names, "convention": convention, "tolerance": audits[0].tolerance}
    if not request.listed:
        return points[0] | common
    whole = None if path is None else {name: getattr(path, name) for name in _PATH_FIELDS}
    outcome = {"verdict": findings.verdict, "passed": findings.verdict == "passed"}
    return outcome | common | {"points": points, "path": whole}


def _as_flag(name: str, value: str | bool | float, glmnet: bool) -> str:
    if not isinstance(value, bool):
        instead = " in place of --glmnet" if glmnet and name == "convention" else ""
        return f"with --{name} {value}{instead}"
    if glmnet:
        return f"{'without' if value else 'with'} --no-{name}"
    return f"{'with' if value else 'without'} --{name}"


def _print_vector(result: Audit, findings: Findings, words: Wording) -> None:
    if result.coef is not None and result.nearest is not None:
        rows = list(zip(findings.names, result.coef, result.nearest, strict=True))
        if result.intercept_value is not None:
            rows.insert(0, ("(intercept)", result.intercept_value, nearest_intercept(result)))
        cells = [[name, *map(words.number, values)] for name, *values in rows]
        click.echo(table_text(["feature", "given", "exact"], cells, "<") + "\n")
    digits = findings.printing.digits if findings.verdict == "undecided" else None
    for line in finding_lines(result, words, hints=not digits):
        click.echo(printable(line))
    if digits:
        click.echo(f"hint: it is right to the {digits} digits that it has; write the file with 17")


def _print_points(findings: Findings, words: Wording) -> None:
    _, request, audits, printing, path, on_path = findings
    label = "lambda" if request.glmnet else "lambda1"
    rows, failures = [], []
    for value, result, verdict in zip(request.given, audits, printing.verdicts, strict=True):
        gap = "malformed" if result.objective_gap is None else words.number(result.objective_gap)
        wrong = map(words.features, (result.false_features, result.missed_features))
        rows.append([words.number(value), gap, verdict, *wrong])
        if verdict == findings.verdict != "passed":
            failures.append((value, result))
    click.echo(table_text([label, "objective gap", "verdict", "false", "missed"], rows, ">><<<"))
    if path is not None:
        if on_path != "undecided":
            click.echo("\n" + "\n".join(knot_lines(path, words)))
        if path.first_failure is not None and on_path == findings.verdict:
            failures.append((path.first_failure.solution.lambda1, path.first_failure))
    if failures:
        value, first = max(failures, key=lambda point: point[0])
        click.echo(f"\nThe first failure, at {label} = {words.number(value)}:\n")
        _print_vector(first, findings, words)


def print_report(findings: Findings, exact: bool) -> None:
    """Print the verdict, and the whole story of the vector or of the first failure."""
    names, request, audits, _, path, _ = findings
    numbers = Numbers(exact)
    words = Wording(
        lambda value: numbers(value, 9),
        names.__getitem__,
        lambda name, value: _as_flag(name, value, request.glmnet),
    )
    subject = "the path" if path is not None else counted(len(audits), "coefficient vector")
    tolerance = decimal_text(audits[0].tolerance, 3)
    click.echo(f"{findings.verdict.capitalize()}: {subject}, at tolerance {tolerance}.\n")
    if request.listed:
        _print_points(findings, words)
    else:
        _print_vector(audits[0], findings, words)
    numbers.print_legend()
