"""Raising the precision until a proof says all that can be said."""

from collections.abc import Sequence
from fractions import Fraction

from exactpath.arithmetic.balls import precision
from exactpath.arithmetic.interval import Interval
from exactpath.errors import LimitError
from exactpath.logistic.newton import Newton
from exactpath.logistic.objective import Objective
from exactpath.logistic.proof import Proof, prove_near, zero_proof
from exactpath.logistic.rounding import bits_for

PATIENCE = 1024
"""An l1 problem stays undecided past this many bits, or four times those asked for."""

_L2_PATIENCE = 1 << 20


def sign_of(interval: Interval) -> int | None:
    """Return the sign of every number in the interval, or None if they differ."""
    if interval.lower > 0 or interval.upper < 0:
        return 1 if interval.lower > 0 else -1
    return None if interval.width else 0


def are_narrow(intervals: Sequence[Interval], digits: int) -> bool:
    """Return whether no width exceeds ``10^-digits``, nor that share of the largest number."""
    largest = max(max(b.lower, -b.upper, 0) for b in intervals)
    return bool(max(b.width for b in intervals) * 10**digits <= min(1, largest))


def has_twins(proof: Proof) -> bool:
    """Return whether columns that are equal up to sign provably share a non-zero coefficient."""
    if (curvature := proof.curvature) is None:
        return False
    rows = zip(curvature.dependent, curvature.relations, strict=True)
    copies = {k for k, row in rows if [abs(t) for t in row if t] == [1]}
    for i in range(len(curvature.basis)):
        _, *others = curvature.terms(i)
        if others and {*others} <= copies and sign_of(curvature.reduced(i, proof.centre)):
            return True
    return False


def _is_final(proof: Proof, penalty: str, digits: int) -> bool:
    if penalty == "l2":
        return are_narrow(proof.coef, digits)
    if (curvature := proof.curvature) is None:
        return False
    if curvature.dependent and not has_twins(proof):
        return False  # more precision may yet show that the dependent features are 0
    reduced = [curvature.reduced(i, proof.centre) for i in range(len(curvature.basis))]
    narrow = are_narrow(reduced if curvature.dependent else proof.coef, digits)
    return narrow and all(map(sign_of, reduced))


def enclose(objective: Objective, digits: int, start: Sequence[Fraction] | None = None) -> Proof:
    """Return a proof with the digits and, for l1, every sign, or else the last one tried."""
    newton = Newton(objective)
    if objective.zero_is_optimal():
        return zero_proof(objective.design.n_features)
    goal = bits_for(digits) + newton.guard
    patience = max(PATIENCE, 4 * goal) if objective.penalty == "l1" else _L2_PATIENCE
    point = start or newton.guess()
    while True:
        bits = goal + newton.guard + 16
        with precision(bits):
            here = newton.polish(point, goal, bits)
            proof = prove_near(objective, here, bits)
        if _is_final(proof, objective.penalty, digits):
            return proof
        stalled = proof.residual * (1 << goal) > 4 and goal >= PATIENCE
        if stalled or goal >= patience:
            if objective.penalty == "l1":
                return proof
            raise LimitError(f"Newton's method did not reach {digits} digits at {bits:,} bits")
        point, goal = here.point, 2 * goal
