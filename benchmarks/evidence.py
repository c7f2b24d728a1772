"""The evidence models on the same chains and answers, in the distractor setting.

python benchmarks/evidence.py DATA/hotpotqa/dev.json.gz --limit 300
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

from hoptrail.core.passage import Passage
from hoptrail.core.settings import EvidenceModel, Settings
from hoptrail.core.text import terms
from hoptrail.eval.answers import set_overlap
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.system import System
from hoptrail.evidence.selector import EvidenceSelector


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
    arguments, system = parser.parse_args(), System(Settings.load(), None, explain=False)
    selectors = {model: EvidenceSelector.load(Settings.load(evidence=model)) for model in EvidenceModel}
    support, seconds = defaultdict(list), defaultdict(list)
    for example in read_benchmark(arguments.questions).examples[: arguments.limit]:
        found, question = system(task := system.task(example)), example.question
        chain, paragraphs = found.trails[0].passages, system.hoptrail(task).corpus.passages
        for name, passages in (("overlap, in the chain", chain), ("overlap, in all paragraphs", paragraphs)):
            support[name].append(set_overlap(by_overlap(question, passages), example.facts).f1)
        for model, selector in selectors.items():
            start = time.process_time()
            evidence = (
                selector.select(question, chain, found.result.answer, found.result.values) if chain else ()
            )
            seconds[model].append(time.process_time() - start)
            support[model].append(set_overlap(((e.title, e.sentence) for e in evidence), example.facts).f1)

    print("| | Questions | Supporting-fact F1 | Median CPU ms |")
    for name, f1 in support.items():
        milliseconds = f"{1000 * median(seconds[name]):.1f}" if name in seconds else ""
        print(f"| {name} | {len(f1)} | {100 * fmean(f1):.1f} | {milliseconds} |")


if __name__ == "__main__":
    main()
