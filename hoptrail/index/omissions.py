"""What the readers left out of some files, and how that is told."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File

_NAMED_FILES = 5


@dataclass(frozen=True, slots=True)
class Omission:
    file: File
    kind: str
    count: int


def omissions_of(document: Document, file: File) -> list[Omission]:
    return [Omission(file, kind, count) for kind, count in document.left_out]


def summed(omissions: Iterable[Omission]) -> list[Omission]:
    """Make one of all those of a file and a kind."""
    counts = Counter[tuple[File, str]]()
    for omission in omissions:
        counts[omission.file, omission.kind] += omission.count
    return [Omission(file, kind, count) for (file, kind), count in counts.items()]


def omission_notes(omissions: Iterable[Omission], other_kinds: Counter[str]) -> Iterator[str]:
    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    for omission in omissions:
        by_kind[omission.kind][omission.file.name] += omission.count
    for kind, files in by_kind.items():
        yield f"Left out {counted(files.total(), kind)}: {listed([*files][:_NAMED_FILES], len(files))}."
    if other_kinds:
        kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in other_kinds.most_common())
        yield f"Left out {counted(other_kinds.total(), 'file')} of other kinds: {kinds}."


def listed(first: Sequence[str], count: int) -> str:
    more = count - len(first)
    return "; ".join(first) + (f"; and {more:,} more" if more else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
