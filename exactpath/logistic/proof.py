"""The proof that every minimiser lies near a point: see docs/certificates/logistic.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb_mat, fmpz_mat

from exactpath.arithmetic.balls import to_ball
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import ZERO, decimal_exponent
from exactpath.data.arrays import Rows, Vector
from exactpath.logistic.design import Design, Expansion, norm_bound
from exactpath.logistic.objective import Objective
from exactpath.logistic.rounding import above, on_grid, outward, rounded_up

KAPPA_ABOVE = Fraction(7, 25)
"""Above ``max z / (1 + exp z)``, which bounds ``strength |b|_1`` at every l1 minimiser."""

Box = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Curvature:
    """Witnesses that an l1 minimiser's reduced coordinates are within ``radius`` of the centre's.

    Column ``dependent[k]`` is the sum of ``relations[k][i]`` times column ``basis[i]``, and a
    minimiser is 0 on all other columns. ``inverse`` is roughly that of the Hessian on the basis.
    """

    basis: tuple[int, ...]
    dependent: tuple[int, ...]
    relations: Rows
    inverse: Rows
    radius: Fraction

    def terms(self, i: int) -> dict[int, Fraction]:
        """Return the features, with their factors, that make up reduced coordinate ``i``."""
        others = zip(self.dependent, self.relations, strict=True)
        return {self.basis[i]: Fraction(1)} | {k: row[i] for k, row in others if row[i]}

    def reduced(self, i: int, centre: Vector) -> Interval:
        """Return an enclosure of reduced coordinate ``i``, which all minimisers share."""
        middle = sum(t * centre[k] for k, t in self.terms(i).items())
        return Interval(middle - self.radius, middle + self.radius)


@dataclass(frozen=True)
class Proof:
    """Enclosures of every minimiser, from a subgradient at ``centre`` of length <= ``residual``.

    The objective at the centre is within ``gap`` of the least. A residual of 0 marks the zero
    solution, which is checked exactly.
    """

    centre: Vector
    coef: tuple[Interval, ...]
    residual: Fraction = ZERO
    gap: Fraction = ZERO
    curvature: Curvature | None = None


def zero_proof(n_features: int) -> Proof:
    """Return the proof for an objective whose minimiser is exactly 0."""
    return Proof((ZERO,) * n_features, (Interval(ZERO, ZERO),) * n_features)


def _shortened(boxes: Sequence[Box], radius: Fraction) -> tuple[Interval, ...]:
    unit = Fraction(10) ** decimal_exponent(radius)
    return tuple(outward(low, high, unit) for low, high in boxes)


def prove_near(objective: Objective, here: Expansion, bits: int) -> Proof:
    """Return what the point proves. Each bound leaves room for a checker that rounds otherwise."""
    centre, strength = here.point, objective.strength
    length = above(norm_bound(objective.residual(here)), bits)
    residual = rounded_up(2 * length + Fraction(1, 1 << bits))
    if objective.penalty == "l2":
        radius = residual / (2 * strength)
        coef = _shortened([(b - radius, b + radius) for b in centre], radius)
        return Proof(centre, coef, residual, rounded_up(residual * radius))
    cap = KAPPA_ABOVE / strength
    gap = rounded_up(residual * (sum(map(abs, centre)) + cap))
    limit, root = to_ball(strength), to_ball(gap).sqrt()
    boxes = []
    for size, g in zip(here.design.sizes, here.gradient, strict=True):
        drift = to_ball(size) * root  # the most by which a minimiser's gradient differs
        # A negative coefficient needs a gradient of +strength, a positive one of -strength.
        boxes.append((ZERO if g + drift < limit else -cap, ZERO if drift - g < limit else cap))
    proof = Proof(centre, _shortened(boxes, cap / 100), residual, gap)
    features = [j for j, b in enumerate(centre) if b]
    features += [j for j, box in enumerate(boxes) if any(box) and not centre[j]]
    curvature = _curvature(proof, here, features, bits)
    if curvature is None:
        return proof
    coef = _shortened(_narrowed(boxes, curvature, centre), curvature.radius)
    return replace(proof, coef=coef, curvature=curvature)


def _column_basis(
    design: Design, features: Sequence[int]
) -> tuple[tuple[int, ...], tuple[int, ...], Rows]:
    """Return the first independent features, the others, and each of those in terms of them."""
    form, scale, rank = fmpz_mat([design.columns[j] for j in features]).transpose().rref()
    places = range(len(features))
    pivots = [next(k for k in places if form[i, k]) for i in range(rank)]
    others, d = sorted({*places} - {*pivots}), [design.denominators[j] for j in features]
    relations = tuple(
        tuple(Fraction(int(form[i, k]) * d[j], int(scale) * d[k]) for i, j in enumerate(pivots))
        for k in others
    )
    return tuple(features[k] for k in pivots), tuple(features[k] for k in others), relations


def _curvature(proof: Proof, here: Expansion, features: list[int], bits: int) -> Curvature | None:
    if not features:
        return None
    basis, dependent, relations = _column_basis(here.design, features)
    reach = sum((here.design.sizes[j] for j in basis), ZERO)
    few = min(bits, 48 + 2 * here.design.guard_bits())  # keeps the certificate short
    inverse = _inverse_hessian(here, basis, reach, few) or _inverse_hessian(
        here, basis, reach, bits
    )
    if inverse is None:
        return None
    least = 1 / (2 * row_sum_norm(inverse))  # at most the Hessian's least eigenvalue
    if dependent:
        radius = rounded_up(above(to_ball(2 * proof.gap / least).sqrt(), bits))
    else:
        radius = rounded_up(2 * proof.residual / least)
    if 2 * radius * reach > 1:
        return None
    return Curvature(basis, dependent, relations, inverse, radius)


def row_sum_norm(matrix: Rows) -> Fraction:
    """Return the largest sum of a row's absolute entries."""
    return max(sum(map(abs, row), ZERO) for row in matrix)


def _inverse_hessian(
    here: Expansion, basis: Sequence[int], reach: Fraction, bits: int
) -> Rows | None:
    """Return Y with ``|I - Y H| <= 1/4`` in the row-sum norm, for the Hessian H rounded down."""
    hessian, k = here.hessian(basis, bits), range(len(basis))
    identity = arb_mat([[int(i == j) for j in k] for i in k])
    rough = hessian.solve(identity, nonstop=True, algorithm="approx")
    if not basis or not all(entry.is_finite() for entry in rough.entries()):
        return None
    inverse = tuple(tuple(on_grid(rough[i, j], bits) for j in k) for i in k)
    if row_sum_norm(inverse) * reach**2 > 1 << bits - 10:  # then H's rounding would matter
        return None
    defect = identity - arb_mat([[to_ball(y) for y in row] for row in inverse]) * hessian
    return inverse if all(4 * sum(abs(defect[i, j]) for j in k) <= 1 for i in k) else None


def _narrowed(boxes: Sequence[Box], curvature: Curvature, centre: Vector) -> list[Box]:
    """Return each coefficient's range, given the reduced coordinates and the others' ranges."""
    ranges = list(boxes)
    for i in [*range(len(curvature.basis))] * 2:
        terms, total = curvature.terms(i), curvature.reduced(i, centre)
        spans = {k: sorted(t * end for end in ranges[k]) for k, t in terms.items()}
        least, most = (sum(span[side] for span in spans.values()) for side in (0, 1))
        for k, t in terms.items():
            ends = total.lower - (most - spans[k][1]), total.upper - (least - spans[k][0])
            low, high = sorted(end / t for end in ends)
            ranges[k] = max(ranges[k][0], low), min(ranges[k][1], high)
    return ranges
