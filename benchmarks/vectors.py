"""Recall@10 of an index's compressed vectors against exact search, with real questions as the queries."""

import argparse
import time
from pathlib import Path

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.folder import IndexFolder
from hoptrail.index.vectors import StoredVectors, VectorIndex, read_vectors
from hoptrail.runtime.encoder import load_encoder

_NEAREST = 10
# Sums in another order differ by about this much.
_ROUNDING = 1e-5


def recall(questions: Path, index: Path) -> str:
    """A vector counts if it is as near as the tenth of an exact search, so ties between copies are fair."""
    folder = IndexFolder(index)
    manifest, _pin = folder.pin_current()
    texts = [example.question for example in read_benchmark(questions).examples]
    queries = load_encoder(manifest.embedder, Settings.load()).embed(texts)
    parts = [(folder.place(segment.vectors), segment.count) for segment in manifest.segments]
    exact = np.empty((len(queries), 0), np.float32)
    for place, _ in parts:
        cosines = np.hstack([exact, queries @ read_vectors(place).astype(np.float32).T])
        exact = np.partition(cosines, -_NEAREST)[:, -_NEAREST:]
    compressed, start = VectorIndex.open(folder.place(manifest.faiss)), time.perf_counter()
    found = [compressed.search(query, _NEAREST) for query in queries]
    milliseconds = 1000 * (time.perf_counter() - start) / len(queries)
    stored = StoredVectors(parts)
    near_enough = sum(
        (stored.similarities(query, hits) >= tenth - _ROUNDING).sum()
        for query, hits, tenth in zip(queries, found, exact.min(axis=1), strict=True)
    )
    share = near_enough / (_NEAREST * len(queries))
    return f"{manifest.stored:,} vectors, {len(queries):,} questions: {share:.3f}, {milliseconds:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("index", type=Path)
    arguments = parser.parse_args()
    print(recall(arguments.questions, arguments.index))


if __name__ == "__main__":
    main()
