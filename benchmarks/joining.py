"""What multi-hop questions that are made from one-hop ones teach a reader, which is given the gold passages.

python benchmarks/joining.py DATA SCRATCH --model google/flan-t5-small --steps 60 --limit 200

Every adapter has the same number of steps, on the training files of MuSiQue and 2Wiki.
"""

import argparse
from pathlib import Path
from statistics import fmean

from hoptrail.core.settings import Settings
from hoptrail.core.tasks import no_progress
from hoptrail.eval.answers import best_overlap
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.intervals import interval
from hoptrail.reader.condenser import load_condenser
from hoptrail.reader.loading import load_named
from hoptrail.train.adapter import AdapterTraining
from hoptrail.train.courses import Questions, reading
from hoptrail.train.fit import labelled_examples

SETS = {"musique": "jsonl", "2wiki": "json"}
COURSES = [
    [Questions.ONE_HOP],
    [Questions.ONE_HOP, Questions.CONCATENATED],
    [Questions.ONE_HOP, Questions.LOGICAL],
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--limit", type=int, default=200)
    options, settings = parser.parse_args(), Settings.load()
    train = [
        e for name, kind in SETS.items() for e in labelled_examples(options.data / name / f"train.{kind}.gz")
    ]
    dev = {
        name: read_benchmark(options.data / name / f"dev.{kind}.gz").examples for name, kind in SETS.items()
    }

    def scores(model: str) -> dict[str, list[float]]:
        reader, found = load_named(model, settings), {name: [] for name in dev}
        for name, examples in dev.items():
            for e in examples[: options.limit]:
                passages = e.gold_passages
                found[name].append(
                    100 * best_overlap(reader.read(e.question, passages).text or "", e.answers).f1
                )
        return found

    table = {"untuned": scores(options.model)}
    for kinds in COURSES:
        folder, training = (
            options.scratch / "+".join(kinds),
            AdapterTraining(settings, options.model, options.steps, 0, no_progress),
        )
        training.fit(reading(train, kinds, 0, load_condenser(settings)), folder)
        table[folder.name] = scores(str(folder))
    for label, row in table.items():
        gains = [
            ours - base
            for name in dev
            for ours, base in zip(row[name], table[Questions.ONE_HOP][name], strict=True)
        ]
        low, high = interval(gains, seed=0)
        means = " | ".join(f"{name} {fmean(f1):.1f}" for name, f1 in row.items())
        print(f"| {label} | {means} | {fmean(gains):+.1f} ({low:.1f} to {high:.1f}) over one-hop |")


if __name__ == "__main__":
    main()
