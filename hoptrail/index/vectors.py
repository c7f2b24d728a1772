"""Passage vectors, stored by segment, and the FAISS index that is derived from them."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.index.hashing import Hashes, array_bytes, positions
from hoptrail.runtime.embedder import Vectors

# Up to here an exact search takes about a millisecond.
EXACT_UP_TO = 30_000
_LEAST_PROBES, _MAPPED_SEGMENTS = 48, 16
_TRAINING_POINTS_PER_LIST = 40


def vector_files(keys: Hashes, vectors: Vectors) -> dict[str, bytes]:
    """Each vector is stored with the hash of the text that it stands for."""
    return {"keys.npy": array_bytes(keys), "vectors.npy": array_bytes(vectors)}


def read_keys(folder: Path) -> Hashes:
    keys: Hashes = np.load(folder / "keys.npy")
    return keys


def read_vectors(folder: Path) -> Vectors:
    vectors: Vectors = np.load(folder / "vectors.npy", mmap_mode="r")
    return vectors


def last_vectors(folders: Sequence[Path], count: int) -> Vectors | None:
    """Read the last vectors of some parts that lie end to end."""
    found: list[Vectors] = []
    for folder in reversed(folders):
        if wanted := count - sum(map(len, found)):
            found.insert(0, read_vectors(folder)[-wanted:])
    return np.concatenate(found, dtype=np.float32) if found else None


class KnownVectors:
    """The vectors that some parts already hold, by their texts' hashes."""

    def __init__(self, folders: Sequence[Path]) -> None:
        each = [read_keys(folder) for folder in folders]
        keys = np.concatenate([np.empty(0, "<u8"), *each])
        self._folders, self._starts = folders, np.cumsum([0, *map(len, each)])
        self._numbers = np.argsort(keys)
        self._keys = keys[self._numbers]

    def holds(self, keys: Hashes) -> NDArray[np.bool_]:
        return positions(keys, self._keys) >= 0

    def merged(self, keys: Hashes, fresh: Vectors | None) -> Vectors:
        """A vector for each key. `fresh` has those of the keys that are not held, in order."""
        held = self.holds(keys)
        numbers = self._numbers[positions(keys[held], self._keys)]
        owners = self._starts.searchsorted(numbers, "right") - 1
        like = read_vectors(self._folders[0]) if fresh is None else fresh
        merged = np.empty((len(keys), like.shape[1]), like.dtype)
        merged[~held] = 0 if fresh is None else fresh
        for owner in np.unique(owners):
            rows = numbers[owners == owner] - self._starts[owner]
            merged[np.flatnonzero(held)[owners == owner]] = read_vectors(self._folders[owner])[rows]
        return merged


class StoredVectors:
    """Every passage's own vector, by its number."""

    def __init__(self, segment: Callable[[int], Vectors], counts: Sequence[int]) -> None:
        # Each mapped file holds a descriptor.
        self._segment, self._starts = lru_cache(_MAPPED_SEGMENTS)(segment), np.cumsum([0, *counts])

    def similarities(self, vector: Vectors, numbers: Sequence[int]) -> Vectors:
        """Return the cosine of the vector with each of some passages."""
        wanted, cosines = np.asarray(numbers, dtype=np.intp), np.empty(len(numbers), np.float32)
        owners = self._starts.searchsorted(wanted, "right") - 1
        for owner in np.unique(owners):
            own = owners == owner
            cosines[own] = self._segment(owner)[wanted[own] - self._starts[owner]].astype(np.float32) @ vector
        return cosines


class VectorIndex:
    def __init__(self, index: Any, latest: Vectors | None = None) -> None:
        """`latest` are the vectors that follow those of the index, and are searched one by one."""
        self._index = index
        self._latest = np.empty((0, index.d), np.float32) if latest is None else latest

    @classmethod
    def build(
        cls, segments: Callable[[], Iterable[Vectors]], threads: int, earlier: Path | None = None
    ) -> Self:
        """Exact for a small corpus; for a large one, inverted lists of 8-bit vectors.

        `earlier` is an index of the first segments, whose lists serve unless the corpus has doubled.
        """
        import faiss

        faiss.omp_set_num_threads(threads)
        total = sum(map(len, segments()))
        index = faiss.read_index(str(earlier / "index.faiss")) if earlier and total > EXACT_UP_TO else None
        if index is None or 2 * getattr(index, "nlist", 0) ** 2 < _lists(total) ** 2:
            index = _empty_index(segments, total)
        start = 0
        for segment in segments():
            if start + len(segment) > index.ntotal:
                index.add(np.asarray(segment[index.ntotal - start :], dtype=np.float32))
            start += len(segment)
        return cls(index)

    @classmethod
    def open(cls, folder: Path, latest: Vectors | None = None) -> Self:
        import faiss

        # IO_FLAG_MMAP would still load a flat index into memory.
        return cls(faiss.read_index(str(folder / "index.faiss"), faiss.IO_FLAG_MMAP_IFC), latest)

    def save(self, folder: Path) -> None:
        import faiss

        faiss.write_index(self._index, str(folder / "index.faiss"))

    def count(self) -> int:
        return int(self._index.ntotal) + len(self._latest)

    def search(self, vector: Vectors, limit: int) -> list[int]:
        import faiss

        faiss.omp_set_num_threads(1)  # per calling thread; one query is too small to share
        (scores,), (numbers,) = self._index.search(vector[None], limit)
        if len(self._latest):
            scores = np.concatenate([scores, self._latest @ vector])
            numbers = np.concatenate([numbers, self._index.ntotal + np.arange(len(self._latest))])
            numbers = numbers[np.argsort(-scores, kind="stable")[:limit]]
        return [int(number) for number in numbers if number >= 0]


def _lists(total: int) -> int:
    return 2 * math.isqrt(total)


def _empty_index(segments: Callable[[], Iterable[Vectors]], total: int) -> Any:
    import faiss

    recipe = "Flat" if total <= EXACT_UP_TO else f"IVF{_lists(total)},SQ8"
    index = faiss.index_factory(next(iter(segments())).shape[1], recipe, faiss.METRIC_INNER_PRODUCT)
    if total > EXACT_UP_TO:
        stride = max(1, total // (_lists(total) * _TRAINING_POINTS_PER_LIST))
        index.train(np.concatenate([np.array(segment[::stride]) for segment in segments()], dtype=np.float32))
        faiss.extract_index_ivf(index).nprobe = max(_LEAST_PROBES, round(1.6 * math.sqrt(_lists(total))))
    return index
