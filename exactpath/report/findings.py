"""The findings of `exactpath verify` as a Markdown page."""

import re
from collections.abc import Iterator

from exactpath.claims import text
from exactpath.claims.findings import CheckResult, Finding, Verification
from exactpath.notation.terminal import printable

_INTRODUCTION = """\
The paper is Balcan, Nguyen and Sharma, "New Bounds for Hyperparameter Tuning of Regression \
Problems Across Instances". The poster is "Excess Risk in Hyperparameter Selection". Both are \
restated in our words from extracted text, so a slip may be the extraction's.

A check covers the range that it states, and no more. An imported statement is not verified. A \
note is a slip of wording that no computation shows. A \\* after the evidence marks a last step \
that is an argument and was not computed. A number marked \\~ is rounded, and \\[a, b\\] is a \
proved enclosure."""


def _escaped(prose: str) -> str:
    """Escape what Markdown could read as markup, and keep the source legible."""
    return re.sub(r"[\\`*\[\]|~$&]|<(?![= ])|(?<!\w)_|_(?!\w)", r"\\\g<0>", printable(prose))


def _check(check: CheckResult) -> Iterator[str]:
    yield f"### {check.name} ({text.outcome_text(check)})"
    yield _escaped(check.statement)
    if check.evidence:
        yield f"Evidence: {_escaped(text.range_text(check))}"
    if check.details:
        yield " ".join(map(_escaped, check.details))
    if check.counterexample:
        yield "\n".join(["```text", *text.quantity_lines(check.counterexample), "```"])
        yield " ".join(map(_escaped, check.counterexample.explanation))


def _section(finding: Finding) -> Iterator[str]:
    yield f"## {finding.id}"
    summary = _escaped(text.summary_text(finding))
    yield f"**{finding.title}: {text.verdict_text(finding)}.** {summary}."
    yield from (f"**{label}.** {_escaped(prose)}" for label, prose in text.paragraphs(finding))
    for check in finding.checks:
        yield from _check(check)


def markdown(run: Verification) -> str:
    """Return the report. It depends on the findings alone, so equal runs give equal text."""
    flags = " --deep" * (run.level == "deep") + f" --seed {run.seed}" * bool(run.seed)
    table = ["| Statement | Verdict | Evidence | Finding |", "|---|---|---|---|"]
    for finding in run.claims:
        cells = text.verdict_text(finding), text.evidence_text(finding), text.summary_text(finding)
        link = f"[{finding.id}](#{finding.id.replace('.', '')})"
        table.append(f"| {' | '.join([link, *map(_escaped, cells)])} |")
    blocks = [
        "# Findings",
        f"Written by `exactpath verify{flags} --markdown FILE`. {text.tally_text(run.claims)}",
        _INTRODUCTION,
        "\n".join(table),
        *(block for finding in run.claims for block in _section(finding)),
    ]
    return "\n\n".join(blocks) + "\n"
