"""Hiding the sentences that echo the question about other names, since readers answer from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise
from statistics import fmean

from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.core.text import PRONOUNS, WORD, fold, term, terms
from hoptrail.runtime.trees import Features, Trees

ECHO_WEIGHTS = "echo.txt.gz"

# Hiding the evidence costs more than showing an echo. Chosen on held-back training questions.
_ECHO_ABOVE = 0.95
_NAME = "<name>"


@dataclass(frozen=True)
class Wording:
    """A text as its names, and the pattern of words around them."""

    text: str

    @cached_property
    def _words(self) -> list[tuple[str, bool]]:
        """Each with whether it is part of a name. A first word is, unless it is a stop word."""
        return [(word, word[0].isupper() and bool(term(word))) for word in WORD.findall(self.text)]

    @cached_property
    def names(self) -> set[str]:
        return {term(word) for word, is_name in self._words if is_name}

    @cached_property
    def plain(self) -> set[str]:
        return set(terms(self.text)) - self.names

    @cached_property
    def pattern(self) -> list[str]:
        """Its words, with one mark for each name."""
        marked = (_NAME if is_name else term(word) or fold(word) for word, is_name in self._words)
        return [word for word, _ in groupby(marked)]

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.pattern))

    @cached_property
    def slots(self) -> list[set[tuple[str, str]]]:
        """For each name, the pairs that it is in."""
        places = (at for at, word in enumerate(self.pattern) if word == _NAME)
        return [set(pairwise(self.pattern[max(0, at - 1) : at + 2])) for at in places]

    def may_echo(self, question: "Wording") -> bool:
        """Tell whether it has some of the question's words, with another name in the place of each name."""
        if question.plain.isdisjoint(self.plain) or not question.names.isdisjoint(self.names | self.plain):
            return False
        refers_back = PRONOUNS.intersection(self.pattern).difference(question.pattern)
        return not refers_back and all(slot & self.pairs for slot in question.slots)


@dataclass(frozen=True)
class Suspect:
    question: Wording
    sentence: Wording
    passage: Passage
    index: int
    elsewhere: set[str]
    """Its names and the question's that the chain's headings or other sentences have."""


def suspects(question: str, passages: Sequence[Passage]) -> list[Suspect]:
    asked = Wording(question)
    if not asked.names:
        return []
    placed = [(p, at, Wording(p.sentence(at))) for p in passages for at in range(len(p.sentences))]
    echoing = [(p, at, own) for p, at, own in placed if not p.row and own.may_echo(asked)]
    if not echoing:
        return []
    headings = {t for passage in passages for t in terms(passage.heading)}
    counts = Counter(t for *_, own in placed for t in own.names | own.plain)

    def elsewhere(own: Wording) -> set[str]:
        return {t for t in own.names | asked.names if t in headings or counts[t] > (t in own.names)}

    return [Suspect(asked, own, p, at, elsewhere(own)) for p, at, own in echoing]


ECHO = Features[Suspect]()


@ECHO
def shared_words(s: Suspect) -> float:
    """How many of the question's plain words it has."""
    return len(s.question.plain & s.sentence.plain)


@ECHO
def share_of_question(s: Suspect) -> float:
    """Their share of the question's plain words."""
    return shared_words(s) / len(s.question.plain)


@ECHO
def share_of_sentence(s: Suspect) -> float:
    """Their share of its own."""
    return shared_words(s) / len(s.sentence.plain)


@ECHO
def same_order(s: Suspect) -> float:
    """The share of the question's pairs of words that it has."""
    return len(s.question.pairs & s.sentence.pairs) / len(s.question.pairs)


@ECHO
def names_in_place(s: Suspect) -> float:
    """The share of the words beside the question's names that are beside a name in it too."""
    return fmean(pair in s.sentence.pairs for slot in s.question.slots for pair in slot)


@ECHO
def name_count(s: Suspect) -> float:
    """How many words of names it has, for each of the question's."""
    return len(s.sentence.names) / len(s.question.names)


@ECHO
def known_names(s: Suspect) -> float:
    """The share of its names that the chain has elsewhere, as it does a bridge."""
    return len(s.sentence.names & s.elsewhere) / len(s.sentence.names)


@ECHO
def names_subject(s: Suspect) -> float:
    """Whether it has a word of its passage's heading."""
    return not s.sentence.names.isdisjoint(terms(s.passage.heading))


@ECHO
def asked_names_elsewhere(s: Suspect) -> float:
    """The share of the question's names that the chain has. Without them, its own may be their aliases."""
    return len(s.question.names & s.elsewhere) / len(s.question.names)


@dataclass(frozen=True)
class EchoFilter:
    trees: Trees

    def without_echoes(self, question: str, passages: Sequence[Passage]) -> tuple[Passage, ...]:
        """Offsets into a passage that loses a sentence are not offsets into the original."""
        found = suspects(question, passages)
        chances = self.trees.predict(ECHO.matrix(found))
        shown = {passage.id: passage for passage in passages}
        for suspect, chance in zip(found[::-1], chances[::-1], strict=True):
            if chance > _ECHO_ABOVE and (passage := shown[suspect.passage.id]).sentences[1:]:
                shown[passage.id] = _without_sentence(passage, suspect.index)
        return tuple(shown[passage.id] for passage in passages)


def _without_sentence(passage: Passage, index: int) -> Passage:
    start, end = passage.sentences[index]
    later = ((a - end + start, b - end + start) for a, b in passage.sentences[index + 1 :])
    text = passage.text[:start] + passage.text[end:]
    return replace(passage, text=text, sentences=(*passage.sentences[:index], *later))


@cache
def load_echo_filter(settings: Settings) -> EchoFilter:
    return EchoFilter(Trees.load(settings.weights_dir / ECHO_WEIGHTS, ECHO.names))
