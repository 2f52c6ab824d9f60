"""The tables that ship with the package, by the name that stands in place of a file.

``diabetes``: 442 patients, ten baseline measurements and the disease's progression a year later,
from Efron, Hastie, Johnstone and Tibshirani, "Least Angle Regression", Annals of Statistics
(2004). The values are the unscaled ones, and the features' names those, that scikit-learn ships.
"""

from importlib import resources

NAMES = ("diabetes",)


def bundled_text(name: str) -> str:
    """Return a bundled table as comma-separated text.

    >>> bundled_text("diabetes").split()[0]
    'age,sex,bmi,bp,s1,s2,s3,s4,s5,s6,y'
    """
    return resources.files("exactpath.data").joinpath(f"{name}.csv").read_text("ascii")
