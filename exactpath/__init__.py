"""Exact LASSO and Elastic Net solutions, paths and piecewise structure.

The canonical objective is ``|y - X b|^2 / 2 + lambda1 |b|_1 + (lambda2 / 2) |b|^2``.
"""

from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.rationals import exact_text
from exactpath.data.arrays import decimals
from exactpath.data.instance import Instance
from exactpath.errors import InputError, LimitError

__version__ = "0.1.0"
