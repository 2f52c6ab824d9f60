"""A table's two labels, whatever they are, as -1 and 1."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactpath.arithmetic.reading import parse_ratio, shown
from exactpath.data.arrays import Column
from exactpath.data.dataset import Dataset
from exactpath.data.tables import Table
from exactpath.errors import InputError

MOST_LISTED = 5

Key = Fraction | str


def _key(label: str) -> Key:
    """Return a label's value if it is a number, so that 1, +1, 1.0 and 1,0 are one label."""
    try:
        return Fraction(*parse_ratio(label.replace(",", ".").replace("−", "-")))
    except InputError:
        return unicodedata.normalize("NFC", label.strip())


@dataclass(frozen=True)
class Labels:
    """The spelling of each class; one is None if no table has it."""

    positive: str | None
    negative: str | None

    def __str__(self) -> str:
        sides = ("positive (+1)", self.positive), ("negative (-1)", self.negative)
        return "; ".join(f"{side}: {'no row' if s is None else shown(s)}" for side, s in sides)

    def signed(self, table: Table) -> Dataset:
        """Return the table's data with a target of -1 and 1."""
        cells, positive = table.labels or (), self.positive and _key(self.positive)
        signs = {label: 1 if _key(label) == positive else -1 for label in set(cells)}
        return replace(table.data, target=Column(tuple(signs[label] for label in cells)))


def find_labels(tables: Sequence[Table], positive: str | None) -> Labels:
    """Return the tables' classes. By default the greater number, or the later word, is positive."""
    found: dict[Key, str] = {}
    for table in tables:
        for label in dict.fromkeys(table.labels or ()):
            found.setdefault(_key(label), label)
        if len(found) > 2:
            listed = ", ".join(map(shown, list(found.values())[:MOST_LISTED]))
            others = "" if table is tables[0] else ", with the tables before it,"
            raise InputError(
                f"{table.source}: the target {shown(table.target)}{others} has {len(found):,} "
                f"different labels ({listed}{', ...' * (len(found) > MOST_LISTED)}); logistic "
                "regression needs two, so merge some or choose another column with --target"
            )
    listed = " and ".join(map(shown, found.values()))
    numeric = all(isinstance(key, Fraction) for key in found)
    if positive is not None:
        chosen = _key(positive)
        if chosen not in found and len(found) == 2:
            raise InputError(f"--positive is {shown(positive)}, but the labels are {listed}")
    elif len(found) == 2:
        chosen = (
            max(found) if numeric else max(found, key=lambda k: (found[k].casefold(), found[k]))
        )
    elif found.keys() <= {-1, 0, 1}:
        chosen = Fraction(1)
    else:
        raise InputError(f"the only label is {listed}; say with --positive which label is positive")
    return Labels(found.pop(chosen, None), next(iter(found.values()), None))
