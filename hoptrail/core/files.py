"""Reading JSON and JSON lines, plain or gzipped, with errors that name the place."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from hoptrail.core.errors import InputError, first_problem

Record = TypeVar("Record")

MAX_LINE_BYTES = 16 * 2**20


def shown(path: Path | str) -> str:
    """A file's name as valid text, whatever bytes it is made of."""
    return str(path).encode(errors="replace").decode()


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def read_json(path: Path, shape: type[Record]) -> Record:
    with open_bytes(path) as stream:
        return _parse(stream.read(), TypeAdapter(shape), str(path), "one JSON value")


def read_json_lines(path: Path, shape: type[Record]) -> Iterator[Record]:
    adapter = TypeAdapter(shape)
    with open_bytes(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise InputError(f"{path}, line {number}: longer than {MAX_LINE_BYTES >> 20} MiB; split it.")
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield _parse(line, adapter, f"{path}, line {number}", "one JSON object a line")


def _parse(data: bytes, adapter: TypeAdapter[Record], place: str, form: str) -> Record:
    try:
        return adapter.validate_json(data.removeprefix(codecs.BOM_UTF8).rstrip())
    except ValidationError as error:
        problem = first_problem(error).replace(" at line 1 column", " at column")
        hint = f" (expected {form}, in UTF-8)" if error.errors()[0]["type"] == "json_invalid" else ""
        raise InputError(f"{place}: {problem}{hint}.") from None
