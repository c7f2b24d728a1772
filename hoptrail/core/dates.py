"""Dates as English writes them. A partial date is the range of days that it could be."""

import calendar
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from hoptrail.core.passage import Span

Day = tuple[int, int, int]
"""Year, month and day. 1 BC is the year 0, so that years subtract."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_ORDINAL = r"(?:st|nd|rd|th)"
_BC, _AD = r"(?:BCE?\b|B\.\s?C\.(?:E\.)?)", r"(?:AD\b|CE\b|A\.\s?D\.|C\.E\.)"
_TO = r"\s*(?:[-–—−]|to|until|till|through|and)\s*"
# Text that was taken from a wiki may have lost a range's dash: "3 May 19012 June 1980".
_LOST_DASH = rf"(?<=[\s(](?:1\d|20)\d\d)(?=(?:\d\d?\s+)?{_MONTH}\s+\d)"
_DATE = re.compile(
    rf"""(?:(?<![\w$€£.])(?<!\d,)|{_LOST_DASH})(?:
      (?P<iso>\d{{4}}-\d\d-\d\d)
    | (?P<numeric>\d\d?[./]\d\d?[./]\d{{4}})
    | (?P<century>\d\d?){_ORDINAL}[ -]century
    | (?P<decade>\d{{3}}0)['’]?s
    | (?:(?P<day>\d\d?){_ORDINAL}?\s+(?:of\s+)?)?(?P<month>{_MONTH})
      (?:\s+(?P<day_after>\d\d?){_ORDINAL}?\b(?!\s*(?:{_BC}|{_AD})))?
      (?:(?:,\s*|\s+)(?:of\s+|{_AD}\s*)?(?P<month_year>\d{{3,4}}|\d\d?(?=\s*(?:{_BC}|{_AD}))|(?<=AD\s)\d\d?))?
    | (?P<ad>{_AD}\s*)?(?P<year>\d,\d{{3}}(?=\s*{_BC})|\d{{1,4}})
    )(?:{_LOST_DASH}|(?!\d|[.,]\d{{1,3}}\b)(?:\s*(?:(?P<bc>{_BC})|(?P<ce>{_AD}))|(?!\w)))""",
    re.VERBOSE | re.IGNORECASE,
)
# What the dates in an aside are of: "born", "reigned", or a word just before them, such as "mayor".
_LABEL = (
    r"\b(?:born|(?!romani[sz]ed|pronounced|called|spelled)[a-z]+ed\b|active|(?:b|d|r|fl)\.)"
    r"|(?<=\()(?!circa|ca?\b|about|around|probably)[a-z]+(?= (?:in |from )?(?:$|\d))"
)
_AFTER_DASH, _THEN_DEATH = r"[–—−]|[\s\d?]-|\d{4}$", r"[-–—−]|\b(?:died|d\.)|^\w"
_DAYS_IN_400_YEARS = 146_097
_LATEST_BARE_YEAR = 2100


@dataclass(frozen=True, slots=True)
class Date:
    first: Day
    last: Day
    span: Span
    """Where it stands in its text."""

    @property
    def exact(self) -> bool:
        return self.first == self.last

    @property
    def year(self) -> int | None:
        return self.first[0] if self.first[0] == self.last[0] else None


def day_number(day: Day) -> int:
    """Days on one scale for any year; `datetime` knows none before AD 1."""
    cycles, year = divmod(day[0], 400)
    return datetime.date(400 + year, *day[1:]).toordinal() + cycles * _DAYS_IN_400_YEARS


def whole_years(start: Day, end: Day) -> int:
    return end[0] - start[0] - (end[1:] < start[1:])


def whole_months(start: Day, end: Day) -> int:
    return 12 * (end[0] - start[0]) + end[1] - start[1] - (end[2] < start[2])


def years_months_days(start: Day, end: Day) -> tuple[int, int, int]:
    """A month from 31 January ends with February."""
    for months in range(whole_months(start, end) + 1, -1, -1):
        year, month = divmod(12 * start[0] + start[1] - 1 + months, 12)
        reached = year, month + 1, min(start[2], _days_in(year, month + 1))
        if reached <= end:
            return *divmod(months, 12), day_number(end) - day_number(reached)
    return 0, 0, 0


def find_dates(text: str) -> list[Date]:
    """In "384–322 BC", "3 May – 2 June 1940" and "1914–18", one end of the range completes the other."""
    found = list(_DATE.finditer(text))
    joined = [bool(re.fullmatch(rf"{_TO}(?:c\.\s*)?", text[a.end() : b.start()])) for a, b in pairwise(found)]
    dates = (
        _date(match, found[at - 1] if at and joined[at - 1] else None, found[at + 1] if to_next else None)
        for at, (match, to_next) in enumerate(zip(found, [*joined, False], strict=False))
    )
    return [date for date in dates if date]


def find_periods(text: str) -> Iterator[tuple[Date, Date]]:
    for start, end in pairwise(find_dates(text)):
        if re.fullmatch(_TO, text[start.span[1] : end.span[0]]) and start.first <= end.last:
            yield start, end


def life_dates(text: str, within: Span) -> tuple[Date | None, Date | None]:
    """Birth and death, from an aside such as "(born 1950)" or "(8 May 1841, Prague – 1 May 1904)"."""
    aside = text[slice(*within)]
    birth = death = None
    for date in find_dates(aside):
        before, after = aside[: date.span[0]], aside[date.span[1] :]
        placed = replace(date, span=(within[0] + date.span[0], within[0] + date.span[1]))
        labels = re.findall(_LABEL, re.sub("Born|Died", lambda word: word[0].lower(), before))[-1:]
        unlabelled = not labels or labels[0] in ("born", "b.")
        if labels in (["died"], ["d."]) or (unlabelled and re.search(_AFTER_DASH, before)):
            death = death or placed
        elif unlabelled and not re.search(r"\d{4}", before) and (labels or re.search(_THEN_DEATH, after)):
            birth = birth or placed
    return birth, death


def _date(match: re.Match[str], before: re.Match[str] | None, after: re.Match[str] | None) -> Date | None:
    bc = bool(match["bc"] or (after and after["bc"] and not (match["ad"] or match["ce"])))
    if match["century"]:
        century = int(match["century"])
        first = 1 - 100 * century if bc else 100 * century - 99
        return Date((first, 1, 1), (first + 99, 12, 31), match.span())
    if match["decade"]:
        first = -int(match["decade"]) - 8 if bc else int(match["decade"])
        return Date((first, 1, 1), (first + 9, 12, 31), match.span())
    year, month, day = _parts(match, before, after)
    if not year or (month and month > 12):
        return None
    year = 1 - year if bc else year
    last_day = _days_in(year, month or 12)
    if day and day > last_day:  # such as 29 February of a Julian leap year
        day = None
    return Date((year, month or 1, day or 1), (year, month or 12, day or last_day), match.span())


def _days_in(year: int, month: int) -> int:
    return calendar.monthrange(2000 + year % 400, month)[1]


def _parts(
    match: re.Match[str], before: re.Match[str] | None, after: re.Match[str] | None
) -> tuple[int | None, int | None, int | None]:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return year, month, day
    if match["numeric"]:
        day, month, year = map(int, re.split("[./]", match["numeric"]))
        if "/" in match["numeric"] and day != month and max(day, month) <= 12:  # 3/4 is March or April
            return year, None, None
        return (year, day, month) if month > 12 else (year, month, day)
    later_year = int(after["month_year"] or 0) if after else 0
    if match["month"]:
        month, day = (
            _MONTHS.index(match["month"][:3].lower()) + 1,
            int(match["day"] or match["day_after"] or 0),
        )
        return int(match["month_year"] or later_year), month, day
    number, digits = int(match["year"].replace(",", "")), len(match["year"])
    if (
        match["ad"]
        or match["bc"]
        or match["ce"]
        or (after and (after["bc"] or after["ce"]) and not after["day"])
    ):
        return number, None, None
    if digits <= 2 and after and after["day"]:  # "3–5 July 1863"
        return later_year, _MONTHS.index(after["month"][:3].lower()) + 1, number
    if digits == 2 and before and len(before["year"] or "") == 4 and number > int(before["year"]) % 100:
        return int(before["year"]) // 100 * 100 + number, None, None
    return (number if digits > 2 and number <= _LATEST_BARE_YEAR else None), None, None
