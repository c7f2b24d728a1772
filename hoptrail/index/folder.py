"""An index on disk: immutable parts, a manifest for each generation, and one pointer."""

import fcntl
import hashlib
import json
import math
import os
import secrets
import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from hoptrail.core.errors import BusyIndexError, DamagedIndexError, UnusableIndexError, UnwritableIndexError
from hoptrail.core.files import share_like_folder
from hoptrail.core.text import ANALYZER
from hoptrail.index.manifest import FORMAT, FileRecord, Manifest, Part, Segment, Versioned
from hoptrail.index.store import Store, StoredSegment
from hoptrail.runtime.embedder import STATIC
from hoptrail.runtime.encoder import is_transformer

BUILD_LOCK = "hoptrail.lock"

_POINTER, _NEXT_POINTER, _JOURNAL = "CURRENT", "CURRENT.next", "unfinished"
_OWN_ENTRIES = {_POINTER, _NEXT_POINTER, _JOURNAL, BUILD_LOCK, "generations", "parts"}
_FILE_SYSTEM_ENTRIES = {".DS_Store", "lost+found"}
# Opening must stay quick, so it hashes the smallest files up to this total and checks the rest by size.
_HASHED_ON_OPEN_BYTES = 256 * 2**20


class Pin:
    """A shared lock on a manifest, held until this object is collected. It needs no write access."""

    def __init__(self, manifest: Path) -> None:
        descriptor = os.open(manifest, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def new_generation_name() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"


class IndexFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()  # a shell leaves the tilde in --index=~/notes

    def place(self, part: Part) -> Path:
        return self.path / "parts" / part.name

    @property
    def journal(self) -> Path:
        return self.path / _JOURNAL

    def store(self, segments: Sequence[Segment]) -> Store:
        return Store([StoredSegment(self.place(segment.passages), segment.count) for segment in segments])

    def generations(self) -> list[Manifest]:
        """Those that are kept, the oldest first."""
        found = []
        for path in (self.path / "generations").glob("*.json"):
            with suppress(DamagedIndexError, FileNotFoundError):
                found.append((path.stat().st_mtime_ns, self._manifest(path.stem)))
        return [manifest for _, manifest in sorted(found, key=lambda entry: entry[0])]

    def pin_current(self) -> tuple[Manifest, Pin]:
        generation = self.current_generation()
        if generation is None:
            raise UnusableIndexError(f"There is no index at {self.path}. Run `hoptrail index build`.")
        try:
            pin = Pin(self._manifest_path(generation))
            return self._manifest(generation), pin
        except FileNotFoundError:
            if self.current_generation() != generation:  # builds moved on and pruned it meanwhile
                return self.pin_current()
            raise DamagedIndexError(self.path, "its manifest is missing") from None

    def current_generation(self) -> str | None:
        try:
            generation = (self.path / _POINTER).read_text("ascii", errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not generation.replace("-", "").isalnum() or len(generation) > 64:
            raise DamagedIndexError(self.path, f"{_POINTER} names no generation")
        return generation

    def check(self, manifest: Manifest, quickly: bool = False) -> None:
        """Refuse a generation that cannot be served. A quick check goes by the files' sizes alone."""
        if manifest.analyzer != ANALYZER or not (
            manifest.embedder in (None, STATIC) or is_transformer(manifest.embedder)
        ):
            raise UnusableIndexError(
                f"The index at {self.path} was made by a newer release; upgrade Hoptrail."
            )
        if found := next(self.damage(manifest.parts, 0 if quickly else _HASHED_ON_OPEN_BYTES), None):
            raise DamagedIndexError(self.path, found)

    def check_parts(self, parts: Iterable[Part]) -> None:
        """Check parts that are about to be copied, since a copy's checksums would hide their damage."""
        if found := next(self.damage(parts), None):
            raise DamagedIndexError(self.path, found)

    def damage(self, parts: Iterable[Part], hashed_bytes: float = math.inf) -> Iterator[str]:
        files = [(self.place(part) / name, file) for part in parts for name, file in part.files.items()]
        for path, recorded in sorted(files, key=lambda entry: entry[1].size):
            hashed_bytes -= recorded.size
            if not path.is_file():
                yield f"{path.relative_to(self.path)} is missing"
            elif path.stat().st_size != recorded.size or (hashed_bytes >= 0 and _record(path) != recorded):
                yield f"{path.relative_to(self.path)} has changed"

    @contextmanager
    def building(self, release: Callable[[Path], bool]) -> Iterator[Manifest | None]:
        """Be the only builder. Yields the generation now serving. `release` may refuse a part's pruning."""
        self._refuse_other_contents()
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / BUILD_LOCK).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BusyIndexError(f"Another build is writing to {self.path}; wait for it.") from None
            serving = self._serving()
            for name in ("generations", "parts"):
                (self.path / name).mkdir(exist_ok=True)
            try:
                self._prune(release)
                yield serving
            except UnwritableIndexError:  # the disk needs its space back more than the build needs its work
                shutil.rmtree(self.journal, ignore_errors=True)
                raise
            finally:
                self._prune(release)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, ValueError) as error:  # FAISS and tantivy raise the last two
            cause = getattr(error, "strerror", None) or " ".join(str(error).split())[-200:]
            raise UnwritableIndexError(
                f"Cannot write to {self.path} ({cause}). Check the disk's free space; the index is as it was."
            ) from None

    def write_files(self, kind: str, files: Mapping[str, bytes]) -> Part:
        return self.write_part(
            kind, lambda to: [(to / name).write_bytes(data) for name, data in files.items()]
        )

    def write_part(self, kind: str, write: Callable[[Path], object], base: Part | None = None) -> Part:
        """Have `write` fill a new folder, and record its files once they are safely on disk.

        The folder starts with the files of `base`, which `write` may replace but must not write into.
        """
        folder = self.path / "parts" / f"{kind}-{secrets.token_hex(6)}"
        with self.writing():
            folder.mkdir()
            shared = (
                {name: _share(self.place(base) / name, folder / name) for name in base.files} if base else {}
            )
            write(folder)
            for lock in folder.glob("*.lock"):
                lock.unlink()
            share_like_folder(folder)
            files = sorted(folder.iterdir())
            for path in (*files, folder, folder.parent):
                _flush(path)
        # An old record is kept, so that damage to a shared file is still found.
        same = {f.name: base.files[f.name] for f in files if base and shared.get(f.name) == _identity(f)}
        return Part(
            name=folder.name, files={file.name: same.get(file.name) or _record(file) for file in files}
        )

    def publish(self, manifest: Manifest) -> None:
        self.check(manifest, quickly=True)
        with self.writing():
            (path := self._manifest_path(manifest.generation)).write_text(manifest.model_dump_json(), "utf-8")
            for written in (path, path.parent):
                _flush(written)
        self.point_at(manifest)

    def point_at(self, manifest: Manifest) -> None:
        with self.writing():
            (pointer := self.path / _NEXT_POINTER).write_text(f"{manifest.generation}\n")
            _flush(pointer)
            pointer.replace(self.path / _POINTER)
        _flush(self.path)

    def _refuse_other_contents(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise UnusableIndexError(f"{self.path} is a file; give a new or empty folder for the index.")
        entries = {entry.name for entry in self.path.glob("*")} - _FILE_SYSTEM_ENTRIES
        # The lock is the first thing that a build writes. With no sign of one, even `parts` is not ours.
        is_index = BUILD_LOCK in entries or {_POINTER, "generations", "parts"} <= entries
        foreign = {name for name in entries - _OWN_ENTRIES if name[0] != "."} if is_index else entries
        if foreign:
            raise UnusableIndexError(
                f"{self.path} holds {min(foreign)}, which is no part of an index; give a new or empty folder."
            )

    def _serving(self) -> Manifest | None:
        """A damaged index serves nothing, and may be built over."""
        with suppress(DamagedIndexError, FileNotFoundError):
            if generation := self.current_generation():
                return self._manifest(generation)
        return None

    def _prune(self, release: Callable[[Path], bool]) -> None:
        """Keep the current generation, its neighbours, any that a reader has pinned, and unfinished work."""
        current = self._serving()
        if current is None and (self.path / _POINTER).exists():
            return  # nothing says which parts are in use, and they may be worth rescuing
        kept = {current.generation, current.previous} if current else set()
        # After a rollback, the generation that was left stays until the next change.
        kept.update(
            [m.generation for m in self.generations() if current and m.previous == current.generation][-1:]
        )
        used: set[str] = set()
        for path in (self.path / "generations").glob("*.json"):
            if path.stem in kept or not _delete_unless_pinned(path):
                with suppress(DamagedIndexError):
                    used.update(part.name for part in self._manifest(path.stem).parts)
        for path in self.journal.glob("*.json"):
            with suppress(ValueError):
                used.add(json.loads(path.read_bytes())["part"]["name"])
        for folder in (self.path / "parts").iterdir():
            if folder.name not in used and release(folder):
                shutil.rmtree(folder, ignore_errors=True)

    def _manifest_path(self, generation: str) -> Path:
        return self.path / "generations" / f"{generation}.json"

    def _manifest(self, generation: str) -> Manifest:
        data = self._manifest_path(generation).read_bytes()
        try:
            if (found := Versioned.model_validate_json(data).format) > FORMAT:
                raise UnusableIndexError(
                    f"The index at {self.path} has format {found}, newer than {FORMAT}; upgrade Hoptrail."
                )
            return Manifest.model_validate_json(data)
        except ValidationError:
            raise DamagedIndexError(self.path, "its manifest cannot be read") from None


def _record(path: Path) -> FileRecord:
    with path.open("rb") as file:
        return FileRecord(size=path.stat().st_size, sha256=hashlib.file_digest(file, "sha256").hexdigest())


def _share(source: Path, target: Path) -> tuple[int, int]:
    try:
        target.hardlink_to(source)
    except OSError:  # some file systems have no hard links
        shutil.copyfile(source, target)
    return _identity(target)


def _identity(path: Path) -> tuple[int, int]:
    return path.stat().st_ino, path.stat().st_mtime_ns


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _delete_unless_pinned(manifest: Path) -> bool:
    with manifest.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        manifest.unlink()
        return True
