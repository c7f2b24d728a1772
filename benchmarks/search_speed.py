"""`search` on a small and a large index beside one greedy reading by Flan-T5 large, interleaved in one run.

python benchmarks/search_speed.py QUESTIONS POOLED_INDEX HAYSTACK_INDEX --limit 200
"""

import argparse
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean, median

from hoptrail import Hoptrail
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.reader.loading import load_readers

WARM_UP = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("questions", "pooled", "haystack"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--limit", type=int, default=200)
    arguments = parser.parse_args()
    pooled, haystack = Hoptrail.open(arguments.pooled), Hoptrail.open(arguments.haystack)
    reader = load_readers(pooled.settings).main

    seconds: dict[str, list[float]] = defaultdict(list)
    for example in read_benchmark(arguments.questions).examples[: WARM_UP + arguments.limit]:
        gold = example.gold_passages
        calls = {
            "pooled": pooled.search,
            "reading": partial(reader.read, passages=gold),
            "haystack": haystack.search,
        }
        for name, call in calls.items():
            start = time.perf_counter()
            call(example.question)
            seconds[name].append(time.perf_counter() - start)

    medians = {name: median(times[WARM_UP:]) for name, times in seconds.items()}
    for name, times in seconds.items():
        print(f"{name:9} median {1000 * medians[name]:4.0f} ms, mean {1000 * fmean(times[WARM_UP:]):4.0f} ms")
    print(f"pooled / reading:  {medians['pooled'] / medians['reading']:.2f}")
    print(f"haystack / pooled: {medians['haystack'] / medians['pooled']:.2f}")


if __name__ == "__main__":
    main()
