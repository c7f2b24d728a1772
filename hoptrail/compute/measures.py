"""What a comparative or a superlative asks to have measured."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from hoptrail.core.text import term
from hoptrail.question import wording as w
from hoptrail.question.wording import SIDE, Unsure, any_of, has, without

STATED_AGE = "age"

_LENGTH, _MONEY, _EXTENT = frozenset(["length"]), frozenset("$€£"), frozenset(["area", "volume"])
# For the stems of some comparatives: the adjective to ask with, and what the answer must measure.
_ADJECTIVES = {
    "tall": ("tall", _LENGTH),
    "high low": ("high", _LENGTH),
    "long short": ("long", frozenset(["length", "time"])),
    "wid narrow": ("wide", _LENGTH),
    "deep shallow": ("deep", _LENGTH),
    "heavi light": ("heavy", frozenset(["mass"])),
    "fast slow": ("fast", frozenset(["speed"])),
    "cheap": ("expensive", _MONEY),
    "larg bigg great small": ("large", _EXTENT),
}
# A higher rank is a lower number, and nearness needs a map.
_UNMEASURED = any_of(
    r"rank\w* chart\w* position seed\w* close[rs]t? near\w* far(?:the\w+)? furthe\w+ often except "
    "birthday in_the_year of_the_year"
)
_PHRASE_END = rf" ?(?:[,:;?]|$|{SIDE}|{any_of('to than between out_of')})"
_AT_EVENT = r"\b(?:when|at the time|at (?:their|his|her)|upon)\b(.*)|\bat an? \w+ age|\bto \w+ .*"
# A "live album" and a "dead poet" are not measured by their lives.
_OF_A_KIND = rf"{any_of('live living dead deceased')}(?= (?!{w.COMPARING})\w+ (?:is|was)\b)"
_PLURAL = r"(?:\w+s(?<!ss)(?<!ous)(?<!\bis)|people|children|staff)\b"


class Scale(Enum):
    DATE = auto()
    AGE = auto()
    """At an event. At death, that is how long they lived."""
    DURATION = auto()
    QUANTITY = auto()


@dataclass(frozen=True, slots=True)
class Measure:
    scale: Scale
    about: str
    """An event, or the name of a quantity."""
    greatest: bool = True
    """Whether the question wants the greatest value. A later date is the greater."""
    question: str = ""
    """How to ask for a quantity, with `{}` for the side."""
    dimensions: frozenset[str] = frozenset()
    """What the quantity must measure, if that is known."""
    otherwise: "Measure | None" = None
    """What to go by if a side lacks this."""


def comparison(text: str) -> Measure:
    if has(f"{w.NEGATION}|{_UNMEASURED}", text):
        raise Unsure
    if has(r"\bthan\b.*\bwhen\b(?! they)", text):
        raise Unsure  # both sides are then measured at one moment
    if has(w.OUTLIVE, text):
        return Measure(Scale.DATE, w.DEATH)
    for reading in (_by_lifetime, _by_age, _by_order, _by_size, _by_amount):
        if measure := reading(text):
            return measure
    raise Unsure


def quantity_named(noun: str, greatest: bool = True) -> Measure:
    if noun.startswith("number of "):
        return count_of(noun.removeprefix("number of "), "", greatest)
    return Measure(Scale.QUANTITY, noun, greatest, f"What is the {noun} of {{}}?")


def count_of(things: str, verb: str, greatest: bool = True) -> Measure:
    question = f"How many {things} has {{}} {verb}?" if verb else f"How many {things} does {{}} have?"
    return Measure(Scale.QUANTITY, things, greatest, question, frozenset(["count"]))


def _by_lifetime(text: str) -> Measure | None:
    """As in "lived longer" and "died younger"."""
    of_life = has(f"{w.LIVING}|{w.EVENTS[w.DEATH]}", without(_OF_A_KIND, text))
    if not (of_life and has(rf"{w.OLD}|{w.YOUNG}|{w.SIZE}(?! ago)|\bage\b|{w.LIVING}.*\byears\b", text)):
        return None
    if w.event(re.sub(rf"(?i){w.LIVING}|\b(?:years|reach\w*)\b", "died", text), w.DEATH) != w.DEATH:
        raise Unsure  # such as "lived longer in Paris"
    return Measure(Scale.AGE, w.DEATH, not has(f"{w.YOUNG}|{w.EARLY}|{w.FEWER}|{w.LESSER}", text))


def _by_age(text: str) -> Measure | None:
    """As in "is older" and "was younger when they married"."""
    if not (aged := has(f"{w.OLD}|{w.YOUNG}", text)):
        return None
    _check_that_it_compares(aged)
    older = bool(has(w.OLD, aged[0]))
    if when := has(_AT_EVENT, text):
        return Measure(Scale.AGE, w.event(when[1] or text), older)
    said = without(rf"{aged[0]}(?: [a-z]+(?={_PHRASE_END}))?", text)
    if event := w.event(said, ""):
        return Measure(Scale.DATE, event, not older)
    stated = Measure(Scale.QUANTITY, STATED_AGE, older, "How old is {}?", frozenset(["time"]))
    return Measure(Scale.DATE, w.BEGINNING, not older, otherwise=stated)


def _by_order(text: str) -> Measure | None:
    """As in "opened first" and "is more recent". In "did it last longer", "last" is a verb."""
    if not (order := has(f"{w.EARLY}|{w.LATE}", without(r"\blast(?= (?:the )?(?:long|more|for))", text))):
        return None
    if has(rf"{w.SIZE}(?! ago)", text) or (order[0].lower() == "second" and len(re.findall(SIDE, text)) != 2):
        raise Unsure  # such as "the second tallest"
    _check_that_it_compares(order)
    later = bool(has(w.LATE, order[0])) != bool(has(f"{w.FEWER} recent", text))
    return Measure(Scale.DATE, w.event(text), later)


def _by_size(text: str) -> Measure | None:
    """As in "is taller", "has the larger population" and "reigned longer"."""
    if not (size := has(w.SIZE, text)):
        return None
    stem, greatest = size[size.lastgroup or 0].lower(), bool(size["greater"])
    adjective, dimensions = next(entry for stems, entry in _ADJECTIVES.items() if stem in stems.split())
    owned = has(
        rf"\b(?:has|have|had|with)\b.*{size[0]} (?!than\b)((?:number of )?(?:\w+ )??\w+){_PHRASE_END}", text
    )
    if named := owned or has(f"({w.ATTRIBUTE})", text):
        if w.predicate(without(rf"{named[1]}|\bterms\b", text)):
            raise Unsure  # such as "the larger population in 1990"
        return quantity_named(named[1], greatest)
    said = w.predicate(
        without(rf"{size[0]}(?: (?!than\b)\w+(?={_PHRASE_END}))?|\b(?:stands?|rises?)\b", text)
    )
    if adjective == "long" and (said or has(r"\blast\b", text)):
        return Measure(Scale.DURATION, "" if said in ("lasted", "went", "took") else said, greatest)
    if said:
        raise Unsure  # such as "the largest hospital in Ohio"
    adjective = "tall" if stem == "short" and has(r"^who\b", text) else adjective
    return Measure(Scale.QUANTITY, "size", greatest, f"How {adjective} is {{}}?", dimensions)


def _by_amount(text: str) -> Measure | None:
    """As in "has more members" and "weighs less"."""
    if not (more := has(f"{w.MORE}|{w.FEWER}", text)):
        return None
    greatest = bool(has(w.MORE, more[0]))
    if has(any_of("populous populated"), text):
        return quantity_named("population", greatest)
    if has(any_of("expensive costly costs?"), text):
        return Measure(Scale.QUANTITY, "cost", greatest, "How much did {} cost?", _MONEY)
    if has(any_of("weighs? weighed"), text):
        return Measure(Scale.QUANTITY, "weight", greatest, "How much does {} weigh?", frozenset(["mass"]))
    counted = has(rf"^ (?:number of )?((?:[\w-]+ ){{0,4}}?{_PLURAL})", text[more.end() :])
    return count_of(counted[1], w.predicate(text.replace(counted[1], " ")), greatest) if counted else None


def _check_that_it_compares(word: re.Match[str]) -> None:
    """As "came first" and "the older band" do, and "the first wife of Nero" and "won first prize" don't."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    following = has(r"^ (\w+)", after)
    if not following or not term(following[1]) or has(r"^(?:out|between|among\w*|\w+ed)$", following[1]):
        return
    described = has(r"\b(?:is|was|has|had|have|at)(?: the| an?)?(?: more| most)? $", before)
    if not (described and has(rf"^ (?:\w+ )?\w+{_PHRASE_END}", after)) and w.event(after) not in w.EVENTS:
        raise Unsure
