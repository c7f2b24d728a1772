"""The evidence models on the same chains, in the distractor setting.

python benchmarks/evidence.py DATA/hotpotqa/dev.json.gz --limit 300

Each condenses the chain for the generator, and then picks the answer's evidence. The time is of both.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from hoptrail.core.passage import Passage
from hoptrail.core.settings import EvidenceModel, Settings
from hoptrail.core.text import terms
from hoptrail.eval.answers import best_overlap, set_overlap
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.system import System
from hoptrail.reader.evidence import EvidenceSelector


def by_overlap(question: str, passages: Sequence[Passage]) -> list[tuple[str, int]]:
    asked = set(terms(question))
    shared = {
        (p.title, n): len(asked & {*terms(p.sentence(n))}) for p in passages for n in range(len(p.sentences))
    }
    return sorted(shared, key=lambda fact: -shared[fact])[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--limit", type=int, default=300)
    arguments, searching = parser.parse_args(), System(Settings.load(), None, retrieval_only=True)
    systems = {model: System(Settings.load(evidence=model), None, explain=False) for model in EvidenceModel}
    support, answers, seconds = defaultdict(list), defaultdict(list), defaultdict(list)
    for example in read_benchmark(arguments.questions).examples[: arguments.limit]:
        found, question = searching(task := searching.task(example)), example.question
        chain, paragraphs = found.trail.passages, searching.hoptrail(task).corpus.passages
        for name, passages in (("overlap, in the chain", chain), ("overlap, in all paragraphs", paragraphs)):
            support[name].append(set_overlap(by_overlap(question, passages), example.facts).f1)
        for model, system in systems.items():
            answer, selector = (
                system(replace(task, found=found)).result,
                EvidenceSelector.load(system.settings),
            )
            support[model].append(
                set_overlap(((e.title, e.sentence) for e in answer.evidence), example.facts).f1
            )
            answers[model].append(best_overlap(answer.answer or "", example.answers).f1)
            if chain:
                start = time.process_time()
                selector.select(question, chain, answer.answer)
                seconds[model].append(time.process_time() - start)

    print("| | Questions | Supporting-fact F1 | Answer F1 | Median CPU ms |")
    for name, f1 in support.items():
        own = (
            f"{100 * fmean(answers[name]):.1f} | {1000 * median(seconds[name]):.1f}"
            if name in answers
            else "|"
        )
        print(f"| {name} | {len(f1)} | {100 * fmean(f1):.1f} | {own} |")


if __name__ == "__main__":
    main()
