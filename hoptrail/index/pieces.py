"""Pieces of files: raw bytes, which any process on any machine can turn into documents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from hoptrail.core.errors import InputError
from hoptrail.core.files import bare
from hoptrail.index.documents import Document, Redirect
from hoptrail.index.formats.file import File
from hoptrail.index.formats.registry import FileReader

RecordReader = Callable[[bytes, File], Document | Redirect]

_NO_TEXT = "it has no text"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read."""

    file: File
    place: str
    cause: str

    @classmethod
    def without_text(cls, file: File) -> "Problem":
        """As a failed export leaves it. That stops no build, even if the file was named."""
        return cls(replace(file, named=False), "", _NO_TEXT)

    @property
    def is_unreadable(self) -> bool:
        """Whether nothing is known of the file's text. An empty file, or one bad record, is not that."""
        return not self.place and self.cause != _NO_TEXT

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.file.name, self.place)))}: {self.cause.rstrip('.')}."


@dataclass(frozen=True, slots=True)
class WholeFile:
    file: File
    read: FileReader
    data: bytes

    @property
    def chunks(self) -> tuple[bytes, ...]:
        return (self.data,)

    def contents(self) -> Iterator[Document | Problem]:
        try:
            documents = list(self.read(self.data, self.file)) if bare(self.data) else []
            if not any(document.size for document in documents):
                yield Problem.without_text(self.file)
            yield from documents
        except Exception as error:  # what a damaged file raises depends on the library and the damage
            yield Problem(self.file, "", _cause(error))


@dataclass(frozen=True, slots=True)
class Records:
    file: File
    read: RecordReader
    chunks: tuple[bytes, ...]
    unit: str
    """What a record is called in an error: "line", or "AA/wiki_00.bz2, line"."""
    first: int

    def contents(self) -> Iterator[Document | Redirect | Problem]:
        problems, any_read = [], False
        for number, record in enumerate(self.chunks, self.first):
            try:
                if bare(record):
                    yield self.read(record, self.file)
                    any_read = True
            except Exception as error:  # as above
                problems.append(Problem(self.file, f"{self.unit} {number}", _cause(error)))
        if len(problems) > 1 and not any_read:
            first = problems[0]
            problems = [Problem(self.file, f"{first.place} and the next {len(problems) - 1:,}", first.cause)]
        yield from problems


Piece = WholeFile | Records


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    detail = " ".join(str(error).split())[:120] or type(error).__name__
    return f"it is damaged, or not what its name says ({detail})"
