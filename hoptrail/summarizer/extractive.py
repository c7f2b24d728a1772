"""A hop in its evidence's own words, shortened, for when no fact that the model wrote passes the check."""

import re
from collections.abc import Sequence

from hoptrail.core.subjects import echoed_terms, mentions
from hoptrail.core.text import ASIDE, bare_title, terms
from hoptrail.summarizer.outline import HopEvidence, Outline

_LEAST_WORDS = 12
_FOOTNOTE = re.compile(r"(?<=[.,;:\s])(?:\[\d+\])+")
_FIELD = re.compile(r"; (?=[^;:]{1,60}: )")
# Only an aside on the subject (its pronunciation, its dates) can go without changing what is claimed.
_SUBJECT_ASIDE = re.compile(rf"^[^(),]{{1,80}}?(\s*{ASIDE}),?\s+(?:is|was|are|were)\s")
_ADDED_CLAUSE = re.compile(r", (?:which|who|where|and (?:he|she|it|they|his|her|its|their|is|was|has))\s")
# These words may take back what the rest of a sentence says.
_QUALIFIER = re.compile(
    r"n['’]t\b|\b(?:not?|never|but|although|false|untrue|wrong|incorrect|myth|hoax|disputed|denie[sd])\b",
    re.IGNORECASE,
)


def compressed(outline: Outline, point: HopEvidence, room: int) -> str:
    """The sentences that the hop cannot do without, each with its citation, in about `room` words."""
    needed = set(terms(" ".join([outline.question, *point.required_entities])))
    # A choice or a yes or no may rest on values that neither the question nor the answer states.
    cuttable = bool(point.required_entities) or not outline.concluded
    numbers = _indispensable(point, needed, 2 if outline.answer in ("yes", "no") else 1)
    share = max(_LEAST_WORDS, (room - len(point.passage.heading.split())) // len(numbers))
    parts = []
    for number in numbers:
        sentence = _cleaned(point.sentences[number]).removesuffix(".")
        sentence = _shortened(sentence, needed) if cuttable else sentence
        parts.append(f"{uncited(excerpt(sentence, point.required_entities, share))} [{number}]")
    return _topic(point, parts[0]) + ". ".join(parts)


def excerpt(sentence: str, names: Sequence[str], most_words: int) -> str:
    """The words around some names, with the cuts marked. No cut loses a name or a word such as "not"."""
    sentence = _cleaned(sentence)
    pieces = sentence.split()
    if len(pieces) <= most_words:
        return sentence
    if names and len(fields := _FIELD.split(sentence)) > 2:  # a table's row, which its first field names
        kept = [fields[0], *(field for field in fields[1:] if any(any(mentions(n, field)) for n in names))]
        if len(" ".join(kept).split()) <= most_words:
            return "; ".join(kept) + " …"
    spans = [span for name in names for span in list(mentions(name, sentence))[-1:]] or [(0, 1)]
    first = sentence.count(" ", 0, min(start for start, _ in spans))
    last = sentence.count(" ", 0, max(end for _, end in spans)) + 1
    # What is said of a name mostly comes before it.
    start = max(0, min(first, last - most_words + 2))
    end = max(last, start + most_words - 2)
    nearby = range(max(0, start - most_words), min(len(pieces), end + most_words))
    qualifying = [at for at in nearby if _QUALIFIER.search(pieces[at])]
    start, end = min([start, *qualifying]), max([end, *(at + 4 for at in qualifying)])
    return " ".join(["…"] * (start > 0) + pieces[start:end] + ["…"] * (end < len(pieces)))


def uncited(text: str) -> str:
    """So that "argv[1]" is not taken for a citation."""
    return re.sub(r"\[(\d+)\]", r"⟦\1⟧", text)


def is_balanced(text: str) -> bool:
    """Whether it leaves no bracket or quotation open."""
    return text.count("(") == text.count(")") and text.count('"') % 2 == 0


def _cleaned(sentence: str) -> str:
    return " ".join(_FOOTNOTE.sub("", sentence).split())


def _indispensable(point: HopEvidence, needed: set[str], most_tied: int) -> list[int]:
    """For each name that must appear, or else of all, the sentence that has most of the needed terms."""
    own = set(terms(point.passage.heading))
    shared = {n: echoed_terms(needed, text, point.passage) for n, text in point.sentences.items()}
    ranked = sorted(shared, key=lambda n: -shared[n])
    chosen: list[int] = []
    for name in point.required_entities:
        stating = [number for number in ranked if any(mentions(name, point.sentences[number]))]
        if not own.issuperset(terms(name)) and set(stating).isdisjoint(chosen):
            chosen += stating[:1]
    return sorted(chosen) or [n for n in ranked[:most_tied] if shared[n] == shared[ranked[0]]]


def _topic(point: HopEvidence, sentence: str) -> str:
    """The title and section that the sentence is under, where it does not name them itself."""
    if point.passage.topic != point.passage.title and any(mentions(point.passage.topic, sentence)):
        return ""
    headings = filter(None, (point.passage.title, point.passage.section))
    unnamed = [name for name in headings if set(terms(bare_title(name))).isdisjoint(terms(sentence))]
    return f"{uncited(', '.join(unnamed))}: " if unnamed else ""


def _shortened(sentence: str, needed: set[str]) -> str:
    aside = _SUBJECT_ASIDE.match(sentence)
    if aside and needed.isdisjoint(terms(aside[1])):
        sentence = sentence[: aside.start(1)] + sentence[aside.end(1) :]
    for clause in _ADDED_CLAUSE.finditer(sentence):
        head, tail = sentence[: clause.start()], sentence[clause.start() + 1 :]
        # After another comma the main clause may go on.
        separable = _stands_alone(head) and not _QUALIFIER.search(tail) and not re.search("[,;]", tail)
        if separable and needed.intersection(terms(tail)) <= set(terms(head)):
            return f"{head} …"
    return sentence


def _stands_alone(head: str) -> bool:
    """A cut must come after the verb."""
    return is_balanced(head) and re.search(r"\b(?:is|was|are|were|has|had)\b", head) is not None
