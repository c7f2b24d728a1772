"""Comparing two values that the question itself gives, which needs no passage."""

import re
from decimal import Decimal

from hoptrail.core.dates import day_number, find_dates
from hoptrail.core.quantities import find_quantities
from hoptrail.question import wording as w

_ASKED = re.compile(
    r"(?:is|was|does|did) (.+?) (?:come |fall )?(before|after|[a-z]+er(?= than)|more|less)"
    r"(?: than)? (.+?)[ ?.]*",
    re.IGNORECASE,
)
_AGE = re.compile(
    r"(?:an? )?(\d+)[- ]years?(?:[- ](\d+)[- ]months?)?(?:[- ](\d+)[- ]days?)?[- ]old(?: \w+)?", re.I
)
_OF_DATES = {"before": False, "earlier": False, "after": True, "later": True}
_OF_AGES = {"younger": False, "older": True}
# A lower value is no "higher" rank or "faster" time, so only words that name an amount will do.
_OF_AMOUNTS = dict.fromkeys(["more", "greater", "larger", "bigger", "longer", "taller", "heavier"], True)
_OF_AMOUNTS |= dict.fromkeys(["less", "fewer", "smaller", "shorter", "lighter"], False)

Range = tuple[str, Decimal, Decimal]
"""What it measures, and the least and the most that it could be."""


def compare_stated(question: str) -> tuple[str, str] | None:
    """As in "Does 8 June 1930 come before May 1931?". The answer, and the reason for it."""
    if not (asked := _ASKED.fullmatch(question)):
        return None
    word = asked[2].lower()
    for wants_greater, read in ((_OF_DATES, _date), (_OF_AGES, _age), (_OF_AMOUNTS, _amount)):
        one, other = (read(asked[1]), read(asked[3])) if word in wants_greater else (None, None)
        if one and other and one[0] == other[0]:
            lesser, greater = (other, one) if wants_greater[word] else (one, other)
            if (so := lesser[2] < greater[1]) or lesser[1] >= greater[2]:
                relation = word if w.has(w.PIVOT, word) else f"{word} than"
                answer, first = "yes" if so else "no", asked[1][0].upper() + asked[1][1:]
                return answer, f"{first} is {'' if so else 'not '}{relation} {asked[3]}: {answer}."
    return None


def _date(text: str) -> Range | None:
    whole = (date for date in find_dates(text) if date.span == (0, len(text)))
    return next((("date", Decimal(day_number(d.first)), Decimal(day_number(d.last))) for d in whole), None)


def _age(text: str) -> Range | None:
    if not (age := _AGE.fullmatch(text)):
        return None
    days = Decimal(
        sum(int(part or 0) * size for part, size in zip(age.groups(), (12 * 32, 32, 1), strict=True))
    )
    return "age", days, days


def _amount(text: str) -> Range | None:
    whole = (quantity for quantity in find_quantities(text) if quantity.span == (0, len(text)))
    return next(((q.unit.dimension, q.low, q.high) for q in whole), None)
