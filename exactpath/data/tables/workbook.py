"""One sheet of an xlsx workbook as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from exactpath.arithmetic.reading import shown
from exactpath.data.tables.cells import UNCOMPUTED, is_number
from exactpath.data.tables.sheet import Format, Row, Sheet, check_extent, listed, span_of
from exactpath.errors import InputError

MAX_UNPACKED_BYTES = 200_000_000

_BATCH = 256


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no numbers
            yield
    except InputError:
        raise
    except Exception as error:  # a damaged workbook surfaces as any of a dozen unrelated types
        problem = "is damaged, or an archive other than xlsx; save it as xlsx or CSV"
        raise InputError(f"{name} {problem}") from error


def _load(data: bytes, *, values: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)


def _cells(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # some writers understate them, which would cut rows off
    yield from page.iter_rows()


def _title(name: str, book: Any, wanted: str | None) -> str:
    """Return the title of the sheet that was asked for, or of the only visible one with numbers."""
    titles: list[str] = [page.title for page in book.worksheets]
    if wanted is not None:
        span = span_of(str(wanted)) if isinstance(wanted, str) else None
        if wanted in titles:
            return wanted
        if span and len(span) == 1 and span[0] <= len(titles):
            return titles[span[0] - 1]
        raise InputError(f"{name} has no sheet {shown(wanted)}; it has {listed(titles)}")
    used: list[str] = [
        page.title
        for page in book.worksheets
        if page.sheet_state == "visible"
        and any(
            is_number(_text(cell.value, None)) or cell.data_type == "f"
            for row in _cells(page)
            for cell in row
        )
    ]
    if len(used) > 1:
        raise InputError(f"{name} has the sheets {listed(used)}; choose one with --sheet")
    if not used:
        raise InputError(f"{name} has no visible sheet with numbers")
    return used[0]


def _text(value: object, mark: str | None) -> str:
    """A workbook stores doubles; the shortest decimal that rounds to one is what was typed."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", mark or ".")
    return "" if value is None else str(value).strip()


def _stored_value(cell: Any, mark: str | None) -> str:
    return UNCOMPUTED if cell.value is None and cell.data_type == "n" else _text(cell.value, mark)


def _rows(sheet: Sheet, data: bytes, page: Any, form: Format) -> Iterator[Row]:
    """Formulas and their stored values are separate views; the second opens only if needed."""
    stored: Iterator[tuple[int, Any]] | None = None
    n_cells = n_formulas = n_zeros = 0
    for number, cells in enumerate(_cells(page), 1):
        n_cells += len(cells)  # by the mean width, since one far cell may only be formatted
        check_extent(sheet.name, number, n_cells // number)
        if number in form.skip_rows:
            continue
        texts = [_text(cell.value, form.decimal) for cell in cells]
        if formulas := [j for j, cell in enumerate(cells) if cell.data_type == "f"]:
            stored = stored or enumerate(_cells(_load(data, values=True)[page.title]), 1)
            values = next(row for at, row in stored if at == number)
            for j in formulas:
                texts[j] = _stored_value(values[j], form.decimal)
            n_formulas += len(formulas)
            n_zeros += sum(texts[j] == "0" for j in formulas)
        yield Row(number, texts)
    if n_formulas and n_zeros == n_formulas:
        sheet.note("every formula's stored value is 0; if that is wrong, recalculate and save")


def _guarded(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    """Read in batches, so that warnings are never silenced while the caller's code runs."""
    while True:
        with _reading(name):
            batch = list(islice(rows, _BATCH))
        if not batch:
            return
        yield from batch


def workbook_sheet(name: str, data: bytes, form: Format) -> Sheet:
    """Return the rows of the chosen sheet."""
    with _reading(name):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 10**6
                raise InputError(f"{name} unpacks to over the limit of {limit} MB; save it as CSV")
        book = _load(data, values=False)
        title = _title(name, book, form.sheet)
    several = len(book.worksheets) > 1
    sheet = Sheet(f"{name}, sheet {shown(title)}" if several else name, iter(()))
    if several and form.sheet is None:
        sheet.note("skipped the other sheets, which are hidden or have no numbers")
    sheet.rows = _guarded(name, _rows(sheet, data, book[title], form))
    return sheet
