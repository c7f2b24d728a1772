"""One version of a document, and what its names and first words say of its place among the others."""

import re
from calendar import month_abbr
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from hoptrail.core.dates import Date, find_dates
from hoptrail.core.passage import Passage
from hoptrail.index.revisions import AMENDMENT, DATE, VERSION

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_STATUS = {
    **dict.fromkeys(["draft", "old", "previous", "archive", "archived", "superseded"], -1),
    **dict.fromkeys(["final", "revised", "updated", "latest", "current"], 1),
}
_TAKES_EFFECT = re.compile(
    r"(?:^|\. )(?:(?:This|These|It)\b(?:(?!superseded|replaced)[^.\n]){0,80}? )??"
    r"(?i:effective(?: date)?|effect|(?:in|into) force|(?:valid|appl(?:y|ies)) from)\b(?P<when>[^\n]{0,40})",
    re.MULTILINE,
)
_YEAR_FIRST = re.compile(r"(?:fy ?)?(\d{4})(?:\W?(0[1-9]|1[0-2])(?:\W?(\d\d))?)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Edition:
    source: str | None
    date: Date | None
    """When it took effect, or else the date in its names."""
    version: tuple[int, ...]
    amendment: tuple[int, ...]
    """Its number among the amendments."""
    status: int
    """Negative for such words as "old", and positive for such as "final"."""
    is_draft: bool

    @classmethod
    def of(cls, opening: Sequence[Passage]) -> Self:
        """Describe the file that opens with these passages."""
        first = opening[0]
        names = ", ".join(map(_own_part, [first.title, first.aliases[0], *first.context]))
        stated = [found["when"] for passage in opening for found in _TAKES_EFFECT.finditer(passage.text)]
        dated = [*stated, names, first.date or ""]
        marks = set(VERSION.findall(names.lower()))
        return cls(
            first.source,
            _most_exact([date for text in dated for date in dates_in(text)]),
            number_in(VERSION, names),
            number_in(AMENDMENT, names),
            min((_STATUS[mark] for mark in marks if mark in _STATUS), default=0),
            "draft" in marks,
        )

    def follows(self, other: Self) -> bool | None:
        """Tell whether it is the later by their dates, numbers or status. None if none of these tells."""
        if (
            self.date
            and other.date
            and (self.date.first > other.date.last or other.date.first > self.date.last)
        ):
            return self.date.first > other.date.last
        for ours, theirs in ((self.version, other.version), (self.amendment, other.amendment)):
            if ours and theirs and ours != theirs:
                return ours > theirs
        return None if self.status == other.status else self.status > other.status


def number_in(pattern: re.Pattern[str], text: str) -> tuple[int, ...]:
    """Return (2, 1) for "v2.1", and (2,) for "v2.0", "rev B" or "second edition"."""
    for mark in pattern.findall(text.lower()):
        if digits := re.findall(r"\d{1,9}", re.sub(r"(?:\.0)+$", "", mark)):
            return tuple(map(int, digits))
        first, last = re.split(r"\W", mark)[0], re.split(r"\W", mark)[-1]
        if first in _ORDINALS:
            return (_ORDINALS.index(first) + 1,)
        if len(last) == 1:
            return (ord(last) - ord("a") + 1,)
    return ()


def dates_in(text: str) -> list[Date]:
    """Find the dates that have a year, also as files' names have them: "2024 06" or "20240601"."""
    dates = []
    for written in DATE.findall(text):
        if parts := _YEAR_FIRST.match(written):
            year, month, day = parts.groups()
            whole = f"{year}-{month}-{day}" if day else f"{month_abbr[int(month or 0)]} {year}"
            dates += find_dates(whole)[:1]
        else:
            dates += find_dates(re.sub(r"(?<=\D)-|-(?=\D)", " ", written))[-1:]
    return dates


def _own_part(name: str) -> str:
    """The date in "Amendment to the Rules of 2019" is not the amendment's."""
    return name.split(" to ")[0] if AMENDMENT.search(name) else name


def _most_exact(dates: Sequence[Date]) -> Date | None:
    """Return the first date, or one that narrows it, as "3 May 2024" does "2024"."""
    within = (date for date in dates if dates[0].first <= date.first and date.last <= dates[0].last)
    return max(within, key=lambda date: (date.exact, date.first), default=None)
