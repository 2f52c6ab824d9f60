"""Small laboratories in which the bounds are not vacuous, and a control in which they fail."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from exactpath.holdout.failure import (
    Failure,
    estimate_failure_probabilities,
    failure_probabilities,
)
from exactpath.holdout.laboratory import Laboratory, finite_laboratory, l1_laboratory
from exactpath.holdout.synthetic import classification, regression
from exactpath.notation.display import Displayed
from exactpath.work import Progress


@dataclass(frozen=True, repr=False)
class Case(Displayed):
    """A laboratory with sample sizes. ``draws`` is None where every sample is enumerated.

    A ``control`` breaks a hypothesis on purpose, to show that the check can fail.
    """

    name: str
    description: str
    n: int
    n_val: int
    delta: Fraction
    draws: int | None
    control: bool
    _build: Callable[[], Laboratory]

    def laboratory(self) -> Laboratory:
        """Return the distribution with its classes."""
        return self._build()

    def check(self, *, seed: int = 0, progress: Progress | None = None) -> dict[str, Failure]:
        """Return how often each bound fails, by the bound's name."""
        lab, n, n_val, delta = self._build(), self.n, self.n_val, self.delta
        if self.draws is None:
            return failure_probabilities(lab, n=n, n_val=n_val, delta=delta, progress=progress)
        return estimate_failure_probabilities(
            lab, n=n, n_val=n_val, delta=delta, draws=self.draws, seed=seed, progress=progress
        )


def _constants() -> Laboratory:
    classes = [[[0, 0]], [[1, 1]]]
    return finite_laboratory([[0], [0]], [0, 1], classes, probabilities=["0.05", "0.95"])


def _one_feature() -> Laboratory:
    return l1_laboratory([[1], [1]], [-1, 1], ["1/2", 1], probabilities=["0.01", "0.99"])


def _false_estimation() -> Laboratory:
    classes, chances = [[[0, 0], [1, 1]]], ["0.4", "0.6"]
    return finite_laboratory(
        [[0], [0]], [0, 1], classes, probabilities=chances, estimation=[lambda n, delta: 0]
    )


_HALF, _QUARTER, _TWENTIETH = Fraction(1, 2), Fraction(1, 4), Fraction(1, 20)

_CASES = (
    Case("constants", "two constant classifiers", 120, 40, _HALF, None, False, _constants),
    Case("one-feature", "two l1 balls on one feature", 330, 25, _HALF, None, False, _one_feature),
    Case("bins", "four classes of histograms", 4000, 1000, _TWENTIETH, 120, False, classification),
    Case("signs", "six l1 balls, six features", 20_000, 5000, _TWENTIETH, 120, False, regression),
    Case(
        "false-delta", "Delta wrongly set to 0", 401, 400, _QUARTER, None, True, _false_estimation
    ),
)


def laboratory_cases() -> tuple[Case, ...]:
    """Return the cases that ``exactpath holdout laboratory`` checks; none is run yet.

    >>> [case.name for case in laboratory_cases() if case.control]
    ['false-delta']
    """
    return _CASES
