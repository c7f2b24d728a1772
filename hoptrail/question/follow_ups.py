"""Rewriting a follow-up so that it stands alone: "Where was he born?" after "Who composed Rusalka?"."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Self

from hoptrail.core.limits import MAX_QUESTION_CHARS
from hoptrail.core.phrasing import QUESTION_WORD, VERB
from hoptrail.core.text import YEAR, terms
from hoptrail.question.answer_type import AnswerType, answer_type
from hoptrail.question.topics import direct_object, names, subject

_REFERENCE = re.compile(
    r"\b(?:(?P<person>he|she|him|his|her)|(?P<group>they|them|their)"
    r"|its?(?! takes?\b| \w+ (?:that|to)\b|['’])"
    r"|(?P<place>(?<!is )(?<!are )(?<!was )(?<!were )there(?! (?:is|are|was|were|be)\b))"
    r"|(?:^|(?<=\bis )|(?<=\bwas )|(?<=\bdid )|(?<=\bdoes )|(?<=\bof )|(?<=\bin )|(?<=\bto )|(?<=ed )"
    r"|(?=that \w+\W*$))"
    r"that (?P<noun>[a-z]+(?<!ed)))\b",
    re.IGNORECASE,
)
_SECOND_CLAUSE = re.compile(r"\w+ \w+ .*\b(?:and (?:wh\w+|how)|when|if|because)\b", re.IGNORECASE)
_ELLIPSIS = re.compile(r"(?:and )?(?:(?:what|how) about|and) (?:(?:in|for|at) )?(?P<rest>.+?)[ ?.]*", re.I)
_ROLE = r"(?:\w+(?:er|or|ist|ian|ee|man|son)|wife|husband)\b"
_CAPITALISED = r"[^\Wa-z\d_][^\sA-Z\d]*(?:[-'’cC][A-Z]\w+)?"
_PERSONAL_NAME = re.compile(
    rf"(?!The ){_CAPITALISED}(?: (?:(?:van|von|de|der|da|di) )*{_CAPITALISED}){{0,3}}"
)
_MOST_NAME_WORDS, _MOST_REFERENCES = 10, 2


@dataclass(frozen=True, slots=True)
class Context:
    """The last question, and what "he", "it", "they" and "there" would mean after it."""

    question: str = ""
    person: str | None = None
    thing: str | None = None
    group: str | None = None
    place: str | None = None

    def after(self, question: str, answer: str | None) -> Self:
        """Return the context after one more turn, whose question stands alone."""
        sort, named = answer_type(question), _as_name(question, answer)
        # A "they" that meant no earlier answer, such as a paper's authors, goes on meaning the same.
        has_group = re.search(r"\bthey\b", question)
        is_full_name = bool(named and " " in named and _PERSONAL_NAME.fullmatch(named))
        asks_role = re.search(rf"\b(?:which|what) (?:\w+ )?{_ROLE}", question, re.IGNORECASE)
        topics = [topic for topic in _topics(question) if topic != named]
        things = [topic for topic in topics if topic != self.person]
        if sort is AnswerType.PERSON or re.match(r"(?i)who\b", question) or (asks_role and is_full_name):
            person = _person_asked_for(question, named)
            thing = next((topic for topic in things if topic != person), self.thing)
            return type(self)(question, person, thing, None if has_group else named, self.place)
        # In "Which Beatle wrote Something?" only the answer can be a person.
        is_open = sort is AnswerType.ANYTHING and not subject(question)
        people = [named] if is_open else [*topics[:1], named if sort is not AnswerType.PLACE else None]
        known = (self.thing, self.place) if self.person else ()
        person = next((one for one in people if one and one not in known and _is_person(one)), None)
        thing = named or next(iter(things), None)
        place = named if sort is AnswerType.PLACE else self.place
        return type(self)(question, person or self.person, thing, None if has_group else thing, place)


def standalone(question: str, context: Context) -> str:
    """Return the question with one pronoun replaced, or as it is if none has a sound referent."""
    if not context.question:
        return question
    if short := _ELLIPSIS.fullmatch(question):
        question = _completed(short["rest"], context.question) or question
    for reference in filter(_points_back, islice(_REFERENCE.finditer(question), _MOST_REFERENCES)):
        if referent := _referent(reference, context):
            question = question[: reference.start()] + referent + question[reference.end() :]
            break
    return question[:MAX_QUESTION_CHARS]


def _completed(rest: str, previous: str) -> str | None:
    """Return the last question with its question word, year, name or subject exchanged."""
    if re.match(rf"(?:{QUESTION_WORD}|{VERB}\b|his|her|its|their\b).* ", rest, re.IGNORECASE):
        return f"{rest}?"
    last = rest.rpartition(" ")[2]
    if re.fullmatch(r"when|where|why|how", rest, re.IGNORECASE):
        like, rest = re.findall(rf"(?i)^(?:when|where|why|how)(?= {VERB} )", previous), rest.capitalize()
    elif YEAR.fullmatch(rest):
        like = YEAR.findall(previous)
    elif not rest.islower():
        like = names(previous) if rest[0].isupper() else []
    else:
        like = re.findall(rf"(?:\S+ ){{{rest.count(' ')}}}{re.escape(last)}\b", previous)
        like = like or [topic for topic in [subject(previous)] if topic and topic.islower()]
    return rest.join(previous.rsplit(like[-1], 1)) if like else None


def _points_back(reference: re.Match[str]) -> bool:
    """Not so in "Who wrote It?", "When did Curie win her prize?" and "Can staff bring their dogs?"."""
    before = re.sub(r"^(?:In|At|On|After|Before|During) [^,]*,", "", reference.string[: reference.start()])
    if (reference.start() and reference[0][0].isupper()) or _SECOND_CLAUSE.search(before):
        return False
    # An object, as in "Did Brahms know him?", is never the subject beside it.
    if reference[0] in ("him", "them") or re.fullmatch(
        r"(?:her|it)\W*", reference.string[reference.start() :]
    ):
        return True
    has_own_subject = reference["group"] and re.search(rf"(?i)\b{VERB} \w+ .*(?<!\bof )$", before)
    return not (has_own_subject or names(before))


def _referent(reference: re.Match[str], context: Context) -> str | None:
    """Return the words that take the reference's place."""
    if noun := reference["noun"]:
        by_sort = {AnswerType.PLACE: context.place or context.thing, AnswerType.ANYTHING: context.thing}
        is_role = re.fullmatch(_ROLE, noun) and context.person
        return context.person if is_role else by_sort.get(answer_type(f"Which {noun}?"))
    if reference["place"]:
        return (place := context.place or context.thing) and f"in {place}"
    meant = context.person if reference["person"] else context.group if reference["group"] else context.thing
    word, following = reference[0].lower(), reference.string[reference.end() :].split()[:1]
    is_possessive = word in ("his", "its", "their") or (word == "her" and terms("".join(following)))
    return f"{meant}'s" if meant and is_possessive else meant


def _as_name(question: str, answer: str | None) -> str | None:
    """Return the answer if it names something, as a date, a number, a sentence or a nationality does not."""
    text = " ".join((answer or "").split())
    sorts = (AnswerType.DATE, AnswerType.NUMBER, AnswerType.EXPLANATION, AnswerType.YES_OR_NO)
    if answer_type(question) in sorts or "nationality" in question or text.count(" ") >= _MOST_NAME_WORDS:
        return None
    lower_case = " ".join(word for word in text.split() if word.islower() and len(word) > 3)
    return text if re.match(r"(?:the )?[^\Wa-z\d_]", text) and not terms(lower_case) else None


def _topics(question: str) -> list[str]:
    """Return what it is about. "What is the role of Di Moe?" is about Di Moe, as the role is the answer."""
    described = subject(question) or direct_object(question)
    is_attribute = re.search(rf"\b(?:is|are|was|were) {re.escape(described or '')}(?:\W*$| in\b)", question)
    if not described or (is_attribute and names(question)):
        return names(question)
    return [described, *names(question)]


def _person_asked_for(question: str, named: str | None) -> str | None:
    """The answer to "Who is Ida Voss?" is no person, and without an answer "the treasurer" will do."""
    described = subject(question) or ""
    is_identity = described and re.search(rf"\b(?:is|was) {re.escape(described)}\W*$", question)
    if is_identity and (not named or _PERSONAL_NAME.fullmatch(described)):
        return described
    return named if named and not re.search(r"\band\b|&", named) else None


def _is_person(phrase: str) -> bool:
    """Tell whether it is written as a person's name is, or is a role such as "the composer of Rusalka"."""
    is_role = re.search(rf"^the (?:\w+ )?{_ROLE}(?: of |$)|['’]s {_ROLE}$", phrase)
    is_untyped_name = phrase.islower() and not re.match(r"(?:the|an?|my|our) ", phrase)
    return bool(is_role or is_untyped_name or ("'s " not in phrase and _PERSONAL_NAME.fullmatch(phrase)))
