"""Verdicts, evidence and exit statuses follow from the checks' outcomes."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from exactpath import LimitError
from exactpath.claims import verify
from exactpath.claims.checks import Check, Claim, Observation, Unsound, breach
from exactpath.claims.statements import CLAIMS
from tests.support import run


def passes(run, evidence="sampled"):
    return Observation(evidence, "some range", 3)


def fails(run, evidence="exhaustive"):
    return Observation(evidence, "some range", 1, breach({"x": 1}, {}, "It is false."))


def raising(error):
    def check(run):
        raise error

    return check


def check(role, function, expected="passed", **arguments):
    return Check(role, role, "A statement.", function, arguments, expected=expected)


HOLDS, BROKEN = check("printed", passes), check("printed", fails, "failed")
REPAIRED = check("repair", passes, evidence="symbolic")


@pytest.fixture
def plant(monkeypatch):
    def planted(*checks, recorded="holds", **fields):
        words = dict.fromkeys(("title", "summary", "printed"), "Recorded words")
        claim = Claim(id="made-up", recorded=recorded, checks=checks, **words, **fields)
        monkeypatch.setitem(CLAIMS, claim.id, claim)
        return verify(claim.id)[claim.id]

    return planted


@pytest.mark.parametrize(
    ("checks", "fields", "verdict", "evidence", "note_only"),
    [
        ([HOLDS], {}, "holds", "sampled", False),
        ([HOLDS, check("extra", passes, evidence="symbolic")], {}, "holds", "sampled", False),
        ([BROKEN], {}, "refuted", "exhaustive", False),
        ([BROKEN, REPAIRED], {}, "corrected", "symbolic", False),
        ([BROKEN, REPAIRED], {"weaker": True}, "refuted", "exhaustive", False),
        ([BROKEN, check("repair", fails)], {}, "refuted", "exhaustive", False),
        ([HOLDS, REPAIRED], {"weaker": True}, "holds", "symbolic", False),
        ([REPAIRED], {"notes": ("A slip.",)}, "corrected", "symbolic", True),
        ([check("repair", fails)], {"notes": ("A slip.",)}, "undecided", None, False),
        ([REPAIRED], {}, "undecided", None, False),
        ([HOLDS], {"imported": True}, "imported", "sampled", False),
        ([BROKEN], {"imported": True}, "refuted", "exhaustive", False),
    ],
)
def test_the_verdict_ignores_the_record(plant, checks, fields, verdict, evidence, note_only):
    for recorded in ("holds", "refuted"):
        found = plant(*checks, recorded=recorded, **fields)
        assert (found.verdict, found.evidence, found.note_only) == (verdict, evidence, note_only)
        assert (found.status == "confirmed") <= (verdict == recorded)


@pytest.mark.parametrize(
    ("functions", "status", "verdict", "exit_status"),
    [
        ([fails], "contradicted", "refuted", 3),
        ([raising(Unsound("rejected"))], "contradicted", "undecided", 3),
        ([lambda run: Observation("exhaustive", "nothing", 0)], "contradicted", "undecided", 3),
        ([lambda run: passes(run, "certificate")], "contradicted", "undecided", 3),
        ([raising(LimitError("no time"))], "undecided", "undecided", 4),
        ([raising(ZeroDivisionError("a bug")), passes], "crashed", "undecided", 1),
        ([raising(ZeroDivisionError("a bug")), fails], "contradicted", "undecided", 3),
    ],
)
def test_a_fault_sets_the_exit_status_and_hides_nothing(
    plant, functions, status, verdict, exit_status, tmp_path
):
    found = plant(*(check("printed", function) for function in functions))
    assert (found.status, found.verdict) == (status, verdict)
    report = tmp_path / "report.md"
    result = run("verify", "made-up", "lem-b.4", "--json", "--markdown", report, status=exit_status)
    assert [c["verdict"] for c in json.loads(result.stdout)["claims"]] == [verdict, "holds"]
    assert "made-up" in result.stderr
    for text in (report.read_text(), run("verify", "made-up", status=exit_status).stdout):
        assert status.upper() in text
        assert "Recorded words. Evidence" not in text


def test_a_counterexample_that_vanishes_contradicts_the_record(plant):
    found = plant(replace(BROKEN, function=passes), REPAIRED, recorded="corrected")
    assert (found.verdict, found.evidence, found.status) == ("undecided", None, "contradicted")


def test_a_failed_extra_check_contradicts_the_record(plant):
    found = plant(HOLDS, check("extra", fails))
    assert (found.verdict, found.status) == ("holds", "contradicted")


def test_the_level_and_the_seed_reach_the_checks(plant):
    def echo(run, size):
        return Observation("sampled", f"{size} {run.seed}", 1)

    plant(Check("echo", "printed", "A statement.", echo, {"size": 1}, {"size": 2}))
    assert "; 2 7." in run("verify", "made-up", "--deep", "--seed", 7).stdout


def test_the_recorded_verdicts_follow_from_the_recorded_outcomes(plant):
    for claim in list(CLAIMS.values()):
        checks = [
            check(c.role, fails if c.expected == "failed" else passes, c.expected)
            for c in claim.checks
        ]
        fields = {
            name: getattr(claim, name) for name in ("recorded", "notes", "imported", "weaker")
        }
        assert plant(*checks, **fields).status == "confirmed", claim.id
        assert (claim.repair is not None) == (claim.recorded in ("corrected", "refuted"))


@pytest.mark.parametrize(
    ("id", "values"),
    [
        ("lem-b.3", {"solution of Equation 1": "1/3", "solution of Lemma B.1": "3/5"}),
        ("lem-b.3", {"solution of Lemma B.3": "5/8"}),
        ("lem-c.1", {"loss": "9/8", "stated bound": "5/8"}),
        ("lem-a.1", {"Pdim(F)": 1, "Pdim(sigma(F))": 0}),
        ("thm-d.3", {"R(F)": "1/2", "R(G)": 0, "mean distance": "1/4"}),
    ],
)
def test_known_counterexamples(id, values, monkeypatch):
    failing = tuple(c for c in CLAIMS[id].checks if c.expected == "failed")
    monkeypatch.setitem(CLAIMS, id, replace(CLAIMS[id], checks=failing))
    (found,) = verify(id)[id].counterexamples
    assert {name: found[name] for name in values} == {k: Fraction(v) for k, v in values.items()}
