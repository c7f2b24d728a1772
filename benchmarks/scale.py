"""Building, opening, searching and adding to an index as large as Wikipedia's abstracts, beside two peers.

The passages are synthetic: copies of the haystack, each with its own spelling of every rare word.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path

import psutil

from hoptrail import Hoptrail
from hoptrail.core.files import read_json_lines
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.formats.records import Record
from hoptrail.index.inspection import describe

HOPTRAIL = str(Path(sys.executable).with_name("hoptrail"))
MEMORY_LIMIT = 4 * 10**9

# A word in this few of the haystack's passages is respelled, so the vocabulary grows as a real one does.
_RARE_UP_TO = 2
_WORD, _SLOT = re.compile(r"[A-Za-z]{3,}"), "\x7f"
_ENDINGS = ["", *map("".join, product("aouiy", "bdfgkmnprtvz", "aoi"))]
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
    records = [r for part in sorted(haystack.iterdir()) for r in read_json_lines(part, Record)]
    counts = Counter(word for r in records for word in set(_WORD.findall(f"{r.title} {r.text}")))

    def slotted(text: str) -> str:
        return _WORD.sub(lambda word: word[0] + _SLOT * (counts[word[0]] <= _RARE_UP_TO), text)

    lines = []
    for number, record in enumerate(records):
        title, text = slotted(record.title or ""), slotted("".join(record.text))
        if _SLOT not in title and (rarest := min(_WORD.findall(title), key=counts.__getitem__, default="")):
            title, text = (part.replace(rarest, rarest + _SLOT) for part in (title, text))
        title += _SLOT * (_SLOT not in title)
        lines.append(json.dumps({"id": f"{number}{_SLOT}", "title": title, "text": text}, ensure_ascii=False))
    return (line.replace(_SLOT, ending) + "\n" for ending in _ENDINGS for line in lines)


def measured(*command: object) -> tuple[float, float] | None:
    """Seconds, and the peak of all its processes' own memory. None if it needs more than the limit."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and peak <= MEMORY_LIMIT:
            with suppress(psutil.Error):
                used = (p.memory_info() for p in (process, *process.children(recursive=True)))
                peak = max(peak, sum(memory.rss - memory.shared for memory in used))
            time.sleep(0.1)
        if peak > MEMORY_LIMIT:
            process.kill()
            return None
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[:4])
    return time.perf_counter() - start, peak / 1e9


def report(name: str, passages: int, result: tuple[float, float] | None, index: Path) -> None:
    if result is None:
        print(f"{name}, {passages:,} passages: over {MEMORY_LIMIT / 1e9:.0f} GB of memory", flush=True)
        return
    disk = sum(file.stat().st_size for file in index.rglob("*")) / 1e9
    speed = f"{result[0]:.1f} s, {passages / result[0]:,.0f} a second"
    print(
        f"{name}, {passages:,} passages: {speed}, {result[1]:.2f} GB of memory, {disk:.3f} GB of disk",
        flush=True,
    )


def peer(name: str, corpus: Path, index: Path) -> tuple[float, float] | None:
    if name == "bm25s":
        return measured(sys.executable, "-c", _BM25S, corpus, index)
    options = [
        "--generator",
        "DefaultLuceneDocumentGenerator",
        "--threads",
        "2",
        "--storePositions",
        "--storeRaw",
    ]
    places = "--collection", "BeirFlatCollection", "--input", corpus, "--index", index
    return measured(sys.executable, "-m", "pyserini.index.lucene", *places, *options)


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
    measured(*build, data / "haystack", "--index", scratch / "haystack")
    for size in sizes:
        index = scratch / f"hoptrail-{size}"
        report("Hoptrail", size, measured(*build, scratch / f"corpus-{size}", "--index", index), index)
    start = time.perf_counter()
    Hoptrail.open(index)
    print(f"Opening: {time.perf_counter() - start:.2f} s")
    questions = [e.question for e in read_benchmark(data / "hotpotqa" / "dev.json.gz").examples]
    small, large = searched([scratch / "haystack", index], questions[: arguments.questions])
    print(f"search: {large:.0f} ms, {large / small:.2f} times the haystack's {small:.0f} ms")
    seconds, _ = measured(HOPTRAIL, "index", "add", scratch / "added.jsonl", "--index", index) or (0, 0)
    print(f"Adding 100 documents: {seconds:.1f} s", flush=True)
    articles = scratch / "articles"
    result = measured(
        HOPTRAIL, "index", "build", data / "samples" / "long-articles.jsonl.gz", "--index", articles
    )
    report("Whole articles, with vectors", describe(articles).passages, result, articles)
    for name in ("bm25s", "Pyserini"):
        for size in reversed(sizes):
            report(
                name, size, result := peer(name, scratch / f"corpus-{size}", scratch / name), scratch / name
            )
            shutil.rmtree(scratch / name, ignore_errors=True)
            if result:
                break


if __name__ == "__main__":
    main()
