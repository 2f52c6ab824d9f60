"""Tuning across instances: the penalties of least mean validation loss, with a proof."""

from exactpath.learning.tuning.curve import LossCurve, LossPiece
from exactpath.learning.tuning.grid import GridPoint
from exactpath.learning.tuning.result import Tuning
from exactpath.learning.tuning.tuner import tune

__all__ = ["GridPoint", "LossCurve", "LossPiece", "Tuning", "tune"]
