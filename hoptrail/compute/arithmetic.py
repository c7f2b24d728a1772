"""Differences, totals, ages and durations."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from hoptrail.compute.lookup import Lookup
from hoptrail.compute.measures import Measure, Scale, count_of, quantity_named
from hoptrail.compute.measuring import Amount, compared, each_measured, exceeds, measured
from hoptrail.compute.roles import subjects
from hoptrail.core.dates import Date, day_number, find_dates, whole_months, whole_years
from hoptrail.core.quantities import Unit, unit_named, written
from hoptrail.question import wording as w
from hoptrail.question.operands import Operand, QuestionTemplate
from hoptrail.question.wording import SIDE, Unsure, any_of, has, without

_HOW_MUCH = r"\b(?:by )?how (?:many|much|long)\b"
_APART = any_of("difference gap apart separate[sd]? elapsed? passed(?!_away) between")
_TOGETHER = any_of("in_total total combined together altogether sum_of(?:_the)? between_them")
_TIME_UNIT = r"\b(year|month|week|day)s\b"
_AGE = r"^(?:how old|(?:at )?what age|what was(?= .*\bage\b))\b"
_YEARS = Unit("years", "time", Decimal("365.25") * 86_400)
_MOMENT = any_of("when at_the_time(?:_of)? upon at on in")


def gap(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "How many years older is A than B?" and "What is the difference in height between A and B?"."""
    asks = has(rf"{_HOW_MUCH}|^what\b.*\b(?:difference|gap)\b", asked.text)
    if not (asks and len(asked.sides) == 2 and has(f"{_APART}|{w.PIVOT}", asked.text)):
        return None
    unit = _unit_asked(asked.text)
    text = without(f"{_HOW_MUCH}|{_APART}", asked.text)
    bare = replace(asked, text=without(rf"\b{unit.name}\b", text) if unit else text)
    if has(w.COMPARING, bare.text):
        measure, first, second = compared(bare, lookup)
        lesser, greater = (second, first) if measure.greatest else (first, second)
        if has(r"\bthan\b", bare.text) and exceeds(lesser, greater):
            raise Unsure  # the question has it the wrong way round
    else:
        first, second = _apart(bare, bool(has(rf"\bages?\b|{_TIME_UNIT}|how long", asked.text)), lookup)
    if first.dates and unit and not has(_TIME_UNIT, unit.name):
        raise Unsure
    if len(first.dates) == 1:
        start, end = sorted([*first.dates, *second.dates], key=lambda date: date.first)
        return _time_between(start, end, asked.text)
    difference = abs(_exact(first, second) - _exact(second, first))
    if not first.dates:
        return _written(difference, first, unit)
    # Two lifetimes or reigns differ by days, which are given as whole years unless another unit is asked for.
    unit = unit or (_YEARS if difference >= _YEARS.size else first.unit)
    return _counted(int(difference / unit.size), unit.name.removesuffix("s"))


def total(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "How many members do A and B have in total?" and "What is the combined length of A and B?"."""
    if not (has(_TOGETHER, asked.text) and has(rf"{SIDE},? and (?:the )?{SIDE}", asked.text)):
        return None
    text = without(_TOGETHER, asked.text)
    if counted := has(r"^how many (.+?) (?:do|did|have|are)\b(.*)", text):
        if has(r"\btogether\b", asked.text) and w.predicate(counted[2]):
            raise Unsure  # films that they made together are no sum
        measure = count_of(counted[1], w.predicate(counted[2]))
    elif named := has(rf"^what (?:is|was) the ((?:number of )?\w+) (?:of|in) (?:the )?{SIDE}", text):
        measure = quantity_named(named[1])
    else:
        raise Unsure
    amounts = [measured(side, measure, lookup) for side in asked.sides]
    return _written(
        sum((_exact(amount, amounts[0]) for amount in amounts), Decimal()), amounts[0], _unit_asked(text)
    )


def age(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "How old was A when B opened?" and "At what age did A die?"."""
    if not (asks := has(_AGE, asked.text)) or has(_APART, asked.text):
        return None
    text = without(r"(?:['’]s|\bthe)? age\b(?: of)?", asked.text[asks.end() :]).strip(" ?.")
    if not (parts := has(r"^([^@]*@0(?:['’]s \w+)?) (.+)", text)):
        raise Unsure
    found = subjects(parts[1], asked.sides[:1], lookup)
    if w.predicate(found.text):
        raise Unsure
    moment = has(rf"^{_MOMENT} (.+)", parts[2])
    clause = moment[1] if moment else f"he {parts[2]}"
    (person,) = found.measured
    birth, then = lookup.date(person, w.BIRTH), _date_of(clause, person, asked, lookup)
    with suppress(Unsure):
        # A lookup of its own, because the death is no part of the answer.
        if Lookup(lookup.reader, lookup.passages).date(person, w.DEATH).last < then.first:
            return None
    return _years_old(birth, then)


def duration(asked: QuestionTemplate, lookup: Lookup) -> str | None:
    """As in "How long did A live?" and "For how many years did A reign?"."""
    asks = has(rf"^(?:for )?how (?:long|many {_TIME_UNIT}) (?:did|was)\b", asked.text)
    if not asks or len(asked.sides) != 1:
        return None
    found = subjects(asked.text[asks.end() :], asked.sides, lookup)
    (side,), done = found.measured, w.predicate(found.text)
    if done in ("live", "alive"):
        start, end = lookup.date(side, w.BIRTH), lookup.date(side, w.DEATH)
        return (
            f"{_years_old(start, end)} years"
            if asks[1] in (None, "year")
            else _time_between(start, end, asks[0])
        )
    if not done and not has(r"\blast\b", found.text):
        raise Unsure
    if not (dates := measured(side, Measure(Scale.DURATION, done), lookup).dates):
        raise Unsure  # the passage says it in so many words, so it is for the readers
    return _time_between(dates[0], dates[1], asks[0])


def _unit_asked(text: str) -> Unit | None:
    named = has(r"\bin ((?:square )?\w+)[ ?]*$", text) or has(rf"{_HOW_MUCH} (?:more |fewer )?(\w+)", text)
    return unit_named(named[1]) if named else None


def _apart(asked: QuestionTemplate, in_time: bool, lookup: Lookup) -> tuple[Amount, Amount]:
    found = subjects(asked.text, asked.sides, lookup)
    if attribute := has(w.ATTRIBUTE, found.text):
        measures = [quantity_named(attribute[0])] * 2
    elif has(w.LIVING, found.text):
        measures = [Measure(Scale.AGE, w.DEATH)] * 2
    elif in_time:
        measures = [Measure(Scale.DATE, event) for event in w.events(found.text, r"\band\b", w.BEGINNING)]
    else:
        raise Unsure
    _, (first, second) = each_measured(found.measured, measures, lookup)
    return first, second


def _date_of(clause: str, person: Operand, asked: QuestionTemplate, lookup: Lookup) -> Date:
    """When "he died", "it was released" or "B opened", or a date that is given outright."""
    if (given := find_dates(clause)) and given[0].span == (0, len(clause)):
        return given[0]
    clause = re.sub(r"^its?\b", "@0", clause)
    named = re.sub(r"@(\d+)", lambda side: asked.sides[int(side[1])].name, clause)
    if own := has(r"^(?:(?:he|she|they|his|her|their) |(?=death))(.+)", named):
        known = w.event(own[1])
        return lookup.date(person, known if known in w.EVENTS else own[1])
    if len(others := re.findall(r"@(\d+)", clause)) == 1 and w.event(clause) in w.EVENTS:
        return lookup.date(asked.sides[int(others[0])], w.event(clause))
    passive = has(r"^(.+?) (was|were) (.+)", named)
    return lookup.date_of(
        named, f"When {passive[2]} {passive[1]} {passive[3]}?" if passive else f"When did {named}?"
    )


def _exact(amount: Amount, like: Amount) -> Decimal:
    if amount.low != amount.high or amount.unit.dimension != like.unit.dimension:
        raise Unsure
    return amount.low


def _written(amount: Decimal, like: Amount, unit: Unit | None) -> str:
    if unit and unit.dimension != like.unit.dimension:
        raise Unsure
    return written(amount, unit or like.unit)


def _years_old(birth: Date, moment: Date) -> str:
    """Where a date is partial, either of two ages may be right, and both are given."""
    least, most = max(0, whole_years(birth.last, moment.first)), whole_years(birth.first, moment.last)
    if birth.year is None or moment.year is None or most < 0:
        raise Unsure
    return str(most) if least == most else f"{most - 1} or {most}"


def _time_between(start: Date, end: Date, question: str) -> str:
    """In whole units. Where only the years are known, it is the difference of the years."""
    if start.year is None or end.year is None:
        raise Unsure
    exact, named = start.exact and end.exact, has(_TIME_UNIT, question)
    unit = (
        named[1].lower() if named else "day" if exact and not whole_years(start.first, end.first) else "year"
    )
    if unit == "year":
        number = whole_years(start.first, end.first) if exact else end.year - start.year
    elif unit == "month" and start.first[1] == start.last[1] and end.first[1] == end.last[1]:
        number = whole_months(start.first, end.last)
    elif exact:
        number = (day_number(end.first) - day_number(start.first)) // (7 if unit == "week" else 1)
    else:
        raise Unsure
    if not number and not exact:
        raise Unsure
    return _counted(number, unit)


def _counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'s' * (number != 1)}"
