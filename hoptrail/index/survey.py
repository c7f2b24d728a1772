"""How the files differ from what a generation knows of them. A survey writes nothing."""

# Unlike pathlib, os.path is quick, and takes a folder that may not be entered for one that is not there.
# ruff: noqa: PTH112, PTH119, PTH208

import hashlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.index import removals
from hoptrail.index.ledger import Ledger, Removal
from hoptrail.index.moves import Moves
from hoptrail.index.scanning import NO_STAMP, Layout, Scan, Source, under
from hoptrail.index.sources import Intake, scan_all


@dataclass(frozen=True)
class Changes:
    """Numbers of files. One that was renamed is both new and gone."""

    new: int = 0
    changed: int = 0
    gone: int = 0

    def __bool__(self) -> bool:
        return bool(self.new or self.changed or self.gone)

    def __str__(self) -> str:
        return f"{self.new:,} new, {self.changed:,} changed, {self.gone:,} gone"


@dataclass
class Survey:
    """Paths are absolute, and say where files are now, unless they are called earlier."""

    before: Ledger
    moves: Moves
    sources: tuple[Source, ...]
    intake: Intake
    missing: list[Source] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    to_read: list[str] = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)
    undone: list[Removal] = field(default_factory=list)

    @classmethod
    def for_build(cls, before: Ledger, given: Sequence[Source], index: Path, within: Path | None) -> "Survey":
        (moves := Moves(before, within)).find(index, given)
        survey = cls._begun(before, moves, given)
        scan_all(survey.scan, given)
        survey._compare(None, by_content=False)
        survey.to_read = list(survey.scan.stamps)
        return survey

    @classmethod
    def for_add(cls, before: Ledger, given: Sequence[Source], index: Path, within: Path | None) -> "Survey":
        (moves := Moves(before, within)).find(index, given)
        known = {(source.path, source.kind) for source in moves.sources}
        survey = cls._begun(
            before, moves, [*moves.sources, *(s for s in given if (s.path, s.kind) not in known)]
        )
        scan_all(survey.scan, given)
        for source in moves.places.values():
            survey.scan.add(source)
        survey._compare([source.path for source in (*given, *moves.places.values())], by_content=False)
        survey.removals, survey.undone = removals.lifted(survey.removals, given)
        survey.to_read = list(survey.scan.stamps)
        return survey

    @classmethod
    def for_sync(cls, before: Ledger, given: Sequence[Source], index: Path, within: Path | None) -> "Survey":
        (moves := Moves(before, within)).find(index, given)
        moves.insist(given)
        survey = cls._begun(before, moves, moves.sources)
        survey._scan_followed()
        if not survey.missing:
            survey._compare(None, by_content=True)
            survey.to_read = survey._outdated()
        return survey

    @classmethod
    def _begun(cls, before: Ledger, moves: Moves, sources: Sequence[Source]) -> "Survey":
        distinct = Layout(sources).distinct()
        return cls(before, moves, distinct, Intake(Scan(Layout(distinct), moves.within, before.files)))

    @property
    def scan(self) -> Scan:
        return self.intake.scan

    @cached_property
    def earlier(self) -> dict[str, str]:
        """The earlier path of each known file."""
        if not self.moves.places:
            return {path: path for path in self.before.files}
        return {self.moves.now(path): path for path in self.before.files}

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The files that were removed as a whole."""
        return frozenset(removal.path for removal in self.removals if removal.marks is None)

    @property
    def changes(self) -> Changes:
        kinds = (self.new, self.changed, self.gone)
        removed = self.left_out | {r.path for r in self.before.removals if r.marks is None}
        return Changes(*(len(set(paths) - removed) for paths in kinds))

    @property
    def has_work(self) -> bool:
        moved = self.sources != self.before.sources
        return bool(self.new or self.changed or self.gone or self.to_read or moved)

    def refuse_missing(self, index: Path) -> None:
        for source in self.missing:
            state = "holds no file that can be indexed" if os.path.isdir(source.location) else "is missing"
            raise InputError(
                f"The source {source.path} {state}, so nothing was changed. If it has moved, run "
                f"`hoptrail index sync NEW_PLACE --index {index}`. To give it up, run "
                f"`hoptrail index remove {source.path} --index {index}`."
            )

    def _scan_followed(self) -> None:
        """A named file may be deleted like any other, but a folder that vanishes may be a lost disk."""
        for source in self.sources:
            if source.kind == "fixed" or self.scan.add(source):
                continue
            is_deleted = source.kind == "file" and os.path.isdir(source.location.parent)
            is_inner = self.scan.layout.root(source.path) != source
            if not (is_deleted or is_inner) and under([source.path], self.earlier):
                self.missing.append(source)

    def _compare(self, scope: Sequence[str] | None, by_content: bool) -> None:
        """Sort the files into new, changed and gone. With a scope, only files in it can be gone."""
        stamps, earlier, states = self.scan.stamps, self.earlier, self.before.files
        for path in under([problem.file.absolute for problem in self.scan.unlisted], earlier):
            stamps.setdefault(path, NO_STAMP)
        for path, stamp in stamps.items():
            if path not in earlier:
                self.new.append(path)
            elif stamp != states[earlier[path]][:4] or stamp is NO_STAMP:
                self.changed += [] if by_content and self._is_same(path) else [path]
        absent = [path for path in earlier if path not in stamps]
        self.gone = absent if scope is None else under(scope, absent) + self._renamed(absent, scope)
        if self.before.removals:
            digests = {path: self.before.digest(old) for path, old in earlier.items()}
            carried = removals.moved(self.before.removals, self.moves.now)
            tracker = removals.Tracker(carried, self.intake, digests, frozenset(self.gone))
            self.removals = tracker.followed([*self.new, *self.changed])

    def _is_same(self, path: str) -> bool:
        then = self.earlier[path]
        same_size = self.scan.stamps[path].size == self.before.stamp(then).size
        return same_size and not self.before.made and self.intake.digest(path) == self.before.digest(then)

    def _renamed(self, absent: Sequence[str], scope: Sequence[str]) -> list[str]:
        """Find the earlier names of added files, so that no file is served in two versions."""
        stamps = [self.scan.stamps[path] for path in self.new]
        inodes, sizes = {stamp.inode for stamp in stamps}, {stamp.size for stamp in stamps}
        names, in_scope = set(map(os.path.basename, self.new)), set(under(scope, absent))

        def has_successor(path: str) -> bool:
            stamp, digest = self.before.stamp(self.earlier[path]), self.before.digest(self.earlier[path])
            if os.path.basename(path) in names or stamp.inode in inodes:
                return True
            alike = (new for new in self.new if self.scan.stamps[new].size == stamp.size)
            return stamp.size in sizes and any(self.intake.digest(new) == digest for new in alike)

        def is_deleted(path: str) -> bool:
            root = self.scan.layout.root(path)
            return not os.path.lexists(path) and bool(root and self._is_there(root))

        return [path for path in absent if path not in in_scope and has_successor(path) and is_deleted(path)]

    def _is_there(self, source: Source) -> bool:
        with suppress(OSError):
            return bool(os.listdir(source.location if source.kind == "folder" else source.location.parent))
        return False

    def _outdated(self) -> list[str]:
        """List the files whose passages a build would make otherwise now."""
        outdated = {*self.new, *self.changed}
        if self.before.incomplete and self.before.packages != installed_packages():
            outdated.update(map(self.moves.now, self.before.incomplete))
        if self.sources != self.before.sources:
            then, now = Layout(self.before.sources), self.scan.layout
            outdated.update(path for path, old in self.earlier.items() if then.file(old) != now.file(path))
        freed = {self.moves.now(r.path) for r in self.before.removals} - {r.path for r in self.removals}
        outdated |= freed
        return [path for path in self.scan.stamps if path in outdated]


def installed_packages() -> str:
    """Hash the names and versions of what is installed. A file may be readable once that changes."""
    folders = (folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder))
    names = sorted(name for folder in folders for name in os.listdir(folder) if name.endswith(".dist-info"))
    return hashlib.sha256(" ".join(names).encode()).hexdigest()[:16]
