"""Regularised logistic regression: proven enclosures, and the paper's approximate paths.

The objective is ``mean ln(1 + exp(-y_i x_i . b))`` plus ``strength |b|_1`` or ``strength |b|^2``.
The paper is Balcan, Nguyen and Sharma, "New Bounds for Hyperparameter Tuning of Regression
Problems Across Instances".
"""

from exactpath.logistic import bounds
from exactpath.logistic.cell import Cell
from exactpath.logistic.enclosure import Enclosure, solve
from exactpath.logistic.path import ApproximatePath, approximate_path
from exactpath.logistic.study import ErrorStudy, Rung, error_study
from exactpath.logistic.tuning import Tuning, tune

__all__ = [
    "ApproximatePath",
    "Cell",
    "Enclosure",
    "ErrorStudy",
    "Rung",
    "Tuning",
    "approximate_path",
    "bounds",
    "error_study",
    "solve",
    "tune",
]
