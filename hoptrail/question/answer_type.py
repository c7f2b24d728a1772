"""What sort of answer a question asks for."""

import re
from enum import IntEnum

from hoptrail.core.phrasing import AUXILIARY, QUESTION_WORD, as_inverted

_QUESTION_WORD = re.compile(rf"\b{QUESTION_WORD}", re.IGNORECASE)
_PLURAL = r"(?!has\b|was\b|does\b|its\b)(?:[a-z]+[^\Wsui]s|people|children)\b"
_SEVERAL = re.compile(
    r"(?:list|name all)\b"
    rf"|(?:name|(?:who|what|which) (?:are|were)) (?:all )?the (?:\w+ )?{_PLURAL}"
    rf"|(?:(?:in|on|at|to|for) )?(?:which|what) (?:two |three |four )?{_PLURAL} "
    rf"(?:(?:are|were|do|did|have)\b|(?!is\b|was\b|has\b|the\b|an?\b|of\b)\w+ (?!{AUXILIARY}\b)\w)"
)


class AnswerType(IntEnum):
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
    AnswerType.NUMBER: rf"how (?:many|much|long|old|tall|high|far|big)|{_WHICH}(?:population|number|percent)",
    AnswerType.DATE: rf"when|{_WHICH}(?:year|date|month|decade|century|day)",
    AnswerType.PLACE: rf"where|{_WHICH}(?:city|town|village|country|county|state|place|region|province)",
    AnswerType.PERSON: r"who|whom|whose",
}


def answer_type(question: str) -> AnswerType:
    lowered = question.lower()
    if re.match(rf"why\b|how (?:come|to|{AUXILIARY})\b", lowered):
        return AnswerType.EXPLANATION
    if inverted := as_inverted(question):
        return (
            AnswerType.OPTION
            if re.search(r"\b(?:or|OR)\b(?! not\b)", inverted.claim)
            else AnswerType.YES_OR_NO
        )
    if re.search(r"\bor\b", lowered) and re.search(rf"^(?:{AUXILIARY}|who|which)\b|,", lowered):
        return AnswerType.OPTION
    asking = lowered[asking_at(question) :]
    return next(
        (sort for sort, sign in _SIGNS.items() if re.match(rf"(?:{sign})", asking)), AnswerType.ANYTHING
    )


def is_plural(question: str) -> bool:
    """As "Which rivers feed it?", "Who were the founders?" and "List the members" do."""
    return bool(_SEVERAL.match(question.lower()))


def asking_at(question: str) -> int:
    """The question word stands near the start, or else it is the last, as in "... born in which year"."""
    places = [word.start() for word in _QUESTION_WORD.finditer(question)] or [0]
    return places[0] if question.count(" ", 0, places[0]) <= 2 else places[-1]
