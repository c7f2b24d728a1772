"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import Cell, read_sheet

_DELIMITERS = ",;\t|"
_SAMPLED_ROWS = 200

csv.field_size_limit(2**24)


def read_csv(data: bytes, file: File) -> list[Document]:
    return [file_document(file, read_sheet([Cell(text) for text in row] for row in csv_rows(data)))]


def csv_rows(data: bytes) -> list[list[str]]:
    text = re.sub(r'\A"?sep=.?"?\t*\n', "", decoded(data))
    trimmed = "\n".join(map(str.rstrip, text.split("\n")))
    text = text if "\t" in trimmed else trimmed  # a last tab parts cells only where other tabs do
    delimiter = max(_DELIMITERS, key=lambda delimiter: _regularity(text, delimiter))
    try:
        # A quote that is never closed would otherwise swallow every later row.
        rows = list(reader := _rows(text, delimiter, strict=True))
    except csv.Error as error:
        rows = list(_rows(text, delimiter, quoting=csv.QUOTE_NONE))
        if len({len(line) for line in rows if line}) > 1:
            raise InputError(f"line {reader.line_num}: {error}; check its quotes") from None
    return rows


def _rows(text: str, delimiter: str, **options: Any) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, **options)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. `csv.Sniffer` fails under a title."""
    widths = Counter(len(line) for line in islice(_rows(text, delimiter), _SAMPLED_ROWS) if len(line) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
