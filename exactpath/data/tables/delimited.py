"""Delimited text as rows. The encoding and the dialect are each a library's decision."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from exactpath.arithmetic.reading import MAX_DIGITS, shown
from exactpath.data.tables.printed import without_brackets
from exactpath.data.tables.sheet import WHITESPACE, Format, Row, Sheet, check_extent
from exactpath.errors import InputError

MAX_LINE = 2_000_000

# Among all code pages, a few accented letters in a sea of digits are taken for anything. The
# library gives UTF-8 precedence only if ASCII is a candidate too.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DELIMITERS = [",", ";", "\t", "|", WHITESPACE]
_SAMPLE_LINES, _SAMPLE_WIDTH = 40, 1000
_LINE = re.compile(r"[^\n]*\n")
_LONG_RUN = re.compile(r"(\w{30})\w+")
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')


def decode(name: str, data: bytes, encoding: str | None) -> str:
    """Return the text of a file."""
    if encoding is not None:
        try:
            return data.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"cannot read {name} as {shown(encoding)}: {error}") from None
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None:
        raise _not_text(name)
    return str(match)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is neither xlsx nor text in UTF-8, UTF-16 or Windows-1252; "
        "save it as plain CSV or xlsx, or give --encoding"
    )


def _lines(name: str, text: str, form: Format) -> Iterator[str]:
    """Yield each line. A skipped one is emptied, so that it cannot open a quotation."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if match.end() - match.start() > MAX_LINE:
            raise InputError(f"{name}, row {number}: past the limit of {MAX_LINE:,} characters")
        yield "\n" if number in form.skip_rows else match[0]


def _dialect(name: str, lines: Iterator[str], decimal: str | None) -> tuple[str, str]:
    """Return the delimiter and the quotation mark of the first lines that are no comments."""
    from clevercsv import Detector

    kept = (line.strip(" \n") for line in lines if line.strip() and line[:2] not in ("# ", "% "))
    # Long numbers and lines are cut short, since the detector's time is quadratic in them.
    sample = "\n".join(_LONG_RUN.sub(r"\1", s)[:_SAMPLE_WIDTH] for s in islice(kept, _SAMPLE_LINES))
    # A decimal comma separates columns too only where the numbers are quoted.
    allowed = [mark for mark in _DELIMITERS if mark != decimal or re.search(r',\d+"', sample)]
    dialect = Detector().detect(sample, delimiters=allowed)
    if dialect is None:
        raise InputError(f"{name}: cannot tell what separates the columns; give --delimiter")
    return dialect.delimiter or WHITESPACE, dialect.quotechar or '"'


def _split_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield Row(number, [(quoted or bare).strip() for quoted, bare in _WORD.findall(line)])
        else:
            yield Row(number, line.split())


def _csv_rows(sheet: Sheet, lines: Iterator[str], delimiter: str, quote: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number:
                sheet.note(f"a quoted cell joins rows {number} to {reader.line_num} into one")
            yield Row(number, list(map(str.strip, cells)))
            number = reader.line_num + 1
    except csv.Error:
        raise sheet.error(
            number, f"a quotation never ends, or a cell is past {MAX_DIGITS:,} characters"
        ) from None


def text_sheet(name: str, text: str, form: Format, *, printed: bool = False) -> Sheet:
    """Return the rows of delimited text."""
    if "\0" in text:
        raise _not_text(name)
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text if text.endswith("\n") else text + "\n"
    sheet = Sheet(name, iter(()), n_lines=text.count("\n"))
    check_extent(name, sheet.n_lines, 1)
    delimiter, quote = form.delimiter, '"'
    if printed and (bare := without_brackets(text)) is not None:
        delimiter, text = WHITESPACE, bare
    if delimiter is None:
        delimiter, quote = _dialect(name, _lines(name, text, form), form.decimal)
    lines = _lines(name, text, form)
    sheet.delimiter = delimiter
    sheet.quoted_index = bool(re.search(r'\n"\d+"[^"]{2}', text[:MAX_LINE]))
    is_split = delimiter == WHITESPACE
    sheet.rows = _split_rows(lines) if is_split else _csv_rows(sheet, lines, delimiter, quote)
    return sheet
