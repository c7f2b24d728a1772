"""Episodes: a question, perhaps badly typed, with a corpus to search and the passages it should find."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.eval.examples import Example
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.encoder import AUTO_CHOICE, STATIC_CHOICE
from hoptrail.train.corpora import Setting, as_documents, gold_keys, haystack_documents, pool
from hoptrail.train.one_hop import as_question

FOLDS = 4
UNSEEN = FOLDS
"""The fold of questions that no model is fitted on."""

_SETTING_SHARES = {
    Setting.POOLED: 27,
    Setting.HAYSTACK: 40,
    Setting.UNTITLED: 12,
    Setting.ARTICLES: 10,
    Setting.LOWER_CASE: 3,
    Setting.OWN: 8,
}
_LOWER_CASE_SHARE, _TYPO_SHARE, NO_VECTORS_SHARE = 0.2, 0.08, 0.2
_MOST_REPEATS = 6


@dataclass(frozen=True, slots=True)
class Episode:
    question: str
    gold: frozenset[str]
    """A name for each passage that the question needs: its `source`, or one from `parts`."""
    corpus: Path | tuple[Document, ...]
    dense: bool
    fold: int
    answers: tuple[str, ...] = ()
    telling: frozenset[str] = frozenset()
    """The part of `gold` without which the question has no answer."""
    within: tuple[str, ...] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    """Where several passages may serve, the member of `gold` that each stands for, by its id."""

    def part(self, passage: Passage) -> str | None:
        """Return the member of `gold` that a passage is, if it is one."""
        return self.parts.get(passage.id, passage.source if passage.source in self.gold else None)

    def is_whole(self, passages: Sequence[Passage]) -> bool:
        return len(passages) == len(self.gold) and set(map(self.part, passages)) == self.gold

    def analyzed(self, settings: Settings) -> Question:
        if isinstance(self.corpus, Path):
            lexicon = _lexicon(self.corpus, self.dense, settings)
            return Question(self.question, lexicon.within(self.within))
        embedder = load_embedder(settings)
        return Question(self.question, Lexicon(Corpus.in_memory(self.corpus, embedder), embedder))


@dataclass(frozen=True)
class Indexes:
    """The indexes that episodes search, in a scratch folder."""

    folder: Path

    def path(self, setting: Setting, file: int) -> Path:
        return self.folder / (f"{setting}-{file}" if setting is Setting.POOLED else setting)

    def build(
        self,
        files: Sequence[Sequence[Example]],
        haystack: Sequence[Path],
        builder: Builder,
    ) -> None:
        everything = pool(chain(*files)).values()
        plans = [(Setting.POOLED, file, pool(examples).values()) for file, examples in enumerate(files)]
        plans += [
            (setting, 0, everything) for setting in Setting if setting not in (Setting.POOLED, Setting.OWN)
        ]
        for setting, file, paragraphs in plans:
            others = haystack_documents(haystack if setting is Setting.HAYSTACK else (), paragraphs)
            documents = chain(
                (d for paragraph in paragraphs for d in as_documents(paragraph, setting)), others
            )
            # The other settings stand for large corpora and older indexes, whose vectors are static.
            embedder = AUTO_CHOICE if setting is Setting.POOLED else STATIC_CHOICE
            replace(builder, path=self.path(setting, file), embedder=embedder).build_from(documents)


def make_episodes(
    files: Sequence[Sequence[Example]], counts: Sequence[int], indexes: Indexes, seed: int
) -> list[Episode]:
    """`counts` episodes of each file, asking a small one again in other settings, and some of its steps."""
    rng = random.Random(seed)
    episodes = []
    for file, (examples, count) in enumerate(zip(files, counts, strict=True)):
        folded = [
            (example, place % FOLDS) for place, example in enumerate(rng.sample(examples, len(examples)))
        ]
        steps = {
            s.question: (one, fold) for e, fold in folded for s in e.steps if (one := as_question(s, rng))
        }
        repeated = islice(cycle(folded), min(count, _MOST_REPEATS * len(folded)))
        for example, fold in chain(repeated, islice(steps.values(), count // 5)):
            (setting,) = rng.choices(list(_SETTING_SHARES), list(_SETTING_SHARES.values()))
            if setting is Setting.ARTICLES and not example.facts:  # nothing says which part would be gold
                setting = Setting.POOLED
            corpus = (
                (*_own_documents(example, rng),) if setting is Setting.OWN else indexes.path(setting, file)
            )
            gold = gold_keys(example, setting)
            question = _as_typed(example.question, rng)
            dense = rng.random() >= NO_VECTORS_SHARE
            telling = gold_keys(replace(example, gold=example.answer_paragraphs), setting) & gold or gold
            episodes.append(Episode(question, gold, corpus, dense, fold, example.answers, telling))
    return episodes


def tuning_episodes(examples: Sequence[Example], builder: Builder) -> list[Episode]:
    """Each question as it is written, over an index of the file's own paragraphs, which this builds."""
    builder.build_from(d for p in pool(examples).values() for d in as_documents(p, Setting.POOLED))
    return [Episode(e.question, frozenset(), builder.path, True, UNSEEN, e.answers) for e in examples]


def without_case_or_punctuation(question: str, filler: str = "") -> str:
    return " ".join(re.sub(r"[^\w\s]", filler, question.lower()).split())


def _as_typed(question: str, rng: random.Random) -> str:
    long_words = list(re.finditer(r"[a-z]{5,}", question))
    if long_words and rng.random() < _TYPO_SHARE:
        at = rng.randrange(*rng.choice(long_words).span())
        slip = rng.choice(["", question[at] * 2, rng.choice("aeiounrst")])
        question = question[:at] + slip + question[at + 1 :]
    if rng.random() < _LOWER_CASE_SHARE:
        question = without_case_or_punctuation(question, rng.choice(["", " "]))
    return question


def _own_documents(example: Example, rng: random.Random) -> Iterator[Document]:
    others = [paragraph for paragraph in example.context if paragraph not in example.gold]
    kept = [*example.gold, *rng.sample(others, rng.choice([len(others), rng.randint(0, len(others))]))]
    return (d for paragraph in rng.sample(kept, len(kept)) for d in as_documents(paragraph, Setting.OWN))


@cache
def _lexicon(index: Path, dense: bool, settings: Settings) -> Lexicon:
    corpus = Corpus.open(index)
    return Lexicon.of(corpus if dense else replace(corpus, vectors=None, stored_vectors=None), settings)
