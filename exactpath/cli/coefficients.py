"""A file of a solver's coefficients, lined up with a table's features."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import click

from exactpath.arithmetic.reading import shown
from exactpath.cli.options import Callback
from exactpath.cli.output import notice
from exactpath.data.tables import Matrix, read_numbers
from exactpath.data.tables.matrix import Entry
from exactpath.errors import InputError
from exactpath.notation.numbers import counted

_INTERCEPT_NAMES = {"(intercept)", "intercept", "const", "constant", "_cons", "a0"}
_FORMAT = ("header", "skip_rows", "delimiter", "decimal", "encoding", "sheet")
_FORMAT_FLAG = re.compile(rf" --(?=(no-)?({'|'.join(_FORMAT).replace('_', '-')})\b)")

Lines = Sequence[Sequence[Entry]]


@dataclass(frozen=True)
class Answer:
    """What a solver returned at one penalty."""

    coef: tuple[Entry, ...]
    intercept: Entry | None


def coef_option(callback: Callback) -> Callback:
    """Add ``--coef`` and the flags of its format; the callback receives ``matrix``."""

    @functools.wraps(callback)
    def wrapped(*, coef: str, **others: Any) -> None:
        form = {name: others.pop(f"coef_{name}") for name in _FORMAT}
        form["skip_rows"] = form["skip_rows"] or ()
        try:
            matrix = read_numbers(coef, non_finite=True, **form)
        except InputError as error:
            raise InputError(_FORMAT_FLAG.sub(" --coef-", str(error))) from None
        for message in matrix.notices:
            notice(_FORMAT_FLAG.sub(" --coef-", message))
        callback(matrix=matrix, **others)

    for name in reversed(_FORMAT):
        flag = name.replace("_", "-")
        switch = "/--coef-no-header" * (name == "header")
        text = f"As --{flag}, for the coefficients."
        click.option(f"--coef-{flag}{switch}", default=None, help=text)(wrapped)
    text = "The coefficients: a vector, or a matrix with one for each penalty."
    return click.option("--coef", metavar="FILE", required=True, help=text)(wrapped)


def answers(matrix: Matrix, features: Sequence[str], count: int, intercept: bool) -> list[Answer]:
    """Return one answer for each of ``count`` penalties. A wrong length is left to the audit."""
    vectors, names = _vectors(matrix, features, count)
    names = list(names or ())
    at = next((i for i, name in enumerate(names) if _is_intercept(name, features)), None)
    if at is not None:
        del names[at]
        if not intercept and any(vector[at] for vector in vectors):
            raise InputError(f"{matrix.source} has an intercept that is not 0; add --intercept")
    elif intercept and len(vectors[0]) == len(features) + 1:
        if names[:1] and names[0] in features:
            raise InputError(
                f"{matrix.source} has one entry too many; name the intercept 'intercept'"
            )
        at, names = 0, names[1:]
        notice(f"{matrix.source}: took the first coefficient for the intercept")
    order = _order(names, features, matrix.source)
    result = []
    for vector in vectors:
        coef = list(vector)
        constant = None if at is None else coef.pop(at)
        lined_up = coef if order is None else [coef[i] for i in order]
        result.append(Answer(tuple(lined_up), constant if intercept else None))
    return result


def _is_intercept(name: str, features: Sequence[str]) -> bool:
    return name.casefold() in _INTERCEPT_NAMES and name not in features


def _vectors(
    matrix: Matrix, features: Sequence[str], count: int
) -> tuple[Lines, Sequence[str] | None]:
    """Return the rows or the columns, whichever are the vectors, and their entries' names."""
    n_rows, n_columns = matrix.shape
    across, down = (set(features) <= set(n or ()) for n in (matrix.column_names, matrix.row_names))
    named = across != down  # the features' names then say which way the vectors lie
    if count not in ([n_rows if across else n_columns] if named else matrix.shape):
        remedy = "list its penalties with --lambda1s" if count == 1 else "give one vector for each"
        penalties = counted(count, "penalty", "penalties")
        raise InputError(
            f"{matrix.source} is a {n_rows:,} x {n_columns:,} matrix, for {penalties}; {remedy}"
        )
    by_rows = n_rows == count
    if n_rows == n_columns:
        by_rows = not set(features).isdisjoint(matrix.column_names or ())
        if count > 1 and not by_rows and set(features).isdisjoint(matrix.row_names or ()):
            notice(f"{matrix.source} is square: took each column for one penalty's vector")
    if by_rows:
        return matrix.rows, matrix.column_names
    return list(zip(*matrix.rows, strict=True)), matrix.row_names


def _order(names: Sequence[str], features: Sequence[str], source: str) -> list[int] | None:
    """Return each feature's position in the file, or None to take the entries as they come."""
    if len(names) != len(features):
        return None
    position = {name: i for i, name in enumerate(names)}
    if position.keys() == set(features):
        return [position[name] for name in features]
    for j, name in enumerate(features):
        if position.get(name, j) != j:
            raise InputError(
                f"{source} names only some of the table's features, and has {shown(name)} in "
                "another place; give both files the same names"
            )
    notice(f"{source}: its names are not the table's, so the features are matched by position")
    return None
