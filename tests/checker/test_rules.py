"""True certificates pass, and each rule rejects a false one."""

import copy
import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactpath as ep
import proofs_check
from exactpath.data.conventions import CONVENTIONS
from tests.oracle import tie_rich
from tests.support import read_records, rejecting_rule

IDENTITY = [[1, 0], [0, 1]]
RESULTS = {
    "plain": lambda: ep.solve(IDENTITY, [3, 1], 2),
    "twins": lambda: ep.solve([[1, 1]], [3], 1),
    "pinned": lambda: ep.solve([[1, 1]], [3], 3),
    "scaled": lambda: ep.solve([[1], [2], [4]], [1, 0, 0], 99, standardize=True),
    "path": lambda: ep.lasso_path(IDENTITY, [3, 1]),
    "twin path": lambda: ep.lasso_path([[1, 1]], [3]),
    "shattering": lambda: ep.shatter(2),
}


def point(*numerators, denominator=1):
    return {"numerators": list(map(str, numerators)), "denominator": str(denominator)}


def node(lambda1, coef):
    return {"lambda1": lambda1, "coef": coef, "least_norm": None}


def put(*route):
    """Return an edit that sets the last item at the place that the others name."""
    *keys, last, value = route

    def edit(records):
        for key in keys:
            records = records[key]
        records[last] = value

    return edit


def second_convention(records):
    header = records[0]
    header["problems"].append({**header["problems"][0], "convention": "paper-eq1"})
    header["independent"] *= 2
    for line in records[1:]:
        line["solutions"] *= 2


def claim_unique(records):
    alone = {"modulus": "7", "inverse": [["1"]]}
    witness = {"independent": alone, "separator": ["0", "0"]}
    records[1] = {"coef": point(2, 0), "witness": witness, "other": None}


def ridge_only(records):
    records[2].update(lambda1="0", lambda2="1")


CORRUPTIONS = [
    ("KKT", "plain", put(1, "coef", point(0, 0))),
    ("KKT", "plain", put(1, "coef", point(2, 0))),
    ("KKT", "plain", put(1, "coef", point(5, 0))),
    ("KKT", "twins", put(1, "other", point(3, -1))),
    ("SCALE", "scaled", put(0, "problem", "scales", ["5/4"])),
    ("RANK", "plain", put(1, "witness", "independent", "inverse", [["0"]])),
    ("RANK", "plain", put(1, "witness", "independent", "modulus", "1")),
    ("RANK", "twin path", put(0, "independent", {"modulus": "7", "inverse": [["1", "0"]] * 2})),
    ("UNIQUE", "plain", put(1, "witness", None)),
    ("UNIQUE", "twins", claim_unique),
    ("UNIQUE", "pinned", put(1, "witness", "separator", ["-1", "0"])),
    ("UNIQUE", "path", put(0, "independent", None)),
    ("UNIQUE", "shattering", put(0, "independent", [None])),
    ("LEAST-NORM", "twins", put(1, "coef", point(3, 1, denominator=2))),
    (
        "LEAST-NORM",
        "twins",
        put(1, {"coef": point(2, 0), "witness": {"least_norm": point(2, 0)}, "other": None}),
    ),
    ("LEAST-NORM", "twin path", put(2, "coef", point(2, 1))),
    ("OTHER", "twins", put(1, "other", point(2, 2, denominator=2))),
    ("START", "path", lambda records: records.pop(1)),
    ("ORDER", "path", lambda records: records.insert(2, records[2])),
    ("SEGMENT", "path", lambda records: records.pop(2)),
    ("SEGMENT", "path", put(1, "lambda1", "4")),
    ("BEND", "path", lambda records: records.insert(2, node("2", point(1, 0)))),
    ("BEND", "path", lambda records: records.insert(1, node("4", point(0, 0)))),
    ("COVER", "path", list.pop),
    ("COVER", "plain", list.pop),
    ("COVER", "plain", lambda records: records.append(records[1])),
    ("COVER", "shattering", list.pop),
    ("COVER", "shattering", lambda records: records.append(records[1])),
    ("FAMILY", "shattering", second_convention),
    ("PENALTY", "shattering", ridge_only),
    ("LOSS", "shattering", put(0, "instances", 0, "threshold", "0")),
    ("LOSS", "shattering", put(2, "above", "01")),
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates") / "certificate.jsonl"


def records_of(result, file):
    ep.certify(result, file)
    return read_records(file)


@pytest.mark.parametrize(("rule", "name", "edit"), CORRUPTIONS)
def test_a_corruption_is_rejected_by_its_rule(rule, name, edit, file):
    records = records_of(RESULTS[name](), file)
    assert rejecting_rule(file, records) is None
    edit(records)
    assert rejecting_rule(file, records) == rule


def test_a_coefficient_may_not_change_sign_inside_a_segment(file):
    records = records_of(ep.lasso_path(*ep.mairal_yu(2)), file)
    for kept in ([0, 1, 2, 5], [0, 1, 2, 4, 5], [0, 1, 2, 3, 5]):
        assert rejecting_rule(file, [records[i] for i in kept]) == "SEGMENT"


@settings(max_examples=60)
@given(problem=tie_rich(4, 5), data=st.data())
def test_true_results_are_accepted_and_stated_truly(problem, data, file):
    X, y = problem
    weights = st.lists(st.sampled_from([0, 1, "1/1009"]), min_size=len(X[0]), max_size=len(X[0]))
    keywords = {
        "lambda2": data.draw(st.sampled_from([0, 0, "1/3"])),
        "intercept": data.draw(st.booleans()),
        "standardize": data.draw(st.booleans()),
        "weights": data.draw(st.none() | weights),
        "convention": data.draw(st.sampled_from(list(CONVENTIONS))),
    }
    path = ep.lasso_path(X, y, stop=data.draw(st.sampled_from([0, "1/2"])), **keywords)
    ep.certify(path, file)
    assert f"exactly {len(path.knots)} knot" in proofs_check.check(file)
    for lambda1 in (*path.knots, 0, "1/7"):
        solution = ep.solve(X, y, lambda1, **keywords)
        ep.certify(solution, file)
        assert ("is the only minimiser" in proofs_check.check(file)) == solution.unique


def leaves(value, route=()):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*route, key))
    else:
        yield route, value


def test_every_field_of_a_shattering_line_is_checked(file):
    records = records_of(ep.shatter(3, elastic_net=True), file)
    for route, value in leaves(records[4]):
        changed = copy.deepcopy(records)
        put(4, *route, "1" if value is None else str(Fraction(value) + 1))(changed)
        file.write_text("\n".join(map(json.dumps, changed)))
        with pytest.raises((proofs_check.Rejected, proofs_check.Malformed), match="line 5"):
            proofs_check.check(file)
