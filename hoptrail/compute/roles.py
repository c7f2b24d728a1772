"""Questions that name one thing and measure another: a film's director, or a king's wife."""

import re
from dataclasses import dataclass

from hoptrail.compute.lookup import Lookup
from hoptrail.core.text import term
from hoptrail.question import wording as w
from hoptrail.question.operands import Operand
from hoptrail.question.wording import any_of, has, without

_NO_ROLE = "|".join(
    [
        w.ATTRIBUTE,
        w.IDLE,
        w.LIVING,
        w.COMPARING,
        *w.EVENTS.values(),
        any_of(r"ages years number nationalit\w+ countr\w+"),
    ]
)
# A "women's magazine" is a kind of thing, and nobody's magazine. "The two women's" may be either.
_KIND_OR_OWNING = r"\b(?:two|three|these|those|both|of the) (?:men|women|children|people)['’]s"
_OWNING = r"(?<=[a-z])(?<!\bmen)(?<!women)(?<!children)(?<!people)['’]s"
_ROLE_OF_EACH = re.compile(
    rf"(?:\bwhose|{_OWNING}|\b(?:has|have|had|with) (?:the|an?)(?: {w.OLD}| {w.YOUNG})?) (?P<role>\w+)"
    r"|\b(?P<verb>\w+ed|written) by (?=the |an? |some)",
    re.IGNORECASE,
)
_AGENTS = {"directed": "director", "written": "writer", "created": "creator", "invented": "inventor"}


@dataclass(frozen=True, slots=True)
class Subjects:
    text: str
    """The question without its roles."""
    measured: list[Operand]
    labels: list[str]
    """What the answer calls each."""


def subjects(text: str, sides: tuple[Operand, ...], lookup: Lookup) -> Subjects:
    shared, rest = _role_of_each(text)
    role, measured, labels = shared, [], []
    for number, side in enumerate(sides):
        if own := _own_role(rest, number):
            role, rest = own["role"], rest[: own.start()] + rest[own.end() :]
        # "The directors of A and B" has two, and "the director of A and Mira Holt" has one.
        related = role and (own or shared or not lookup.is_person(side))
        measured.append(lookup.related(side, re.sub(r"(?<=[^s])s$", "", role)) if related else side)
        labels.append(measured[-1].name if not shared and has(r"\bwho\b", text) else side.name)
    return Subjects(" ".join(rest.split()), measured, labels)


def _role_of_each(text: str) -> tuple[str, str]:
    """As in "whose director" and "was directed by the younger person", with the text that is left."""
    if has(_KIND_OR_OWNING, text):
        raise w.Unsure
    for match in _ROLE_OF_EACH.finditer(text):
        if _is_role(role := match["role"] or _AGENTS.get(match["verb"], match["verb"][:-1] + "r")):
            start, end = match.span(match.lastgroup or 0)
            return role, without(any_of("person man woman whose by"), text[:start] + text[end:])
    return "", text


def _own_role(text: str, side: int) -> re.Match[str] | None:
    """As in "the director of the film A" and "A's director"."""
    before = has(rf"\b(?P<role>\w+) of (?:(?:both|the|two) )*(?:\w+,? )?(?=@{side}\b)", text)
    after = has(rf"(?<=@{side})['’]s (?P<role>\w+)", text)
    return next((match for match in (before, after) if match and _is_role(match["role"])), None)


def _is_role(word: str) -> bool:
    return bool(term(word)) and not has(_NO_ROLE, word)
