"""Episodes over real documents, whose labels quote the evidence and do not name its passages."""

import random
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Passage
from hoptrail.core.text import name_key, terms, words
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import is_relevant
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question
from hoptrail.runtime.embedder import load_embedder
from hoptrail.train.episodes import FOLDS, NO_VECTORS_SHARE, UNSEEN, Episode
from hoptrail.train.verifier import TrainingQuestion

# Evidence that more passages hold, such as a year, does not say which of them the question needs.
_MOST_HITS = 4
# A row's link is a hop if its page has this much of the question that the row lacks.
_LEAST_ADDED_SHARE = 0.12


@dataclass(frozen=True)
class DocumentSet:
    """Questions in a file `NAME.jsonl`, over the folder `NAME-files` or the archive `NAME-files.tar.gz`."""

    examples: Sequence[Example]
    files: Path
    others: Sequence[Example] = ()
    """The questions on the remaining documents, with those that have no answer."""

    @classmethod
    def read(cls, questions: Path, count: int, seed: int) -> "DocumentSet":
        """Choose whole documents' questions, so that few documents need vectors."""
        folder = questions.with_name(f"{questions.name.partition('.')[0]}-files")
        files = next(filter(Path.exists, (folder, folder.with_suffix(".tar.gz"))), None)
        examples, by_source = read_benchmark(questions).examples, defaultdict(list)
        for example in examples:
            if example.sources and any(example.answers):
                by_source[example.sources[0]].append(example)
        if files is None or not by_source:
            raise InputError(f"{questions} needs questions with `sources`, and their files in {folder}.")
        groups = random.Random(seed).sample(list(by_source.values()), len(by_source))
        chosen = list(islice(chain(*groups), count))
        used = {example.sources[0] for example in chosen}
        return cls(chosen, files, [e for e in examples if used.isdisjoint([*e.sources[:1], *e.within])])

    def held_back(self, count: int, unseen: Set[str], seed: int) -> "DocumentSet":
        """Choose questions on other documents and then, if those are too few, of `unseen` among its own."""
        chance = random.Random(seed)
        places = {(*e.within, *e.sources[:1])[:1] for e in self.others}
        order = {place: chance.random() for place in sorted(places)}
        others = sorted(self.others, key=lambda e: order[(*e.within, *e.sources[:1])[:1]])
        return DocumentSet([*others, *(e for e in self.examples if e.question in unseen)][:count], self.files)

    def questions(self, index: Path) -> Iterator[TrainingQuestion]:
        for e in self.examples:
            yield TrainingQuestion(
                Episode(e.question, frozenset(), index, True, UNSEEN, e.answers, within=e.within), e
            )

    def build(self, builder: Builder) -> None:
        folder = self.files
        if not folder.is_dir():
            with tarfile.open(self.files) as archive:
                archive.extractall(folder := builder.path.with_suffix(".files"), filter="data")
        named = dict.fromkeys(name for example in self.examples for name in example.within)
        are_scoped = all(example.within for example in self.examples)
        builder.build([folder / name for name in named] if are_scoped else [folder])

    def episodes(self, builder: Builder, seed: int) -> Iterator[Episode]:
        corpus, rng = Corpus.open(builder.path), random.Random(seed)
        lexicon, folds = Lexicon(corpus, load_embedder(builder.settings)), dict[str, int]()
        by_file = defaultdict(list)
        for passage in corpus.passages:
            by_file[Path(passage.source or "").name].append(passage)
        for example in self.examples:
            own = [passage for source in example.sources for passage in by_file[Path(source).name]]
            hits = [p for p in own if len(own) == 1 or is_relevant(p, example)]
            if parts := _parts(Question(example.question, lexicon), hits, own):
                yield Episode(
                    question=example.question,
                    gold=frozenset(parts.values()),
                    corpus=builder.path,
                    dense=rng.random() >= NO_VECTORS_SHARE,
                    fold=folds.setdefault(example.sources[0], len(folds) % FOLDS),
                    within=example.within if len(own) > 1 else (),  # one passage is no search
                    parts=parts,
                )


def _parts(question: Question, hits: Sequence[Passage], own: Sequence[Passage]) -> Mapping[str, str]:
    """Label passages by their ids: a row and the page that it links to, or else any one of the hits."""

    def share(*passages: Passage) -> float:
        return question.share(question.mask(t for passage in passages for t in terms(passage.titled_text)))

    pairs = [(row, page) for hit in hits for row, page in _linked_pairs(hit, own, question.lexicon.corpus)]
    if pairs:
        row, page = max(pairs, key=lambda pair: share(*pair))
        if row not in hits or share(row, page) - share(row) >= _LEAST_ADDED_SHARE:
            return {row.id: "row", page.id: "page"}
        hits = [row]
    return {hit.id: "evidence" for hit in hits} if len(hits) <= _MOST_HITS else {}


def _linked_pairs(hit: Passage, own: Sequence[Passage], corpus: Corpus) -> Iterator[tuple[Passage, Passage]]:
    def targets(row: Passage) -> Iterator[Passage]:
        named = corpus.named([name_key(words(link.target)) for link in row.links])
        pages = (corpus.passages[number] for numbers in named.values() for number in numbers)
        return (page for page in pages if not page.row)

    if hit.row:
        yield from ((hit, page) for page in targets(hit))
    else:
        yield from ((row, hit) for row in own if row.row and row.links and hit in targets(row))
