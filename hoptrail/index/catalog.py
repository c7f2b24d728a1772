"""A corpus's files: which passages a path stands for, however it is spelled."""

import posixpath
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.core.passage import Passage
from hoptrail.index.contents import Contents, Mask
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import Hashes, hashes
from hoptrail.index.manifest import Manifest
from hoptrail.index.origins import Field
from hoptrail.index.scanning import Source, ancestors, as_text, resolved
from hoptrail.index.scope import Numbers, Scope
from hoptrail.index.upgrading import ledger_of


@dataclass(frozen=True)
class Runs:
    """Neighbouring passages that have the same key, such as the hash of their file, in order of the keys."""

    keys: Hashes
    starts: Numbers
    ends: Numbers

    @classmethod
    def of(cls, keys: Hashes, numbers: Numbers) -> Self:
        is_break = (keys[1:] != keys[:-1]) | (numbers[1:] != numbers[:-1] + 1)
        firsts, lasts = np.flatnonzero(np.append(True, is_break)), np.flatnonzero(np.append(is_break, True))
        order = np.argsort(keys[firsts], kind="stable")
        return cls(keys[firsts][order], numbers[firsts][order], numbers[lasts][order] + 1)

    def ranges(self, keys: Hashes) -> NDArray[np.int64]:
        """Return two rows: the starts and the ends of the runs that have any of the keys."""
        firsts, ends = (self.keys.searchsorted(keys, side) for side in ("left", "right"))
        counts = ends - firsts
        places = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
        return np.array([self.starts[places], self.ends[places]])


class Catalog:
    def __init__(
        self,
        files: Sequence[str],
        sources: Sequence[Source],
        runs: Callable[[Field], Runs],
        copies: tuple[Numbers, Numbers] | None = None,
    ) -> None:
        """`files` are absolute paths. `copies` are the hidden passages, and those shown in their place."""
        ordered = sorted((_normal(path), path) for path in files if path)
        self._paths, self._keys = [path for path, _ in ordered], hashes(path for _, path in ordered)
        self._runs, self._copies = runs, copies
        self._roots = {_normal(source.path) for source in sources}
        self._folders = [_normal(source.path) for source in sources if source.kind == "folder"]
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_typed_name: dict[str, list[str]] = defaultdict(list)
        self._by_typed_folder: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            path, typed = _normal(source.path), _normal(source.name)
            self._by_typed_name[typed].append(path)
            for folder in ancestors(typed):
                self._by_typed_folder[folder].append(path)
            if source.kind != "folder":
                self._by_name[posixpath.basename(path)].append(path)
                self._by_name["."].append(path)

    @classmethod
    def of_index(cls, folder: IndexFolder, manifest: Manifest) -> Self:
        contents = Contents.of(folder, manifest)
        store, present = contents.store, contents.present

        @cache
        def runs(field: Field) -> Runs:
            return Runs.of(store.origins(field)[present], np.flatnonzero(present))

        copies = _copies(store.ids(), present, manifest) if manifest.removed != manifest.deleted else None
        return cls([*store.paths().values()], ledger_of(folder, manifest).sources, runs, copies)

    @classmethod
    def of_passages(cls, passages: Sequence[Passage], numbers: Sequence[int], paths: Sequence[Path]) -> Self:
        """`paths` are the files and folders, if any, that this process read the passages from."""
        cited = [passage.source or "" for passage in passages]
        files = {name: (_on_disk(name) if paths else "") or name for name in set(cited)}
        keys = {Field.SOURCE: hashes(cited), Field.FILE: hashes(files[name] for name in cited)}
        runs = {field: Runs.of(keys[field], np.array(numbers)) for field in keys}
        return cls([*files.values()], [Source.at(path) for path in paths], runs.__getitem__)

    def scope(self, paths: Sequence[str], private: bool = False) -> Scope:
        """Find the passages of some files and folders.

        With `private`, the disk is not asked and a folder above the sources matches nothing, so that a
        caller cannot find the way to them step by step.
        """
        starts, ends = np.hstack([self._ranges(path, private) for path in paths])
        scope = Scope.covering(starts, ends)
        if self._copies is None:
            return scope
        hidden, originals = self._copies
        is_needed = scope.holds(hidden) & ~scope.holds(originals)
        firsts = np.unique(originals[is_needed], return_index=True)[1]
        return replace(scope, copies=frozenset(hidden[is_needed][firsts].tolist()))

    def _ranges(self, path: str, private: bool) -> NDArray[np.int64]:
        places = set(self._places(_normal(as_text(path)), private))
        found = self._runs(Field.FILE).ranges(self._files_at(places))
        if not found.size and not private:
            found = self._runs(Field.FILE).ranges(self._files_at({_normal(_on_disk(path))}))
        if not found.size:  # a record may state a source of its own, such as an address
            spellings = [unicodedata.normalize(form, shown(path)) for form in ("NFC", "NFD")]
            found = self._runs(Field.SOURCE).ranges(hashes([shown(path), *spellings]))
        if not found.size:
            raise InputError(
                f"No searchable file is at or under {shown(path)!r}. Give a path within its source folder, "
                "or the `source` of a result."
            )
        return found

    def _places(self, path: str, private: bool) -> Iterator[str]:
        """List the absolute paths that a path may mean."""
        steps = [*ancestors(path), path]
        if not private:
            yield from [path, *self._by_typed_folder.get(path, ())]
        elif not self._roots.isdisjoint(steps):
            yield path
        if not path.startswith("/") and steps[0] != "..":
            yield from (posixpath.normpath(f"{folder}/{path}") for folder in self._folders)
            yield from self._by_name.get(path, ())
        for typed in steps:
            yield from (root + path.removeprefix(typed) for root in self._by_typed_name.get(typed, ()))

    def _files_at(self, places: set[str]) -> Hashes:
        found = [self._keys[:0]]
        for place in places:
            folder = place.rstrip("/")
            # "0" is the character after "/".
            for low, high in ((place, f"{place}\0"), (f"{folder}/", f"{folder}0")):
                found.append(self._keys[bisect_left(self._paths, low) : bisect_left(self._paths, high)])
        return np.concatenate(found)


def _normal(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path))


def _on_disk(path: str) -> str:
    """Follow a path from the working folder, and through links. Return "" if there is nothing there."""
    with suppress(OSError, RuntimeError, ValueError):
        if path and (place := Path(path).expanduser()).exists():
            return as_text(str(resolved(place)))
    return ""


def _copies(ids: Hashes, present: Mask, manifest: Manifest) -> tuple[Numbers, Numbers]:
    """Return the passages that are hidden as copies, and for each the one that is shown."""
    hidden = np.setdiff1d(manifest.removed, manifest.deleted).astype(np.int64)
    originals = np.setdiff1d(np.flatnonzero(present & np.isin(ids, ids[hidden])), hidden)
    originals = originals[np.argsort(ids[originals])]
    return hidden, originals[ids[originals].searchsorted(ids[hidden])]
