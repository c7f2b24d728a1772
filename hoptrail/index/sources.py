"""Finding the files in the sources that a user names, and accounting for those that are left out."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.index.documents import Document
from hoptrail.index.folder import BUILD_LOCK
from hoptrail.index.formats.file import File
from hoptrail.index.pieces import Piece, Problem
from hoptrail.index.splitting import is_indexable, split_file

log = logging.getLogger(__name__)


@dataclass
class Intake:
    """One pass over some sources."""

    skip_bad: bool = False
    within: Path | None = None
    """The only folder that may be read, wherever links lead."""
    problems: list[Problem] = field(default_factory=list)
    other_kinds: Counter[str] = field(default_factory=Counter)
    """The files of each suffix that no reader takes."""

    def pieces(self, sources: Sequence[Path]) -> Iterator[Piece]:
        for source in sources:
            found = False
            for path in self._walk(source) if source.is_dir() else [source]:
                found, file = True, _file(path, source)
                if self.within and not is_within(path, self.within):
                    self.note(Problem(file, "", "it is a link to nothing inside the source folder"))
                    continue
                for item in split_file(path, file):
                    if isinstance(item, Problem):
                        self.note(item)
                    else:
                        yield item
            if not found:
                raise InputError(f"{shown(source)} holds no file of a kind that can be indexed.")

    def note(self, problem: Problem) -> None:
        if problem.file.named and not self.skip_bad:
            raise InputError(str(problem))
        self.problems.append(problem)

    def _walk(self, source: Path) -> Iterator[Path]:
        def unlisted(error: OSError) -> None:
            self.note(
                Problem(_file(Path(error.filename), source), "", error.strerror or "it cannot be listed")
            )

        for folder, subfolders, names in os.walk(source, onerror=unlisted):
            if BUILD_LOCK in names:  # an index that is kept among its own sources
                subfolders.clear()
                continue
            # BEIR keeps its questions and their labels beside the corpus.
            labels = ("queries.jsonl", "qrels") if {"corpus.jsonl", "queries.jsonl"} <= {*names} else ()
            subfolders[:] = sorted(
                n for n in subfolders if not n.startswith(".") and n not in (*labels, "__MACOSX")
            )
            # A link may lead out of what the user meant to index.
            for link in filter(Path.is_symlink, (Path(folder, name) for name in subfolders)):
                log.warning(
                    "Leaving out %s, a link to a folder. Name it as a source to index it.", shown(link)
                )
            for path in (
                Path(folder, n) for n in sorted(names) if not n.startswith((".", "~$")) and n not in labels
            ):
                forbidden = self.within and path.is_symlink() and not is_within(path, self.within)
                # Opening a pipe would wait for ever.
                if forbidden or ((path.is_file() or not path.exists()) and is_indexable(path)):
                    yield path
                else:
                    self.other_kinds[shown(path.suffix.lower()) or "no suffix"] += 1


def is_within(path: Path, folder: Path) -> bool:
    """Strictly, because the kernel can follow links that a lenient resolving gives up on."""
    try:
        return Path(os.path.realpath(path, strict=True)).is_relative_to(folder.resolve())
    except OSError:
        return False


def check_sources(sources: Sequence[Path]) -> None:
    """Fail on a mistyped name now, and not hours into a build."""
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no file or folder at {shown(source)}.")


def read_documents(sources: Sequence[Path]) -> Iterator[Document]:
    """In this process, for a few files that are not indexed."""
    intake = Intake()
    for item in (item for piece in intake.pieces(sources) for item in piece.contents()):
        if isinstance(item, Problem):
            intake.note(item)
        elif isinstance(item, Document):
            yield item
    for problem in intake.problems:
        log.warning("Skipped %s", problem)


def absolute(path: Path) -> str:
    """A file that is a link keeps its own name."""
    return shown(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def _file(path: Path, source: Path) -> File:
    place = path.name if path == source else path.relative_to(source)
    return File(shown(path), absolute(path), ascii(str(place)), path == source, shown(place))
