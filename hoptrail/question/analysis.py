"""A question, analysed once for the reader, the computations, the evidence and the summarizer."""

import re
from dataclasses import dataclass
from functools import lru_cache

from hoptrail.core.memo import cached_property
from hoptrail.core.phrasing import VERB, as_inverted
from hoptrail.core.text import WORD, term, terms
from hoptrail.question.answer_type import AnswerType, answer_type, asking_at, is_plural

_HOW_TO = re.compile(
    rf"how (?:to|{VERB} (?:i|we|you|one))\b|(?:what|which) (?:steps|command)\b"
    r"|what(?: is| are|['’]s) the (?:steps|command|(?:procedure|process|(?:\w+ )?way) (?:to|for))\b",
    re.IGNORECASE,
)
_OF_A_ROLE = re.compile(r"[Ww]ho (?:is|was) (?:the(?: [a-z]+)?? ([a-z]+) of .*|.*['’]s ([a-z]+)\??)")
_CALCULATION = re.compile(
    r"\b(?:average|mean|total|sum|combined|difference|change|increase|decrease|percentage|proportion|ratio)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class AnalyzedQuestion:
    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def answer_type(self) -> AnswerType:
        return answer_type(self.text)

    @cached_property
    def focus(self) -> list[str]:
        """The first content words after the question word, which say what is asked for."""
        return list(filter(term, WORD.findall(self.text[asking_at(self.text) :])))[:2]

    @cached_property
    def role(self) -> str | None:
        """The "father" of "Who is the father of X?" or "Who was X's father?"."""
        found = _OF_A_ROLE.fullmatch(self.text)
        return (found[1] or found[2]) if found else None

    @cached_property
    def single_claim(self) -> str | None:
        """What follows the verb of a yes-or-no question that is not about a pair of things."""
        inverted = as_inverted(self.text) if self.answer_type is AnswerType.YES_OR_NO else None
        return inverted.claim if inverted and not re.search(r"\b(?:and|both)\b", inverted.claim) else None

    @property
    def is_side_by_side(self) -> bool:
        """Whether it asks for a yes or no, or offers options, and so has no last step."""
        return self.answer_type in (AnswerType.YES_OR_NO, AnswerType.OPTION)

    @cached_property
    def wants_whole_date(self) -> bool:
        is_coarse = re.search(r"\b(?:year|month|decade|century)\b", self.text, re.IGNORECASE)
        return self.answer_type is AnswerType.DATE and not is_coarse

    @cached_property
    def wants_several(self) -> bool:
        return is_plural(self.text)

    @cached_property
    def is_how_to(self) -> bool:
        return bool(_HOW_TO.match(self.text, asking_at(self.text)))

    @property
    def is_open(self) -> bool:
        """Whether it asks for a reason or a way, which a few words cannot give."""
        return self.is_how_to or self.answer_type is AnswerType.EXPLANATION

    @cached_property
    def names_calculation(self) -> bool:
        """Whether it has a word such as "average". The text may still state the result."""
        return bool(_CALCULATION.search(self.text))


@lru_cache(64)
def analyze(text: str) -> AnalyzedQuestion:
    """Return the one analysis of a text, which every stage shares."""
    return AnalyzedQuestion(text)
