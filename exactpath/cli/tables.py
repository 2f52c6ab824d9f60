"""The TABLE argument, and the flags that say how to read a table."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias, overload

import click

from exactpath.cli.options import Callback, protect
from exactpath.cli.output import notice
from exactpath.data.tables import Table, read_table

Reader: TypeAlias = Callable[[str], Table]
Decorator: TypeAlias = Callable[[Callback], Callback]

_FLAGS = {
    "target": click.option(
        "--target", metavar="COLUMN", help="The target's name or number.  [default: y, or the last]"
    ),
    "features": click.option(
        "--features",
        metavar="COLUMNS",
        help="The features, as age,bmi or 2-5.  [default: the rest]",
    ),
    "header": click.option(
        "--header/--no-header", default=None, help="Whether the table has a row of names."
    ),
    "skip_rows": click.option(
        "--skip-rows", metavar="ROWS", default="", help="Rows to leave out, as 1-3,20."
    ),
    "delimiter": click.option(
        "--delimiter", metavar="MARK", help="comma, semicolon, tab, space or a character."
    ),
    "decimal": click.option("--decimal", metavar="MARK", help="The decimal mark: point or comma."),
    "encoding": click.option("--encoding", metavar="NAME", help="The encoding, such as cp1251."),
    "sheet": click.option("--sheet", metavar="NAME", help="The workbook's sheet."),
}


@overload
def table_options(callback: Callback, /) -> Callback: ...
@overload
def table_options(*, labels: bool) -> Decorator: ...
def table_options(callback: Callback | None = None, /, *, labels: bool = False) -> Any:
    """Add the flags; the callback receives ``read``, which reads a file and prints its notices.

    ``@table_options(labels=True)`` keeps the target as text, in `Table.labels`.
    """
    if callback is None:
        return lambda callback: _with_reader(callback, labels)
    return _with_reader(callback, labels)


def table_argument(callback: Callback) -> Callback:
    """Add TABLE and the flags of `table_options`; the callback receives ``table``."""

    @table_options
    @click.argument("table")
    @functools.wraps(callback)
    def wrapped(*, table: str, read: Reader, **others: Any) -> None:
        callback(table=read(table), **others)

    return wrapped


def _with_reader(callback: Callback, labels: bool) -> Callback:
    @functools.wraps(callback)
    def wrapped(**others: Any) -> None:
        choices = {name: others.pop(name) for name in _FLAGS}

        def read(source: str) -> Table:
            protect(source)
            table = read_table(source, labels=labels, **choices)
            for message in table.notices:
                notice(message)
            return table

        callback(read=read, **others)

    for flag in reversed(_FLAGS.values()):
        flag(wrapped)
    return wrapped
