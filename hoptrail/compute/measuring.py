"""A measure of one side, as the range that its value lies in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from hoptrail.compute.lookup import Lookup
from hoptrail.compute.measures import STATED_AGE, Measure, Scale, comparison
from hoptrail.compute.roles import subjects
from hoptrail.core.dates import Date, day_number
from hoptrail.core.quantities import Quantity, Unit
from hoptrail.core.text import bare_title, terms
from hoptrail.question.operands import Operand, QuestionTemplate
from hoptrail.question.wording import BIRTH, OUTLIVE, PIVOT, Unsure, events, has

_DAY = Unit("days", "time", Decimal(86_400))
_PEOPLE = frozenset(terms("people population inhabitants residents"))
_WORDS_TO_THE_NOUN = 5


@dataclass(frozen=True, slots=True)
class Amount:
    low: Decimal
    high: Decimal
    unit: Unit
    dates: tuple[Date, ...] = ()
    """The date that it is, or the two that it lies between."""


def measured(side: Operand, measure: Measure, lookup: Lookup) -> Amount:
    match measure.scale:
        case Scale.DATE:
            date = lookup.date(side, measure.about)
            return Amount(
                day_number(date.first) * _DAY.size, day_number(date.last) * _DAY.size, _DAY, (date,)
            )
        case Scale.AGE:
            return _between(lookup.date(side, BIRTH), lookup.date(side, measure.about))
        case Scale.DURATION:
            with suppress(Unsure):
                question = f"How long did {{}} {measure.about or 'last'}?"
                timed = Measure(Scale.QUANTITY, "duration", question=question, dimensions=frozenset(["time"]))
                return measured(side, timed, lookup)
            return _between(*lookup.period(side, measure.about))
        case Scale.QUANTITY:
            question = measure.question.replace("{}", bare_title(side.name))
            quantity = lookup.quantity(side, measure.about, question, partial(_fits, measure))
            return Amount(quantity.low, quantity.high, quantity.unit)


def each_measured(
    sides: Sequence[Operand], measures: Sequence[Measure], lookup: Lookup
) -> tuple[Measure, list[Amount]]:
    """Each side by its measure, and the measure that was used."""
    try:
        return measures[0], [measured(side, its, lookup) for side, its in zip(sides, measures, strict=True)]
    except Unsure:
        if not (other := measures[0].otherwise):
            raise
    lookup.values.clear()
    return each_measured(sides, [other] * len(sides), lookup)


def compared(asked: QuestionTemplate, lookup: Lookup) -> tuple[Measure, Amount, Amount]:
    """Two sides by the question's comparative. Each may have its own event: "A died before B was born"."""
    found = subjects(asked.text, asked.sides, lookup)
    measures = [measure := comparison(found.text)] * 2
    if measure.scale is Scale.DATE and not has(OUTLIVE, found.text):
        measures = [replace(measure, about=event) for event in events(found.text, PIVOT, measure.about)]
    measure, (first, second) = each_measured(found.measured, measures, lookup)
    return measure, first, second


def _between(start: Date, end: Date) -> Amount:
    if start.first > end.last:
        raise Unsure
    days = day_number(end.first) - day_number(start.last), day_number(end.last) - day_number(start.first)
    return Amount(max(0, days[0]) * _DAY.size, days[1] * _DAY.size, _DAY, (start, end))


def exceeds(one: Amount, other: Amount) -> bool:
    """Whether it surely does: "1950" is neither before nor after "May 1950"."""
    if one.unit.dimension != other.unit.dimension:
        raise Unsure
    return one.low > other.high


def _fits(measure: Measure, quantity: Quantity, text: str) -> bool:
    if measure.dimensions and quantity.unit.dimension not in measure.dimensions:
        return False
    start, end = quantity.span
    if measure.about == STATED_AGE:  # and not an age at some past event
        return text.endswith((" is ", " is now "), 0, start)
    if quantity.unit.dimension != "count":
        return True
    if re.match(r" ?[A-Za-z]*[A-Z][A-Za-z]?\b", text[end:]):  # an unknown unit, such as "GHz"
        return False
    if re.fullmatch(r"1[5-9]\d\d|20\d\d", text[start:end]) and re.search(
        r"\b(?:in|of|the|since) $", text[:start]
    ):
        return False
    # A bare number could count anything, so what is asked for must be named beside it.
    near = terms(text[:start])[-_WORDS_TO_THE_NOUN:] + terms(text[end:])[:_WORDS_TO_THE_NOUN]
    wanted = set(terms(measure.about)[-1:])
    return not (_PEOPLE if wanted & _PEOPLE else wanted).isdisjoint(near)
