"""Users' CSV, TSV, plain text and xlsx files as exact numbers.

A file passes through `source` (bytes), `delimited` or `workbook` (rows of text), `layout` (titles
and header), `grid` (columns of text) and `columns` (exact numbers) to `table` or `matrix`.
"""

from exactpath.data.tables.matrix import Matrix, read_numbers
from exactpath.data.tables.table import Table, match_features, read_table

__all__ = ["Matrix", "Table", "match_features", "read_numbers", "read_table"]
