"""The patterns along one lambda2, from the path solver."""

from fractions import Fraction
from itertools import pairwise

import exactpath as ep

FAR = 10**100


def stretches(X, y, options, lambda2, ends=(0, None)):
    """Yield each pattern with its range of lambda1; `FAR` stands for infinity."""
    path, low, high = ep.lasso_path(X, y, lambda2, **options), ends[0], ends[1] or FAR
    cuts = {low, high, *(knot for knot in path.knots if low < knot < high)}
    for a, b in pairwise(sorted(cuts)):  # an unpenalised coefficient changes sign without a knot
        pairs = zip(path.at(a).coef, path.at(b).coef, strict=True)
        cuts.update(a + (b - a) * s / (s - t) for s, t in pairs if s * t < 0)
    for a, b in pairwise(sorted(cuts)):
        yield path.at(Fraction(a + b, 2)).pattern, a, b
