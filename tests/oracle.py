"""Brute force over all 3^p sign patterns in Fractions. It shares no code with the solver."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st


def dot(a, b):
    return sum((x * y for x, y in zip(a, b, strict=True)), Fraction(0))


def any_solution(matrix, right):
    """Return one solution of a square system by Gauss-Jordan elimination, or None."""
    rows = [[Fraction(x) for x in (*row, b)] for row, b in zip(matrix, right, strict=True)]
    pivots = []
    for j in range(len(rows)):
        i = len(pivots)
        k = next((k for k in range(i, len(rows)) if rows[k][j]), None)
        if k is None:
            continue
        rows[i], rows[k] = rows[k], rows[i]
        rows[i] = [x / rows[i][j] for x in rows[i]]
        for k, row in enumerate(rows):
            if k != i and row[j]:
                rows[k] = [x - row[j] * y for x, y in zip(row, rows[i], strict=True)]
        pivots.append(j)
    if any(row[-1] for row in rows[len(pivots) :]):
        return None
    found = {j: row[-1] for j, row in zip(pivots, rows, strict=False)}
    return [found.get(j, Fraction(0)) for j in range(len(rows))]


def correlations(X, y, coef, lambda2=0):
    residual = [value - dot(row, coef) for row, value in zip(X, y, strict=True)]
    columns = zip(*X, strict=True)
    return [dot(column, residual) - lambda2 * b for column, b in zip(columns, coef, strict=True)]


def is_optimal(X, y, coef, lambda1, lambda2=0, weights=None):
    terms = zip(correlations(X, y, coef, lambda2), coef, weights or [1] * len(coef), strict=True)
    return all(abs(c) <= lambda1 * w and c * b == lambda1 * w * abs(b) for c, b, w in terms)


def minimisers(X, y, lambda1, lambda2=0, weights=None):
    """Return, for each pattern, the least-norm stationary point on its support, if optimal.

    For a positive lambda1 and positive weights these include every vertex of the solution set.
    They always include its point of least norm.
    """
    columns = list(zip(*X, strict=True))
    p = len(columns)
    w = weights or [1] * p
    gram = [
        [dot(a, b) + lambda2 * (i == j) for j, b in enumerate(columns)]
        for i, a in enumerate(columns)
    ]
    found = set()
    for pattern in product((-1, 0, 1), repeat=p):
        active = [j for j in range(p) if pattern[j]]
        block = [[gram[i][j] for j in active] for i in active]
        right = [dot(columns[j], y) - lambda1 * w[j] * pattern[j] for j in active]
        # The least-norm solution of A b = r is A z, for any z with A A z = r.
        z = any_solution([[dot(a, b) for b in block] for a in block], right)
        if z is not None:
            values = {j: dot(row, z) for j, row in zip(active, block, strict=True)}
            coef = tuple(values.get(j, Fraction(0)) for j in range(p))
            if is_optimal(X, y, coef, lambda1, lambda2, weights):
                found.add(coef)
    return found


def least_norm(X, y, lambda1, lambda2=0, weights=None):
    return min(minimisers(X, y, lambda1, lambda2, weights), key=lambda coef: dot(coef, coef))


@st.composite
def tie_rich(draw, max_rows=4, max_features=4):
    """Small (X, y) with entries near zero, and often a column made from the others."""
    m, p = draw(st.integers(1, max_rows)), draw(st.integers(1, max_features))
    vector = st.lists(st.integers(-2, 2), min_size=m, max_size=m)
    columns = [draw(vector)]
    while len(columns) < p:
        a, b = draw(st.sampled_from(columns)), draw(st.sampled_from(columns))
        made = [a, [-x for x in a], [Fraction(x + z, 2) for x, z in zip(a, b, strict=True)]]
        made.append([2 * x - z for x, z in zip(a, b, strict=True)])
        columns.append(draw(vector | vector | st.sampled_from(made)))
    return [list(row) for row in zip(*columns, strict=True)], draw(vector)
