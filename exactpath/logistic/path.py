"""The paper's piecewise affine approximations to the logistic regularisation path."""

from bisect import bisect_left
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from exactpath.arithmetic.balls import precision
from exactpath.arithmetic.interval import Interval
from exactpath.arithmetic.reading import to_fraction
from exactpath.data.arrays import ArrayLike, Vector
from exactpath.data.dataset import Dataset
from exactpath.errors import InputError
from exactpath.logistic import validation
from exactpath.logistic.algorithms import as_form, trace
from exactpath.logistic.cell import Cell
from exactpath.logistic.design import Design, as_labelled, as_penalty, as_validation
from exactpath.logistic.drift import Drift
from exactpath.logistic.grid import Grid, as_grid
from exactpath.logistic.rounding import above, as_digits, bits_for, rounded_up
from exactpath.notation.display import Displayed
from exactpath.notation.numbers import short_text
from exactpath.work import Progress


@dataclass(frozen=True, repr=False)
class ApproximatePath(Displayed):
    """Affine ``cells`` by rising strength. The path may jump where two of them meet."""

    penalty: str
    form: str
    low: Fraction
    high: Fraction
    step: Fraction
    relative: bool = field(repr=False)
    digits: int = field(repr=False)
    cells: tuple[Cell, ...]
    _data: Dataset

    @property
    def events(self) -> tuple[Fraction, ...]:
        """The strengths at which the support changes, rising."""
        return tuple(a.upper for a, b in pairwise(self.cells) if a.support != b.support)

    @property
    def diverged(self) -> bool:
        """Whether the penalty exceeds 1 at some cell's top; a minimiser's is under 0.28."""
        power = 1 if self.penalty == "l1" else 2
        return any(c.upper * sum(abs(b) ** power for b in c.at(c.upper)) > 1 for c in self.cells)

    def cell_at(self, strength: object) -> Cell:
        """Return the cell that holds a strength; where two meet, the lower one."""
        value = to_fraction(strength, "strength")
        if not self.low <= value <= self.high:
            raise InputError(
                f"the strength {short_text(value)} is outside the path, which runs from "
                f"{short_text(self.low)} to {short_text(self.high)}"
            )
        return self.cells[bisect_left(self.cells, value, key=lambda cell: cell.upper)]

    def at(self, strength: object) -> Vector:
        """Return the approximate coefficients."""
        return self.cell_at(strength).at(strength)

    def validation_loss(self, strength: object, X_val: ArrayLike, y_val: ArrayLike) -> Interval:
        """Return an enclosure of the approximate coefficients' loss, which is not the true one."""
        data = as_validation(X_val, y_val, self._data.n_features)
        return validation.point_loss(data, self.at(strength), bits_for(self.digits))

    def error_bounds(self) -> tuple[Fraction, ...]:
        """Return a bound for each cell on ``|b - minimiser|_2``, proved for every strength in it.

        It needs the l2 penalty.
        """
        if self.penalty != "l2":
            raise InputError(
                "a bound for every strength needs the l2 penalty; for l1, error_study certifies "
                "the error at points"
            )
        design = Design(self._data)
        bits = bits_for(self.digits) + design.guard_bits(self.low, self.high)
        with precision(bits + 16):
            bounds = [above(Drift(design, cell).distance(), bits) for cell in self.cells]
        return tuple(rounded_up(bound, 4) for bound in bounds)


def path_of(
    design: Design,
    grid: Grid,
    penalty: str,
    form: str,
    digits: int,
    progress: Progress | None = None,
) -> ApproximatePath:
    """Return the path for arguments that are already validated."""
    cells = []
    for cell in trace(design, grid, penalty, form, digits):
        cells.append(cell)
        if progress:
            progress(cell.index + 1, grid.n_cells)
    low, high = grid.nodes[0], grid.nodes[-1]
    return ApproximatePath(
        penalty, form, low, high, grid.step, grid.relative, digits, tuple(cells), design.data
    )


def approximate_path(
    X: ArrayLike,
    y: ArrayLike,
    strengths: object,
    step: object,
    penalty: str = "l2",
    *,
    form: str | None = None,
    relative: bool = False,
    digits: int = 20,
    progress: Progress | None = None,
) -> ApproximatePath:
    """Follow `solve`'s minimiser over ``strengths = (low, high)``, with one Newton step a cell.

    The forms for l2 are ``"appendix"`` (Algorithm 2 as in Appendix D.2; order 2) and ``"printed"``
    (as in the main text; order 1). For l1 they are ``"repaired"`` (cells split at events; order 2)
    and ``"reconstructed"`` (Algorithm 1; order 1). The defaults have order 2. If ``relative``, a
    cell is about ``step`` times as wide as its lower end. ``digits`` governs rounding only.

    >>> path = approximate_path([[1]], [1], ("1/3", 1), "1/32", penalty="l1")
    >>> round(float(path.at("0.4")[0]), 3), [round(float(e), 3) for e in path.events]  # ln 1.5, 1/2
    (0.405, [0.5])
    """
    form, digits = as_form(form, as_penalty(penalty)), as_digits(digits)
    design = Design(as_labelled(X, y))
    grid = as_grid(strengths, step, relative, design.n_features)
    return path_of(design, grid, penalty, form, digits, progress)
