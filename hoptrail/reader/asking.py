"""What sort of answer a question asks for."""

import re
from enum import IntEnum

from hoptrail.core.text import WORD, term

_AUXILIARY = r"(?:is|was|are|were|do|does|did|has|have|had|can|could|will|would|should)"
_QUESTION_WORD = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.IGNORECASE)
_NAME_OR_MONTH = r"(?-i:(?:Will|May) (?!I\b)[A-Z\d])"
_OPENING_VERB = re.compile(
    rf"(?:^|(?<=\w\w[.?!] ))(?!{_NAME_OR_MONTH})({_AUXILIARY}|am|may|might|must|shall)(?:n['’]t)?(?= )",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r" (?:you|anyone) (?:please )?(?:tell|know|say|name|list|give|explain|remember|find|show)\b"
    r"(?! (?:me |us )?(?:if|whether)\b)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"(?:\b(?:the|an?)(?: [\w-]+){1,3}(?: (?:in|on|at|for|from|to|of|by|with))? (?:who|whom|whose|which)"
    r"|(?<=\w )(?:where|when))(?= \S+ \S)|, (?:who|whose|which)\b(?=.*,)",
    re.IGNORECASE,
)
_OF_THE_ASKER = re.compile(rf"(?i:\b(?:{_AUXILIARY}|am|may|must|shall|if|when)) (?:[Ii]|we)\b|\b(?:my|our)\b")
_ADDRESSED = {
    "I": "you",
    "i": "you",
    "we": "you",
    "me": "you",
    "us": "you",
    "my": "your",
    "our": "your",
    "am": "are",
}
_PLURAL = r"(?!has\b|was\b|does\b|its\b)(?:[a-z]+[^\Wsui]s|people|children)\b"
_SEVERAL = re.compile(
    r"(?:list|name all)\b"
    rf"|(?:name|(?:who|what|which) (?:are|were)) (?:all )?the (?:\w+ )?{_PLURAL}"
    rf"|(?:(?:in|on|at|to|for) )?(?:which|what) (?:two |three |four )?{_PLURAL} "
    rf"(?:(?:are|were|do|did|have)\b|(?!is\b|was\b|has\b|the\b|an?\b|of\b)\w+ (?!{_AUXILIARY}\b)\w)"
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
    lowered = question.lower().replace(" or not", "")
    if re.match(rf"why\b|how (?:come|to|{_AUXILIARY})\b", lowered):
        return Wanted.EXPLANATION
    if re.search(r"\bor\b", lowered) and re.search(rf"^(?:{_AUXILIARY}|who|which)\b|,", lowered):
        return Wanted.OPTION
    if as_yes_or_no(question):
        return Wanted.YES_OR_NO
    asking = lowered[asking_at(question) :]
    return next((sort for sort, sign in _SIGNS.items() if re.match(rf"(?:{sign})", asking)), Wanted.ANYTHING)


def as_yes_or_no(question: str) -> str | None:
    """The question, if it or its last sentence asks only that. "Isn't it?" asks the same as "Is it?"."""
    if not (verbs := list(_OPENING_VERB.finditer(question))):
        return None
    before, rest = question[: verbs[-1].start()], question[verbs[-1].end() :]
    if _REQUEST.match(rest) or _QUESTION_WORD.search(_RELATIVE.sub("", before + rest)):
        return None
    return before + verbs[-1][1] + rest


def single_claim(question: str) -> str | None:
    """What follows the verb of a yes-or-no question that is not about a pair of things."""
    if wanted(question) is not Wanted.YES_OR_NO:
        return None
    *_, verb = _OPENING_VERB.finditer(question)
    return None if re.search(r"\b(?:and|both)\b", claim := question[verb.end() :].strip()) else claim


def in_second_person(question: str) -> str | None:
    """A question about the asker, as a text that addresses them would put it."""
    if not _OF_THE_ASKER.search(question):
        return None
    return WORD.sub(lambda word: _ADDRESSED.get(word[0], word[0]), question)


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
