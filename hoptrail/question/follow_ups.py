"""Rewriting a follow-up so that it stands alone: "Where was he born?" after "Who composed Rusalka?"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.limits import MAX_QUESTION_CHARS, check_question
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Span
from hoptrail.core.request import Turn
from hoptrail.core.text import term, terms
from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import AnswerType

_PEOPLE = (
    "person man woman actor actress author writer director composer singer artist painter architect founder "
    "player king queen president scientist manager engineer"
)
_ASKS_FOR_PERSON = re.compile(rf"\b(?:which|what) (?:\w+ )?(?:{'|'.join(_PEOPLE.split())})\b", re.IGNORECASE)
# Only people are born, marry and study.
_OF_A_PERSON = re.compile(
    r"\b(?:born|died?|marr\w+|stud\w+|grow up|live|nationality|wife|husband)\b", re.IGNORECASE
)
_REFERENCE = re.compile(
    r"\b(?:(?P<person>he|she|him|his|her)|(?P<any>they|them|their)"
    r"|(?P<thing>its?(?! takes?\b| \w+ (?:that|to)\b))"
    r"|(?P<place>(?<!is )(?<!are )(?<!was )(?<!were )there(?! (?:is|are|was|were)\b))"
    r"|(?:(?<=^)|(?<=\bis )|(?<=\bwas )|(?<=\bdid )|(?<=\bdoes )|(?<=\bof )|(?<=\bin )|(?<=\bto )|(?<=ed ))"
    r"(?:that|this) (?P<noun>[a-z]+(?<!ed)))\b",
    re.IGNORECASE,
)
_SECOND_CLAUSE = re.compile(r"\w+ \w+ .*\b(?:and (?:wh\w+|how)|when|if|because)\b", re.IGNORECASE)
_ELLIPSIS = re.compile(r"(?:and )?(?:(?:what|how) about|and) (?P<rest>.+?)[ ?.]*", re.IGNORECASE)
_SUBJECT = re.compile(
    r"^(?:\w+ ){1,4}?(?:is|was|are|were|did|does|do|has|have|had) (?P<subject>.+?)"
    r"(?P<verb> (?:(?!of\b)[a-z]+(?: (?:up|out|in|at|on|from|for|to|by))?))?[ ?.]*$"
)
_LONGEST_NAME_WORDS = 10


@dataclass(frozen=True, slots=True)
class _Referent:
    text: str
    person: bool | None
    """None where the turn does not tell."""
    place: bool = False


def standalone(question: str, history: Sequence[Turn]) -> str:
    """Each turn is rewritten in its turn, because it may be a follow-up too."""
    referents: list[_Referent] = []
    previous = ""
    for turn in history:
        previous, used = _rewritten(check_question(turn.question), previous, referents)
        referents = [*_answer(previous, turn.answer), *(used or _topics(previous)), *referents]
    return _rewritten(question, previous, referents)[0]


def _rewritten(question: str, previous: str, referents: Sequence[_Referent]) -> tuple[str, list[_Referent]]:
    if previous and (short := _ELLIPSIS.fullmatch(question)):
        question = _completed(short["rest"], previous, question)
    reference = _REFERENCE.search(question)
    referent = _referent(reference, referents) if reference and _points_back(reference) else None
    if not (reference and referent):
        return question[:MAX_QUESTION_CHARS], []
    question = question[: reference.start()] + _in_place_of(reference, referent) + question[reference.end() :]
    return question[:MAX_QUESTION_CHARS], [referent]


def _points_back(reference: re.Match[str]) -> bool:
    """Not so in "Who wrote It?", "When did Curie win her prize?" and "What do bees do when they swarm?"."""
    before = re.sub(r"^(?:In|At|On|After|Before|During) [^,]*,", "", reference.string[: reference.start()])
    if reference.start() and reference[0][0].isupper():
        return False
    if _SECOND_CLAUSE.search(before):
        return False
    # An object, as in "Did Brahms know him?", is never the subject beside it.
    is_object = reference[0] in ("him", "them") or re.match(r"her\W*$", reference.string[reference.start() :])
    return bool(is_object) or not _names(before)


def _completed(rest: str, previous: str, question: str) -> str:
    """The last question with another name ("What about Smetana?") or question word ("And when?")."""
    if re.match(r"(?:wh\w+|how|is|was|did|does)\b.* ", rest, re.IGNORECASE):
        return f"{rest}?"
    if asking := re.fullmatch(r"when|where|why|how", rest, re.IGNORECASE):
        return re.sub(r"^(?:when|where|why|how)\b", asking[0].capitalize(), previous, flags=re.IGNORECASE)
    if not (names := _names(previous)) or re.match(r"the [a-z]+ of ", rest):
        return question
    start, end = names[-1]
    return previous[:start] + rest + previous[end:]


def _referent(reference: re.Match[str], referents: Sequence[_Referent]) -> _Referent | None:
    if reference["person"] or (reference["noun"] or "").lower() in _PEOPLE.split():
        fitting = [r for r in referents if r.person is not False]
    elif reference["place"]:
        fitting = [r for r in referents if r.place] or [r for r in referents if not r.person]
    else:
        fitting = [r for r in referents if reference["any"] or not r.person]
    return next(iter(fitting), None)


def _in_place_of(reference: re.Match[str], referent: _Referent) -> str:
    word, following = reference[0].lower(), reference.string[reference.end() :].split()[:1]
    if word in ("his", "its", "their") or (word == "her" and following and term(following[0].strip("?."))):
        return f"{referent.text}'s"
    return f"in {referent.text}" if reference["place"] else referent.text


def _answer(question: str, answer: str | None) -> list[_Referent]:
    sort = analyze(question).answer_type
    if (
        not answer
        or len(answer.split()) > _LONGEST_NAME_WORDS
        or not terms(answer)
        or answer in ("yes", "no")
    ):
        return []
    if (
        sort in (AnswerType.DATE, AnswerType.NUMBER, AnswerType.EXPLANATION)
        or answer[0].isdigit()
        or answer.islower()
    ):
        return []
    if re.search(r"\bnationality\b", question):
        return []
    person = sort is AnswerType.PERSON or bool(
        _ASKS_FOR_PERSON.search(question) or re.match(r"(?i)who\b", question)
    )
    return [_Referent(" ".join(answer.split()), person, sort is AnswerType.PLACE)]


def _topics(question: str) -> list[_Referent]:
    """What the question was about: its subject, which may be a description, and then its names."""
    names = [question[start:end] for start, end in _names(question)]
    topics = [_Referent(name, None) for name in names[::-1]]
    if not (found := _SUBJECT.match(question)):
        return topics or [_Referent(question.split(None, 2)[-1].rstrip(" ?."), None)]
    subject = found["subject"]
    described = re.match(r"the (?P<role>\w+) (?:of|who|that)\b", subject) or re.search(
        r"['’]s (?P<role>\w+)$", subject
    )
    if names and not described:
        subject = names[0]
    person = bool(_OF_A_PERSON.search(question) or (described and described["role"] in _PEOPLE.split()))
    return [_Referent(subject, True if person else None), *(t for t in topics if t.text != subject)]


def _names(text: str) -> list[Span]:
    spans = [span for span in name_spans(text) if span[0] or " " in text[slice(*span)]]
    return [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]
