"""Tables from text in memory."""

import io

import pytest

from exactpath import InputError
from exactpath.data.tables import read_table


def read(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_table(io.BytesIO(data), **options)


def rows(table):
    return [[*x, y] for x, y in zip(table.X, table.y, strict=True)]


def said(table):
    return "\n".join(table.notices)


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read(content, **options)
    return str(caught.value)
