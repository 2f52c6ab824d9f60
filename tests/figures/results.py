"""Small results to draw, each computed once."""

from fractions import Fraction
from functools import cache

from matplotlib.figure import Figure

import exactpath as ep

GENERIC = (
    [[-5, 0, -7], [-1, 0, -5], [5, 0, -2], [-4, 8, -3], [-3, 7, 1], [4, 4, 0]],
    [8, 2, 3, -2, 3, 3],
)
INSTANCE = ep.Instance(*GENERIC, [[1, 2, 3], [0, 1, -1]], [1, 2])
PAIR = [ep.Instance([[1]], [5], [[2]], [3]), ep.Instance([[1]], [5], [[1]], [0])]
NAMES = ["a_b", "50%", "$x$", r"\input{x}", "<b>", "é", "_u", r"\$\frac$", "中", ""]
HUGE = 10**400


def axes():
    return Figure().add_subplot()


def diagonal(y):
    """Return a path whose knots are the sizes of y."""
    return ep.lasso_path([[int(i == j) for j in range(len(y))] for i in range(len(y))], y)


def beyond_floats():
    return diagonal([HUGE, -1, Fraction(1, HUGE)])


@cache
def regions():
    return ep.region_map(*GENERIC)


@cache
def surface():
    return ep.tune([INSTANCE], lambda1=(0, 40), lambda2=(0, 100), gap="1e-3")


@cache
def experiments():
    return ep.holdout.run_experiments(draws=2, sizes=[20, 200])


def note(ax):
    return ax.get_title(loc="left").replace("\n", " ")
