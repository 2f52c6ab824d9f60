"""A file name, a stream, standard input or a bundled name, opened as a sheet."""

import os
import sys
from dataclasses import replace
from typing import IO, TypeAlias

from exactpath.arithmetic.reading import shown
from exactpath.data import bundled
from exactpath.data.files import FilePath
from exactpath.data.tables.delimited import decode, text_sheet
from exactpath.data.tables.sheet import Format, Sheet
from exactpath.errors import InputError

Source: TypeAlias = FilePath | IO[str] | IO[bytes]

MAX_BYTES = 200_000_000


def _contents(source: Source, name: str) -> str | bytes:
    too_large = InputError(f"{name} is past the limit of {MAX_BYTES // 10**6} MB")
    try:
        if source == "-":
            data = getattr(sys.stdin, "buffer", sys.stdin).read(MAX_BYTES + 1)
        elif isinstance(source, (str, os.PathLike)):
            if os.path.getsize(source) > MAX_BYTES:
                raise too_large
            with open(source, "rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        else:
            data = source.read(MAX_BYTES + 1)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_BYTES:
        raise too_large
    return data


def _name(source: Source) -> str:
    if isinstance(source, (str, os.PathLike)):
        return "standard input" if source == "-" else os.fspath(source)
    if not hasattr(source, "read"):
        raise InputError(f"a table is a file's name or an open file, not {shown(source)}")
    return str(getattr(source, "name", "the table"))


def open_sheet(source: Source, form: Format, *, printed: bool = False) -> Sheet:
    """Return the source's rows; ``printed`` also takes arrays as languages print them."""
    name = _name(source)
    if source in bundled.NAMES:
        sheet = text_sheet(name, bundled.bundled_text(name), replace(form, delimiter=","))
        if os.path.isfile(name):
            sheet.note(f"read the bundled data; write ./{name} for the file of that name")
        return sheet
    data = _contents(source, name)
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            from exactpath.data.tables.workbook import workbook_sheet

            return workbook_sheet(name, data, form)
        data = decode(name, data, form.encoding)
    return text_sheet(name, data, form, printed=printed)
