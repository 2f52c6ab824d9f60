"""A validated design matrix with its target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exactpath.arithmetic.rationals import ZERO, over_common_denominator
from exactpath.data.arrays import ArrayLike, Column, Rows, Vector, as_column, as_columns, rows_of
from exactpath.errors import InputError
from exactpath.notation.display import Displayed


@dataclass(frozen=True, repr=False)
class Dataset(Displayed):
    """The columns of X and the target y, as integers. It pickles."""

    columns: tuple[Column, ...]
    target: Column
    names: tuple[str, ...]

    @property
    def n_rows(self) -> int:
        return len(self.target)

    @property
    def n_features(self) -> int:
        return len(self.columns)

    @cached_property
    def X(self) -> Rows:
        return rows_of(self.columns)

    @cached_property
    def y(self) -> Vector:
        return self.target.fractions()

    def take(self, rows: Sequence[int]) -> "Dataset":
        """Return the given rows, in the given order."""
        columns = tuple(column.take(rows) for column in self.columns)
        return Dataset(columns, self.target.take(rows), self.names)

    def _combination(self, coef: Sequence[Fraction], constant: Fraction) -> tuple[list[int], int]:
        factors = [b / column.denominator for b, column in zip(coef, self.columns, strict=True)]
        (offset, *numerators), denominator = over_common_denominator([constant, *factors])
        total = [offset] * self.n_rows
        for b, column in zip(numerators, self.columns, strict=True):
            if b:
                total = [t + b * x for t, x in zip(total, column.numerators, strict=True)]
        return total, denominator

    def predict(self, coef: Sequence[Fraction], intercept: Fraction = ZERO) -> Vector:
        """Return ``intercept + X coef``."""
        total, denominator = self._combination(coef, intercept)
        return tuple([Fraction(value, denominator) for value in total])

    def loss(self, coef: Sequence[Fraction], intercept: Fraction = ZERO) -> Fraction:
        """Return ``|y - intercept - X coef|^2 / (2 n_rows)``."""
        total, denominator = self._combination(coef, intercept)
        common = math.lcm(denominator, self.target.denominator)
        up_y, up_fit = common // self.target.denominator, common // denominator
        pairs = zip(self.target.numerators, total, strict=True)
        squares = sum((y * up_y - fit * up_fit) ** 2 for y, fit in pairs)
        return Fraction(squares, 2 * self.n_rows * common**2)

    def _summary(self) -> dict[str, object]:
        return {"n_rows": self.n_rows, "n_features": self.n_features}


def default_names(n_features: int) -> tuple[str, ...]:
    """Return the names of unnamed features, which count from 1 as in a paper."""
    return tuple(f"x{j + 1}" for j in range(n_features))


def as_dataset(X: ArrayLike, y: ArrayLike, *, suffix: str = "") -> Dataset:
    """Validate a caller's X and y; ``suffix`` completes their names in errors.

    >>> as_dataset([[1, "1/2"]], [0.25]).X
    ((Fraction(1, 1), Fraction(1, 2)),)
    """
    columns, target = as_columns(X, "X" + suffix), as_column(y, "y" + suffix)
    if len(target) != len(columns[0]):
        raise InputError(
            f"X{suffix} has {len(columns[0])} rows but y{suffix} has {len(target)} entries; "
            "give one target for each row"
        )
    labels = list(getattr(X, "columns", ()))
    named = len(labels) == len(columns) and all(isinstance(label, str) for label in labels)
    return Dataset(columns, target, tuple(labels) if named else default_names(len(columns)))
