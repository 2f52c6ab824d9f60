"""The solution nearest to a given vector, where the LASSO has many."""

from flint import fmpq, fmpq_mat

from exactpath.arithmetic.rationals import ZERO, from_fmpq, to_fmpq
from exactpath.data.arrays import Vector
from exactpath.lasso.solution import Solution
from exactpath.testing.optimality import Judge


def nearest_solution(judge: Judge, exact: Solution, coef: Vector) -> Vector:
    """Return the Euclidean projection of ``coef`` on the set of solutions.

    That set holds the vectors with the exact solution's fit that vanish where a correlation is
    inside its bound, and elsewhere do not oppose the correlation's sign.
    """
    if exact.unique:
        return exact.coef
    correlations = judge.residual(list(map(to_fmpq, exact.coef)))[0]
    lambda1 = to_fmpq(exact.lambda1)
    tight = [j for j, c in enumerate(correlations) if abs(c) == lambda1 * judge.l1[j]]
    signs = [-1 if correlations[j] < 0 else 1 for j in tight]  # after these flips, bounds are at 0
    projector = _null_projector(judge, tight, signs)

    def flipped(vector: Vector) -> fmpq_mat:
        return fmpq_mat([[s * to_fmpq(vector[j])] for j, s in zip(tight, signs, strict=True)])

    start = flipped(exact.coef) + projector * (flipped(coef) - flipped(exact.coef))
    point = _into_orthant(start, projector, [i for i, j in enumerate(tight) if correlations[j]])
    moved = {j: signs[i] * from_fmpq(point[i, 0]) for i, j in enumerate(tight)}
    return tuple(moved.get(j, ZERO) for j in range(len(coef)))


def _null_projector(judge: Judge, features: list[int], signs: list[int]) -> fmpq_mat:
    """Return the orthogonal projector on the changes of these coefficients that keep the fit."""
    columns = []
    for j, s in zip(features, signs, strict=True):
        column = judge.data.columns[j]
        origin = column.numerators[0] if judge.centred else 0  # the intercept absorbs a constant
        columns.append([fmpq(s * (x - origin), column.denominator) for x in column.numerators])
    echelon, rank = fmpq_mat(columns).transpose().rref()
    size = len(features)
    identity = fmpq_mat([[int(i == j) for j in range(size)] for i in range(size)])
    if not rank:
        return identity
    basis = fmpq_mat([[echelon[i, j] for j in range(size)] for i in range(rank)])
    return identity - basis.transpose() * (basis * basis.transpose()).solve(basis)


def _into_orthant(point: fmpq_mat, projector: fmpq_mat, bounded: list[int]) -> fmpq_mat:
    """Make the bounded entries non-negative by the shortest move in the projector's range.

    This is Goldfarb and Idnani's dual method. The distance grows with each bound that it
    enforces, so no set of held bounds comes twice, however degenerate the polytope.
    """
    size = point.nrows()
    held: dict[int, fmpq] = {}  # the bounds that hold with equality, and their multipliers
    while (j := next((i for i in bounded if point[i, 0] < 0), None)) is not None:
        multiplier = fmpq()
        while j not in held:
            direction, rates = fmpq_mat([[projector[i, j]] for i in range(size)]), {}
            if held:
                normals = fmpq_mat([[projector[i, k] for k in held] for i in range(size)])
                gram = fmpq_mat([[projector[i, k] for k in held] for i in held])
                solved = gram.solve(fmpq_mat([[projector[i, j]] for i in held]))
                direction -= normals * solved
                rates = dict(zip(held, solved.entries(), strict=True))
            limits = [(held[i] / rate, i) for i, rate in rates.items() if rate > 0]
            if direction[j, 0]:
                limits.append((-point[j, 0] / direction[j, 0], j))
            step, blocking = min(limits)  # there is a limit, because a solution exists
            point += direction * step
            multiplier += step
            held = {i: held[i] - step * rates[i] for i in held if i != blocking}
            if blocking == j:
                held[j] = multiplier
    return point
