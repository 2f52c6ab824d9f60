"""The words and numbers that every report of the findings shares."""

from collections import Counter
from collections.abc import Sequence

from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import exact_text
from exactpath.claims.findings import CheckResult, Counterexample, Finding, Quantity, Value
from exactpath.notation.numbers import counted, is_short, short_text

ROLES = {"printed": "as printed", "repair": "the repair", "extra": "an extra check"}


def value_text(value: Value, *, exact: bool = False) -> str:
    """Return a number or an array. Unless ``exact``, a long fraction is rounded and marked.

    >>> from fractions import Fraction
    >>> value_text(((Fraction(1, 2), Fraction(3)), (Fraction(0), Fraction(1, 3**20))))
    '[[1/2, 3], [0, ~2.86797e-10]]'
    """
    if isinstance(value, tuple):
        items = ", ".join(value_text(item, exact=exact) for item in value)
        return f"({items})" if _encloses(value) else f"[{items}]"
    if isinstance(value, Interval):
        return value.text(6)
    return (
        exact_text(value)
        if exact or (value.denominator < 50 and is_short(value, 10))
        else short_text(value)
    )


def quantity_lines(found: Counterexample) -> list[str]:
    """Return a line for each quantity. What is given is never rounded."""

    def lines(quantities: Sequence[Quantity], exact: bool) -> list[str]:
        return [
            f"{q.name} {'in' if _encloses(q.value) else '='} {value_text(q.value, exact=exact)}"
            for q in quantities
        ]

    return lines(found.given, True) + lines(found.computed, False)


def _encloses(value: Value) -> bool:
    return any(map(_encloses, value)) if isinstance(value, tuple) else isinstance(value, Interval)


def verdict_text(finding: Finding) -> str:
    """Return the verdict, labelled if it rests on a note alone."""
    return finding.verdict + " (note)" * finding.note_only


def evidence_text(finding: Finding) -> str:
    """Return the kind of evidence, with the number of samples, and ``*`` for an argued step."""
    if finding.verdict == "imported":
        return "arithmetic only"
    text: str = finding.evidence or "none"
    if finding.evidence == "sampled":
        text += f" ({sum(c.cases for c in finding.checks if c.evidence == 'sampled'):,})"
    return text + "*" * bool(finding.argument and finding.evidence)


def summary_text(finding: Finding) -> str:
    """Return the recorded summary if the run confirmed it, and else what went wrong."""
    if finding.status == "confirmed":
        return finding.summary
    odd = [f"{c.name} {c.outcome}" for c in finding.checks if c.outcome != c.expected]
    return f"{finding.status.upper()}: {', '.join(odd) or 'recorded as ' + finding.recorded}"


def tally_text(findings: Sequence[Finding]) -> str:
    """Return how many statements got each verdict."""
    tally: Counter[str] = Counter(finding.verdict for finding in findings)
    words = {
        "holds": "hold" + "s" * (tally["holds"] == 1),
        "corrected": "corrected",
        "refuted": "refuted",
        "imported": "imported (not verified)",
        "undecided": "undecided",
    }
    parts = [f"{tally[verdict]} {word}" for verdict, word in words.items() if tally[verdict]]
    return f"{counted(len(findings), 'statement')}: {', '.join(parts)}."


def outcome_text(check: CheckResult) -> str:
    """Return the check's role and outcome, and say if that was not the recorded one."""
    surprise = f"; RECORDED AS {check.expected.upper()}" * (check.outcome != check.expected)
    return f"{ROLES[check.role]}: {check.outcome}{surprise}"


def range_text(check: CheckResult) -> str:
    """Return the check's evidence and range."""
    amounts = [counted(check.cases, "case")]
    amounts += [counted(len(check.certificates), "certificate")] * bool(check.certificates)
    return f"{check.evidence} ({', '.join(amounts)}); {check.scope}."


def paragraphs(finding: Finding) -> list[tuple[str, str]]:
    """Return the prose about a statement, each part with its label."""
    parts = [
        ("Printed", finding.printed),
        *(("Note", note) for note in finding.notes),
        ("Repair", finding.repair),
        ("Argument (not computed)", finding.argument),
    ]
    return [(label, prose) for label, prose in parts if prose]
