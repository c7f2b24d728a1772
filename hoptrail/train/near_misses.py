"""Questions without an answer, made from questions with one."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from hoptrail.core.passage import Passage
from hoptrail.core.subjects import held_terms, mentions
from hoptrail.core.text import term, terms
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document, Section
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question

_MOST_TERMS = 7
# Nearer words are synonyms, and further ones are no near miss.
_RELATED_COSINES = 0.3, 0.45


def numbers_from(corpus: Corpus, sources: Iterable[str]) -> list[int]:
    return [number for source in sources for number in _numbers_by_source(corpus).get(source, ())]


def without_passages(question: Question, numbers: Iterable[int]) -> Question:
    """Put the same question to its corpus less some passages."""
    lexicon = question.lexicon
    corpus = replace(lexicon.corpus, removed=lexicon.corpus.removed.union(numbers))
    return Question(question.text, Lexicon(corpus, lexicon.embedder, lexicon.encoder))


def without_answer(question: Question, passages: Iterable[Passage], answer: str) -> Question | None:
    """Put the same question to the passages less the sentences that have the answer."""
    if any(mentions(answer, question.text)):
        return None
    untitled = [passage for passage in passages if not any(mentions(answer, passage.title))]
    return _without_sentences(question, untitled, lambda sentence: any(mentions(answer, sentence)))


def without_claim(question: Question, passages: Sequence[Passage]) -> Question | None:
    """Put a yes-or-no question to the passages less the sentences that have more of it than a title."""
    claimed = set(question.terms).difference(*(terms(passage.title) for passage in passages))
    return _without_sentences(question, passages, lambda sentence: not claimed.isdisjoint(terms(sentence)))


def with_other_key_word(question: Question, passages: Sequence[Passage]) -> Question | None:
    """Change a word of a short question, names apart, into a related one that the passages lack."""
    held, chance = held_terms(passages), random.Random(question.text)
    plain = [word for word in question.spellings if word.isalpha() and word.islower()]
    for word in chance.sample(plain, len(plain)) if is_short(question.text) else ():
        related = question.lexicon.embedder.related(word, *_RELATED_COSINES)
        unheld = [other for other in related if term(other) not in held and other[:4] != word[:4]]
        changed = re.sub(rf"\b{word}\b", chance.choice(unheld or [word]), question.text)
        if changed != question.text:
            return Question(changed, question.lexicon)
    return None


def with_other_question_word(question: Question) -> Question | None:
    """Ask where in place of when, and when in place of where or who."""
    first, _, rest = question.text.partition(" ")
    other = {"when": "Where", "where": "When", "who": "When"}.get(first.lower())
    return Question(f"{other} {rest}", question.lexicon) if other else None


def is_short(question: str) -> bool:
    """A longer question still says what it means with one word changed."""
    return len(set(terms(question))) <= _MOST_TERMS


def _without_sentences(
    question: Question, passages: Iterable[Passage], is_telling: Callable[[str], bool]
) -> Question | None:
    documents, is_cut = [], False
    for passage in passages:
        sentences = list(map(passage.sentence, range(len(passage.sentences))))
        kept = tuple(sentence for sentence in sentences if not is_telling(sentence))
        is_cut |= len(kept) < len(sentences)
        if any(map(str.strip, kept)):
            documents.append(Document(passage.id, passage.title, (Section(kept),)))
    if not (is_cut and documents):
        return None
    embedder = question.lexicon.embedder
    return Question(question.text, Lexicon(Corpus.in_memory(documents, embedder), embedder))


@lru_cache(32)
def _numbers_by_source(corpus: Corpus) -> dict[str | None, list[int]]:
    numbers = defaultdict(list)
    for number, passage in enumerate(corpus.passages):
        numbers[passage.source].append(number)
    return numbers
