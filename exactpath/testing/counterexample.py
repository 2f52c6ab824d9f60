"""The search for the smallest input on which a solver is wrong."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exactpath.arithmetic.reading import non_negative, shown, whole_number
from exactpath.data.arrays import Rows, Vector
from exactpath.errors import InputError
from exactpath.notation.display import Displayed
from exactpath.notation.numbers import counted
from exactpath.testing.case import Case
from exactpath.testing.designs import ILL_CONDITIONED, shapes_by_kind
from exactpath.testing.optimality import as_tolerance
from exactpath.testing.placement import ALL_PLACES
from exactpath.testing.shrinking import search_failure
from exactpath.testing.simplifying import simplified
from exactpath.testing.source import literal
from exactpath.testing.strategies import cases, problems
from exactpath.testing.vector_audit import Audit, audit
from exactpath.work import Progress

Solver: TypeAlias = Callable[[Any, Any, float], Any]


@dataclass(frozen=True, repr=False)
class Counterexample(Displayed):
    """An input on which a solver fails, in numbers that doubles hold exactly.

    Either ``audit`` is the failed audit or ``error`` is what the solver raised. ``warnings`` are
    those that it gave on this input. ``tried`` counts the inputs up to the first failure.
    """

    X: Rows
    y: Vector
    lambda1: Fraction
    tried: int
    audit: Audit | None
    error: Exception | None
    warnings: tuple[str, ...]
    regression_test: str

    def explain(self) -> str:
        """Return the finding in words, and then the regression test."""
        lines = [f"Found after {counted(self.tried, 'input')}."]
        if self.audit is not None:
            lines.append(self.audit.explain())
        else:
            lines.append(f"The solver raised {type(self.error).__name__}: {self.error}")
        lines += [f"  the solver warned: {text}" for text in self.warnings]
        return "\n".join([*lines, "", self.regression_test])

    def _summary(self) -> dict[str, object]:
        return {"X": self.X, "y": self.y, "lambda1": self.lambda1, "tried": self.tried}


class _Trials:
    """Runs the solver, and keeps what it did on each input where it failed."""

    def __init__(self, solver: Solver, keywords: dict[str, Fraction]) -> None:
        self.solver, self.keywords = solver, keywords
        self.failures: dict[Case, tuple[Audit | None, Exception | None, tuple[str, ...]]] = {}

    def passes(self, case: Case) -> bool:
        if case in self.failures:  # a random solver need not fail again
            return False
        result, error, arrays = None, None, case.arrays()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                coef = self.solver(*arrays)
            except Exception as raised:
                error = raised
        if error is None:
            model: dict[str, Any] = self.keywords
            if result := audit(case.X, case.y, coef, case.lambda1, **model):
                return True
        self.failures[case] = result, error, tuple(dict.fromkeys(str(w.message) for w in caught))
        return False


def _stages(kinds: Sequence[str], budget: int) -> Iterator[tuple[Sequence[str], int]]:
    """Ill-conditioned data comes last: a failure on tame data says more, and shrinks further."""
    hard = [kind for kind in kinds if kind in ILL_CONDITIONED]
    share = budget * len(hard) // len(kinds)
    stages = ([kind for kind in kinds if kind not in hard], budget - share), (hard, share)
    return (stage for stage in stages if stage[1])


def find_counterexample(
    solver: Solver,
    *,
    seed: int = 0,
    max_examples: int = 1000,
    kinds: str | Sequence[str] = (),
    lambda2: object = 0,
    tolerance: object = None,
    min_rows: int = 1,
    max_rows: int = 6,
    min_features: int = 1,
    max_features: int = 4,
    progress: Progress | None = None,
) -> Counterexample | None:
    """Return the smallest input found on which the solver fails its `audit` or raises, or None.

    ``solver(X, y, lambda1)`` gets new arrays of doubles and a positive float. It returns the
    coefficients for ``|y - X b|^2 / 2 + lambda1 |b|_1 + (lambda2 / 2) |b|^2``. The inputs are
    `cases` of the given kinds, or of all. None means that up to ``max_examples`` of them passed,
    which proves nothing about others; `assert_solver` and ``progress`` tell how many.

    >>> find_counterexample(lambda X, y, lambda1: X.T @ y * 0)
    Counterexample(X=((1,),), y=(1,), lambda1=0.5, tried=...)
    """
    if not callable(solver):
        raise InputError(f"solver must be a function of X, y and lambda1, not {shown(solver)}")
    budget, ridge = whole_number(max_examples, "max_examples"), non_negative(lambda2, "lambda2")
    named = (kinds,) if isinstance(kinds, str) else tuple(kinds)
    sizes: dict[str, Any] = {"min_rows": min_rows, "max_rows": max_rows}
    sizes |= {"min_features": min_features, "max_features": max_features}
    problems(*named, **sizes)  # validates them
    keywords = {"lambda2": ridge} if ridge else {}
    if tolerance is not None:
        keywords["tolerance"] = as_tolerance(tolerance, None).relative
    trials, tried = _Trials(solver, keywords), 0

    def report(done: int, _: int | None) -> None:
        if progress:
            progress(tried + done, budget)

    fitting = list(shapes_by_kind(named, (min_rows, max_rows), (min_features, max_features)))
    for stage, share in _stages(fitting, budget):
        strategy = cases(*stage, lambda2=ridge, places=ALL_PLACES, floats=True, **sizes)
        search = search_failure(
            strategy, trials.passes, seed=seed, max_examples=share, progress=report
        )
        tried += search.tried
        if (case := search.value) is not None:
            if not named:  # editing the data freely could leave the kinds that were asked for
                case = simplified(case, trials.passes, min_rows, min_features)
            test = _regression_test(solver, case, keywords)
            return Counterexample(case.X, case.y, case.lambda1, tried, *trials.failures[case], test)
    return None


def assert_solver(solver: Solver, **search: Any) -> int:
    """Require that `find_counterexample`, with the same arguments, finds nothing.

    Return how many inputs passed. A failure's message ends with the regression test.

    >>> assert_solver(lambda X, y, lambda1: [0], kinds="zero", max_features=1, max_examples=9)
    9
    """
    __tracebackhide__ = True
    tried, shown_progress = 0, search.pop("progress", None)

    def count(done: int, total: int | None) -> None:
        nonlocal tried
        tried = done
        if shown_progress:
            shown_progress(done, total)

    if found := find_counterexample(solver, progress=count, **search):
        raise AssertionError(found.explain()) from found.error
    return tried


def _regression_test(solver: Solver, case: Case, keywords: dict[str, Fraction]) -> str:
    name = str(getattr(solver, "__name__", ""))
    if not name.isidentifier() or name in ("X", "y", "lambda1", "coef"):
        name = "solver"
    X, y, lambda1 = case.arrays()
    extra = "".join(f", {key}={literal(value)}" for key, value in keywords.items())
    return (
        f"def test_{name.strip('_')}_regression():\n"
        "    import numpy as np\n"
        "    from exactpath.testing import assert_optimal\n\n"
        f"    X = np.array({X.tolist()})\n"
        f"    y = np.array({y.tolist()})\n"
        f"    lambda1 = {lambda1!r}\n"
        f"    coef = {name}(X.copy(), y.copy(), lambda1)\n"
        f"    assert_optimal(X, y, coef, lambda1{extra})\n"
    )
