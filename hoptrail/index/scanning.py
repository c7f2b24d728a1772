"""The sources of an index, and one look at the files in them. No file's contents are needed for that."""

# Making a Path of each file would take longer than all the rest of a scan.
# ruff: noqa: PTH112, PTH116, PTH118, PTH119, PTH122

import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel

from hoptrail.core.files import shown
from hoptrail.index.folder import BUILD_LOCK
from hoptrail.index.formats.file import File
from hoptrail.index.pieces import Problem
from hoptrail.index.splitting import is_indexable

_SECOND = 10**9
# A file system's clock moves in ticks, and a second edit within one tick leaves the same times.
_FINE_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND
_ESCAPED_BYTE = re.compile(r"\\udc[89a-f][0-9a-f]")
_HIDDEN_FILES, _RESOURCE_FORKS = (".", "~$"), "__MACOSX"


class Stamp(NamedTuple):
    """What the file system says of a file. No edit leaves all of it as it was."""

    size: int
    inode: int
    modified: int
    changed: int
    """The ctime, which programs cannot set. Zero means that the stamp proves nothing."""

    def settled(self) -> "Stamp":
        """Return the stamp to record for a file that is about to be read."""
        tick = _FINE_TICK if self.changed % _SECOND else _COARSE_TICK
        return self if abs(time.time_ns() - self.changed) > tick else self._replace(changed=0)


NO_STAMP = Stamp(0, 0, 0, 0)


class Source(BaseModel, frozen=True):
    address: str
    """A `file:` URI, which can hold any bytes."""
    name: str
    """As the user typed it. Passages cite their files by it."""
    kind: Literal["folder", "file", "fixed"]
    """A fixed source, such as a named corpus or a pipe, is never looked at again."""
    corpus: str | None = None
    inode: int = 0

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> Self:
        return cls(
            address=resolved(path).as_uri(),
            name=name or shown(path),
            kind="folder" if path.is_dir() else "file" if path.is_file() else "fixed",
            inode=path.stat().st_ino if path.is_dir() else 0,
        )

    @cached_property
    def location(self) -> Path:
        return path_of(self.address)

    @cached_property
    def path(self) -> str:
        return as_text(str(self.location))


class Layout:
    """Gives each file its name and place, by the outermost source that holds it."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.path: source for source in sources}
        self._ranks = {path: rank for rank, path in enumerate(self._sources)}

    def root(self, path: str) -> Source | None:
        return next((self._sources[p] for p in [*ancestors(path), path] if p in self._sources), None)

    def file(self, path: str, named: bool = False) -> File:
        root = self.root(path)
        if root is None or root.path == path:
            name, place = root.name if root else path, os.path.basename(path)
        else:
            place = path.removeprefix(root.path).lstrip("/")
            name = place if root.name == "." else os.path.join(root.name, place)
        return File(_ESCAPED_BYTE.sub("?", name), path, ascii(place), named, _ESCAPED_BYTE.sub("?", place))

    def order(self, path: str) -> tuple[int, list[str], str]:
        """Return a key that sorts files as a build reads them."""
        *folders, name = path.split("/")
        root = self.root(path)
        return self._ranks[root.path] if root else len(self._ranks), folders, name

    def distinct(self) -> tuple[Source, ...]:
        """Leave out each source whose files are found anyway in a folder that is a source too."""
        return tuple(source for source in self._sources.values() if not self._is_covered(source))

    def _is_covered(self, source: Source) -> bool:
        root = self.root(source.path)
        if root is None or root is source or source.kind == "fixed":
            return False
        steps = source.location.relative_to(root.location).parts
        if any(step.startswith(_HIDDEN_FILES) or step == _RESOURCE_FORKS for step in steps):
            return False
        return source.kind == "folder" or is_indexable(source.location)


@dataclass
class Scan:
    """The files that some sources hold now, by absolute path, in the order in which they are read."""

    layout: Layout
    within: Path | None = None
    """The only folder that may be read, wherever links lead."""
    known: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    """Files that could be indexed, each with a tuple that starts with its stamp at that time."""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    other_kinds: Counter[str] = field(default_factory=Counter)
    """The files of each suffix that no reader takes."""
    unlisted: list[Problem] = field(default_factory=list)
    linked_folders: list[str] = field(default_factory=list)
    _undecodable: dict[str, str] = field(default_factory=dict)

    def add(self, source: Source) -> bool:
        """Look at a source, and tell whether it holds any file."""
        found = False
        location = str(source.location)
        for path, stamp in self._walk(location) if source.kind == "folder" else _alone(location):
            found, text = True, as_text(path)
            self.stamps[text] = stamp
            if text != path:
                self._undecodable[text] = path
        return found

    def location(self, path: str) -> Path:
        return Path(self._undecodable.get(path, path))

    def is_forbidden(self, path: Path) -> bool:
        return self.within is not None and not is_within(path, self.within)

    def _walk(self, top: str) -> Iterator[tuple[str, Stamp]]:
        waiting = [top]
        while waiting:
            subfolders, files = self._listed(waiting.pop())
            waiting += reversed(subfolders)
            for entry in files:
                stamp = self._stamp(entry)
                if stamp:
                    yield entry.path, stamp
                else:
                    self.other_kinds[shown(os.path.splitext(entry.name)[1].lower()) or "no suffix"] += 1

    def _listed(self, folder: str) -> tuple[list[str], list[os.DirEntry[str]]]:
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except (FileNotFoundError, NotADirectoryError):
            return [], []
        except OSError as error:
            cause = error.strerror or "it cannot be listed"
            self.unlisted.append(Problem(self.layout.file(as_text(folder)), "", cause))
            return [], []
        if BUILD_LOCK in entries:  # an index that is kept among its own sources
            return [], []
        # BEIR keeps its questions and their labels beside the corpus.
        labels = {"queries.jsonl", "qrels"} if {"corpus.jsonl", "queries.jsonl"} <= entries.keys() else set()
        subfolders, files = [], []
        for name in sorted(entries):
            if name.startswith(_HIDDEN_FILES) or name == _RESOURCE_FORKS or name in labels:
                continue
            entry = entries[name]
            if entry.is_dir(follow_symlinks=False):
                subfolders.append(entry.path)
            elif entry.is_symlink() and os.path.isdir(entry):  # it may lead out of what the user meant
                self.linked_folders.append(self.layout.file(as_text(entry.path)).name)
            else:
                files.append(entry)
        return subfolders, files

    def _stamp(self, entry: os.DirEntry[str]) -> Stamp | None:
        """Return None for a file that is not to be indexed."""
        if entry.is_symlink() and self.is_forbidden(Path(entry)):
            return NO_STAMP
        try:
            status = entry.stat()
        except OSError:  # reading it will name the cause
            return NO_STAMP if is_indexable(Path(entry)) else None
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            return None
        stamp = _stamp_of(status)
        is_known = self.known.get(entry.path, ())[:4] == stamp
        return stamp if is_known or is_indexable(Path(entry)) else None


def _alone(path: str) -> Iterator[tuple[str, Stamp]]:
    with suppress(OSError):
        yield path, _stamp_of(os.stat(path))


def _stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


def as_text(path: str) -> str:
    """Make a path valid text, and keep it distinct, whatever bytes it is made of."""
    return path if path.isascii() else path.encode(errors="backslashreplace").decode()


def path_of(address: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(address.removeprefix("file://"))))


def resolved(path: Path) -> Path:
    """Make a path absolute. A file that is a link keeps its own name."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def ancestors(path: str) -> list[str]:
    """List the folders above an absolute path, the outermost first."""
    steps = path.split("/")
    return ["/".join(steps[:depth]) or "/" for depth in range(1, len(steps))]


def under(places: Sequence[str], paths: Iterable[str]) -> list[str]:
    """Select the paths that are one of the places, or lie inside one."""
    wanted = set(places)
    return [p for p in paths if p in wanted or not wanted.isdisjoint(ancestors(p))] if wanted else []


def is_within(path: Path, folder: Path) -> bool:
    """Resolve strictly, because the kernel can follow links that a lenient resolving gives up on."""
    try:
        return Path(os.path.realpath(path, strict=True)).is_relative_to(folder.resolve())
    except OSError:
        return False
