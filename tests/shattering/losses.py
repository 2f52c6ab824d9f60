"""Validation losses by brute force, and small instances that are rich in ties."""

from fractions import Fraction

from hypothesis import strategies as st

from exactpath import Instance
from tests.oracle import dot, least_norm, tie_rich


def loss(instance, lambda1, lambda2=0):
    coef = least_norm(instance.X, instance.y, lambda1, lambda2)
    rows = zip(instance.X_val, instance.y_val, strict=True)
    return sum((y - dot(row, coef)) ** 2 for row, y in rows) / (2 * len(instance.y_val))


def above(instances, thresholds, lambda1, lambda2=0):
    pairs = zip(instances, thresholds, strict=True)
    return tuple(int(loss(instance, lambda1, lambda2) >= Fraction(r)) for instance, r in pairs)


def line(*validation):
    """Return the instance with b = max(0, 5 - lambda1) and these validation rows (x, y)."""
    return Instance([[1]], [5], [[x] for x, _ in validation], [y for _, y in validation])


@st.composite
def instances(draw, max_features=2):
    X, y = draw(tie_rich(max_rows=3, max_features=max_features))
    entries = st.integers(-2, 2)
    row = st.lists(entries, min_size=len(X[0]), max_size=len(X[0]))
    rows = draw(st.lists(st.tuples(row, entries), min_size=1, max_size=2))
    return Instance(X, y, *zip(*rows, strict=True))
