"""CSV and JSON files, as tables or as lists of records."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.records import Record, read_record
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import row, table

_DELIMITERS = ",;\t|"
_SAMPLED_ROWS = 200

csv.field_size_limit(2**24)


def read_csv(data: bytes, file: File) -> list[Document]:
    return [file_document(file, table(csv_rows(data)))]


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


def read_json(data: bytes, file: File) -> list[Document]:
    try:
        value = json.loads(decoded(data), parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: {error.msg}") from None
    items = value if isinstance(value, list) else [value]
    if not all(
        isinstance(item, dict) and "text" in item and item.keys() <= Record.known_keys() for item in items
    ):
        return [file_document(file, _blocks(value), file.title)]
    # JSON can spell half a surrogate pair.
    lines = (json.dumps(item, ensure_ascii=False).encode(errors="replace") for item in items)
    return [read_record(line, file) for line in lines]


def _rows(text: str, delimiter: str, **options: Any) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, **options)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. `csv.Sniffer` fails under a title."""
    widths = Counter(len(line) for line in islice(_rows(text, delimiter), _SAMPLED_ROWS) if len(line) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _blocks(value: Any, path: tuple[str, ...] = ()) -> Iterator[Block]:
    """An object's plain fields make one row, under a heading of the keys that lead to it."""
    if _is_plain(value):
        yield from (Heading(1, " > ".join(path)), Paragraph(_shown(value))) if _shown(value) else ()
    elif isinstance(value, list):
        for item in value:
            yield from _blocks(item, path)
    else:
        plain = {_label(key): _shown(item) for key, item in value.items() if _is_plain(item) and _shown(item)}
        if plain:
            yield Heading(1, " > ".join(path))
            yield row(plain.items())
        owner = [plain[key] for key in ("name", "title") if key in plain][:1]
        for key, item in value.items():
            if not _is_plain(item):
                yield from _blocks(item, (*path, *owner, _label(key)))


def _is_plain(value: Any) -> bool:
    return not any(isinstance(item, dict | list) for item in (value if isinstance(value, list) else [value]))


def _label(key: str) -> str:
    return _shown(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key))


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    text = "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return tidy(text.encode(errors="replace").decode())  # JSON can spell half a surrogate pair
