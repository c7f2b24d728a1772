"""Remembering what a user has removed, and knowing it again after an edit, a renaming or a move."""

import heapq
import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.passage import Passage
from hoptrail.index.contents import LISTED, Contents, Listing, Mask, described
from hoptrail.index.hashing import Hashes, hashed
from hoptrail.index.identity import identity
from hoptrail.index.ledger import Ledger, Marks, Removal, opening
from hoptrail.index.origins import Field
from hoptrail.index.scanning import Source, ancestors, under
from hoptrail.index.sources import Intake

_SAMPLED_PASSAGES, _SAMPLED_SENTENCES = 200, 32
# An edited file is looked for only among files of about its size, so that no dump is parsed twice.
_MOST_GROWTH, _SPARE_BYTES = 4, 2**20


def removals_of(contents: Contents, doomed: Mask, ledger: Ledger, places: Sequence[str]) -> Iterator[Removal]:
    """Describe the removal of some passages. `places` are the files and folders that the user named."""
    store, numbers = contents.store, np.flatnonzero(doomed)
    files, paths = store.origins(Field.FILE), store.paths()
    named = set(under(places, paths.values()))
    surviving = set(np.unique(files[contents.present & ~doomed]))
    numbers = numbers[np.argsort(files[numbers], kind="stable")]
    for group in np.split(numbers, np.unique(files[numbers], return_index=True)[1])[1:]:
        file, firsts = files[group[0]], contents.firsts(group)
        path, marks = paths[int(file)], None
        is_whole = path in named or (contents.documents[group[0]] == file and file not in surviving)
        if not is_whole:
            marks = _marks(contents, firsts, (files == file) & contents.present & ~doomed)
        removal = Removal(
            path=path,
            marks=marks,
            count=len(firsts),
            names=tuple(described(store[number]) for number in firsts[:LISTED].tolist()),
            sentences=_sample(store[number] for number in group[:_SAMPLED_PASSAGES].tolist()),
            folder=_folder_among(places, path),
        )
        yield refreshed(removal, ledger)
    # A file that has no text today may have some tomorrow.
    known = {paths[int(file)] for file in np.unique(files[numbers])}
    known.update(removal.path for removal in ledger.removals if removal.marks is None)
    for path in sorted(set(under(places, ledger.files)) - known):
        yield refreshed(Removal(path=path, folder=_folder_among(places, path)), ledger)


def _folder_among(folders: Container[str | None], path: str) -> str | None:
    return next((folder for folder in ancestors(path) if folder in folders), None)


def _marks(contents: Contents, firsts: NDArray[np.intp], others: Mask) -> Marks:
    """Know a record by its id or else its title, if no other has it, and failing those by its text."""

    def own(field: Field) -> tuple[Hashes, Mask]:
        values = contents.store.origins(field)
        return values[firsts], (values[firsts] != hashed("")) & ~np.isin(values[firsts], values[others])

    (ids, by_id), (titles, by_title) = own(Field.ID), own(Field.TITLE)
    passages = (contents.store[number] for number in firsts[~by_id].tolist())
    return Marks(
        ids=frozenset(ids[by_id].tolist()),
        titles=frozenset(titles[by_title & ~by_id].tolist()),
        openings=frozenset(opening(passage.title, passage.text) for passage in passages),
    )


def _sentences(passages: Iterable[Passage]) -> set[int]:
    return {hashed(p.text[start:end]) for p in passages for start, end in p.sentences if start < end}


def _sample(passages: Iterable[Passage]) -> frozenset[int]:
    return frozenset(heapq.nsmallest(_SAMPLED_SENTENCES, _sentences(passages)))


def refreshed(removal: Removal, ledger: Ledger) -> Removal:
    """Note what the removal's file is like now."""
    if (path := removal.path) not in ledger.files:
        return removal
    state = {"size": ledger.stamp(path).size, "digest": ledger.digest(path)}
    return removal.model_copy(update=state | {"identity": identity(Path(path)) or removal.identity})


def moved(removals: Iterable[Removal], now: Callable[[str], str]) -> list[Removal]:
    return [
        r.model_copy(update={"path": now(r.path), "folder": r.folder and now(r.folder)}) for r in removals
    ]


@dataclass
class Tracker:
    """Finds removed files again among those that are new or have changed."""

    removals: Sequence[Removal]
    intake: Intake
    digests: Mapping[str, str]
    """Those that the files had before, by where the files are now."""
    vanished: frozenset[str]

    def __post_init__(self) -> None:
        self._by_path: dict[str, list[Removal]] = defaultdict(list)
        self._by_identity = {r.identity: r.path for r in self.removals if r.identity}
        self._by_digest = {r.digest: r.path for r in self.removals if r.digest}
        self._sizes = {removal.size for removal in self.removals if removal.digest}
        self._folders = {removal.folder for removal in self.removals}
        self._lost = [r for r in self.removals if r.path in self.vanished and r.sentences]
        for removal in self.removals:
            self._by_path[removal.path].append(removal)

    def followed(self, suspects: Sequence[str]) -> list[Removal]:
        """Return the removals, each at the path or paths that its file has now."""
        if not self.removals:
            return []
        origins = {path: self._same_file(path) for path in suspects}
        exact = set(origins.values())
        self._lost = [removal for removal in self._lost if removal.path not in exact]
        found: list[Removal] = []
        for path in suspects:
            origin = origins[path] = origins[path] or self._edited_file(path)
            if origin and origin != path:
                found += [_at(removal, path) for removal in self._by_path[origin]]
            elif path not in self.digests and path not in self._by_path:
                found += self._in_removed_folder(path)
        left = {old for new, old in origins.items() if old and old != new and self._has_left(old, origins)}
        return [removal for removal in self.removals if removal.path not in left] + found

    def _same_file(self, path: str) -> str | None:
        origin = self._by_identity.get(identity(self.intake.scan.location(path)))
        if origin is None and self.intake.scan.stamps[path].size in self._sizes:
            digest = self.intake.digest(path)
            # A copy that was there all along was not removed.
            origin = self._by_digest.get(digest) if digest != self.digests.get(path) else None
        return origin

    def _edited_file(self, path: str) -> str | None:
        """A new file that has most of the sentences of a removed one that has just vanished is that one."""
        size, suffix = self.intake.scan.stamps[path].size, Path(path).suffix
        lost = [
            r for r in self._lost if r.path.endswith(suffix) and size <= _MOST_GROWTH * r.size + _SPARE_BYTES
        ]
        if not lost or path in self.digests:
            return None
        sentences = _sentences(p for document in self.intake.documents(path) for p in document.passages())
        return next((r.path for r in lost if 2 * len(r.sentences & sentences) > len(r.sentences)), None)

    def _in_removed_folder(self, path: str) -> list[Removal]:
        folder = _folder_among(self._folders, path)
        name = self.intake.scan.layout.file(path).name
        return [Removal(path=path, count=1, names=(name,), folder=folder)] if folder else []

    def _has_left(self, path: str, origins: Mapping[str, str | None]) -> bool:
        """A path stays removed while it may hold a new version, as after an editor has made a backup."""
        if path not in self.intake.scan.stamps:
            return not os.path.lexists(path)
        if path not in origins or origins[path] == path:
            return False
        return bool(origins[path]) or self.intake.digest(path) in self.digests.values()


def _at(removal: Removal, path: str) -> Removal:
    """A removed folder moves with its files."""
    inside = removal.path.removeprefix(removal.folder or "")
    folder = path.removesuffix(inside) if removal.folder and path.endswith(inside) else None
    # One file that is taken out of a removed folder does not take the folder with it.
    moved_too = folder and removal.folder and not os.path.lexists(removal.folder)
    return removal.model_copy(update={"path": path, "folder": folder if moved_too else None})


def lifted(removals: Sequence[Removal], given: Sequence[Source]) -> tuple[list[Removal], list[Removal]]:
    """Split the removals into those that stand and those that adding some sources undoes.

    A removal is undone by naming its file, or the folder that was removed, or a folder in that.
    """
    named = {source.path for source in given}
    standing: list[Removal] = []
    undone: list[Removal] = []
    for removal in removals:
        folders = under([removal.folder], ancestors(removal.path)) if removal.folder else []
        (standing if named.isdisjoint([removal.path, *folders]) else undone).append(removal)
    return standing, undone


def marks_by_file(removals: Iterable[Removal]) -> dict[str, Marks]:
    marks: dict[str, Marks] = {}
    for removal in removals:
        if removal.marks:
            marks[removal.path] = marks.get(removal.path, Marks()) | removal.marks
    return marks


def listing(removals: Sequence[Removal]) -> Listing:
    names = [name for removal in removals for name in removal.names]
    return Listing(sum(removal.count for removal in removals), tuple(names[:LISTED]))
