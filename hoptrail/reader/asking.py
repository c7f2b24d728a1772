"""What sort of answer a question asks for."""

import re
from enum import IntEnum

from hoptrail.core.phrasing import AUXILIARY, QUESTION_WORD, as_inverted
from hoptrail.core.text import WORD, term

_QUESTION_WORD = re.compile(rf"\b{QUESTION_WORD}", re.IGNORECASE)
_PLURAL = r"(?!has\b|was\b|does\b|its\b)(?:[a-z]+[^\Wsui]s|people|children)\b"
_SEVERAL = re.compile(
    r"(?:list|name all)\b"
    rf"|(?:name|(?:who|what|which) (?:are|were)) (?:all )?the (?:\w+ )?{_PLURAL}"
    rf"|(?:(?:in|on|at|to|for) )?(?:which|what) (?:two |three |four )?{_PLURAL} "
    rf"(?:(?:are|were|do|did|have)\b|(?!is\b|was\b|has\b|the\b|an?\b|of\b)\w+ (?!{AUXILIARY}\b)\w)"
)


class Wanted(IntEnum):
    ANYTHING = 0
    PERSON = 1
    PLACE = 2
    DATE = 3
    NUMBER = 4
    YES_OR_NO = 5
    OPTION = 6
    EXPLANATION = 7


_WHICH = r"wh\w+ (?:\w+ ){0,2}"
_SIGNS = {
    Wanted.NUMBER: rf"how (?:many|much|long|old|tall|high|far|big)|{_WHICH}(?:population|number|percent)",
    Wanted.DATE: rf"when|{_WHICH}(?:year|date|month|decade|century|day)",
    Wanted.PLACE: rf"where|{_WHICH}(?:city|town|village|country|county|state|place|region|province)",
    Wanted.PERSON: r"who|whom|whose",
}


def wanted(question: str) -> Wanted:
    lowered = question.lower()
    if re.match(rf"why\b|how (?:come|to|{AUXILIARY})\b", lowered):
        return Wanted.EXPLANATION
    if inverted := as_inverted(question):
        return Wanted.OPTION if re.search(r"\b(?:or|OR)\b(?! not\b)", inverted.claim) else Wanted.YES_OR_NO
    if re.search(r"\bor\b", lowered) and re.search(rf"^(?:{AUXILIARY}|who|which)\b|,", lowered):
        return Wanted.OPTION
    asking = lowered[asking_at(question) :]
    return next((sort for sort, sign in _SIGNS.items() if re.match(rf"(?:{sign})", asking)), Wanted.ANYTHING)


def single_claim(question: str) -> str | None:
    """What follows the verb of a yes-or-no question that is not about a pair of things."""
    if not (inverted := as_inverted(question)) or wanted(question) is not Wanted.YES_OR_NO:
        return None
    return None if re.search(r"\b(?:and|both)\b", inverted.claim) else inverted.claim


def is_side_by_side(question: str) -> bool:
    """Whether it asks for a yes or no, or offers options, and so has no last step."""
    return wanted(question) in (Wanted.YES_OR_NO, Wanted.OPTION)


def wants_whole_date(question: str) -> bool:
    return wanted(question) is Wanted.DATE and not re.search(
        r"\b(?:year|month|decade|century)\b", question, re.I
    )


def focus(question: str) -> list[str]:
    """The first words of substance after the question word, which say what is asked for."""
    return list(filter(term, WORD.findall(question[asking_at(question) :])))[:2]


def wants_several(question: str) -> bool:
    """As "Which rivers feed it?", "Who were the founders?" and "List the members" do."""
    return bool(_SEVERAL.match(question.lower()))


def asking_at(question: str) -> int:
    """The question word stands near the start, or else it is the last, as in "... born in which year"."""
    places = [word.start() for word in _QUESTION_WORD.finditer(question)] or [0]
    return places[0] if question.count(" ", 0, places[0]) <= 2 else places[-1]
