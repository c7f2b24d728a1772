"""An explanation made of the evidence's own words, so that it says nothing that the sources do not."""

import re
from collections.abc import Sequence
from itertools import groupby

from hoptrail.core.answer import Evidence
from hoptrail.core.text import bare_title, terms

NO_ANSWER = "No passage that was found gives the answer."

_MAX_SENTENCE_WORDS = 60
_FOOTNOTE = re.compile(r"\s*\[\d+\]")
# Only an aside on the subject (its pronunciation, its dates) can go without changing what is claimed.
_SUBJECT_ASIDE = re.compile(r"^[^(),]{1,80}?(\s*\((?:[^()]|\([^()]*\))*\)),?\s+(?:is|was|are|were)\s")
_ADDED_CLAUSE = re.compile(r", (?:which|who|where|and (?:he|she|it|they|his|her|its|their|is|was|has))\s")


def explain(question: str, answer: str | None, evidence: Sequence[Evidence]) -> str:
    """The evidence in hop order, shortened, each sentence followed by its number."""
    if answer is None:
        return NO_ANSWER
    asked, answered = set(terms(question)), set(terms(answer))
    titles = {term for item in evidence for term in terms(bare_title(item.title))}
    # A choice or a yes or no rests on values that neither the question nor the answer states.
    needed = None if answer in ("yes", "no") or answered <= asked else asked | answered | titles
    parts = []
    for _, group in groupby(enumerate(evidence, 1), key=lambda entry: entry[1].passage_id):
        for place, (number, item) in enumerate(group):
            sentence = _shortened(item.text, needed, answer)
            named = not set(terms(bare_title(item.title))).isdisjoint(terms(sentence))
            topic = "" if place or named or not item.title else f"{_FOOTNOTE.sub('', item.title)}: "
            parts.append(f"{topic}{sentence} [{number}].")
    return " ".join(parts)


def _shortened(sentence: str, needed: set[str] | None, answer: str) -> str:
    sentence = " ".join(_FOOTNOTE.sub("", sentence).split()).removesuffix(".")
    if needed is not None:
        aside = _SUBJECT_ASIDE.match(sentence)
        if aside and needed.isdisjoint(terms(aside[1])):
            sentence = sentence[: aside.start(1)] + sentence[aside.end(1) :]
        for clause in _ADDED_CLAUSE.finditer(sentence):
            head, tail = sentence[: clause.start()], sentence[clause.start() :]
            if _stands_alone(head) and needed.intersection(terms(tail)) <= set(terms(head)):
                sentence = head
                break
    return _around(answer, sentence)


def _stands_alone(head: str) -> bool:
    """ "Smith, who ..." has not reached its verb, and a cut must not leave a bracket or a quotation open."""
    closed = head.count("(") == head.count(")") and head.count('"') % 2 == 0
    return closed and re.search(r"\b(?:is|was|are|were|has|had)\b", head) is not None


def _around(answer: str, sentence: str) -> str:
    """Text without full stops, such as a table, is quoted only near the answer, with the cuts marked."""
    words = sentence.split()
    if len(words) <= _MAX_SENTENCE_WORDS:
        return sentence
    at = len(sentence[: max(0, sentence.find(answer))].split())
    start = max(0, min(at - _MAX_SENTENCE_WORDS // 2, len(words) - _MAX_SENTENCE_WORDS))
    end = start + _MAX_SENTENCE_WORDS
    return " ".join(["…"] * (start > 0) + words[start:end] + ["…"] * (end < len(words)))
