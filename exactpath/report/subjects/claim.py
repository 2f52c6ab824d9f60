"""A statement of the paper or the poster, with the counterexamples that its checks found."""

import re
from collections.abc import Sequence

from exactpath.claims.findings import Counterexample, Finding, Quantity
from exactpath.errors import InputError
from exactpath.report.subjects.formulas import matrix, tuple_of
from exactpath.report.subjects.problem import MOST_MATRIX_ROWS
from exactpath.report.subjects.writer import Writer
from exactpath.report.typesetting.blocks import Block, Display, Table, literal

_GREEK = "alpha|beta|gamma|delta|eps|epsilon|lambda|sigma|theta"
_SYMBOL = re.compile(rf"({_GREEK}|[A-Za-z])(?:_?(\d+)|_([A-Za-z]+))?")
_INLINE = re.compile(  # what is plainly mathematics in the findings' ASCII prose
    rf"(<=|>=|!=|(?<![\w.-])(?:(?:{_GREEK})\d?|[A-Za-z]_[A-Za-z\d]+)(?![\w-])"
    r"|\^(?:-?\d+(?!\.\d)|[A-Za-z](?!\w)|\([\w +/-]{1,8}\)))"
)
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


def write(out: Writer, finding: Finding) -> str:
    failed = [(c.statement, c.counterexample) for c in finding.checks if c.counterexample]
    if not failed:
        reason = " by a note on its wording alone" * finding.note_only
        raise InputError(
            f"{finding.id} has no counterexample: its verdict is '{finding.verdict}'{reason}"
        )
    out.say(f"The {finding.source} states, in our words:", _prose(finding.printed))
    for k, (statement, found) in enumerate(out.first(failed), 1):
        out.heading(f"Counterexample {k}" if failed[1:] else "A counterexample")
        out.say("We test this:", _prose(statement).rstrip(".") + ".")
        write_counterexample(out, found)
    out.say(out.rest(len(failed), "counterexample"))
    out.heading("What remains")
    repair = f"The repaired statement is: {_prose(finding.repair)}" if finding.repair else ""
    out.say(f"The verdict is: {finding.verdict}.", repair)
    checks = [check for check in finding.checks if check.role == "repair"]
    out.say(
        *(
            f"A check of the repair {check.outcome} (evidence: {check.evidence}) on: "
            f"{_prose(check.scope)}."
            if check.evidence
            else "A check of the repair gave no result."
            for check in checks
        )
    )
    if finding.argument:
        out.say("This step is argued, not computed:", _prose(finding.argument))
    return f"A counterexample to {finding.title}"


def write_counterexample(out: Writer, found: Counterexample) -> str:
    for lead, quantities in (("Take", found.given), ("Then we compute", found.computed)):
        if quantities:
            out.say(lead)
            _write_quantities(out, quantities)
    out.say(*map(_prose, found.explanation))
    return "A counterexample"


def _symbol(name: str) -> str | None:
    if not (match := _SYMBOL.fullmatch(name)):
        return None
    base, index = match[1].replace("epsilon", "eps"), match[2] or match[3]
    letter = r"\varepsilon" if base == "eps" else "\\" * (len(base) > 1) + base
    if not index:
        return letter
    return f"{letter}_{index}" if len(index) == 1 else rf"{letter}_{{\mathrm{{{index}}}}}"


def _prose(text: str) -> str:
    """Return plain text as prose, with its Greek letters, powers and relations as mathematics."""
    parts = _INLINE.split(text)
    for i in range(1, len(parts), 2):
        part = parts[i]
        exponent = f"{{}}^{{{part[1:].strip('()').replace('_', ' ')}}}"
        parts[i] = f"${_RELATIONS.get(part) or _symbol(part) or exponent}$"
    parts[::2] = (literal(part) if part else "" for part in parts[::2])
    return "".join(parts).replace("$$", " ")


def _write_quantities(out: Writer, quantities: Sequence[Quantity]) -> None:
    """Write symbols in a display, and what is named in words in a table."""
    formulas, numbers, notes = [], [], []
    tables: list[Block] = []  # the display's arrays, should one be too wide
    large: list[Block] = []
    for quantity in quantities:
        symbol, name, value = _symbol(quantity.name), _prose(quantity.name), quantity.value
        if not isinstance(value, tuple):
            text = out.number(value)
            if not symbol:
                numbers.append([name, f"${text}$"])
                continue
            relation = r"\in" if text.startswith("[") else "="
            formulas.append(f"{symbol} {relation} {text}")
            tables.append(Display(formulas[-1:]))
            continue
        rows = [row if isinstance(row, tuple) else (row,) for row in value]
        cells = [list(map(out.number, out.first(row))) for row in out.first(rows)]
        width = max(map(len, rows), default=0)
        if left_out := f"{out.rest(len(rows), 'row')} {out.rest(width, 'column')}".strip():
            notes.append(f"Only a part of {name} is shown. {left_out}")
        if symbol and width and len(cells) <= MOST_MATRIX_ROWS:
            formulas.append(f"{symbol} = {matrix(cells)}")
            tables.append(Display(formulas[-1:], [_table(f"${symbol}$", cells)]))
        elif width <= 1:
            numbers.append([name, f"${tuple_of([row[0] for row in cells if row])}$"])
        else:
            large.append(_table(name, cells))
    if formulas:
        out.blocks.append(Display([*(f"{f}," for f in formulas[:-1]), formulas[-1]], tables))
    out.blocks += large
    if numbers:
        out.table(["quantity", "value"], numbers, "ll")
    out.say(*notes)


def _table(name: str, cells: Sequence[Sequence[str]]) -> Table:
    width = len(cells[0])
    header = [name, *(f"column {j + 1}" for j in range(width))]
    rows = [[f"row {i}", *(f"${cell}$" for cell in row)] for i, row in enumerate(cells, 1)]
    return Table(header, rows, "l" + "r" * width)
