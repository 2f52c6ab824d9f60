"""The trusted checker of exactpath's certificates.

It uses the standard library alone and solves nothing: it multiplies, adds and compares.
"""

import importlib
import os
from collections.abc import Callable

from proofs_check.errors import Malformed, Rejected
from proofs_check.reading import Records

__all__ = ["Malformed", "Rejected", "check"]

_KINDS = ("solution", "path", "shattering", "regions", "tuning", "logistic")


def check(
    path: str | os.PathLike[str], *, progress: Callable[[int, None], None] | None = None
) -> str:
    """Return the statement that a certificate proves; ``-`` is standard input.

    A false or incomplete proof raises `Rejected`, and any other bad file `Malformed`.
    ``progress(lines, None)`` is called after each line.
    """
    try:
        stream = open(0 if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    except OSError as error:
        raise Malformed(f"cannot read {path}: {error.strerror}") from None
    with stream:
        records = Records(stream, progress)
        try:
            return _statement(records)
        except (Malformed, Rejected) as error:
            place = f"{path}, line {records.line}" if records.line else path
            if isinstance(error, Rejected):
                raise Rejected(error.rule, f"{place}: {error.message}") from None
            raise Malformed(f"{place}: {error}") from None


def _statement(records: Records) -> str:
    header = next(records, None)
    if not isinstance(header, dict) or header.pop("format", None) != "exactpath-certificate":
        raise Malformed("this is not an exactpath certificate")
    version, kind = header.pop("version", None), header.pop("kind", None)
    if type(version) is not int or version != 1 or kind not in _KINDS:
        raise Malformed(f"this checker reads version 1 of the kinds {', '.join(_KINDS)}")
    statement: str = importlib.import_module(f"proofs_check.{kind}").check(header, records)
    if list(zip(range(1), records, strict=False)):
        raise Rejected("COVER", "the file goes on after the proof has ended")
    return statement
