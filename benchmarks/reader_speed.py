"""The int8 reader beside the torch reader: the same gold passages, interleaved in one run.

python benchmarks/reader_speed.py hotpot_dev_distractor_v1.json --limit 200
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from hoptrail.core.settings import PRESET_READERS, Settings
from hoptrail.eval.answers import answer_overlap
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.reader.loading import load_named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--limit", type=int, default=200)
    arguments = parser.parse_args()
    examples = read_benchmark(arguments.questions).examples[: arguments.limit]

    readers = {}
    for backend in ("ctranslate2", "torch"):
        settings = Settings.load(backend=backend)
        readers[backend] = load_named(PRESET_READERS[settings.preset], settings)

    seconds: dict[str, list[float]] = defaultdict(list)
    f1: dict[str, list[float]] = defaultdict(list)
    for place, example in enumerate([examples[0], *examples]):
        passages = example.gold_passages
        for backend, reader in readers.items():
            start = time.perf_counter()
            reading = reader.read(example.question, passages)
            if place:  # the first call only warms up
                seconds[backend].append(time.perf_counter() - start)
                f1[backend].append(100 * answer_overlap(reading.text or "", example.answers[0]).f1)

    print(f"{PRESET_READERS[settings.preset]}, {len(examples)} questions")
    for backend in readers:
        print(f"{backend:12} F1 {fmean(f1[backend]):.2f}  {fmean(seconds[backend]):.3f} s a question")
    print(f"int8 is {sum(seconds['torch']) / sum(seconds['ctranslate2']):.2f} times as fast")


if __name__ == "__main__":
    main()
