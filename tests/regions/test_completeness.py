"""The set of patterns against all 3^p, each decided by z3 from the optimality conditions."""

import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
import z3
from sympy.polys.matrices import DomainMatrix

import exactpath as ep
from tests.regions import designs
from tests.regions.designs import CASES

RING, U, T = sympy.ring("u t", sympy.QQ)


def has_interior(X, y, pattern, box):
    """Decide whether every condition that is not identically 0 can be strict at once."""
    X, y = (sympy.Matrix(part).applyfunc(sympy.Rational) for part in (X, y))
    gram, linear = [[RING(g) for g in row] for row in (X.T * X).tolist()], list(map(RING, X.T * y))
    active = [j for j, sign in enumerate(pattern) if sign]

    def determinant(replaced=None):  # Cramer's rule
        rows = [
            [
                linear[i] - U * pattern[i] if j == replaced else gram[i][j] + T * int(i == j)
                for j in active
            ]
            for i in active
        ]
        return DomainMatrix(rows, (len(active),) * 2, RING.to_domain()).det()

    scale, coef = determinant(), {j: determinant(j) for j in active}
    strict = [pattern[j] * coef[j] for j in active]
    for i in set(range(len(pattern))) - set(active):
        correlation = linear[i] * scale - sum(gram[i][j] * coef[j] for j in active)
        strict += filter(None, (U * scale - correlation, U * scale + correlation))
    u, t = z3.Reals("u t")
    solver = z3.SolverFor("QF_NRA")
    for variable, (low, high) in zip((u, t), box, strict=True):
        solver.add(variable > low, high is None or variable < high)
    for f in strict:
        terms = (z3.Product(z3.RealVal(str(c)), *[u] * i, *[t] * j) for (i, j), c in f.items())
        solver.add(z3.Sum(z3.RealVal(0), *terms) > 0)
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat


def drawn(seed):
    draw = random.Random(seed)
    p, m, size = 3 + (seed == 0), draw.randint(2, 4), draw.choice([1, 2, 9])
    rows = [[draw.randint(-size, size) for _ in range(p + 1)] for _ in range(m)]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


QUADRANT = (0, None), (0, None)
BOX = (Fraction(1, 4), 3), (Fraction(1, 2), 20)


@pytest.mark.parametrize(
    ("data", "box"),
    [
        *(((CASES[n]["X"], CASES[n]["y"]), QUADRANT) for n in ("disconnected", "mairal_yu_p3")),
        (designs.IRRATIONAL_LINE, QUADRANT),
        (designs.TOUCHING_LINE, QUADRANT),
        *((drawn(seed), BOX if seed % 2 else QUADRANT) for seed in range(8)),
    ],
)
def test_the_patterns_are_those_that_z3_finds(data, box):
    everything = product((-1, 0, 1), repeat=len(data[0][0]))
    expected = tuple(pattern for pattern in everything if has_interior(*data, pattern, box))
    assert ep.region_map(*data, lambda1=box[0], lambda2=box[1]).patterns == expected
