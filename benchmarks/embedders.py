"""Static vectors beside their transformer's: indexing speed, and recall alone and in the loop.

python benchmarks/embedders.py QUESTIONS --limit 300

The corpus is the questions' pooled paragraphs.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from hoptrail import Hoptrail, SearchResult
from hoptrail.core.answer import RankedPassage
from hoptrail.core.settings import Settings
from hoptrail.eval import retrieval
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.vectors import VectorIndex
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.runtime.convert import to_int8
from hoptrail.runtime.embedder import TEACHER, Embedder, Vectors, load_embedder
from hoptrail.runtime.models import converted, download

WIKIPEDIA_ABSTRACTS = 5_233_329


class TransformerEmbedder(Embedder):
    """Texts go through the teacher itself, as int8 on one thread. The word-level features stay static."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(converted(TEACHER, "static", settings))
        with tempfile.TemporaryDirectory() as scratch:
            to_int8(str(download(TEACHER)), folder := Path(scratch, "model"))
            self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)

    def embed(self, texts: Sequence[str]) -> Vectors:
        outputs = (self._encoder.forward_batch([self._tokenizer.encode(text).ids]) for text in texts)
        vectors = np.array([np.array(output.last_hidden_state)[0].mean(axis=0) for output in outputs])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def dense_search(corpus: Corpus, embedder: Embedder, question: str) -> SearchResult:
    found = (corpus.passages[number] for number in corpus.nearest(embedder.embed([question])[0], 5))
    return SearchResult(
        question, (), tuple(RankedPassage(p.id, p.title, p.text, 0) for p in found), 0, "", {}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--limit", type=int, default=300)
    arguments = parser.parse_args()
    settings = Settings.load()
    examples = read_benchmark(arguments.questions).examples[: arguments.limit]
    pooled = Hoptrail.over((Document.of(p.title, p.text) for e in examples for p in e.context), settings)
    texts = [passage.titled_text for passage in pooled.corpus.passages]

    print(f"{len(examples)} questions, {len(texts)} passages")
    for name, embedder in (
        ("static", load_embedder(settings)),
        ("transformer", TransformerEmbedder(settings)),
    ):
        start = time.process_time()
        vectors = embedder.embed(texts)
        rate = len(texts) / (time.process_time() - start)
        corpus = replace(
            pooled.corpus, vectors=VectorIndex.build(lambda vectors=vectors: [vectors], threads=1)
        )
        hoptrail = Hoptrail(corpus, settings)
        hoptrail.lexicon = Lexicon(corpus, embedder)
        alone = retrieval.score(examples, [dense_search(corpus, embedder, e.question) for e in examples])
        looped = retrieval.score(examples, [hoptrail.search(e.question) for e in examples])
        print(
            f"{name:12} {rate:6.0f} passages a core-second, {WIKIPEDIA_ABSTRACTS / rate / 7200:5.2f} hours "
            f"for Wikipedia's abstracts on two cores; R@5 alone {100 * alone['r@5']:.1f}, "
            f"in the loop {100 * looped['r@5']:.1f}"
        )


if __name__ == "__main__":
    main()
