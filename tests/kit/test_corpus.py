"""The exported corpus and its stored format."""

import json
from fractions import Fraction

import numpy as np
import pytest

import exactpath as ep
from exactpath import testing
from tests.support import SAMPLES, run, run_json

SAMPLE = SAMPLES / "corpus-v1.json"


def test_the_sample_of_version_1_opens_whole():
    cases, records = testing.read_corpus(SAMPLE), json.loads(SAMPLE.read_text())["cases"]
    assert [(case.id, case.kind) for case in cases] == [(r["id"], r["kind"]) for r in records]
    assert len(cases) == 12
    for case in cases:
        solution = ep.solve(case.X, case.y, case.lambda1, case.lambda2)
        for name in ("coef", "fitted", "objective", "unique"):
            assert getattr(case, name) == getattr(solution, name)
        assert case.knots == ep.lasso_path(case.X, case.y, case.lambda2).knots
        testing.assert_path(case.X, case.y, case.path, [*case.knots, 0], tolerance=0)


def test_a_seed_keeps_its_cases():
    assert run_json("corpus", "--count", 12) == json.loads(SAMPLE.read_text())
    assert testing.corpus(24)["cases"][:12] == testing.corpus(12)["cases"]
    assert testing.corpus(12, seed=1)["cases"] != testing.corpus(12)["cases"]


def test_inputs_are_doubles_and_answers_are_rounded_to_them(tmp_path):
    path = tmp_path / "corpus.json"
    assert (
        "Wrote 36 cases" in run("corpus", "--count", 36, "--lambda2", 0.1, "--output", path).stdout
    )
    records = json.loads(path.read_text())["cases"]
    for case, record in zip(testing.read_corpus(path), records, strict=True):
        assert case.lambda2 == Fraction(0.1)
        for name in ("X", "y", "lambda1", "lambda2"):
            assert np.array(getattr(case, name)).tolist() == record[name]
        for name in ("coef", "fitted", "objective", "knots", "path"):
            assert np.array(getattr(case, name), float).tolist() == record[name]
        assert testing.audit(case.X, case.y, case.coef, case.lambda1, case.lambda2, tolerance=0)


def test_kinds_and_sizes_can_be_chosen():
    flags = "--kind wide --kind zero --min-rows 2 --max-rows 2 --min-features 4 --count 4"
    cases = run_json("corpus", *flags.split())["cases"]
    assert [(c["kind"], np.shape(c["X"])) for c in cases] == [
        ("wide", (2, 4)),
        ("zero", (2, 4)),
    ] * 2
    assert "widen" in run("corpus", "--kind", "wide", "--max-features", 1, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "upgrade exactpath"),
        ("exactpath-corpus", "other", "not a corpus"),
        ("]}\n", "", "not JSON"),
        ('"exact"', '"exakt"', r"cases\[0\] lacks 'exact'"),
        ('"coef": ["', '"coef": ["x', "not a number"),
        ('"coef": ["', '"coef": ["1", "', "sizes"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    path = tmp_path / "corpus.json"
    path.write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(ep.InputError, match=message):
        testing.read_corpus(path)
