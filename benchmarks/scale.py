"""Building, opening, searching and adding to an index as large as Wikipedia's abstracts, beside two peers.

The passages are synthetic: copies of the haystack, each with its own spelling of every rare word.
"""

import argparse
import json
import shutil
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from resources import Usage, gigabytes_in, measured
from synthetic import ENDINGS, SLOT, records_in, templates

from hoptrail import Hoptrail
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.inspection import describe

HOPTRAIL = str(Path(sys.executable).with_name("hoptrail"))
MOST_GIGABYTES = 4

_BM25S = """
import json, pathlib, sys, bm25s, Stemmer
records = (json.loads(line) for path in pathlib.Path(sys.argv[1]).iterdir() for line in path.open())
texts = [record["title"] + " " + record["text"] for record in records]
index = bm25s.BM25()
index.index(bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english")))
index.save(sys.argv[2])
"""


def synthetic(haystack: Path) -> Iterator[str]:
    """JSON lines. Titles are distinct, and mentions of a respelled title are respelled alike."""
    lines = [
        json.dumps({"id": f"{number}{SLOT}", "title": title, "text": text}, ensure_ascii=False)
        for number, (title, text) in enumerate(templates(records_in(*sorted(haystack.iterdir()))))
    ]
    return (line.replace(SLOT, ending) + "\n" for ending in ENDINGS for line in lines)


def capped(*command: object) -> Usage:
    return measured(*command, kill_if=lambda gigabytes: gigabytes > MOST_GIGABYTES)


def report(name: str, passages: int, usage: Usage, index: Path) -> None:
    speed = f"{usage.seconds:.1f} s, {passages / usage.seconds:,.0f} a second"
    figures = f"{speed}, {usage.gigabytes:.2f} GB of memory, {gigabytes_in(index):.3f} GB of disk"
    outcome = f"over {MOST_GIGABYTES} GB of memory" if usage.was_killed else figures
    print(f"{name}, {passages:,} passages: {outcome}", flush=True)


def peer(name: str, corpus: Path, index: Path) -> Usage:
    if name == "bm25s":
        return capped(sys.executable, "-c", _BM25S, corpus, index)
    options = [
        "--generator",
        "DefaultLuceneDocumentGenerator",
        "--threads",
        "2",
        "--storePositions",
        "--storeRaw",
    ]
    places = "--collection", "BeirFlatCollection", "--input", corpus, "--index", index
    return capped(sys.executable, "-m", "pyserini.index.lucene", *places, *options)


def searched(indexes: Sequence[Path], questions: Sequence[str]) -> list[float]:
    """The median milliseconds on each index, with the questions interleaved."""
    opened = [Hoptrail.open(index) for index in indexes]
    times = [[one.search(question).timings_ms["retrieve"] for one in opened] for question in questions]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path, help="a new folder, with 10 GB free")
    parser.add_argument("--passages", type=int, default=5_200_000)
    parser.add_argument("--questions", type=int, default=100)
    arguments = parser.parse_args()
    data, scratch, full = arguments.data, arguments.scratch, arguments.passages
    pooled, sizes = data / "hotpotqa" / "dev-corpus.jsonl.gz", (full // 10, full)

    lines = synthetic(data / "haystack")
    for size in sizes:
        (scratch / f"corpus-{size}").mkdir(parents=True)
    # Two files each, because Pyserini gives a file one thread.
    halves = [(scratch / f"corpus-{size}" / f"{half}.jsonl").open("w") for size in sizes for half in range(2)]
    for number, line in enumerate(islice(lines, full)):
        for file in halves[number % 2 :: 2][number >= sizes[0] :]:
            file.write(line.replace('"id"', '"_id"', 1))
    for file in halves:
        file.close()
    (scratch / "added.jsonl").write_text("".join(islice(lines, 100)))
    del lines

    build = HOPTRAIL, "index", "build", "--no-dense", pooled
    capped(*build, data / "haystack", "--index", scratch / "haystack")
    for size in sizes:
        index = scratch / f"hoptrail-{size}"
        report("Hoptrail", size, capped(*build, scratch / f"corpus-{size}", "--index", index), index)
    start = time.perf_counter()
    Hoptrail.open(index)
    print(f"Opening: {time.perf_counter() - start:.2f} s")
    questions = [e.question for e in read_benchmark(data / "hotpotqa" / "dev.json.gz").examples]
    small, large = searched([scratch / "haystack", index], questions[: arguments.questions])
    print(f"search: {large:.0f} ms, {large / small:.2f} times the haystack's {small:.0f} ms")
    seconds = capped(HOPTRAIL, "index", "add", scratch / "added.jsonl", "--index", index).seconds
    print(f"Adding 100 documents: {seconds:.1f} s", flush=True)
    articles = scratch / "articles"
    result = capped(
        HOPTRAIL, "index", "build", data / "samples" / "long-articles.jsonl.gz", "--index", articles
    )
    report("Whole articles, with vectors", describe(articles).passages, result, articles)
    for name in ("bm25s", "Pyserini"):
        for size in reversed(sizes):
            report(
                name, size, result := peer(name, scratch / f"corpus-{size}", scratch / name), scratch / name
            )
            shutil.rmtree(scratch / name, ignore_errors=True)
            if not result.was_killed:
                break


if __name__ == "__main__":
    main()
