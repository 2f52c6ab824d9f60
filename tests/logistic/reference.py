"""An independent solver in mpmath, and small data for the logistic tests."""

import random
from fractions import Fraction
from itertools import product

import mpmath

mp = mpmath.mp.clone()
mp.dps = 70


def real(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def holds(interval, value):
    return real(interval.lower) <= value <= real(interval.upper)


def sample(seed, n_rows=10, n_features=3):
    stream = random.Random(seed)
    X = [[Fraction(stream.randint(-20, 20), 10) for _ in range(n_features)] for _ in range(n_rows)]
    return X, [1 if row[0] - row[-1] / 2 + 3 * stream.random() > 1.5 else -1 for row in X]


def signed(X, y):
    return [[real(x) * label for x in row] for row, label in zip(X, y, strict=True)]


def loss(X, y, coef):
    return mp.fsum(mp.log1p(mp.exp(-mp.fdot(a, coef))) for a in signed(X, y)) / len(y)


def derivatives(X, y, coef):
    rows, p = signed(X, y), len(coef)
    gradient, hessian = mp.zeros(p, 1), mp.zeros(p)
    for a in rows:
        t = 1 / (1 + mp.exp(mp.fdot(a, coef)))
        for j in range(p):
            gradient[j] -= t * a[j] / len(rows)
            for k in range(p):
                hessian[j, k] += t * (1 - t) * a[j] * a[k] / len(rows)
    return gradient, hessian


def _stationary(X, y, ridge, pull):
    """Return the zero of gradient + 2 ridge b + pull, or None if Newton's method runs away."""
    coef = mp.zeros(len(pull), 1)
    for _ in range(40):
        gradient, hessian = derivatives(X, y, list(coef))
        side = gradient + 2 * ridge * coef + mp.matrix(pull)
        step = mp.lu_solve(hessian + 2 * ridge * mp.eye(len(pull)), side)
        coef -= step
        if mp.norm(step) < 1e-36:  # the next step would be under 1e-70
            return list(coef)
        if mp.norm(coef) > 20:
            break
    return None


def minimiser(X, y, strength, penalty="l2"):
    """For l1, try every pattern of signs until one meets the optimality conditions."""
    p, strength = len(X[0]), real(strength)
    if penalty == "l2":
        return _stationary(X, y, strength, [0] * p)
    for signs in product((0, 1, -1), repeat=p):
        active = [j for j in range(p) if signs[j]]
        part, pull = [[row[j] for j in active] for row in X], [strength * signs[j] for j in active]
        values = _stationary(part, y, 0, pull) if active else []
        if values is None or any(b * s <= 0 for b, s in zip(values, pull, strict=True)):
            continue
        coef = [values[active.index(j)] if signs[j] else mp.zero for j in range(p)]
        if max(map(abs, derivatives(X, y, coef)[0])) <= strength + mp.mpf(10) ** -60:
            return coef
    raise AssertionError("no pattern is optimal")


def distance(point, coef):
    return mp.norm([real(a) - b for a, b in zip(point, coef, strict=True)])
