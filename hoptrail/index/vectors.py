"""Passage vectors, stored by segment, and the FAISS index that is derived from them."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from hoptrail.core.passage import Passage
from hoptrail.runtime.embedder import Embedder, Vectors

# Up to here an exact search takes about a millisecond.
EXACT_UP_TO = 30_000
_PROBES = 48
_TRAINING_POINTS_PER_LIST = 40


def write_vectors(passages: Iterable[Passage], embedder: Embedder, folder: Path) -> None:
    """Each vector is stored with the hash of the text that it stands for."""
    texts = [passage.titled_text for passage in passages]
    keys = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    np.save(folder / "keys.npy", np.frombuffer(keys, dtype="<u8"))
    np.save(folder / "vectors.npy", embedder.embed(texts).astype("<f2"))


def read_vectors(folder: Path) -> Vectors:
    vectors: Vectors = np.load(folder / "vectors.npy", mmap_mode="r")
    return vectors


class VectorIndex:
    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def build(cls, segments: Sequence[Vectors], threads: int) -> Self:
        """Exact for a small corpus; for a large one, inverted lists of 8-bit vectors."""
        import faiss

        faiss.omp_set_num_threads(threads)
        total, dimensions = sum(map(len, segments)), segments[0].shape[1]
        lists = 2 * math.isqrt(total)
        recipe = "Flat" if total <= EXACT_UP_TO else f"IVF{lists},SQ8"
        index = faiss.index_factory(dimensions, recipe, faiss.METRIC_INNER_PRODUCT)
        if total > EXACT_UP_TO:
            stride = max(1, total // (lists * _TRAINING_POINTS_PER_LIST))
            index.train(np.concatenate([segment[::stride] for segment in segments], dtype=np.float32))
            faiss.extract_index_ivf(index).nprobe = _PROBES
        for segment in segments:
            index.add(np.asarray(segment, dtype=np.float32))
        return cls(index)

    @classmethod
    def open(cls, folder: Path) -> Self:
        import faiss

        # IO_FLAG_MMAP would still load a flat index into memory.
        return cls(faiss.read_index(str(folder / "index.faiss"), faiss.IO_FLAG_MMAP_IFC))

    def save(self, folder: Path) -> None:
        import faiss

        faiss.write_index(self._index, str(folder / "index.faiss"))

    def search(self, vector: Vectors, limit: int) -> list[int]:
        import faiss

        faiss.omp_set_num_threads(1)  # per calling thread; one query is too small to share
        _, numbers = self._index.search(vector[None], limit)
        return [int(number) for number in numbers[0] if number >= 0]
