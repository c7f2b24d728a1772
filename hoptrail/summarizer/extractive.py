"""An explanation made of the evidence's own words, so that it says nothing that the sources do not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby

from hoptrail.core.answer import Evidence
from hoptrail.core.text import bare_title, terms, words

NO_ANSWER = "No passage that was found gives the answer."

_MAX_SENTENCE_WORDS = 60
_FOOTNOTE = re.compile(r"\s*\[\d+\]")
# Only an aside on the subject (its pronunciation, its dates) can go without changing what is claimed.
_SUBJECT_ASIDE = re.compile(r"^[^(),]{1,80}?(\s*\((?:[^()]|\([^()]*\))*\)),?\s+(?:is|was|are|were)\s")
_ADDED_CLAUSE = re.compile(r", (?:which|who|where|and (?:he|she|it|they|his|her|its|their|is|was|has))\s")
# After another comma the main clause may go on, and these words may take back what it said.
_MAY_QUALIFY = re.compile(
    r"[,;]|n['’]t\b|\b(?:not?|never|but|although|false|untrue|wrong|incorrect|myth|hoax|disputed|denie[sd])\b"
)


def explain(question: str, answer: str | None, evidence: Sequence[Evidence], uncut: bool = False) -> str:
    """The evidence in hop order, shortened, each sentence followed by its number."""
    if answer is None:
        return NO_ANSWER
    needed = None if uncut else _needed_terms(question, answer, evidence)
    parts = []
    for _, group in groupby(enumerate(evidence, 1), key=lambda entry: entry[1].passage_id):
        for place, (number, item) in enumerate(group):
            sentence = _shortened(item.text, needed, answer)
            parts.append(f"{'' if place else _topic(item, sentence)}{sentence} [{number}].")
    return " ".join(parts)


def _needed_terms(question: str, answer: str, evidence: Sequence[Evidence]) -> set[str] | None:
    """What a cut must keep: the question's terms, the answer and the bridges. None forbids cutting."""
    asked, answered = set(terms(question)), set(terms(answer))
    # A choice or a yes or no rests on values that neither the question nor the answer states.
    if answer in ("yes", "no") or answered <= asked or "or" in words(question):
        return None
    by_passage: dict[str, set[str]] = defaultdict(set)
    for item in evidence:
        by_passage[item.passage_id].update(terms(f"{bare_title(item.title)} {item.text}"))
    return asked.union(answered, *(one & other for one, other in combinations(by_passage.values(), 2)))


def _topic(item: Evidence, sentence: str) -> str:
    """The title and section that the sentence is under, where it does not name them itself."""
    headings = filter(None, (item.title, item.section))
    unnamed = [name for name in headings if set(terms(bare_title(name))).isdisjoint(terms(sentence))]
    return f"{_FOOTNOTE.sub('', ', '.join(unnamed))}: " if unnamed else ""


def _shortened(sentence: str, needed: set[str] | None, answer: str) -> str:
    sentence = " ".join(_FOOTNOTE.sub("", sentence).split()).removesuffix(".")
    if needed is not None:
        aside = _SUBJECT_ASIDE.match(sentence)
        if aside and needed.isdisjoint(terms(aside[1])):
            sentence = sentence[: aside.start(1)] + sentence[aside.end(1) :]
        for clause in _ADDED_CLAUSE.finditer(sentence):
            head, tail = sentence[: clause.start()], sentence[clause.start() :]
            if (
                _stands_alone(head)
                and not _MAY_QUALIFY.search(tail, 1)
                and needed.intersection(terms(tail)) <= set(terms(head))
            ):
                sentence = head
                break
    return _around(answer, sentence)


def _stands_alone(head: str) -> bool:
    """A cut must come after the verb, and must not leave a bracket or a quotation open."""
    closed = head.count("(") == head.count(")") and head.count('"') % 2 == 0
    return closed and re.search(r"\b(?:is|was|are|were|has|had)\b", head) is not None


def _around(answer: str, sentence: str) -> str:
    """Text without full stops, such as a table, is quoted only near the answer, with the cuts marked."""
    pieces = sentence.split()
    if len(pieces) <= _MAX_SENTENCE_WORDS:
        return sentence
    at = len(sentence[: max(0, sentence.find(answer))].split())
    start = max(0, min(at - _MAX_SENTENCE_WORDS // 2, len(pieces) - _MAX_SENTENCE_WORDS))
    end = start + _MAX_SENTENCE_WORDS
    return " ".join(["…"] * (start > 0) + pieces[start:end] + ["…"] * (end < len(pieces)))
