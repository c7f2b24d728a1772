"""Facts as the model reads and writes them: "Rusalka | was composed by | Antonin Dvorak"."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Triple
from hoptrail.core.text import WORD, term
from hoptrail.summarizer.extractive import excerpt
from hoptrail.summarizer.outline import HopEvidence

YES, NO = "yes", "no"

_PARTS, _FACTS = " | ", " || "
_READ_WORDS = 90
_MARKS = str.maketrans("–—−‘’“”|", "---''\"\"/")
_OTHER_LETTERS = str.maketrans("øØłŁđĐðıæÆœß", "oOlLdDdieAes")


@dataclass(frozen=True, slots=True)
class Fact:
    subject: str
    relation: str
    object: str

    @property
    def triple(self) -> Triple:
        return self.subject, self.relation, self.object

    @property
    def text(self) -> str:
        return " ".join(self.triple)


def writing_prompt(question: str, point: HopEvidence) -> str:
    lines = [f"Question: {question}", f"Passage: {premise(point, point.sentences)}"]
    return _plain(
        "\n".join([*lines, f"Mention: {'; '.join(point.required_entities) or 'anything'}", "Facts:"])
    )


def checking_prompt(premise: str, fact: Fact) -> str:
    return _plain(f"Premise: {premise}\nHypothesis: {fact.text}.\nDoes the premise entail the hypothesis?")


def premise(point: HopEvidence, numbers: Iterable[int]) -> str:
    """Some of a hop's sentences, under their heading."""
    text = " ".join(
        excerpt(point.sentences[number], point.required_entities, _READ_WORDS) for number in numbers
    )
    return f"{point.passage.heading}: {text}" if point.passage.heading else text


def written(facts: Sequence[Fact]) -> str:
    return _FACTS.join(_PARTS.join(map(_plain, fact.triple)) for fact in facts)


def parsed(output: str, source: str) -> list[Fact]:
    """The facts in the source's own spelling. None of them, if one is malformed."""
    triples = [
        [re.sub(r"(?<=[)a-z]{3})\.$", "", part.strip()) for part in fact.split("|")]
        for fact in re.split(r"\| ?\|", output)
    ]
    if not all(len(triple) == 3 and all(map(WORD.search, triple)) for triple in triples):
        return []
    return list(dict.fromkeys(Fact(*(_respelled(part, source) for part in triple)) for triple in triples))


def _plain(text: str) -> str:
    """T5's vocabulary lacks many accented letters and marks."""
    letters = unicodedata.normalize("NFD", text.translate(_MARKS).translate(_OTHER_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _respelled(text: str, source: str) -> str:
    # Reversed, so that the first spelling counts.
    spellings = {_plain(word): word for word in reversed(re.findall(r"\w+(?:[–’]\w+)+", source))}
    for plain, word in spellings.items():
        text = re.sub(rf"(?<!\w){re.escape(plain)}(?!\w)", word, text)
    found = WORD.findall(source)
    spellings = {_plain(word): word for word in reversed(found) if term(word) and _plain(word) not in found}
    return WORD.sub(lambda word: spellings.get(word[0], word[0]), text)
