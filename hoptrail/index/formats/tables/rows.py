"""Writing a row as a passage."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoptrail.index.documents import PASSAGE_CHARS
from hoptrail.index.formats.blocks import Row, Table
from hoptrail.index.formats.tables.cells import Cell, Kind, kind

_NAME_HEADER = re.compile(r"(?:full|display|metadata)?[ _]?name", re.IGNORECASE)
_NAMING_HEADER = re.compile(r"(?:.* )?(?<!first )(?<!last )name|title", re.IGNORECASE)
_LONGEST_NAME = 100


class Field(NamedTuple):
    header: str
    cell: Cell

    def __str__(self) -> str:
        return f"{self.header}: {self.cell.text}" if self.header else self.cell.text


def rows(
    fields: Sequence[Field], table: Table, number: int, band: str = "", separator: str = "; "
) -> Iterator[Row]:
    """Write one row. A long one is cut between its cells, and each part repeats the cell that names it."""
    name = naming_field(fields, or_first=separator == "; ")
    for part in _parts(fields):
        named = [name, *part] if name and name not in part else part
        yield Row(
            text=separator.join(filter(None, (band, *map(str, named)))),
            links=tuple(link for field in part for link in field.cell.links),
            page=part[0].cell.page,
            name=name.cell.text if name else "",
            cells=(*([("", band)] if band else ()), *((field.header, field.cell.text) for field in named)),
            table=table,
            number=number,
        )


def naming_field(fields: Sequence[Field], or_first: bool) -> Field | None:
    """Find the field that is called a name, or else the first that has words."""
    short = [field for field in fields if len(field.cell.text) <= _LONGEST_NAME]
    called = next((field for field in short if _NAME_HEADER.fullmatch(field.header)), None)
    worded = (field for field in short if kind(field.cell.text) is Kind.TEXT)
    return called or next((f for f in worded if or_first or _NAMING_HEADER.fullmatch(f.header)), None)


def _parts(fields: Sequence[Field]) -> Iterator[list[Field]]:
    part: list[Field] = []
    size = 0
    for field in fields:
        length = len(field.header) + len(field.cell.text)
        if size + length > 2 * PASSAGE_CHARS and size > _LONGEST_NAME:
            yield part
            part, size = [], 0
        part.append(field)
        size += length
    if part:
        yield part
