"""An exact oracle for floating-point LASSO solvers: audits, strategies and a search for bugs.

The strategies and the search load Hypothesis on first use; the audits never do.
"""

import importlib
from typing import TYPE_CHECKING, Any

from exactpath.testing.adapters import audit_estimator, from_estimator, from_glmnet
from exactpath.testing.assertions import assert_optimal, assert_path
from exactpath.testing.case import Case
from exactpath.testing.designs import KINDS
from exactpath.testing.export import corpus, write_corpus
from exactpath.testing.optimality import Violation
from exactpath.testing.path_audit import PathAudit, audit_path
from exactpath.testing.stored import SolvedCase, read_corpus
from exactpath.testing.vector_audit import Audit, audit

if TYPE_CHECKING:
    from exactpath.testing.counterexample import Counterexample, assert_solver, find_counterexample
    from exactpath.testing.strategies import cases, instances, penalties, problems

__all__ = [
    "KINDS",
    "Audit",
    "Case",
    "Counterexample",
    "PathAudit",
    "SolvedCase",
    "Violation",
    "assert_optimal",
    "assert_path",
    "assert_solver",
    "audit",
    "audit_estimator",
    "audit_path",
    "cases",
    "corpus",
    "find_counterexample",
    "from_estimator",
    "from_glmnet",
    "instances",
    "penalties",
    "problems",
    "read_corpus",
    "write_corpus",
]

_LAZY = {
    **dict.fromkeys(("Counterexample", "assert_solver", "find_counterexample"), "counterexample"),
    **dict.fromkeys(("cases", "instances", "penalties", "problems"), "strategies"),
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
