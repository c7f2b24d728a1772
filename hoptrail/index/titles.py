"""The title table: from the names that a document goes by to its passages."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.passage import Passage
from hoptrail.core.text import bare_title, name_key, words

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


def title_entries(passages: Iterable[Passage]) -> NDArray[np.uint64]:
    """Two rows: the hashes of the passages' names, and the positions of their passages."""
    named = [
        (key, position)
        for position, passage in enumerate(passages)
        for key in sorted(title_names(passage) | opening_names(passage))
    ]
    return np.array([_hashes([key for key, _ in named]), [position for _, position in named]], dtype="<u8")


def sorted_entries(entries: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return np.ascontiguousarray(entries[:, np.argsort(entries[0], kind="stable")])


class TitleTable:
    def __init__(self, entries: NDArray[np.uint64]) -> None:
        """`entries` are sorted by hash, and may be mapped from disk."""
        self._hashes, self._numbers = np.asarray(entries)

    def find(self, keys: Sequence[str]) -> dict[str, NDArray[np.uint64]]:
        """The passage numbers of each key that has any."""
        hashes = _hashes(keys)
        starts, ends = self._hashes.searchsorted(hashes, "left"), self._hashes.searchsorted(hashes, "right")
        return {
            keys[found]: self._numbers[starts[found] : ends[found]]
            for found in np.flatnonzero(ends > starts).tolist()
        }


def _hashes(keys: Sequence[str]) -> NDArray[np.uint64]:
    digests = [hashlib.blake2b(key.encode(), digest_size=8).digest() for key in keys]
    return np.frombuffer(b"".join(digests), dtype="<u8")
