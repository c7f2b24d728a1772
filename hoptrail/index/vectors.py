"""Passage vectors, stored by segment, and the FAISS index that is derived from them."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.index.hashing import Hashes, array_bytes, positions
from hoptrail.index.scope import Scope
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

    def __init__(self, parts: Sequence[tuple[Path, int]]) -> None:
        """`parts` lie end to end. Each is a folder and the number of its vectors."""
        self._starts = np.cumsum([0, *(count for _, count in parts)])
        # Each mapped file holds a descriptor.
        self._part = lru_cache(_MAPPED_SEGMENTS)(lambda place: read_vectors(parts[place][0]))

    def last(self, count: int) -> Vectors | None:
        return self._rows(np.arange(self._starts[-1] - count, self._starts[-1])) if count else None

    def similarities(self, vector: Vectors, numbers: Sequence[int]) -> Vectors:
        """Return the cosine of the vector with each of some passages."""
        return self._rows(np.asarray(numbers)) @ vector if len(numbers) else np.empty(0, np.float32)

    def nearest(self, vector: Vectors, numbers: Sequence[int], limit: int) -> list[int]:
        """Select the most similar of some passages."""
        best = np.argsort(-self.similarities(vector, numbers), kind="stable")[:limit]
        return [numbers[place] for place in best]

    def _rows(self, numbers: NDArray[np.intp]) -> Vectors:
        numbers = numbers.astype(np.intp)
        owners = self._starts.searchsorted(numbers, "right") - 1
        rows = np.empty((len(numbers), self._part(owners[0]).shape[1]), np.float32)
        for owner in np.unique(owners):
            is_own = owners == owner
            rows[is_own] = self._part(owner)[numbers[is_own] - self._starts[owner]]
        return rows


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

    def search(self, vector: Vectors, limit: int, scope: Scope | None = None) -> list[int]:
        import faiss

        faiss.omp_set_num_threads(1)  # per calling thread; one query is too small to share
        (scores,), (numbers,) = self._index.search(
            vector[None], limit, params=scope and self._confined(scope)
        )
        if len(self._latest):
            latest = self._index.ntotal + np.arange(len(self._latest))
            inside = scope.holds(latest) if scope else slice(None)
            scores = np.concatenate([scores, (self._latest @ vector)[inside]])
            numbers = np.concatenate([numbers, latest[inside]])
            numbers = numbers[np.argsort(-scores, kind="stable")[:limit]]
        return [int(number) for number in numbers if number >= 0]

    def _confined(self, scope: Scope) -> Any:
        """Probe more lists for a smaller scope, so that about as many vectors are compared as ever."""
        faiss: Any = import_module("faiss")  # its stubs lack the constructors that it adds in Python
        selector, lists = faiss.IDSelectorBitmap(scope.bitmap), faiss.try_extract_index_ivf(self._index)
        if lists is None:
            return faiss.SearchParameters(sel=selector)
        probes = min(lists.nlist, lists.nprobe * self.count() // len(scope))
        return faiss.SearchParametersIVF(sel=selector, nprobe=probes)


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
