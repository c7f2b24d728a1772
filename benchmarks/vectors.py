"""Recall@10 of an index's compressed vectors against exact search, with real questions as the queries."""

import argparse
import time
from pathlib import Path

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.folder import IndexFolder
from hoptrail.index.vectors import VectorIndex, read_vectors
from hoptrail.runtime.embedder import load_embedder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("index", type=Path)
    arguments = parser.parse_args()
    folder = IndexFolder(arguments.index)
    manifest, _pin = folder.pin_current()
    questions = [example.question for example in read_benchmark(arguments.questions).examples]
    queries = load_embedder(Settings.load()).embed(questions)
    stored = (read_vectors(folder.place(segment.vectors)) for segment in manifest.segments)
    exact = np.concatenate([queries @ vectors.astype(np.float32).T for vectors in stored], axis=1)
    index, start = VectorIndex.open(folder.place(manifest.faiss)), time.perf_counter()
    found = [index.search(query, 10) for query in queries]
    milliseconds = 1000 * (time.perf_counter() - start) / len(queries)
    recall = np.mean(
        [np.isin(np.argpartition(-row, 10)[:10], hits).mean() for row, hits in zip(exact, found, strict=True)]
    )
    print(f"{manifest.stored:,} vectors, {len(queries):,} questions: {recall:.3f}, {milliseconds:.1f} ms")


if __name__ == "__main__":
    main()
