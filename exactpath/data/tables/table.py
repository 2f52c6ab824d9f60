"""A file of samples as a dataset."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from exactpath.arithmetic.reading import shown
from exactpath.data.arrays import Column, Rows, Vector, check_size
from exactpath.data.dataset import Dataset
from exactpath.data.tables.cells import MISSING, fault
from exactpath.data.tables.columns import exact_column, prepare
from exactpath.data.tables.grid import Grid, read_grid
from exactpath.data.tables.selection import Key, select
from exactpath.data.tables.sheet import as_format, listed
from exactpath.data.tables.source import Source, open_sheet
from exactpath.errors import InputError
from exactpath.notation.display import Displayed


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    """A file's features and target, with ``notices`` on all that was skipped or assumed."""

    data: Dataset
    target: str
    source: str
    has_header: bool
    notices: tuple[str, ...] = ()
    labels: tuple[str, ...] | None = None
    """The target's cells as text, if they were asked for."""

    @property
    def X(self) -> Rows:
        return self.data.X

    @property
    def y(self) -> Vector:
        return self.data.y

    @property
    def names(self) -> tuple[str, ...]:
        return self.data.names

    def _summary(self) -> dict[str, object]:
        return {"n_rows": self.data.n_rows, "names": self.names, "target": self.target}


def _labels(grid: Grid, j: int) -> tuple[tuple[str, ...], Column]:
    """Return the cells, and each one's rank among the distinct cells."""
    cells = grid.cells(j)
    ranks = {label: rank for rank, label in enumerate(sorted(set(cells)))}
    if gaps := set(filter(MISSING.fullmatch, ranks)):
        i = next(i for i, cell in enumerate(cells) if cell in gaps)
        raise grid.error(i, j, fault(cells[i]))
    return tuple(cells), Column(tuple([ranks[cell] for cell in cells]))


def read_table(
    source: Source,
    *,
    target: Key | None = None,
    features: str | Iterable[Key] | None = None,
    labels: bool = False,
    header: bool | None = None,
    skip_rows: str | Iterable[int] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read CSV, TSV, whitespace-separated text or xlsx as exact decimals.

    ``source`` is a path, an open file, ``"-"`` for standard input, or ``"diabetes"``. The target
    is the column ``y``, else the last; the features are the others. With ``labels`` the target
    may be text: it is kept in `Table.labels`, and ``y`` holds each label's rank in sorted order.
    The other options settle what a file leaves ambiguous; ``skip_rows`` counts rows from 1.

    >>> table = read_table("diabetes", features=["bmi", "bp"])
    >>> table.X[0], table.y[0]
    ((Fraction(321, 10), Fraction(101, 1)), Fraction(151, 1))
    """
    form = as_format(header, skip_rows, delimiter, decimal, encoding, sheet)
    grid = read_grid(open_sheet(source, form), form)
    chosen = select(grid, target, features)
    check_size(len(grid.numbers), len(chosen.features), grid.sheet.name)
    mark = prepare(grid, chosen.features + [chosen.target] * (not labels), form.decimal)
    columns = tuple(exact_column(grid, j, mark) for j in chosen.features)
    texts, y = (
        _labels(grid, chosen.target) if labels else (None, exact_column(grid, chosen.target, mark))
    )
    data = Dataset(columns, y, tuple(chosen.names[j] for j in chosen.features))
    name, notices = chosen.names[chosen.target], tuple(grid.sheet.notices)
    return Table(data, name, grid.sheet.name, grid.header is not None, notices, texts)


def match_features(training: Table, validation: Table) -> Table:
    """Return ``validation`` with the features of ``training``, in their order.

    Features match by name where both files have a header, and otherwise by position. Letter
    case counts only where it tells two columns apart.
    """
    ours, theirs = training.names, validation.names
    if not (training.has_header and validation.has_header):
        if len(ours) != len(theirs):
            raise InputError(
                f"{validation.source} has {len(theirs)} features but {training.source} has "
                f"{len(ours)}; give both the same columns"
            )
        return replace(validation, data=replace(validation.data, names=ours))
    cased = any(len(set(map(str.casefold, names))) < len(names) for names in (ours, theirs))
    key = str if cased else str.casefold
    for has, lacks in ((training, validation), (validation, training)):
        known = set(map(key, lacks.names))
        if missing := [name for name in has.names if key(name) not in known]:
            raise InputError(
                f"{lacks.source} lacks the features {listed(missing)} of {has.source}; give both "
                "the same columns, or choose them with --features and --target"
            )
    if training.target.casefold() != validation.target.casefold():
        raise InputError(
            f"the target is {shown(training.target)} in {training.source} but "
            f"{shown(validation.target)} in {validation.source}; give them one name"
        )
    by_name = dict(zip(map(key, theirs), validation.data.columns, strict=True))
    columns = tuple(by_name[key(name)] for name in ours)
    return replace(validation, data=Dataset(columns, validation.data.target, ours))
