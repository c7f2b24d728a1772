"""A file of questions as records, whether it is JSON, JSON lines, CSV or Parquet."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from hoptrail.core.errors import InputError, first_problem
from hoptrail.core.files import bare, open_bytes, read_json, read_json_lines
from hoptrail.index.formats.delimited import csv_rows

Shape = TypeVar("Shape", bound=BaseModel)
Fields = dict[str, Any]


@dataclass(frozen=True)
class Records:
    path: Path
    items: list[Fields]
    container: str
    """An "array", an object's "data", "lines" of JSON or Parquet, or a "table" of text."""
    version: str = ""

    @classmethod
    def read(cls, path: Path) -> Self:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix in (".csv", ".tsv"):
            return cls(path, _table(path), "table")
        if suffix == ".parquet":
            return cls(path, _parquet(path), "lines")
        if _has_lines(path):
            return cls(path, list(read_json_lines(path, Fields)), "lines")
        whole: Any = read_json(path, Any)
        if isinstance(whole, dict) and isinstance(whole.get("data"), list) and "question" not in whole:
            return replace(cls._checked(path, whole["data"], "data"), version=str(whole.get("version")))
        return (
            cls._checked(path, whole, "array")
            if isinstance(whole, list)
            else cls._checked(path, [whole], "lines")
        )

    @classmethod
    def _checked(cls, path: Path, items: list[Any], container: str) -> Self:
        if not all(isinstance(item, dict) for item in items):
            raise InputError(f"{path} must hold an object for each question.")
        return cls(path, items, container)

    def each(self, shape: type[Shape]) -> Iterator[Shape]:
        for number, item in enumerate(self.items, 1):
            try:
                yield shape.model_validate(item)
            except ValidationError as error:
                raise InputError(f"{self.path}, record {number}: {first_problem(error)}.") from None


def _has_lines(path: Path) -> bool:
    """Whether the first line is a whole object, and more follows."""
    with open_bytes(path) as stream:
        lines = filter(None, map(bare, stream))
        first, second = next(lines, b""), next(lines, b"")
    return first.startswith(b"{") and first.endswith(b"}") and bool(second)


def _table(path: Path) -> list[Fields]:
    with open_bytes(path) as stream:
        data = stream.read()
    try:
        # A table that was pasted from a chat ends in a Markdown fence.
        rows = [[cell.strip() for cell in row] for row in csv_rows(data) if "".join(row).strip().strip("`")]
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    start = next((at for at, row in enumerate(rows) if "question" in map(str.lower, row)), None)
    if start is None:
        raise InputError(f"{path} has no header row with a `question` column.")
    names = [name.lower() for name in rows[start]]
    for number, row in enumerate(rows[start + 1 :], 1):
        if any(row[len(names) :]):
            raise InputError(f"{path}, record {number}: it has more cells than the header; quote its text.")
    return [dict.fromkeys(names, "") | dict(zip(names, row, strict=False)) for row in rows[start + 1 :]]


def _parquet(path: Path) -> list[Fields]:
    from pyarrow.parquet import ParquetFile

    with open_bytes(path) as stream, suppress(ValueError):
        return list(ParquetFile(stream).read().to_pylist())
    raise InputError(f"{path} is damaged, or is not a Parquet file.")
