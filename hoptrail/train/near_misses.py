"""Questions without an answer, made from questions with one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from hoptrail.core.passage import Passage
from hoptrail.core.subjects import held_terms, mentions
from hoptrail.core.text import term
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document, Section
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question

# A longer question still says what it means with one word changed.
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


def without_sentences(question: Question, passages: Iterable[Passage], answer: str) -> Question | None:
    """Put the same question to the passages less the sentences that have the answer."""
    documents, cut = [], False
    for passage in passages:
        sentences = list(map(passage.sentence, range(len(passage.sentences))))
        kept = tuple(sentence for sentence in sentences if not any(mentions(answer, sentence)))
        cut |= len(kept) < len(sentences)
        if any(map(str.strip, kept)) and not any(mentions(answer, passage.title)):
            documents.append(Document(passage.id, passage.title, (Section(kept),)))
    if not (cut and documents) or answer in ("yes", "no") or any(mentions(answer, question.text)):
        return None
    embedder = question.lexicon.embedder
    return Question(question.text, Lexicon(Corpus.in_memory(documents, embedder), embedder))


def with_other_key_word(question: Question, passages: Sequence[Passage]) -> Question | None:
    """Change the rarest word that the passages have, names apart, into a related one that they lack."""
    held, lexicon, chance = held_terms(passages), question.lexicon, random.Random(question.text)
    shared = [word for word in question.spellings if word.isalpha() and word.islower() and term(word) in held]
    if len(question.terms) > _MOST_TERMS:
        return None
    for word in sorted(shared, key=lambda word: -lexicon.rarity(word)):
        related = [
            other
            for other in lexicon.embedder.related(word, *_RELATED_COSINES)
            if term(other) not in held and other[:4] != word[:4]
        ]
        changed = re.sub(rf"\b{word}\b", chance.choice(related[:5] or [word]), question.text)
        if changed != question.text:
            return Question(changed, lexicon)
    return None


@lru_cache(32)
def _numbers_by_source(corpus: Corpus) -> dict[str | None, list[int]]:
    numbers = defaultdict(list)
    for number, passage in enumerate(corpus.passages):
        numbers[passage.source].append(number)
    return numbers
