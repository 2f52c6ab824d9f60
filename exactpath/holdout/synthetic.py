"""The two synthetic problems on which the poster's experiments are repeated."""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from operator import mul

from exactpath.holdout.laboratory import Laboratory, finite_laboratory, l1_laboratory

_COEF = tuple(Fraction(b, 8) for b in (4, -2, 1, 1, 0, 0))
_NOISE = Fraction(1, 2)
RADII = tuple(Fraction(k, 4) for k in range(1, 7))
_TENTHS_OF_ONES = (1, 2, 3, 6, 4, 7, 8, 9)


@cache
def regression() -> Laboratory:
    """Return six l1 balls on ``y = x . (4, -2, 1, 1, 0, 0) / 8 +- 1/2``.

    The features are signs, each equal to the one before with probability 3/4.
    """
    X, y, weights = [], [], []
    for x, noise in product(product((-1, 1), repeat=len(_COEF)), (-_NOISE, _NOISE)):
        X.append(x)
        y.append(sum(map(mul, x, _COEF)) + noise)
        weights.append(3 ** sum(a == b for a, b in pairwise(x)))
    total = sum(weights)
    return l1_laboratory(X, y, RADII, probabilities=[Fraction(w, total) for w in weights])


@cache
def classification() -> Laboratory:
    """Return the classifiers that are constant on 1, 2, 4 or 8 bins of eight equally likely cells.

    The loss is 0-1, so B is 1 and as tight as it can be.
    """
    cells = len(_TENTHS_OF_ONES)
    points = list(product(range(cells), (0, 1)))
    tenths = [_TENTHS_OF_ONES[x] if label else 10 - _TENTHS_OF_ONES[x] for x, label in points]
    classes = [
        [[labels[x * bins // cells] for x, _ in points] for labels in product((0, 1), repeat=bins)]
        for bins in (1, 2, 4, 8)
    ]
    X, y = [[x] for x, _ in points], [label for _, label in points]
    return finite_laboratory(X, y, classes, probabilities=[Fraction(t, 10 * cells) for t in tenths])


PROBLEMS = {"regression": regression, "classification": classification}
