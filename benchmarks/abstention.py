"""How often `ask` answers with the whole index, and abstains without the answer's passage or its sentences.

python benchmarks/abstention.py QUESTIONS INDEX --limit 300 --workers 2
"""

import argparse
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from hoptrail import Hoptrail
from hoptrail.core.request import Search
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.core.text import name_key, words
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import is_gold
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.retriever.question import Question
from hoptrail.runtime.threads import per_worker
from hoptrail.train.near_misses import without_answer

CONDITIONS = ("the whole index", "without the answer's passage", "the best five passages, less its sentences")

opened = cache(Corpus.open)


def answers_given(index: Path, settings: Settings, example: Example) -> list[bool | None]:
    corpus = opened(index)
    removed = frozenset(
        number
        for gold in example.answer_paragraphs
        for numbers in corpus.named([name_key(words(gold.title))]).values()
        for number in numbers
        if is_gold(corpus.passages[number], gold)
    )
    if not removed:
        raise SystemExit(f"{index} lacks the answer's passage for {example.id}.")
    whole = Hoptrail(corpus, settings)
    found = whole.retrieve(Search.of(example.question)).result.passages
    best = [p for ranked in found for p in Document.of(ranked.title, ranked.text).passages()]
    is_span = example.answers[0] not in ("yes", "no")
    cut = (
        without_answer(Question(example.question, whole.lexicon), best, example.answers[0])
        if is_span
        else None
    )
    corpora = corpus, replace(corpus, removed=corpus.removed | removed), cut.lexicon.corpus if cut else None
    return [
        None if c is None else Hoptrail(c, settings).ask(example.question, explain=False).answer is not None
        for c in corpora
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("index", type=Path)
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    work = partial(answers_given, arguments.index, per_worker(Settings.load(), arguments.workers))
    examples = read_benchmark(arguments.questions).examples[: arguments.limit]
    columns = zip(*task_map(arguments.workers)(work, examples), strict=True)
    for name, column in zip(CONDITIONS, columns, strict=True):
        given = [answered for answered in column if answered is not None]
        print(f"{name}: answers {100 * fmean(given):.1f} of {len(given)} questions")


if __name__ == "__main__":
    main()
