"""An index on disk: immutable parts, a manifest for each generation, and one pointer."""

import fcntl
import hashlib
import os
import secrets
import shutil
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from hoptrail.core.errors import DamagedIndexError, UnusableIndexError
from hoptrail.index.manifest import FORMAT, FileRecord, Manifest, Part, Versioned

_POINTER, _NEXT_POINTER, _BUILD_LOCK = "CURRENT", "CURRENT.next", "hoptrail.lock"
_OWN_ENTRIES = {_POINTER, _NEXT_POINTER, _BUILD_LOCK, "generations", "parts"}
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


@dataclass(frozen=True)
class IndexFolder:
    path: Path

    def place(self, part: Part) -> Path:
        return self.path / "parts" / part.name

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

    def check(self, manifest: Manifest) -> None:
        files = [
            (self.place(part) / name, file) for part in manifest.parts for name, file in part.files.items()
        ]
        budget = _HASHED_ON_OPEN_BYTES
        for path, recorded in sorted(files, key=lambda entry: entry[1].size):
            if not path.is_file():
                raise DamagedIndexError(self.path, f"{path.relative_to(self.path)} is missing")
            budget -= recorded.size
            if path.stat().st_size != recorded.size or (budget >= 0 and _record(path) != recorded):
                raise DamagedIndexError(self.path, f"{path.relative_to(self.path)} has changed")

    @contextmanager
    def building(self) -> Iterator[Manifest | None]:
        """Be the only builder. Yields the generation now serving, and prunes at the end."""
        self._refuse_other_contents()
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / _BUILD_LOCK).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UnusableIndexError(f"Another build is writing to {self.path}; wait for it.") from None
            serving = self._serving()
            for name in ("generations", "parts"):
                (self.path / name).mkdir(exist_ok=True)
            try:
                yield serving
            finally:
                self._prune()

    def write_part(self, kind: str, write: Callable[[Path], object]) -> Part:
        """Have `write` fill a new folder, and record its files once they are safely on disk."""
        folder = self.path / "parts" / f"{kind}-{secrets.token_hex(6)}"
        folder.mkdir()
        write(folder)
        for lock in folder.glob("*.lock"):
            lock.unlink()
        files = sorted(folder.iterdir())
        for path in (*files, folder, folder.parent):
            _flush(path)
        return Part(name=folder.name, files={file.name: _record(file) for file in files})

    def publish(self, manifest: Manifest) -> None:
        self.check(manifest)
        path, pointer = self._manifest_path(manifest.generation), self.path / _NEXT_POINTER
        path.write_text(manifest.model_dump_json(indent=1), "utf-8")
        pointer.write_text(f"{manifest.generation}\n")
        for written in (path, path.parent, pointer):
            _flush(written)
        pointer.replace(self.path / _POINTER)
        _flush(self.path)

    def _refuse_other_contents(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise UnusableIndexError(f"{self.path} is a file; give a new or empty folder for the index.")
        entries = {entry.name for entry in self.path.glob("*")} - _FILE_SYSTEM_ENTRIES
        # The lock is the first thing that a build writes. With no sign of one, even `parts` is not ours.
        is_index = _BUILD_LOCK in entries or {_POINTER, "generations", "parts"} <= entries
        foreign = entries - _OWN_ENTRIES if is_index else entries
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

    def _prune(self) -> None:
        """Keep the current generation, the one before it, and any that a reader has pinned."""
        current = self._serving()
        if current is None and (self.path / _POINTER).exists():
            return  # nothing says which parts are in use, and they may be worth rescuing
        kept = {current.generation, current.previous} if current else set()
        used: set[str] = set()
        for path in (self.path / "generations").glob("*.json"):
            if path.stem in kept or not _delete_unless_pinned(path):
                with suppress(DamagedIndexError):
                    used.update(part.name for part in self._manifest(path.stem).parts)
        for folder in (self.path / "parts").iterdir():
            if folder.name not in used:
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
