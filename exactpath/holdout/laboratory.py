"""A distribution of finite support with candidate classes, where every risk is a rational."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactpath.data.arrays import ArrayLike, Vector, as_list
from exactpath.data.dataset import as_dataset
from exactpath.errors import InputError
from exactpath.holdout.bounds import Estimation
from exactpath.holdout.distribution import Distribution, as_distribution
from exactpath.holdout.families import Balls, Family, FiniteClasses
from exactpath.notation.display import Displayed


@dataclass(frozen=True, repr=False)
class Laboratory(Displayed):
    """The Bayes risk, each class's approximation risk, and the least valid B.

    No model in any class has an excess risk above ``worst_excess_risk``, so a bound at or above
    it cannot fail.
    """

    bayes_risk: Fraction
    approximation_risks: Vector
    loss_bound: Fraction
    worst_excess_risk: Fraction
    _distribution: Distribution
    _family: Family
    _estimation: tuple[Estimation, ...]

    def risk(self, model: Any) -> Fraction:
        """Return the true risk of coefficients (l1 balls) or of a function (finite classes)."""
        return self._family.risk_on(self._distribution.weights)(self._family.model(model))

    def excess_risk(self, model: Any) -> Fraction:
        """Return the true risk minus the Bayes risk."""
        return self.risk(model) - self.bayes_risk


def laboratory_of(
    distribution: Distribution, family: Family, bayes: Fraction, estimation: object = None
) -> Laboratory:
    """Return the laboratory of a distribution and classes that are already validated."""
    deltas = family.estimation if estimation is None else as_list(estimation, "estimation")
    if len(deltas) != len(family.estimation) or not all(map(callable, deltas)):
        raise InputError(
            f"estimation needs a function Delta(n, delta) for each of {len(family.estimation)} "
            "distinct classes"
        )
    truth = family.risk_on(distribution.weights)
    risks = tuple(truth(best) - bayes for best in family.fit(distribution.weights))
    worst = family.worst_risk - bayes
    return Laboratory(bayes, risks, family.loss_bound, worst, distribution, family, tuple(deltas))


def l1_laboratory(
    X: ArrayLike,
    y: ArrayLike,
    radii: ArrayLike,
    *,
    probabilities: ArrayLike | None = None,
    estimation: ArrayLike | None = None,
) -> Laboratory:
    """Return the laboratory of the balls ``|b|_1 <= radius`` and the loss ``(y - x . b)^2 / 2``.

    The rows are the support, equally likely by default. Classes are in ascending order of radius.
    ``estimation`` replaces `l1_ball_estimation` by a function ``Delta(n, delta)`` for each.

    >>> l1_laboratory([[1], [1]], [0, 2], radii=["1/2", 1])
    Laboratory(bayes_risk=0.5, approximation_risks=(0.125, 0), loss_bound=4.5, worst_excess_risk=2)
    """
    distribution = as_distribution(as_dataset(X, y), probabilities)
    bayes = distribution.bayes_risk("squared")
    return laboratory_of(distribution, Balls(distribution, radii), bayes, estimation)


def finite_laboratory(
    X: ArrayLike,
    y: ArrayLike,
    classes: ArrayLike,
    *,
    probabilities: ArrayLike | None = None,
    loss: str = "zero-one",
    estimation: ArrayLike | None = None,
) -> Laboratory:
    """Return the laboratory of finite classes, under the loss "zero-one" or "squared".

    A class is a list of functions; a function takes a row of X, or is the list of its predictions
    on all rows. Where several functions are acceptable fits, the one of highest true risk is
    taken, so that the theorems are tested at their weakest. The keywords are `l1_laboratory`'s.

    >>> lab = finite_laboratory([[0], [0]], [0, 1], [[[0, 0]]], probabilities=["0.1", "0.9"])
    >>> lab.bayes_risk, lab.excess_risk(lambda x: 0)
    (Fraction(1, 10), Fraction(4, 5))
    """
    distribution = as_distribution(as_dataset(X, y), probabilities)
    bayes = distribution.bayes_risk(loss)
    family = FiniteClasses(distribution, classes, loss)
    return laboratory_of(distribution, family, bayes, estimation)
