"""What sort of answer a question asks for."""

import re
from enum import IntEnum

from hoptrail.core.phrasing import AUXILIARY, QUESTION_WORD, VERB, WHOLE_CLAIM, as_inverted
from hoptrail.question.wording import COMPARING, has


class AnswerType(IntEnum):
    ANYTHING = 0
    PERSON = 1
    PLACE = 2
    DATE = 3
    NUMBER = 4
    YES_OR_NO = 5
    OPTION = 6
    EXPLANATION = 7


_QUESTION_WORD = re.compile(rf"\b{QUESTION_WORD}", re.IGNORECASE)
# The question word of "When I travel, ...", "The man who ..." and "Doctor Who ..." asks nothing.
_IDLE_OPENING = re.compile(
    rf"(?i:(?:when|where) (?!{VERB}\b)(?=[^,]*, (?:\w+ )?{QUESTION_WORD})|(?:the|an?|this) \S+ wh(?!at))"
    r"|(?:[A-Z]\w+ ){1,2}Who\b"
)
_WHICH = r"(?:what|which)(?:['’]s)? (?:\w+ ){0,2}"
_SIGNS = {
    AnswerType.EXPLANATION: rf"why|how (?:come|to|{VERB})",
    AnswerType.NUMBER: (
        rf"how (?:many|much|long|old|tall|high|far|big)|{_WHICH}(?:population|number|percent(?:age)?)s?"
    ),
    AnswerType.DATE: rf"when|{_WHICH}(?:year|date|month|decade|century|day)s?",
    AnswerType.PLACE: (
        rf"where|{_WHICH}(?:city|town|village|country|county|state(?!.of.the.art)|place|region|province)s?"
    ),
    AnswerType.PERSON: r"who|whom|whose",
}

_QUOTATION = re.compile(r'["“][^"“”]*?(,?)["”]')
_OR = r"(?<!/)\b(?:or|OR)\b(?! not\b| so\b)"
_BOUND = re.compile(
    r"(\d\S*(?: \w+)?) or (?:more|less|fewer|later|earlier|above|below|over|under)\b(?! than)"
)
_SECOND_QUESTION = re.compile(rf",? or (?:{VERB}|{QUESTION_WORD}|if|else)\b.*")
_SET_APART = re.compile(
    rf"(?i:\b{QUESTION_WORD}).*(?:[,:;?–—]| --? ).*{_OR}|{_OR}.*[,:;?–—] (?i:who|which)\b"
    rf"|(?i:\b(?:which(?: one)? of|out of|between))\b.*{_OR}"
)
_EITHER_WILL_DO = r"^there\b|\b(?:any|either|ever)\b"

_PLURAL = r"(?!has\b|was\b|does\b|its\b)(?:[a-z]+[^\Wsui]s|people|children|staff|personnel|(?:wo)?men)\b"
_MODIFIERS = rf"(?:(?!(?:{AUXILIARY}|of|the|an?|in|for)\b)[\w-]+ ){{0,2}}"
_WHICH_OF_SEVERAL = r"(?:(?:in|on|at|to|for) )?(?:which|what) "
_SEVERAL = re.compile(
    r"(?:please )?(?:list|enumerate|(?:name|give|show)(?: me)? all)\b"
    rf"|(?:name|(?:who|what|which) (?:are|were)) (?:all )?(?:the|my|our) (?:\w+ )?{_PLURAL}"
    rf"|{_WHICH_OF_SEVERAL}{_MODIFIERS}{_PLURAL} (?:are|were|do|did|have)\b"
    rf"|{_WHICH_OF_SEVERAL}(?:two |three |four )?{_PLURAL} "
    rf"(?:(?:does|can|must|should|will)\b|(?!is\b|was\b|has\b|the\b|an?\b|of\b)\w+ (?!{AUXILIARY}\b)\w)"
)


def answer_type(question: str) -> AnswerType:
    if inverted := as_inverted(question):
        return AnswerType.OPTION if _is_alternative(inverted.claim) else AnswerType.YES_OR_NO
    asking = question[asking_at(question) :].lower()
    sort = next((sort for sort, sign in _SIGNS.items() if re.match(rf"(?:{sign})\b", asking)), None)
    if sort is not AnswerType.EXPLANATION and _offers_options(question):
        return AnswerType.OPTION
    return sort or AnswerType.ANYTHING


def is_plural(question: str) -> bool:
    """Tell whether it asks for several things, as "Which rivers feed it?" and "List the members" do."""
    return bool(_SEVERAL.match(question.lower()))


def asking_at(question: str) -> int:
    """The question word stands near the start, or else it is the last, as in "... born in which year"."""
    places = [word.start() for word in _QUESTION_WORD.finditer(question)] or [0]
    is_near_start = question.count(" ", 0, places[0]) <= 2 and not _IDLE_OPENING.match(question)
    return places[0] if is_near_start else places[-1]


def _is_alternative(claim: str) -> bool:
    """So is "Is Holt a writer or a painter?", but not "Are there any fees or charges?"."""
    claim = _without_idle_ors(claim)
    if WHOLE_CLAIM.match(claim) or not re.search(_OR, claim):
        return False
    return bool(has(COMPARING, claim)) or not has(_EITHER_WILL_DO, claim)


def _offers_options(question: str) -> bool:
    """Options are set apart or compared. Any other "or" is within a phrase, as in "Truth or Dare"."""
    question = _SECOND_QUESTION.sub("", _without_idle_ors(question))
    if not re.search(_OR, question):
        return False
    is_compared = has(rf"^(?:{AUXILIARY}|who|which)\b.*{COMPARING}", question)
    return bool(is_compared or _SET_APART.search(question))


def _without_idle_ors(text: str) -> str:
    """The "or" of a quoted title or of "5 years or more" offers no choice."""
    return _BOUND.sub(r"\1", _QUOTATION.sub(r"It\1", text))
