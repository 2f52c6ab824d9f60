"""Hold-out selection of an l1 radius on a table, with exact or approximate inner fits."""

from dataclasses import dataclass, field
from fractions import Fraction

from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.reading import probability, whole_number
from exactpath.data.arrays import ArrayLike, Vector
from exactpath.data.dataset import as_dataset
from exactpath.holdout.bounds import (
    Bound,
    theorem_1,
    theorem_2_as_printed,
    theorem_2_repaired,
    theorem_3,
)
from exactpath.holdout.candidates import Candidates, as_candidates, split_rows
from exactpath.holdout.heuristics import (
    DEFAULT_GAMMA,
    inner_tolerance,
    refit_threshold,
    should_refit,
)
from exactpath.holdout.iterative import MAX_GRADIENTS, Solver
from exactpath.holdout.l1_balls import minimisers, rays
from exactpath.holdout.moments import Model, Moments, Ray
from exactpath.notation.display import Displayed
from exactpath.work import Progress

DEFAULT_DELTA = Fraction(1, 20)
DEFAULT_VALIDATION = Fraction(1, 4)


@dataclass(frozen=True, repr=False)
class _Selected(Displayed):
    radius: Fraction
    coef: Vector
    intercept: Fraction
    loss_bound: Fraction
    delta: Fraction
    names: tuple[str, ...] = field(repr=False)
    radii: Vector = field(repr=False)
    validation_losses: Vector = field(repr=False)
    training_rows: tuple[int, ...] = field(repr=False)
    validation_rows: tuple[int, ...] = field(repr=False)
    feature_bound: Fraction = field(repr=False)
    target_bound: Fraction = field(repr=False)
    bounds: dict[str, Bound] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Selection(_Selected):
    """The selected radius and the final model, which is the refitted one if ``refit``.

    A table does not reveal approximation risks, so each of ``bounds`` leaves out that of the
    selected ball: it bounds the model's risk minus the least risk in that ball.
    """

    refit: bool
    improvement: Fraction
    threshold: Interval
    split_model: Model = field(repr=False)
    refitted_model: Model = field(repr=False)


@dataclass(frozen=True, repr=False)
class ApproximateSelection(_Selected):
    """The selection among approximate fits, and the radius that exact fits select.

    For each radius, ``suboptimalities`` holds the true training risk above the exact optimum,
    ``gaps`` the solver's own bound on it, and ``gradients`` the solver's work.
    """

    tolerance: Fraction
    exact_radius: Fraction
    suboptimalities: Vector
    gaps: Vector = field(repr=False)
    gradients: tuple[int, ...] = field(repr=False)


def _first_least(losses: Vector) -> int:
    return min(range(len(losses)), key=losses.__getitem__)


class _Split:
    """What both procedures do: split the rows, and pick the best model on the held-out ones."""

    def __init__(self, balls: Candidates, validation: object, seed: int, delta: object) -> None:
        self.balls, self.delta = balls, probability(delta, "delta")
        self.rows = split_rows(balls.data.n_rows, validation, seed)
        self.train = balls.data.take(self.rows[0])
        self.held_out, self.whole = Moments(balls.data.take(self.rows[1])), Moments(balls.data)
        self.sizes = balls.sizes(len(self.rows[1]), self.delta)

    def exact_fits(self) -> tuple[list[Ray], int, Vector]:
        """Return the fits on the training rows, the index of the best, and the held-out losses."""
        fits = list(rays(self.train, self.balls.radii, self.balls.intercept))
        if self.balls.stated_loss_bound is not None:
            for ray in fits:
                for radius in ray.radii[0], ray.radii[-1]:  # each row's loss is convex on a ray
                    self.balls.check_losses(self.whole, ray.at(radius), radius)
        losses = tuple(loss for ray in fits for loss in self.held_out.risks_along(ray))
        return fits, _first_least(losses), losses

    def report(self, k: int, final: Model, losses: Vector, bounds: list[Bound]) -> _Selected:
        balls, model = self.balls, self.balls.unscaled(final)
        return _Selected(
            balls.radii[k],
            model.coef,
            model.intercept,
            balls.loss_bound,
            self.delta,
            balls.data.names,
            balls.radii,
            losses,
            *self.rows,
            balls.feature_bound,
            balls.target_bound,
            {bound.name: balls.judged(bound, balls.radii[k]) for bound in bounds},
        )


def select(
    X: ArrayLike,
    y: ArrayLike,
    radii: ArrayLike | None = None,
    *,
    validation: object = DEFAULT_VALIDATION,
    seed: int = 0,
    delta: object = DEFAULT_DELTA,
    intercept: bool = False,
    rescale: bool = False,
    feature_bound: object = None,
    target_bound: object = None,
    loss_bound: object = None,
) -> Selection:
    """Choose among the balls ``|b|_1 <= radius`` on held-out rows, and apply Heuristic 1.

    The loss is ``(y - f(x))^2 / 2``, every fit is exact, and a tie goes to the smallest radius.
    ``validation`` is the share of rows held out. ``feature_bound`` and ``target_bound`` bound
    ``|x_j|`` and ``|y|`` (with an intercept, half their ranges), and default to the data's own.
    ``loss_bound``, B, follows from them unless given. ``rescale`` divides each feature by its own
    bound first; coefficients still come back in the data's units. Without ``radii``, they are 0
    and eight doublings around ``target_bound / feature_bound``.

    >>> chosen = select([[1], [2], [3], [4]], [2, 4, 6, 8], radii=[1, 2, 3])
    >>> chosen.radius, chosen.coef, chosen.refit
    (Fraction(2, 1), (Fraction(2, 1),), False)
    """
    limits = feature_bound, target_bound, loss_bound
    balls = as_candidates(as_dataset(X, y), radii, intercept, rescale, *limits)
    return select_among(balls, validation, seed, delta)


def select_among(balls: Candidates, validation: object, seed: int, delta: object) -> Selection:
    """`select` for candidates that are already validated."""
    split = _Split(balls, validation, seed, delta)
    fits, k, losses = split.exact_fits()
    radius, n = balls.radii[k], balls.data.n_rows
    model = next(ray.at(radius) for ray in fits if radius <= ray.radii[-1])
    (refitted,) = minimisers(balls.data, [radius], balls.intercept)
    balls.check_losses(split.whole, refitted, radius)
    gain = split.whole.risk(model) - split.whole.risk(refitted)
    refit = should_refit(improvement=gain, n=n, **split.sizes)
    shared = split.sizes | balls.against(radius)
    bounds = [
        theorem_1(**shared),
        theorem_2_as_printed(improvement=gain, **shared),
        theorem_2_repaired(chosen_estimation=balls.estimation(radius), improvement=gain, **shared),
    ]
    return Selection(
        **vars(split.report(k, refitted if refit else model, losses, bounds)),
        refit=refit,
        improvement=gain,
        threshold=refit_threshold(n=n, **split.sizes),
        split_model=balls.unscaled(model),
        refitted_model=balls.unscaled(refitted),
    )


def select_approximately(
    X: ArrayLike,
    y: ArrayLike,
    radii: ArrayLike | None = None,
    *,
    gamma: object = DEFAULT_GAMMA,
    validation: object = DEFAULT_VALIDATION,
    seed: int = 0,
    delta: object = DEFAULT_DELTA,
    intercept: bool = False,
    rescale: bool = False,
    feature_bound: object = None,
    target_bound: object = None,
    loss_bound: object = None,
    max_gradients: int = MAX_GRADIENTS,
    progress: Progress | None = None,
) -> ApproximateSelection:
    """Like `select`, but each fit stops at Heuristic 3's tolerance, and none is refitted.

    A fit that needs more than ``max_gradients`` steps raises LimitError.

    >>> rough = select_approximately([[1], [2], [3], [4]], [2, 4, 6, 8], radii=[1, 2, 3])
    >>> max(rough.suboptimalities) <= rough.tolerance
    True
    """
    limits = feature_bound, target_bound, loss_bound
    balls = as_candidates(as_dataset(X, y), radii, intercept, rescale, *limits)
    return approximate_among(balls, validation, seed, delta, gamma, max_gradients, progress)


def approximate_among(
    balls: Candidates,
    validation: object,
    seed: int,
    delta: object,
    gamma: object,
    max_gradients: int = MAX_GRADIENTS,
    progress: Progress | None = None,
) -> ApproximateSelection:
    """`select_approximately` for candidates that are already validated."""
    budget = whole_number(max_gradients, "max_gradients")
    split = _Split(balls, validation, seed, delta)
    tolerance, train = inner_tolerance(gamma=gamma, **split.sizes), Moments(split.train)
    solver, runs = Solver(split.train, balls.intercept), []
    for radius in balls.radii:
        runs.append(solver.descend(radius, tolerance, budget))
        balls.check_losses(split.whole, runs[-1].model, radius)
        if progress:
            progress(len(runs), len(balls.radii))
    models = [run.model for run in runs]
    losses = tuple(map(split.held_out.risk, models))
    k, (fits, exact_k, _) = _first_least(losses), split.exact_fits()
    bound = theorem_3(tolerance=tolerance, **split.sizes, **balls.against(balls.radii[k]))
    pairs = zip(models, (risk for ray in fits for risk in train.risks_along(ray)), strict=True)
    return ApproximateSelection(
        **vars(split.report(k, models[k], losses, [bound])),
        tolerance=tolerance,
        exact_radius=balls.radii[exact_k],
        suboptimalities=tuple(train.risk(rough) - least for rough, least in pairs),
        gaps=tuple(run.gap for run in runs),
        gradients=tuple(run.gradients for run in runs),
    )
