"""How an approximate path's error falls with its step: Theorem 4.1 and Lemma 4.2."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactpath.arithmetic.balls import precision, to_ball
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import ZERO
from exactpath.arithmetic.reading import positive
from exactpath.data.arrays import ArrayLike, Vector, as_list
from exactpath.data.dataset import Dataset
from exactpath.errors import InputError
from exactpath.logistic import validation
from exactpath.logistic.algorithms import as_form
from exactpath.logistic.design import Design, as_labelled, as_penalty, as_validation
from exactpath.logistic.grid import Grid, as_grid
from exactpath.logistic.objective import Objective
from exactpath.logistic.path import ApproximatePath, path_of
from exactpath.logistic.proof import Proof
from exactpath.logistic.refine import enclose
from exactpath.logistic.rounding import above, as_digits, below, bits_for, rounded_up
from exactpath.notation.display import Displayed
from exactpath.work import Progress

MAX_RUNGS = 40


@dataclass(frozen=True, repr=False)
class Rung(Displayed):
    """The errors of the path with one step, in the coefficients (Euclidean) and in the loss.

    ``sampled_error`` and ``sampled_loss_error`` enclose the largest error at ``n_points``
    strengths, and say nothing of the others; the first peaks at ``worst_strength``.
    ``proved_error`` and ``proved_loss_error`` bound the error at every strength, and are None for
    l1. Errors in the loss are None without validation data.
    """

    step: Fraction
    n_cells: int
    n_points: int
    worst_strength: Fraction
    sampled_error: Interval
    sampled_loss_error: Interval | None
    proved_error: Fraction | None
    proved_loss_error: Fraction | None


@dataclass(frozen=True, repr=False)
class ErrorStudy(Displayed):
    """A rung for each step, and the slopes of log sampled error against log step.

    The orders are least-squares estimates, not proofs. One is None with fewer than three rungs,
    or if an error is 0 or too loosely enclosed, as where l1 has many minimisers.
    """

    penalty: str
    form: str
    low: Fraction
    high: Fraction
    order: float | None
    loss_order: float | None
    rungs: tuple[Rung, ...]


def _distance(point: Vector, box: Sequence[Interval], bits: int) -> Interval:
    """Return the least and the greatest distance from the point to the box."""
    near = far = ZERO
    for b, side in zip(point, box, strict=True):
        near += max(ZERO, side.lower - b, b - side.upper) ** 2
        far += max(b - side.lower, side.upper - b) ** 2
    with precision(bits):
        return Interval(below(to_ball(near).sqrt(), bits), above(to_ball(far).sqrt(), bits))


def _difference(a: Interval, b: Interval) -> Interval:
    least = max(ZERO, a.lower - b.upper, b.lower - a.upper)
    return Interval(least, max(a.upper - b.lower, b.upper - a.lower))


def _largest(errors: Sequence[Interval]) -> Interval:
    return Interval(max(e.lower for e in errors), max(e.upper for e in errors))


def _order(steps: Sequence[Fraction], errors: Sequence[Interval | None]) -> float | None:
    sizes = [e.upper for e in errors if e is not None and 100 * e.width < e.lower]
    if len(sizes) < max(3, len(steps)):
        return None
    logs = ([math.log(v.numerator) - math.log(v.denominator) for v in a] for a in (steps, sizes))
    x, y = logs
    return statistics.linear_regression(x, y).slope if len(set(x)) > 1 else None


def _samples(grid: Grid) -> list[Fraction]:
    """Return the middle and the top of each step of the grid."""
    pairs = zip(grid.nodes, grid.nodes[1:], strict=False)
    return [strength for lower, upper in pairs for strength in ((lower + upper) / 2, upper)]


class _Truth:
    """Enclosures of the true path, kept because the rungs of a ladder share many strengths."""

    def __init__(self, design: Design, held_out: Dataset | None, penalty: str, digits: int) -> None:
        self.design, self.held_out, self.penalty, self.digits = design, held_out, penalty, digits
        self.bits = bits_for(digits) + design.guard_bits()
        self._known: dict[Fraction, tuple[Proof, Interval | None]] = {}

    def errors(self, strength: Fraction, point: Vector) -> tuple[Interval, Interval | None]:
        """Return the point's error, and that of its validation loss."""
        if strength not in self._known:
            proof = enclose(Objective(self.design, self.penalty, strength), self.digits)
            margins = self.held_out and validation.margin_ranges(proof, self.held_out)
            loss = validation.logistic_loss(margins, self.bits) if margins else None
            self._known[strength] = proof, loss
        proof, loss = self._known[strength]
        if loss and self.held_out:
            loss = _difference(loss, validation.point_loss(self.held_out, point, self.bits))
        return _distance(point, proof.coef, self.bits), loss

    def proved(self, path: ApproximatePath) -> tuple[Fraction | None, Fraction | None]:
        """Return bounds on both errors that hold at every strength, where there are any."""
        bound = max(path.error_bounds()) if self.penalty == "l2" else None
        if bound is None or self.held_out is None:
            return bound, None
        with precision(self.bits):  # each row's loss is 1-Lipschitz in its margin
            norms = Design(self.held_out).row_norms
            factor = above(sum(norms[1:], norms[0]) / len(norms), self.bits)
        return bound, rounded_up(bound * factor, 4)


def study_of(
    train: Dataset,
    held_out: Dataset | None,
    strengths: object,
    steps: ArrayLike,
    penalty: str,
    form: str | None,
    relative: bool,
    digits: int,
    progress: Progress | None,
) -> ErrorStudy:
    """Return the study for datasets that are already validated."""
    form, digits = as_form(form, as_penalty(penalty)), as_digits(digits)
    widths = sorted({positive(step, "each step") for step in as_list(steps, "steps")}, reverse=True)
    if not 0 < len(widths) <= MAX_RUNGS:
        raise InputError(f"steps has {len(widths):,} different values; give from 1 to {MAX_RUNGS}")
    grids = [as_grid(strengths, width, relative, train.n_features) for width in widths]
    truth, rungs = _Truth(Design(train), held_out, penalty, digits), []
    done, total = 0, 2 * sum(grid.n_cells for grid in grids)
    for grid in grids:
        path, errors, losses = path_of(truth.design, grid, penalty, form, digits), {}, []
        for strength in _samples(grid):
            errors[strength], loss = truth.errors(strength, path.at(strength))
            losses += [loss] if loss else []
            done += 1
            if progress:
                progress(done, total)
        _, worst = max((error.lower, strength) for strength, error in errors.items())
        sampled = _largest([*errors.values()]), _largest(losses) if losses else None
        counts = len(path.cells), len(errors)
        rungs.append(Rung(grid.step, *counts, worst, *sampled, *truth.proved(path)))
    order = _order(widths, [rung.sampled_error for rung in rungs])
    loss_order = _order(widths, [rung.sampled_loss_error for rung in rungs])
    return ErrorStudy(penalty, form, path.low, path.high, order, loss_order, tuple(rungs))


def error_study(
    X: ArrayLike,
    y: ArrayLike,
    strengths: object,
    steps: ArrayLike,
    penalty: str = "l2",
    *,
    form: str | None = None,
    X_val: ArrayLike | None = None,
    y_val: ArrayLike | None = None,
    relative: bool = False,
    digits: int = 20,
    progress: Progress | None = None,
) -> ErrorStudy:
    """Measure `approximate_path` against `solve`, for each of the ``steps``.

    Errors are certified at the middle and the top of every step of the grid. For l2 they are also
    bounded at every strength. With ``X_val`` and ``y_val`` the validation loss is studied too.

    >>> steps = ["1/32", "1/64", "1/128"]
    >>> round(error_study([[1]], [1], (1, 2), steps, form="printed").order)
    1
    """
    if (X_val is None) != (y_val is None):
        raise InputError("give both X_val and y_val, or neither")
    train = as_labelled(X, y)
    held_out = None if X_val is None else as_validation(X_val, y_val, train.n_features)
    return study_of(train, held_out, strengths, steps, penalty, form, relative, digits, progress)
