"""What the features need to know of a passage, whatever the question."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np

from hoptrail.core.identifiers import exact_terms
from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.text import WORD, YEAR, bare_title, term, terms
from hoptrail.runtime.embedder import Embedder

# Whatever a passage says later still counts for BM25, but costs the loop no time.
MAX_PROFILED_SENTENCES = 60
_MAX_SENTENCE_CHARS = 2000
_MAX_OPENING_TERMS = 10

_DEFINITION = re.compile(r"\s(?:is|was|are|were|refers)\s")
_PARENTHESIS = re.compile(r"\([^()]*\)")


def phrase(phrase_terms: Iterable[str]) -> str:
    """Terms as a string in which `in` finds whole terms in a row."""
    return f" {' '.join(phrase_terms)} "


class Profile:
    def __init__(self, number: int, passage: Passage, embedder: Embedder) -> None:
        self.number, self.passage = number, passage
        self.spans = [
            (start, min(end, start + _MAX_SENTENCE_CHARS))
            for start, end in passage.sentences[:MAX_PROFILED_SENTENCES]
        ]
        self.sentence_words = [WORD.findall(passage.text, *span) for span in self.spans]
        self.sentence_terms = [list(filter(None, map(term, sentence))) for sentence in self.sentence_words]
        self.sentence_phrases = list(map(phrase, self.sentence_terms))
        self.text_phrase = "|".join(self.sentence_phrases)
        self.title_terms = terms(passage.heading)
        self.counts = Counter(chain(*self.sentence_terms))
        self.length = self.counts.total()

        named = list(filter(term, WORD.findall(bare_title(passage.topic))))
        opening = self._opening_words()
        self.title_in_text = sum(term(word) in self.counts for word in named) / max(1, len(named))
        self.opening_terms = list(map(term, opening))
        self.subject_words = named if self.title_in_text or not opening else opening
        """What the passage is about: its title, or how it opens if the title is only a file's name."""
        self.subject_terms = list(map(term, self.subject_words))
        self.subject_phrase = phrase(self.subject_terms)
        self.counts.update(self.title_terms)

        self.word_rows = np.fromiter(
            set(map(embedder.row, chain(named, *self.sentence_words))), dtype=np.intp
        )
        self.topic = embedder.topic(self.word_rows)

    @cached_property
    def identifiers(self) -> Counter[str]:
        return Counter(exact_terms(self.passage))

    @cached_property
    def wording(self) -> frozenset[str]:
        """The terms of its text, without the numbers."""
        return frozenset(t for sentence in self.sentence_terms for t in sentence if not t.isdigit())

    @cached_property
    def dated_sentences(self) -> list[int]:
        return [index for index, span in enumerate(self.spans) if YEAR.search(self.passage.text, *span)]

    def _opening_words(self) -> list[str]:
        """The names before the first "is" or "was"."""
        first = _PARENTHESIS.sub("", self.passage.text[slice(*self.spans[0])])
        head = WORD.findall(first, 0, verb.start()) if (verb := _DEFINITION.search(first)) else []
        names = [word for word in head if term(word) and (not word.islower() or first.islower())]
        return names if len(names) <= _MAX_OPENING_TERMS else []
