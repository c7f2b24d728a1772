"""Recognising a source in the place that it has moved to."""

# Unlike pathlib, os.path is quick, and takes a folder that may not be entered for one that is not there.
# ruff: noqa: PTH110, PTH112, PTH113, PTH119, PTH208

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.index.ledger import Ledger
from hoptrail.index.scanning import Layout, Scan, Source, ancestors, as_text, path_of, resolved, under
from hoptrail.index.sources import Intake

_SAMPLED_FILES = 200


@dataclass
class Moves:
    ledger: Ledger
    within: Path | None
    places: dict[str, Source] = field(default_factory=dict)
    """Each source that has moved, by its earlier path."""

    @property
    def sources(self) -> list[Source]:
        return [self.places.get(source.path, source) for source in self.ledger.sources]

    def now(self, path: str) -> str:
        """Return where a path of the ledger is now."""
        for place in [*ancestors(path), path] if self.places else ():
            if place in self.places:
                return self.places[place].path + path.removeprefix(place)
        return path

    def find(self, index: Path, given: Sequence[Source]) -> None:
        """Look for each missing source among the given ones, beside the index, and beside its old place."""
        for old in self._missing():
            candidates = chain(
                _near(old, given), self._above(old, given), self._beside_index(old, index), self._renamed(old)
            )
            new = next((candidate for candidate in candidates if self._resembles(old, candidate)), None)
            if new:
                self.places[old.path] = new

    def insist(self, given: Sequence[Source]) -> None:
        """Take each given place for a source's, as the user says that it is."""
        known = {path for source in self.sources for path in (source.path, *ancestors(source.path))}
        layout = Layout(self.sources)
        strangers = [new for new in given if new.path not in known and not layout.root(new.path)]
        for new in strangers:
            alike = [old for old in self._unmoved() if self._resembles(old, new)]
            missing = [old for old in self._missing() if old.kind == new.kind]
            if not alike and (len(missing), len(strangers)) != (1, 1):
                raise InputError(
                    f"{new.name} is not a source of this index, nor one that has moved. "
                    "Add it with `hoptrail index add`."
                )
            self.places[(alike or missing)[0].path] = new

    def _unmoved(self) -> list[Source]:
        return [s for s in self.ledger.sources if s.kind != "fixed" and self.now(s.path) == s.path]

    def _missing(self) -> list[Source]:
        return [source for source in self._unmoved() if _is_missing(source.location)]

    def _above(self, old: Source, given: Sequence[Source]) -> Iterator[Source]:
        """The user may name only one file or subfolder of a folder that has moved."""
        for source in given[:1] if old.kind == "folder" else ():
            typed = {resolved(parent): parent for parent in Path(source.name).parents}
            for parent in source.location.parents:
                earlier = as_text(str(old.location / source.location.relative_to(parent)))
                candidate = Source.at(typed.get(parent, parent))
                if candidate.inode == old.inode or under([earlier], self.ledger.files):
                    yield candidate

    def _beside_index(self, old: Source, index: Path) -> Iterator[Source]:
        if not self.ledger.index:
            return
        way = os.path.relpath(old.location, path_of(self.ledger.index))
        place = Path(os.path.normpath(index.resolve() / way))
        if place != old.location and os.path.exists(place):
            yield Source.at(place, _name_at(old, place))

    def _renamed(self, old: Source) -> Iterator[Source]:
        """Find a file that was named as a source under another name in its folder."""
        if old.kind == "file" and old.path in self.ledger.files and os.path.isdir(old.location.parent):
            inode = self.ledger.stamp(old.path).inode
            for entry in os.scandir(old.location.parent):
                if entry.inode() == inode and Path(entry).suffix == old.location.suffix:
                    yield Source.at(Path(entry), _name_at(old, Path(entry)))

    def _resembles(self, old: Source, new: Source) -> bool:
        """A folder has moved if half of its files are in their places, and one of them is the same."""
        scan = Scan(Layout([new]), self.within)
        if old.kind != new.kind or old.path == new.path or scan.is_forbidden(new.location):
            return False
        inside = (path for path in self.ledger.files if f"{path}/".startswith(f"{old.path}/"))
        places = {new.path + path.removeprefix(old.path): path for path in islice(inside, _SAMPLED_FILES)}
        present = [path for path in places if os.path.isfile(path)]
        if old.inode and old.inode == new.inode and present:
            return True
        if 2 * len(present) < len(places):
            return False
        return any(self._is_same(places[path], path, scan) for path in present)

    def _is_same(self, old: str, new: str, scan: Scan) -> bool:
        if self.ledger.made or not scan.add(Source.at(Path(new))):
            return bool(self.ledger.made)
        then, now = self.ledger.stamp(old), scan.stamps[new]
        if then.inode == now.inode and os.path.basename(old) == os.path.basename(new):
            return True
        return then.size == now.size and Intake(scan).digest(new) == self.ledger.digest(old) != ""


def _is_missing(location: Path) -> bool:
    """A disk that is not mounted leaves an empty folder."""
    try:
        return not any(name[0] != "." for name in os.listdir(location))
    except OSError:
        return not os.path.isfile(location)


def _near(old: Source, given: Sequence[Source]) -> Iterator[Source]:
    """The user may name the moved source itself, or the folder around it."""
    followed = [source for source in given if source.kind != "fixed"]
    yield from followed
    for source in followed:
        if source.kind == "folder" and os.path.exists(inner := source.location / old.location.name):
            yield Source.at(inner, shown(Path(source.name, inner.name)))


def _name_at(old: Source, place: Path) -> str:
    """Name a moved source as the user would: by a relative path, if it had one."""
    typed = Path(old.name)
    if typed.is_absolute():
        return shown(place)
    return shown(typed.with_name(place.name)) if typed.name == old.location.name else old.name
