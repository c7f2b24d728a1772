"""What a build has finished so far, so that the same build can go on from there."""

from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version

from pydantic import BaseModel, ValidationError

from hoptrail.index.folder import IndexFolder
from hoptrail.index.manifest import FORMAT, Part
from hoptrail.index.omissions import Omission
from hoptrail.index.pieces import Problem

_RELEASE = f"{version('hoptrail')}, format {FORMAT}"


class Entry(BaseModel, frozen=True):
    release: str = _RELEASE
    part: Part
    count: int
    problems: list[Problem] = []
    omissions: list[Omission] = []


@dataclass(frozen=True)
class Journal:
    folder: IndexFolder
    _asked: set[str] = field(default_factory=set)

    def find(self, key: str) -> Entry | None:
        self.claim(key)
        return self._read(key)

    def starting(self, prefix: str) -> dict[str, Entry]:
        """Return the entries whose keys start alike. They may be another change's, so none is claimed."""
        keys = sorted(path.stem for path in self.folder.journal.glob(f"{prefix}*.json"))
        return {key: entry for key in keys if (entry := self._read(key))}

    def claim(self, key: str) -> None:
        """Have an entry end with this change."""
        self._asked.add(key)

    def forget(self, prefix: str) -> None:
        """Drop some entries. Their parts stay until the change ends."""
        for path in self.folder.journal.glob(f"{prefix}*.json"):
            path.unlink()

    def record(self, key: str, entry: Entry) -> Entry:
        with self.folder.writing():
            self.folder.journal.mkdir(exist_ok=True)
            (self.folder.journal / f"{key}.json").write_text(entry.model_dump_json(), "utf-8")
        return entry

    def close(self, others_too: bool) -> None:
        """An addition leaves the work of an unfinished build, which may be hours of it."""
        for path in self.folder.journal.glob("*.json"):
            if others_too or path.stem in self._asked:
                path.unlink()

    def _read(self, key: str) -> Entry | None:
        """An entry counts only if this release wrote it, and its files are as they were."""
        with suppress(OSError, ValidationError):
            entry = Entry.model_validate_json((self.folder.journal / f"{key}.json").read_bytes())
            if entry.release == _RELEASE and not any(self.folder.damage([entry.part])):
                return entry
        return None
