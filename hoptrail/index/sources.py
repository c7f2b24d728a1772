"""Reading the files that a scan found, and accounting for all that is left out."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.index.documents import Document
from hoptrail.index.omissions import Omission, omission_notes, omissions_of
from hoptrail.index.pieces import Piece, Problem
from hoptrail.index.scanning import Layout, Scan, Source, Stamp
from hoptrail.index.splitting import split_file

log = logging.getLogger(__name__)


@dataclass
class Intake:
    """One pass over some files."""

    scan: Scan = field(default_factory=lambda: Scan(Layout([])))
    named: frozenset[str] = frozenset()
    """The files in which a problem stops the pass."""
    problems: list[Problem] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    stamps: dict[str, Stamp] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    """The hash of each file's pieces, taken as they pass. It is empty if nothing could be read."""

    def pieces(self, paths: Iterable[str]) -> Iterator[Piece]:
        self.problems += self.scan.unlisted
        for folder in self.scan.linked_folders:
            log.warning("Leaving out %s, a link to a folder. Name it as a source to index it.", folder)
        for path in paths:
            for item in self._split(path):
                if isinstance(item, Problem):
                    self.note(item)
                else:
                    yield item

    def note(self, problem: Problem) -> None:
        if problem.file.named:
            raise InputError(str(problem))
        self.problems.append(problem)

    def digest(self, path: str) -> str:
        """Hash a file without parsing it, unless this pass has done so already."""
        if path not in self.digests:
            for _ in self._previewed(path):
                pass
        return self.digests.get(path, "")

    def documents(self, path: str) -> Iterator[Document]:
        """Read a file in this process, and report nothing."""
        for item in self._previewed(path):
            if not isinstance(item, Problem):
                yield from (found for found in item.contents() if isinstance(found, Document))

    def _previewed(self, path: str) -> Iterable[Piece | Problem]:
        """A pipe can be read only once, and that is for the index."""
        return () if self.scan.location(path).is_fifo() else self._split(path)

    def _split(self, path: str) -> Iterator[Piece | Problem]:
        file, location = self.scan.layout.file(path, path in self.named), self.scan.location(path)
        stamp, digest, size = self.scan.stamps[path].settled(), hashlib.sha256(), 0
        items: Iterable[Piece | Problem] = split_file(location, file)
        if self.scan.is_forbidden(location):
            items = [Problem(file, "", "it is a link to nothing inside the source folder")]
        for item in items:
            if not isinstance(item, Problem):
                digest.update(data := b"".join(item.chunks))
                size += len(data)
            yield item
        # Whatever kept a file from being opened may pass, so it is tried each time.
        self.stamps[path] = stamp if size else stamp._replace(changed=0)
        self.digests[path] = digest.hexdigest()[:32] if size else ""


def check_sources(sources: Sequence[Path]) -> None:
    """Fail on a mistyped name now, and not hours into a build."""
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no file or folder at {shown(source)}.")


def scan_all(scan: Scan, sources: Iterable[Source]) -> None:
    """Look at the sources that a user has just named, each of which must hold something."""
    for source in sources:
        if not scan.add(source):
            cause = f" {scan.unlisted[-1]}" if scan.unlisted else ""
            raise InputError(f"{source.name} holds no file of a kind that can be indexed.{cause}")


def read_documents(paths: Sequence[Path]) -> Iterator[Document]:
    """Read a few files that are not indexed, in this process, and log what is left out."""
    check_sources(paths)
    sources = [Source.at(path) for path in paths]
    scan_all(scan := Scan(Layout(sources)), sources)
    intake = Intake(scan, frozenset(source.path for source in sources))
    for piece in intake.pieces(scan.stamps):
        for item in piece.contents():
            if isinstance(item, Problem):
                intake.note(item)
            elif isinstance(item, Document):
                intake.omissions += omissions_of(item, piece.file)
                yield item
    for problem in intake.problems:
        log.warning("Skipped %s", problem)
    for note in omission_notes(intake.omissions, scan.other_kinds):
        log.warning("%s", note)
