"""Intervals that are proven to hold the minimiser of a penalised logistic loss."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar

from exactpath.arithmetic.balls import precision
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import ZERO
from exactpath.arithmetic.reading import positive
from exactpath.data.arrays import ArrayLike, Vector
from exactpath.data.dataset import Dataset
from exactpath.logistic import validation
from exactpath.logistic.design import Design, as_labelled, as_penalty, as_validation
from exactpath.logistic.objective import Objective
from exactpath.logistic.proof import Proof
from exactpath.logistic.refine import are_narrow, enclose, has_twins, sign_of
from exactpath.logistic.rounding import around, as_digits, bits_for
from exactpath.notation.display import Displayed


@dataclass(frozen=True, repr=False)
class Enclosure(Displayed):
    """What is proved about the minimisers. Every minimiser lies in ``coef``, whatever the status.

    ``status`` is one of:

    - ``"proved"``: one minimiser, enclosed to ``digits``; for l1, with its exact support.
    - ``"knot"``: the same, but the strength is at or very near an l1 knot, so a sign is undecided.
    - ``"dependent"``: the columns that may be active are dependent, and their intervals are wide.
    - ``"gap"``: only the duality gap, with the zeros that it implies; other intervals are wide.

    ``pattern`` holds each coefficient's sign, or None where that is undecided, and ``unique`` is
    None where it is. ``objective`` encloses the least value, and the rational point ``centre``
    comes within ``objective_gap`` of it.
    """

    _certificate: ClassVar[str] = "logistic"

    penalty: str
    strength: Fraction
    status: str
    coef: tuple[Interval, ...]
    pattern: tuple[int | None, ...] = field(repr=False)
    unique: bool | None
    objective: Interval
    centre: Vector = field(repr=False)
    objective_gap: Fraction = field(repr=False)
    digits: int = field(repr=False)
    _data: Dataset
    _proof: Proof

    @property
    def undecided(self) -> tuple[int, ...]:
        """The features whose sign is not proved to be the same in every minimiser."""
        return tuple(j for j, s in enumerate(self.pattern) if s is None)

    @property
    def support(self) -> tuple[int, ...] | None:
        """The non-zero features, all others being exactly 0; None if any is undecided."""
        return None if self.undecided else tuple(j for j, s in enumerate(self.pattern) if s)

    def margins(self, X_val: ArrayLike, y_val: ArrayLike) -> tuple[Interval, ...]:
        """Return an enclosure of ``y_i x_i . b`` for each row, over all minimisers b."""
        return tuple(validation.margin_ranges(self._proof, self._rows(X_val, y_val)))

    def validation_loss(self, X_val: ArrayLike, y_val: ArrayLike) -> Interval:
        """Return an enclosure of the mean of ``ln(1 + exp(-y_i x_i . b))``."""
        return self._loss(self._rows(X_val, y_val))

    def zero_one_loss(self, X_val: ArrayLike, y_val: ArrayLike) -> Interval:
        """Return an enclosure of the share of rows with ``y_i x_i . b <= 0``.

        It is a single number unless a margin cannot be told from 0.
        """
        return self._zero_one(self._rows(X_val, y_val))

    def _rows(self, X_val: ArrayLike, y_val: ArrayLike) -> Dataset:
        return as_validation(X_val, y_val, len(self.coef))

    def _loss(self, data: Dataset) -> Interval:
        bits = bits_for(self.digits) + 8
        return self._measure(data, lambda margins: validation.logistic_loss(margins, bits))

    def _zero_one(self, data: Dataset) -> Interval:
        return self._measure(data, validation.zero_one_loss, Fraction(0))

    def _measure(
        self,
        data: Dataset,
        loss: Callable[[list[Interval]], Interval],
        width: Fraction | None = None,
    ) -> Interval:
        """Return a loss, from a second and finer enclosure if the first leaves it too wide."""
        value = loss(validation.margin_ranges(self._proof, data))
        if value.width <= (Fraction(1, 10**self.digits) if width is None else width):
            return value
        objective = Objective(Design(self._data), self.penalty, self.strength)
        digits = 2 * self.digits + 100 + Design(data).guard_bits() // 6
        return loss(validation.margin_ranges(enclose(objective, digits, self.centre), data))


def _status(proof: Proof, penalty: str, digits: int) -> str:
    if penalty == "l2" or not proof.residual:
        return "proved"
    if proof.curvature and proof.curvature.dependent:
        return "dependent"
    if proof.curvature is None:
        return "gap"
    if None in map(sign_of, proof.coef):
        return "knot" if max(b.width for b in proof.coef) * 10**digits <= 1 else "gap"
    return "proved" if are_narrow(proof.coef, digits) else "gap"


def enclosure_of(design: Design, strength: Fraction, penalty: str, digits: int) -> Enclosure:
    """Return the enclosure for arguments that are already validated."""
    objective = Objective(design, penalty, strength)
    proof = enclose(objective, digits)
    status = _status(proof, penalty, digits)
    bits = bits_for(digits) + design.guard_bits(strength)
    with precision(bits + 16):
        value = around(objective.value(proof.centre), bits)
    return Enclosure(
        penalty,
        strength,
        status,
        proof.coef,
        tuple(map(sign_of, proof.coef)),
        True if status in ("proved", "knot") else False if has_twins(proof) else None,
        Interval(max(ZERO, value.lower - proof.gap), value.upper),
        proof.centre,
        proof.gap,
        digits,
        design.data,
        proof,
    )


def solve(
    X: ArrayLike, y: ArrayLike, strength: object, penalty: str = "l2", digits: int = 30
) -> Enclosure:
    """Enclose the minimiser of ``mean ln(1 + exp(-y_i x_i . b)) + strength P(b)``.

    P is ``|b|^2`` for ``"l2"`` and ``|b|_1`` for ``"l1"``; the labels are -1 and 1. Each interval
    is at most ``10^-digits`` wide, and that share of the largest coefficient if this is under 1.
    For l1, knots and dependent columns give a weaker statement: see `Enclosure`.

    >>> fit = solve([[1]], [1], "1/3", penalty="l1")  # ln 2
    >>> fit.coef, fit.support
    ((Interval[0.693147180559, 0.69314718056],), (0,))
    """
    arguments = positive(strength, "strength"), as_penalty(penalty), as_digits(digits)
    return enclosure_of(Design(as_labelled(X, y)), *arguments)
