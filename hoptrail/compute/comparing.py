"""Choosing among things, and saying yes or no of two."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hoptrail.compute.lookup import Lookup
from hoptrail.compute.measures import comparison, quantity_named
from hoptrail.compute.measuring import compared, each_measured, exceeds, measured
from hoptrail.compute.roles import subjects
from hoptrail.core.dates import Day
from hoptrail.core.phrasing import as_inverted
from hoptrail.core.subjects import mentions
from hoptrail.core.text import terms
from hoptrail.question import wording as w
from hoptrail.question.operands import Operand, QuestionTemplate
from hoptrail.question.wording import SIDE, Unsure, any_of, has, without

_OPTIONS = rf"{SIDE}.*\bor\b.*{SIDE}"
_AMONG = r"\b(?:of|between|among\w*) (?:(?:the |these )?(?:two|three|four) (?:\w+ )?\w+s |(?:\w+ ){0,2})"
_LIST = rf"(?:^|{_AMONG})(?:(?:the )?{SIDE},? )+and (?:the )?{SIDE}"
_AGAINST_A_THIRD = rf"\bthan (?!the other)|\b(?:before|after) (?:or|\d|{SIDE})"
_ASKS_MORE_OF_THE_WINNER = (
    r"^(?:when|where|why|how)\b|\b(?:when|where) (?:was|did|is)\b|\b(?:was|did|is) the \w+ of"
)
_ALIKE = r"\b(?:the )?(same|different|(?:shared?|common)(?! the same)(?: an?| their)?) (\w+(?: of \w+)?)"
_BEING_FROM = any_of("shared? located situated based found hail originate belong hold")
# The part of a day that must be the same.
_PARTS_OF_A_DAY: dict[str, Callable[[Day], object]] = {
    "century": lambda day: (day[0] - 1) // 100,
    "decade": lambda day: day[0] // 10,
    "year": lambda day: day[0],
    "birthday": lambda day: day[1:],
    "day": lambda day: day,
    "date": lambda day: day,
}


def pick(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "Who was born first, A or B?" and "Of A, B and C, which is the tallest?"."""
    text = asked.text
    listed = has(_OPTIONS, text) or (has(_LIST, text) and has(any_of("which who whose"), text))
    if not (listed and has(w.COMPARING, text)) or has(_AGAINST_A_THIRD, text):
        return None
    found = subjects(text, asked.sides, lookup)
    if has(_ASKS_MORE_OF_THE_WINNER, found.text) and not has(r"^(?:who|which) (?:is|was) the \w+ of", text):
        raise Unsure
    measure, amounts = each_measured(found.measured, [comparison(found.text)] * len(asked.sides), lookup)
    for label, one in zip(found.labels, amounts, strict=True):
        others = (other for other in amounts if other is not one)
        if all(exceeds(one, other) if measure.greatest else exceeds(other, one) for other in others):
            return label
    raise Unsure


def verdict(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "Is A taller than B?", "Did A die before B was born?" and "Was A born before or after B?"."""
    if not (as_inverted(asked.text) and has(rf"@0.*{w.PIVOT}.*@1", asked.text) and len(asked.sides) == 2):
        return None
    if either := has(f"({w.COMPARING}) or ({w.COMPARING})", asked.text):
        asked = replace(asked, text=asked.text.replace(either[0], either[1]))
    if has(r"\bor\b|\bboth\b|(?<!@)\d|\b(?:twice|times|years|much|just|right)\b", asked.text):
        raise Unsure  # it asks by how much, too
    measure, first, second = compared(asked, lookup)
    if not (exceeds(first, second) or exceeds(second, first)):
        raise Unsure
    yes, no = either.groups() if either else ("yes", "no")
    return str(yes if exceeds(first, second) == measure.greatest else no)


def sameness(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "Are A and B from the same country?" and "Were A and B born in different years?"."""
    if not ((alike := has(_ALIKE, asked.text)) and as_inverted(asked.text) and len(asked.sides) > 1):
        return None
    if has(rf"\bor\b|{w.NEGATION}", asked.text):
        raise Unsure
    found = subjects(without(_BEING_FROM, asked.text.replace(alike[0], " ")), asked.sides, lookup)
    noun = alike[2].lower().replace("ies", "y").removesuffix("s")
    same = _same(found.measured, noun, w.event(found.text, ""), lookup)
    different = alike[1].lower() == "different"
    if different and not same and len(asked.sides) > 2:
        raise Unsure  # not all the same is not yet all different
    return "yes" if same != different else "no"


def _same(sides: Sequence[Operand], noun: str, event: str, lookup: Lookup) -> bool:
    if noun.split()[0] in ("country", "nationality", "nation", "citizenship"):
        event = w.BIRTH if noun.endswith("birth") else "" if event == w.RELEASE else event
        return bool(set.intersection(*(lookup.countries(side, event) for side in sides)))
    if part := _PARTS_OF_A_DAY.get(noun):
        dates = [lookup.date(side, w.BIRTH if noun == "birthday" else event or w.BEGINNING) for side in sides]
        if any(part(date.first) != part(date.last) for date in dates):
            raise Unsure
        return len({part(date.first) for date in dates}) == 1
    if has(w.ATTRIBUTE, noun) and not event:
        amounts = [measured(side, quantity_named(noun), lookup) for side in sides]
        if any(amount.low != amount.high for amount in amounts):
            raise Unsure
        return not any(exceeds(one, other) for one in amounts for other in amounts)
    if event and noun not in ("place", "city", "town", "village", "state", "county", "province", "region"):
        raise Unsure
    asking = "Where" if noun == "place" else f"In which {noun}"
    happening = "did {} die" if event == w.DEATH else f"was {{}} {event}"
    return _same_names(
        sides, noun, f"{asking} {happening}?" if event else f"What is the {noun} of {{}}?", lookup
    )


def _same_names(sides: Sequence[Operand], noun: str, question: str, lookup: Lookup) -> bool:
    values = [
        lookup.phrase(side, noun, question.replace("{}", side.name)).partition(",")[0] for side in sides
    ]
    if has(r"\d", " ".join(values)):
        raise Unsure  # numbers are not compared by their spelling
    if len({frozenset(terms(value)) for value in values}) == 1:
        return True
    # Common nouns have synonyms, and a name that both passages have may be what the sides share.
    for side, own in zip(sides, values, strict=True):
        others = [value for value in values if value != own]
        if own.islower() or (
            side.own and any(any(mentions(v, p.text)) for v in others for p in side.passages)
        ):
            raise Unsure
    return False
