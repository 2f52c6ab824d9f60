"""Labelled data as the signed matrix ``a_i = y_i x_i``, and the logistic loss on it in balls.

Functions here that return balls work at the caller's precision.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from flint import arb, arb_mat, fmpz, fmpz_mat

from exactpath.arithmetic.balls import to_ball
from exactpath.arithmetic.reading import shown
from exactpath.data.arrays import ArrayLike
from exactpath.data.dataset import Dataset, as_dataset
from exactpath.errors import InputError
from exactpath.logistic.rounding import bit_size, whole
from exactpath.notation.numbers import short_text

MAX_FEATURES = 2_000
MAX_CELLS = 2_000_000
MAX_GUARD_BITS = 10_000
PENALTIES = ("l1", "l2")


def as_penalty(penalty: object) -> str:
    """Validate the name of a penalty."""
    if not isinstance(penalty, str) or penalty not in PENALTIES:
        raise InputError(f"penalty must be 'l1' or 'l2', not {shown(penalty)}")
    return penalty


def check_labels(data: Dataset, name: str = "y") -> Dataset:
    """Return the dataset, whose labels must be -1 and 1 and whose size is within the limits."""
    if data.n_features > MAX_FEATURES or data.n_rows * data.n_features > MAX_CELLS:
        raise InputError(
            f"the data is {data.n_rows:,} x {data.n_features:,}, past the limit of "
            f"{MAX_FEATURES:,} features and {MAX_CELLS:,} cells for logistic regression"
        )
    labels = {Fraction(value, data.target.denominator) for value in set(data.target.numerators)}
    if labels <= {-1, 1}:
        return data
    listed = ", ".join([*map(short_text, sorted(labels)[:4]), *["..."] * (len(labels) > 4)])
    if len(labels) > 2:
        raise InputError(
            f"{name} has {len(labels):,} different labels ({listed}); "
            "logistic regression needs two, -1 and 1"
        )
    raise InputError(f"the labels in {name} must be -1 and 1, not {listed}; recode them")


def as_labelled(X: ArrayLike, y: ArrayLike) -> Dataset:
    """Validate a caller's training data."""
    return check_labels(as_dataset(X, y))


def as_validation(X_val: ArrayLike, y_val: ArrayLike, n_features: int) -> Dataset:
    """Validate a caller's validation data."""
    data = check_labels(as_dataset(X_val, y_val, suffix="_val"), "y_val")
    if data.n_features != n_features:
        raise InputError(
            f"X has {n_features} columns but X_val has {data.n_features}; "
            "both need the same features"
        )
    return data


class Design:
    """The signed matrix: column j is ``columns[j] / denominators[j]``. It does not pickle."""

    def __init__(self, data: Dataset) -> None:
        labels = data.target.numerators
        self.data = data
        self.n_rows, self.n_features = data.n_rows, data.n_features
        self.denominators = [column.denominator for column in data.columns]
        self.columns = [list(map(mul, column.numerators, labels)) for column in data.columns]

    @cached_property
    def sizes(self) -> list[Fraction]:
        """Each column's largest absolute entry."""
        pairs = zip(self.columns, self.denominators, strict=True)
        return [Fraction(max(max(column), -min(column)), d) for column, d in pairs]

    @cached_property
    def integers(self) -> fmpz_mat:
        """The numerators, with a row for each feature."""
        return fmpz_mat(self.columns)

    @cached_property
    def _entries(self) -> list[list[fmpz]]:
        return self.integers.tolist()

    @cached_property
    def _transposed(self) -> arb_mat:
        return arb_mat(self.integers)  # exact at any precision

    def guard_bits(self, *strengths: Fraction) -> int:
        """Return the bits that the scales of the data and the strengths may cost."""
        widest = max((bit_size(size) for size in self.sizes if size), default=0)
        bits = 2 * widest + sum(map(bit_size, strengths))
        if bits > MAX_GUARD_BITS:
            raise InputError(
                f"the scales of the features and the strength need {bits:,} extra bits, past the "
                f"limit of {MAX_GUARD_BITS:,}; rescale them"
            )
        return 16 + self.n_features.bit_length() + bits

    def margins(self, coef: Sequence[Fraction | arb]) -> list[arb]:
        """Return ``z_i = a_i . coef``."""
        balls = (b if isinstance(b, arb) else to_ball(b) for b in coef)
        scaled = [b / d for b, d in zip(balls, self.denominators, strict=True)]
        return list((arb_mat([scaled]) * self._transposed).entries())

    def average(self, weights: Sequence[arb]) -> list[arb]:
        """Return the mean of ``weights[i] a_i``."""
        sums = (self._transposed * arb_mat(self.n_rows, 1, weights)).entries()
        return [s / (d * self.n_rows) for s, d in zip(sums, self.denominators, strict=True)]

    def gradient_at_zero(self) -> list[Fraction]:
        """Return the one gradient that is always rational."""
        pairs = zip(self.columns, self.denominators, strict=True)
        return [Fraction(-sum(column), 2 * d * self.n_rows) for column, d in pairs]

    def weighted(self, factors: Sequence[fmpz], features: Sequence[int]) -> fmpz_mat:
        """Return a row of integers for each feature: its column, entry i times ``factors[i]``."""
        return fmpz_mat([list(map(mul, factors, self._entries[j])) for j in features])

    @cached_property
    def row_norms(self) -> list[arb]:
        """Exact numbers that are no less than each ``|a_i|_2``."""
        squares = arb_mat(fmpz_mat([[x * x for x in column] for column in self.columns]))
        sums = arb_mat([[1 / arb(d * d) for d in self.denominators]]) * squares
        return [total.upper().sqrt().upper() for total in sums.entries()]


def miss(z: arb) -> arb:
    """Return ``1 / (1 + exp z)``, the probability of the wrong label; exp never overflows."""
    if z.mid() < 0:
        return 1 / (1 + z.exp())
    tail = (-z).exp()
    return tail / (1 + tail)


def row_loss(z: arb) -> arb:
    """Return ``ln(1 + exp(-z))``."""
    return z.exp().log1p() - z if z.mid() < 0 else (-z).exp().log1p()


def mean_loss(margins: Sequence[arb]) -> arb:
    """Return the mean logistic loss."""
    return sum(map(row_loss, margins), arb(0)) / len(margins)


def norm_bound(vector: Sequence[arb]) -> arb:
    """Return a ball whose upper end is no less than the Euclidean norm."""
    return sum((v.abs_upper() ** 2 for v in vector), arb(0)).upper().sqrt()


class Expansion:
    """The loss near one point: each row's margin and probability of a miss, and the gradient."""

    def __init__(self, design: Design, point: Sequence[Fraction]) -> None:
        self.design, self.point = design, tuple(point)
        self.margins = design.margins(point)
        self.misses = [miss(z) for z in self.margins]
        self.gradient = [-value for value in design.average(self.misses)]

    def weights(self, bits: int) -> list[fmpz]:
        """Return ``2^bits`` times each row's second derivative, rounded down."""
        return [fmpz(max(0, whole((t * (1 - t)).lower(), bits))) for t in self.misses]

    def hessian(self, features: Sequence[int], bits: int) -> arb_mat:
        """Return the Hessian of `weights` on these features; the true one exceeds it."""
        design = self.design
        plain = fmpz_mat([design._entries[j] for j in features])
        gram = (design.weighted(self.weights(bits), features) * plain.transpose()).tolist()
        scale, d = design.n_rows << bits, [design.denominators[j] for j in features]
        k = range(len(features))
        return arb_mat([[arb(gram[i][j]) / (scale * d[i] * d[j]) for j in k] for i in k])
