"""Spreadsheet number format codes, such as `#,##0.00;(#,##0.00)`, and the text that they show."""

import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from hoptrail.core.errors import InputError
from hoptrail.index.formats.spreadsheets.date_formats import EPOCH_1900, Token, is_date, shown_date

_LONGEST_CODE = 1000
_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|yellow|color)", re.IGNORECASE)
_TOKEN = re.compile(
    r"""
    "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*] | (?P<padding>[_*].)
    | \[(?P<comparison>[<>]=?|<>|=)\s*(?P<bound>-?\d+(?:\.\d+)?)]
    | (?P<code>General | \[(?:h+|m+|s+)] | AM/PM | A/P | E[-+] | y+|m+|d+|h+|s+ | [\d#?.,%/@;])
    | \[[^]]*] | (?P<plain>.)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_GAP_AFTER_CURRENCY_SIGN = re.compile(r"(?<=[$¢-¥₠-₿])\s+(?=[-(\d])")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
# openpyxl lacks the East Asian dates and times, and has lost the separators of two other formats.
_BUILT_IN = {
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "d mmmm yyyy"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    44: '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=3 * _LONGEST_CODE, rounding=ROUND_HALF_UP)
# A spreadsheet keeps 15 digits, and shows 10 of a number that never ends.
_KEPT_DIGITS, _GENERAL_DIGITS = 15, 10


@dataclass(slots=True)
class _Section:
    tokens: list[Token]
    condition: tuple[str, float] | None = None

    def has(self, code: str) -> bool:
        return any(token.code == code for token in self.tokens)

    def takes(self, value: float) -> bool:
        return self.condition is None or _COMPARISONS[self.condition[0]](value, self.condition[1])

    @property
    def literals(self) -> str:
        return "".join(token.text.strip() for token in self.tokens if not token.code)


def built_in_format(number: int) -> str:
    """Return the code of a format that Excel files give only by its number."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    return str(_BUILT_IN.get(number) or BUILTIN_FORMATS.get(number, "General"))


def sets_colour(code: str) -> bool:
    return bool(_COLOUR.search(code))


def shown_number(value: float, code: str, epoch: datetime = EPOCH_1900) -> str:
    """Return a number as its format shows it, but with a date in words, so that none is ambiguous."""
    sections = _sections(code)[0]
    section = _chosen(sections, value)
    if not math.isfinite(value):
        return str(value)
    if is_date(section.tokens):
        return shown_date(value, section.tokens, epoch) or shown_number(value, "General")
    text = _number(abs(Decimal(f"{value:.{_KEPT_DIGITS}g}")), section.tokens).strip()
    text = _GAP_AFTER_CURRENCY_SIGN.sub("", text)
    if value >= 0:
        return text
    # Colour alone cannot be read, so only a section with a mark of its own stands for the sign.
    for_positives = (_chosen(sections, abs(value)), _chosen(sections, math.ulp(0)))
    is_marked = all(section.literals != other.literals for other in for_positives)
    return f"-{text}" if not is_marked and re.search("[1-9]", text) else text


def shown_text(text: str, code: str) -> str:
    """Return text as its format shows it, which for `;;;` is not at all."""
    section = _sections(code)[1]
    if section is None:
        return text
    return "".join(text if token.code == "@" else token.text for token in section.tokens)


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[list[_Section], _Section | None]:
    """Return the sections for numbers, each with its condition, and the section for text."""
    if len(code) > _LONGEST_CODE:
        raise InputError(f"it has a number format of over {_LONGEST_CODE} characters; shorten that")
    sections = [_Section([])]
    for found in _TOKEN.finditer(code or "General"):
        if found["code"] == ";":
            sections.append(_Section([]))
        elif found["code"]:
            sections[-1].tokens.append(Token(found["code"].lower(), found["code"]))
        elif found["comparison"]:
            sections[-1].condition = (found["comparison"], float(found["bound"]))
        elif found["padding"]:
            sections[-1].tokens.append(Token("", ""))
        elif literal := found["quoted"] or found["escaped"] or found["currency"] or found["plain"]:
            sections[-1].tokens.append(Token("", literal))
    for_text = sections.pop() if len(sections) > 3 or sections[-1].has("@") else None
    implied = [(">", 0.0), ("<", 0.0)] if len(sections) > 2 else [(">=", 0.0)]
    for section, condition in zip(sections[:-1], implied, strict=False):
        section.condition = section.condition or condition
    return sections, for_text


def _chosen(sections: Sequence[_Section], value: float) -> _Section:
    return next((s for s in sections if s.takes(value)), None) or _Section([Token("general", "")])


def _number(value: Decimal, tokens: Sequence[Token]) -> str:
    codes = [token.code for token in tokens]
    value *= 100 ** codes.count("%")
    if "general" in codes:
        return "".join(_general(value) if token.code == "general" else token.text for token in tokens)
    for at, code in enumerate(codes[1:-1], 1):
        if code in ("e+", "e-"):
            return _scientific(value, tokens[:at], tokens[at], tokens[at + 1 :])
        if code == "/" and codes[at - 1] in _DIGITS and (codes[at + 1] in _DIGITS or codes[at + 1].isdigit()):
            return _fraction(value, tokens[:at], tokens[at + 1 :])
    return _decimal(value, tokens)


def _general(value: Decimal) -> str:
    if len(value.as_tuple().digits) >= _KEPT_DIGITS - 1:
        value = _rounded(value, max(2, _GENERAL_DIGITS - 1 - value.adjusted()))
    return f"{value.normalize():{'f' if -_GENERAL_DIGITS < value.adjusted() < 2 * _GENERAL_DIGITS else 'E'}}"


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def _around_point(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    point = next((at for at, token in enumerate(tokens) if token.code == "."), len(tokens))
    return tokens[:point], tokens[point + 1 :]


def _places(tokens: Sequence[Token]) -> int:
    return len(_placeholders(tokens))


def _decimal(value: Decimal, tokens: Sequence[Token]) -> str:
    if not _places(tokens):
        return "".join(token.text for token in tokens)
    # A comma between digits groups them, and each one after the digits divides by a thousand.
    shape = "".join("0" if token.code in _DIGITS else token.code or " " for token in tokens)
    scaling = "".join(re.findall(r"(?<=[0.]),+(?![,0])", shape))
    whole, decimals = _around_point([token for token in tokens if token.code != ","])
    before, _, after = f"{_rounded(value.scaleb(-3 * len(scaling)), _places(decimals)):f}".partition(".")
    required = len(_placeholders(decimals).rstrip("#?"))
    after = after.rstrip("0").ljust(required, "0")
    digits = iter(after)
    ending = "".join(next(digits, "") if token.code in _DIGITS else token.text for token in decimals)
    if before == "0" and not after and _placeholders(whole).strip("?") == "":
        before = ""  # accounting formats pad their dash for zero with "??"
    return _whole(before, whole, grouped="0,0" in shape) + "." * bool(after) + ending


def _placeholders(tokens: Sequence[Token]) -> str:
    return "".join(token.code for token in tokens if token.code in _DIGITS)


def _whole(digits: str, tokens: Sequence[Token], grouped: bool = False) -> str:
    """Fill the placeholders from the right. The first takes all the digits that remain."""
    placeholders = _placeholders(tokens)
    digits = digits.zfill(len(placeholders.lstrip("#?")))
    remaining = list(digits)
    if grouped:
        for at in range(len(digits) - 4, -1, -3):
            remaining[at] += ","
    if not placeholders:
        return "".join(token.text for token in tokens) + digits
    first = next(at for at, token in enumerate(tokens) if token.code in _DIGITS)
    written = []
    for token in reversed(tokens[first + 1 :]):
        if token.code not in _DIGITS:
            written.append(token.text)
        elif remaining:
            written.append(remaining.pop())
    return "".join([*(token.text for token in tokens[:first]), *remaining, *reversed(written)])


def _scientific(value: Decimal, mantissa: Sequence[Token], mark: Token, exponent: Sequence[Token]) -> str:
    whole, decimals = _around_point(mantissa)
    step = max(1, _places(whole))
    power = value.adjusted() // step * step if value else 0
    if _rounded(value.scaleb(-power), _places(decimals)) >= 10**step:
        power += step
    sign = "-" if power < 0 else mark.text[1].strip("-")
    return (
        f"{_decimal(value.scaleb(-power), mantissa)}{mark.text[0]}{sign}{_whole(str(abs(power)), exponent)}"
    )


def _fraction(value: Decimal, above: Sequence[Token], below: Sequence[Token]) -> str:
    first = next(at for at, token in enumerate(above) if token.code in _DIGITS)
    width = next(
        (at for at, token in enumerate(below) if not re.fullmatch(r"[\d#?]", token.code)), len(below)
    )
    stated = "".join(token.code for token in below[:width])
    if stated.isdigit() and int(stated):
        numerator, denominator = int(_rounded(value * int(stated), 0)), int(stated)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10**width - 1).as_integer_ratio()
    text = f"{numerator}/{denominator}"
    if any(not token.code for token in above[first:]):
        whole, rest = divmod(numerator, denominator)
        text = f"{whole or ''} {rest}/{denominator}".strip() if rest else str(whole)
    return "".join([*(token.text for token in above[:first]), text, *(token.text for token in below[width:])])
