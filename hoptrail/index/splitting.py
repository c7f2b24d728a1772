"""Cutting a file into pieces by its format, without parsing them. Archives are streamed."""

import json
import logging
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from hoptrail.core.errors import InputError
from hoptrail.core.files import LINE_TOO_LONG, MAX_LINE_BYTES, bare, bounded_lines, opened, shown, unpacked
from hoptrail.index.formats import extracts, records
from hoptrail.index.formats.decoding import as_text
from hoptrail.index.formats.file import File
from hoptrail.index.formats.registry import DOCUMENT_READERS
from hoptrail.index.pieces import Piece, Problem, RecordReader, Records, WholeFile

log = logging.getLogger(__name__)

_MIB = 2**20
_PIECE_BYTES, _BLANK_BYTES = _MIB, 1000
_PACKED = r"(?:\.gz|\.bz2)?$"
_EXTRACT, _LINES = re.compile(rf"wiki_\d+{_PACKED}"), re.compile(rf"\.(?:jsonl|ndjson){_PACKED}")
_XML, _ARCHIVE = re.compile(rf"\.xml(?:-p\d+p\d+)?{_PACKED}"), re.compile(rf"\.tar{_PACKED}|\.tgz$")
_NOT_TEXT = re.compile(r"binary|list<\w+: (?:half)?(?:float|double)")
_KINDS = ", ".join(sorted([*DOCUMENT_READERS, ".jsonl", ".parquet"]))
_READ_ERRORS = (OSError, EOFError, zlib.error, tarfile.TarError, ParseError, ValueError, InputError)


def is_indexable(path: Path) -> bool:
    """For a file that was found in a folder."""
    name = path.name.lower()
    if _XML.search(name):
        try:
            with opened(path) as stream:
                return b"<mediawiki" in stream.read(1000)
        except _READ_ERRORS:
            return True  # so that it is listed, with the cause
    return path.suffix.lower() in (*DOCUMENT_READERS, ".parquet") or bool(
        _EXTRACT.search(name) or _LINES.search(name)
    )


def split_file(path: Path, file: File) -> Iterator[Piece | Problem]:
    name, suffix = path.name.lower(), path.suffix.lower()
    try:
        with opened(path) as stream:
            if _ARCHIVE.search(name):
                yield from _members(stream, file)
            elif _XML.search(name):
                from hoptrail.index.formats import mediawiki  # with the HTML reader, slow to import

                yield from _grouped(mediawiki.pages(stream), file, mediawiki.read_page, "page")
            elif suffix == ".parquet":
                yield from _grouped(_rows(stream), file, records.read_record, "row")
            elif suffix in DOCUMENT_READERS and not (suffix == ".json" and _is_json_lines(stream)):
                read, limit = DOCUMENT_READERS[suffix]
                if path.stat().st_size > limit:
                    raise InputError(f"it is larger than {limit >> 20} MiB; split it")
                yield WholeFile(file, read, stream.read(limit))
            elif path.is_file() and _is_blank(stream):
                yield Problem.without_text(file)
            elif suffix in (".jsonl", ".ndjson") and path.is_file() and path.stat().st_size <= MAX_LINE_BYTES:
                yield from _lines_of(_in_utf8(stream.read()), name, file, "")
            elif not (_LINES.search(name) or _EXTRACT.search(name) or _may_be_records(stream)):
                raise InputError(f"it is no kind of file that can be read; those are {_KINDS}")
            else:
                yield from _lines_of(stream, name, file, "")
    except _READ_ERRORS as error:
        yield Problem(file, "", _cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, EOFError | tarfile.ReadError):
        return f"it is cut short or damaged ({error}); fetch or copy it again"
    return str(getattr(error, "strerror", None) or error)


def _is_json_lines(stream: BufferedIOBase) -> bool:
    first = bare(stream.readline(MAX_LINE_BYTES))
    alone = not stream.read(1000).strip()
    stream.seek(0)
    try:
        record = json.loads(first) if first.startswith(b"{") else {}
        # An object to itself is a record only if that would lose nothing nested in it.
        others = (record[key] for key in record.keys() - records.Record.known_keys())
        return "text" in record and not (alone and any(isinstance(value, dict | list) for value in others))
    except (ValueError, RecursionError):
        return False


def _in_utf8(data: bytes) -> BytesIO:
    """A small file of records may come from an editor or a shell, in any encoding and with any line ends."""
    return BytesIO(b"\n".join(as_text(data).encode().splitlines()))


def _may_be_records(stream: Any) -> bool:
    return bare(stream.peek(_BLANK_BYTES))[:1] in (b"{", b"")


def _members(stream: BufferedIOBase, file: File) -> Iterator[Piece | Problem]:
    place = ""
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                name, place = member.name.lower(), member.name
                wanted = (_EXTRACT.search(name) or _LINES.search(name)) and not Path(name).name.startswith(
                    "."
                )
                if member.isfile() and not wanted:
                    log.warning(
                        "Leaving out %s of %s: unpack the archive to index it.", shown(place), file.name
                    )
                elif member.isfile() and (inner := archive.extractfile(member)):
                    yield from _lines_of(unpacked(inner, name), name, file, f"{member.name}, ")
            # tarfile takes an archive that is cut between two members for a whole one.
            if not archive.fileobj.read(1):
                raise EOFError("its end mark is missing")
            while stream.read(_MIB):  # the checksum is at the very end
                pass
    except _READ_ERRORS as error:
        yield Problem(file, place and f"at {place}", _cause(error))


def _lines_of(stream: BufferedIOBase, name: str, file: File, member: str) -> Iterator[Piece | Problem]:
    if not _EXTRACT.search(name):
        return _grouped(bounded_lines(stream), file, records.read_record, f"{member}line")
    if _starts_with(stream, b"<doc "):
        return _grouped(
            _tagged(bounded_lines(stream)), file, extracts.read_tagged_extract, f"{member}article"
        )
    return _grouped(bounded_lines(stream), file, extracts.read_extract, f"{member}line")


def _starts_with(stream: Any, mark: bytes) -> bool:
    """A fault is left for the reading to find, which can name its place."""
    with suppress(*_READ_ERRORS):
        return bool(stream.peek(len(mark)).startswith(mark))
    return False


def _is_blank(stream: BufferedIOBase) -> bool:
    blank = False
    with suppress(*_READ_ERRORS):  # as above
        blank = not bare(stream.read(_BLANK_BYTES)) and not stream.read(1)
    stream.seek(0)
    return blank


def _tagged(lines: Iterable[bytes]) -> Iterator[bytes]:
    article = bytearray()
    for line in lines:
        article += line
        if line.rstrip() == b"</doc>" or len(article) > MAX_LINE_BYTES:
            yield bytes(article)
            article.clear()
    yield bytes(article)


def _rows(stream: BufferedIOBase) -> Iterator[bytes]:
    from pyarrow.parquet import ParquetFile

    table = ParquetFile(stream)
    if "text" not in (names := table.schema_arrow.names):
        raise InputError(f"it has no `text` column, only {', '.join(names)}")
    # Pictures, sound and embeddings state nothing, and may be most of the file.
    stated = [c.name for c in table.schema_arrow if c.name == "text" or not _NOT_TEXT.search(str(c.type))]
    for batch in table.iter_batches(1000, columns=stated):
        yield from (json.dumps(row, default=str).encode() for row in batch.to_pylist())


def _grouped(chunks: Iterator[bytes], file: File, read: RecordReader, unit: str) -> Iterator[Piece | Problem]:
    """What comes before a fault is kept."""
    group: list[bytes] = []
    size, first, fault = 0, 1, None
    try:
        for chunk in chunks:
            too_long = len(chunk) > MAX_LINE_BYTES
            group.append(b"" if too_long else chunk)
            size += len(chunk)
            if too_long:
                yield Problem(file, f"{unit} {first + len(group) - 1}", LINE_TOO_LONG)
            if size >= _PIECE_BYTES:
                yield Records(file, read, tuple(group), unit, first)
                group, size, first = [], 0, first + len(group)
    except _READ_ERRORS as error:
        fault = Problem(file, f"{unit} {first + len(group)}", _cause(error))
    yield Records(file, read, tuple(group), unit, first)
    if fault:
        yield fault
