"""Audits every installed peer on each kind of input, and prints Markdown.

Run ``python -m benchmarks.peers.scorecard [CASES]``, with CASES of each kind (default 100).
"""

import importlib
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from benchmarks.peers import glmnet
from exactpath import testing
from exactpath.testing import Case

SIZES = {"min_rows": 2, "min_features": 2}  # glmnet accepts nothing smaller
TOLERANCE, PASSES = 1e-12, 100_000
WORKING_SETS = {"tol": TOLERANCE, "max_iter": 50, "max_epochs": PASSES // 50}

# The column's title, the package, the estimator, and its settings.
ESTIMATORS = [
    ("`LassoLars`", "scikit-learn", "sklearn.linear_model.LassoLars", {}),
    (
        "`Lasso`",
        "scikit-learn",
        "sklearn.linear_model.Lasso",
        {"tol": TOLERANCE, "max_iter": PASSES},
    ),
    ("celer", "celer", "celer.Lasso", WORKING_SETS),
    ("skglm", "skglm", "skglm.Lasso", WORKING_SETS),
]


def outcome(passed: bool, warned: bool) -> str:
    return "passed" if passed else "warned" if warned else "silent"


def estimator_outcomes(
    make: Callable[..., Any], settings: dict[str, Any], cases: Sequence[Case]
) -> Iterator[str]:
    for case in cases:
        X, y, lambda1 = case.arrays()
        estimator = make(alpha=lambda1 / len(y), fit_intercept=False, **settings)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                estimator.fit(X, y)
            except Exception:
                yield "raised"
                continue
        yield outcome(testing.audit_estimator(case.X, case.y, estimator).passed, bool(caught))


def path_outcomes(cases: Sequence[Case]) -> Iterator[str]:
    from sklearn.linear_model import lars_path

    for case in cases:
        X, y, _ = case.arrays()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                alphas, _, coefs = lars_path(X, y, method="lasso")
            except Exception:
                yield "raised"
                continue
        result = testing.audit_path(X, y, coefs.T, alphas, convention="mean")
        yield outcome(result.passed, bool(caught))


def glmnet_outcomes(cases: Sequence[Case]) -> tuple[str, list[str]]:
    settings = {"intercept": False, "standardize": False, "thresh": TOLERANCE**2, "maxit": PASSES}
    lambdas = [float(case.lambda1) / len(case.y) for case in cases]
    pairs = list(zip(cases, lambdas, strict=True))
    release, fits = glmnet.fit([glmnet.job(c.X, c.y, {"lambda": v, **settings}) for c, v in pairs])
    outcomes = []
    for (case, value), fit in zip(pairs, fits, strict=True):
        if "error" in fit:
            outcomes.append("raised")
            continue
        model = testing.from_glmnet(case.y, value, intercept=False, standardize=False)
        result = testing.audit(case.X, case.y, fit["coef"][1:], **model)
        constant = any(column[0] and len(set(column)) == 1 for column in zip(*case.X, strict=True))
        outcomes.append(
            "constant" if constant and not result else outcome(result.passed, fit["warned"])
        )
    return release, outcomes


def cell(outcomes: Sequence[str]) -> str:
    counts = Counter(outcomes)
    names = ("silent", "warned", "raised", "constant")
    return ", ".join(f"{counts[name]} {name}" for name in names if counts[name]) or "0"


def main(count: int = 100) -> None:
    records = testing.corpus(count * len(testing.KINDS), **SIZES)["cases"]
    cases = [Case(record["X"], record["y"], record["lambda1"]) for record in records]
    columns, versions = {}, {"NumPy": version("numpy")}
    if find_spec("sklearn"):
        columns["`lars_path`"] = list(path_outcomes(cases))
    for title, package, path, settings in ESTIMATORS:
        module, _, name = path.rpartition(".")
        if not find_spec(module.partition(".")[0]):
            print(f"{package} is not installed", file=sys.stderr)
            continue
        print(f"auditing {path}", file=sys.stderr)
        make = getattr(importlib.import_module(module), name)
        columns[title] = list(estimator_outcomes(make, settings, cases))
        versions[package] = version(package)
    if glmnet.is_installed():
        versions["glmnet"], columns["glmnet"] = glmnet_outcomes(cases)
    else:
        print("R's glmnet and jsonlite are not installed", file=sys.stderr)
    print(f"Failures in {count:,} cases of each kind.\n")
    print(f"| Kind | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for k, kind in enumerate(testing.KINDS):  # the kinds take turns in a corpus
        cells = (cell(outcomes[k :: len(testing.KINDS)]) for outcomes in columns.values())
        print(f"| `{kind}` | {' | '.join(cells)} |")
    listed = ", ".join(f"{name} {release}" for name, release in versions.items())
    print(f"\nPython {sys.version.split()[0]}, {listed}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
