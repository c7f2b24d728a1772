"""The dates, times and durations of spreadsheet number formats."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

EPOCH_1900, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
_DAY_SECONDS = 24 * 60 * 60
_SECONDS = {"h": 60 * 60, "m": 60, "s": 1}
_FALSE_LEAP_DAY = 60
_FIELD = re.compile(r"\[?(?:y+|m+|d+|h+|s+)]?|am/pm|a/p")


class Token(NamedTuple):
    code: str
    """What it means in a format code, in lower case. It is empty for literal text."""
    text: str


def iso_days(text: str) -> float:
    """Return the days from `EPOCH_1904` to an ISO date, or from midnight to an ISO time."""
    moment = datetime.fromisoformat(text if "-" in text else f"{EPOCH_1904.date()}T{text.lstrip('T')}")
    return (moment.replace(tzinfo=None) - EPOCH_1904) / timedelta(1)


def is_date(tokens: Sequence[Token]) -> bool:
    """Tell a date or a time from a number whose unit lacks its quotes, as in `0 days`."""
    first = next((t.code for t in tokens if t.code in ("0", "#", "?") or _FIELD.fullmatch(t.code)), "")
    return bool(_FIELD.fullmatch(first))


def shown_date(days: float, tokens: Sequence[Token], epoch: datetime) -> str:
    """Return the parts of a date that the format shows, in words, and its time as the format writes it.

    The result is empty if the calendar has no such day.
    """
    fields = [at for at, token in enumerate(tokens) if _FIELD.fullmatch(token.code)]
    codes = ["", *(tokens[at].code.strip("[]") for at in fields), ""]
    clock = [at for n, at in enumerate(fields) if _is_clock(tokens[at].code, codes[n], codes[n + 2])]
    calendar = [tokens[at].code for at in fields if at not in clock]
    end = fields[-1] + 1
    while end < len(tokens) and tokens[end].code in (".", "0"):
        end += 1
    try:
        seconds = round(days * _DAY_SECONDS, sum(token.code == "0" for token in tokens))
        # Excel counts a 29 February 1900, which never was.
        missing_day = epoch == EPOCH_1900 and 0 < days < _FALSE_LEAP_DAY
        date = _date(epoch + timedelta(missing_day, seconds), calendar) if calendar else ""
        time = (
            _time(seconds, tokens[clock[0] : end if clock[-1] == fields[-1] else clock[-1] + 1])
            if clock
            else ""
        )
    except OverflowError:
        return ""
    before, after = ("".join(token.text for token in part) for part in (tokens[: fields[0]], tokens[end:]))
    if len(calendar) > 1 and not clock and not after.startswith((" ", ")")):
        after = ""  # it belongs to the last field, as the dot of "3.8." does
    sign = "-" * (seconds < 0 and not calendar and "-" not in before)
    return f"{sign}{before}{' '.join(filter(None, (date, time)))}{after}".strip()


def _is_clock(code: str, previous: str, following: str) -> bool:
    """An "m" is the minute after an hour or before a second, and otherwise the month."""
    if code in ("m", "mm"):
        return previous.startswith("h") or following.startswith("s")
    return code[0] in "[hsa"


def _date(moment: datetime, codes: Sequence[str]) -> str:
    shown = {"weekday" if code.startswith("ddd") else code[0] for code in codes}
    if codes == ["yy"]:
        return f"{moment:%y}"
    words = {"weekday": f"{moment:%A}", "d": str(moment.day), "m": f"{moment:%B}", "y": str(moment.year)}
    return " ".join(word for field, word in words.items() if field in shown)


def _time(seconds: float, tokens: Sequence[Token]) -> str:
    is_duration = any(token.code.startswith("[") for token in tokens)
    seconds = abs(seconds) if is_duration or seconds > -_DAY_SECONDS else seconds % _DAY_SECONDS
    has_half_days = any(token.code.startswith("a") for token in tokens)
    hour = int(seconds // _SECONDS["h"] % 24)
    decimals = iter(f"{seconds % 1:.{sum(token.code == '0' for token in tokens)}f}"[2:])
    written = []
    for code, text in tokens:
        unit = code.strip("[]")
        if code == "0":
            text = next(decimals)
        elif code.startswith("a"):
            text = "AM" if hour < 12 else "PM"
        elif code.startswith("["):
            text = str(int(seconds // _SECONDS[unit[0]])).zfill(len(unit))
        elif code.startswith("h"):
            text = str((hour % 12 or 12) if has_half_days else hour).zfill(len(unit))
        elif code.startswith(("m", "s")):
            text = str(int(seconds // _SECONDS[unit[0]] % 60)).zfill(len(unit))
        written.append(text)
    return "".join(written)
