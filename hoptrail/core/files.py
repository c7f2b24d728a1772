"""Files, plain or compressed: their names, their lines and their JSON, with errors that name the place."""

import bz2
import codecs
import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePath
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from hoptrail.core.errors import InputError, first_problem

Record = TypeVar("Record")

MAX_LINE_BYTES = 16 * 2**20
LINE_TOO_LONG = f"longer than {MAX_LINE_BYTES >> 20} MiB; split it"

_LINE_FORM = "one JSON object a line"
_UNPACKERS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open}


def shown(path: Path | str) -> str:
    """A file's name as valid text, whatever bytes it is made of."""
    return str(path).encode(errors="replace").decode()


def unpacked(stream: Any, name: str) -> BufferedIOBase:
    """The stream's contents, if its name says that it is compressed."""
    unpack = _UNPACKERS.get(PurePath(name).suffix.lower())
    contents: BufferedIOBase = unpack(stream) if unpack else stream
    return contents


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as stream:
        yield unpacked(stream, path.name)


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with opened(path) as stream:
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def bounded_lines(stream: BufferedIOBase) -> Iterator[bytes]:
    """Of a line that is too long, only enough to show that it is."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        yield line
        while len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES + 1)


def bare(line: bytes) -> bytes:
    """Without a byte order mark, or white space at its ends."""
    return line.removeprefix(codecs.BOM_UTF8).strip()


def read_json(path: Path, shape: type[Record]) -> Record:
    with open_bytes(path) as stream:
        return _parse(stream.read(), TypeAdapter(shape), f"{path}: ", "one JSON value")


def read_json_lines(path: Path, shape: type[Record]) -> Iterator[Record]:
    adapter = TypeAdapter(shape)
    with open_bytes(path) as stream:
        for number, line in enumerate(bounded_lines(stream), 1):
            if len(line) > MAX_LINE_BYTES:
                raise InputError(f"{path}, line {number}: {LINE_TOO_LONG}.")
            if bare(line):
                yield _parse(line, adapter, f"{path}, line {number}: ", _LINE_FORM)


def parse_line(line: bytes, adapter: TypeAdapter[Record]) -> Record:
    return _parse(line, adapter, "", _LINE_FORM)


def _parse(data: bytes, adapter: TypeAdapter[Record], place: str, form: str) -> Record:
    try:
        return adapter.validate_json(data.removeprefix(codecs.BOM_UTF8).rstrip())
    except ValidationError as error:
        problem = first_problem(error).replace(" at line 1 column", " at column")
        hint = f" (expected {form}, in UTF-8)" if error.errors()[0]["type"] == "json_invalid" else ""
        raise InputError(f"{place}{problem}{hint}.") from None


def share_like_folder(folder: Path) -> None:
    """Some libraries write files that only their owner can read, whatever the umask."""
    for file in folder.iterdir():
        if (mode := file.stat().st_mode & 0o777) == 0o600:
            file.chmod(mode | folder.stat().st_mode & 0o044)
