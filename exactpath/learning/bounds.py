"""Bounds on the pseudo-dimension of tuning, and on the instances that tuning needs."""

from exactpath.learning.bracket import Bracket, bracket, shattered_set
from exactpath.learning.family import shattered_family
from exactpath.learning.growth import growth, pdim_upper
from exactpath.learning.rademacher import Rademacher, rademacher
from exactpath.learning.samples import Guarantee, excess_loss, guarantee, loss_bound, sample_size

__all__ = [
    "Bracket",
    "Guarantee",
    "Rademacher",
    "bracket",
    "excess_loss",
    "growth",
    "guarantee",
    "loss_bound",
    "pdim_upper",
    "rademacher",
    "sample_size",
    "shattered_family",
    "shattered_set",
]
