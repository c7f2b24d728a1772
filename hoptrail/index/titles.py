"""The title table: from the names that a document goes by to its passages."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from hoptrail.core.passage import Passage
from hoptrail.core.text import bare_title, name_key, words
from hoptrail.index.abbreviations import abbreviation_keys
from hoptrail.index.documents import Redirect
from hoptrail.index.formats.file import File
from hoptrail.index.hashing import Hashes, hashes
from hoptrail.index.revisions import revision_keys

_OPENING_NAME = re.compile(r"([^(,;:\[]{2,80}?)(?:\s*[(,]|\s+(?:is|was|are|were)\s)")
_MAX_OPENING_WORDS = 8


def title_names(passage: Passage) -> set[str]:
    """The keys of its title, with and without the qualifier, and of its redirects."""
    bare = bare_title(passage.title)
    names = {passage.title, bare, bare.partition(", ")[0], *passage.aliases}
    return {name_key(words(name)) for name in names} - {""}


def opening_names(passage: Passage) -> set[str]:
    """The keys of a name that the text opens by defining, which stands in for a title that says nothing."""
    opening = _OPENING_NAME.match(passage.text)
    name = opening[1].split() if opening else []
    if name[:1] == ["The"]:
        name = name[1:]
    if not 0 < len(name) <= _MAX_OPENING_WORDS or name[0].islower() or name[-1].islower():
        return set()
    if name[0] in ("He", "She", "It", "They", "This", "These", "There", "In", "On", "However"):
        return set()
    forms = [name, ["The", *name], [name[0], name[-1]] if len(name) > 2 else name]
    return {name_key(words(" ".join(form))) for form in forms} - {""}


def is_from_file(passage: Passage) -> bool:
    """Say whether a passage is of a document that goes by its file's name, unlike a record of a corpus."""
    return bool(passage.aliases) and passage.aliases[0] == _file_title(passage.source or "")


@lru_cache(256)
def _file_title(source: str) -> str:
    return File(source, source, source, named=False).title


def file_keys(passage: Passage, previous: Passage | None) -> set[str]:
    """Return the keys by which a file's acronyms and other versions are found. No mention has such a key."""
    if not is_from_file(passage):
        return set()
    opens_file = previous is None or previous.source != passage.source
    opens_section = previous is None or opens_file or previous.section != passage.section
    return {*abbreviation_keys(passage, opens_section), *revision_keys(passage, opens_file)}


def title_entries(passages: Sequence[Passage]) -> Hashes:
    """Two rows: the hashes of the passages' names, and the positions of their passages."""
    named = [
        (key, position)
        for position, passage in enumerate(passages)
        for key in sorted(
            title_names(passage)
            | opening_names(passage)
            | file_keys(passage, passages[position - 1] if position else None)
        )
    ]
    return np.array([hashes([key for key, _ in named]), [position for _, position in named]], dtype="<u8")


def redirect_entries(redirects: Sequence[Redirect]) -> Hashes:
    """Two rows: the hashes of names, and of the exact titles that they lead to."""
    return np.array([hashes(name_key(words(r.name)) for r in redirects), hashes(r.target for r in redirects)])


def redirected(redirects: Sequence[Hashes], titles: Hashes, first: int) -> Hashes:
    """Entries that give each redirect's name to the passages, numbered from `first`, that have its target."""
    names, targets = np.concatenate([np.empty((2, 0), "<u8"), *redirects], axis=1)
    order = np.argsort(titles, kind="stable")
    starts, ends = (titles[order].searchsorted(targets, side) for side in ("left", "right"))
    counts = ends - starts
    places = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return np.array([np.repeat(names, counts), (order[places] + first).astype("<u8")])


def sorted_entries(entries: Hashes) -> Hashes:
    return np.ascontiguousarray(entries[:, np.argsort(entries[0], kind="stable")])


class TitleTable:
    def __init__(self, entries: Hashes) -> None:
        """`entries` are sorted by hash, and may be mapped from disk."""
        self._hashes, self._numbers = np.asarray(entries)

    @staticmethod
    def read(folder: Path) -> Hashes:
        entries: Hashes = np.load(folder / "titles.npy", mmap_mode="r")
        return entries

    def find(self, keys: Sequence[str]) -> dict[str, Hashes]:
        """The passage numbers of each key that has any."""
        wanted = hashes(keys)
        starts, ends = self._hashes.searchsorted(wanted, "left"), self._hashes.searchsorted(wanted, "right")
        return {
            keys[found]: self._numbers[starts[found] : ends[found]]
            for found in np.flatnonzero(ends > starts).tolist()
        }
