"""Counts and quantities with units, in figures or in words."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from hoptrail.core.passage import Span

_MILE, _FOOT, _INCH, _DAY = Decimal("1609.344"), Decimal("0.3048"), Decimal("0.0254"), Decimal(86_400)
# For each dimension, the spellings of its units and their sizes.
_UNITS: dict[str, dict[str, Decimal | int]] = {
    "speed": {
        r"km/h|kph|kilomet(?:re|er)s per hour": 1000,
        r"mph|miles per hour": _MILE,
        r"m/s": 3600,
        r"knots?": 1852,
    },
    "area": {
        r"km[²2]|sq\.? km|square kilomet(?:re|er)s?": 10**6,
        r"mi[²2]|sq\.? mi|square miles?": _MILE**2,
        r"m[²2]|sq\.? m|square met(?:re|er)s?": 1,
        r"sq\.? ft|square f(?:ee|oo)t": _FOOT**2,
        r"ha|hectares?": 10**4,
        r"acres?": _MILE**2 / 640,
    },
    "length": {
        r"km|kilomet(?:re|er)s?": 1000,
        r"m|met(?:re|er)s?": 1,
        r"cm|centimet(?:re|er)s?": Decimal("0.01"),
        r"mm|millimet(?:re|er)s?": Decimal("0.001"),
        r"mi|miles?": _MILE,
        r"yd|yards?": 3 * _FOOT,
        r"ft|f(?:ee|oo)t": _FOOT,
        r"inch(?:es)?|in\b(?! \w)": _INCH,
    },
    "mass": {
        r"t|tonnes?|metric tons?": 1000,
        r"kg|kilo(?:gram)?s?": 1,
        r"g|grams?": Decimal("0.001"),
        r"lbs?|pounds?": Decimal("0.45359237"),
        r"oz|ounces?": Decimal("0.45359237") / 16,
    },
    "volume": {r"m[³3]|cubic met(?:re|er)s?": 1000, r"lit(?:re|er)s?": 1, r"ml": Decimal("0.001")},
    "time": {
        r"centur(?:y|ies)": _DAY * 36_525,
        r"decades?": _DAY * Decimal("3652.5"),
        r"years?": _DAY * Decimal("365.25"),
        r"months?": _DAY * Decimal("30.4375"),
        r"weeks?": _DAY * 7,
        r"days?": _DAY,
        r"h|hrs?|hours?": 3600,
        r"mins?|minutes?": 60,
        r"secs?|seconds?": 1,
    },
    "data": {f"{prefix}B": 1000**power for power, prefix in enumerate("KMGTP", 1)},
    "power": {f"{prefix}W": 1000**power for power, prefix in enumerate("KMGT", 1)},
    "share": {r"%|per ?cent": 1},
    # Currencies do not convert, so each is a dimension.
    "$": {r"dollars?|USD": 1},
    "€": {r"euros?|EUR": 1},
    "£": {r"GBP": 1},
}
_SMALL = re.findall(
    r"\w+",
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""",
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = (
    {word: number for number, word in enumerate(_SMALL)}
    | {word: 20 + 10 * place for place, word in enumerate(_TENS)}
    | {"twice": 2, "duo": 2, "trio": 3, "quartet": 4, "quintet": 5, "sextet": 6}
)
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9, "b": 10**9}

_UNIT = "|".join(spelling for units in _UNITS.values() for spelling in units).replace(" ", "[ ]")
_FIGURES = r"\d{1,3}(?:[,\u202f\xa0\ ]\d{3}(?!\d))+(?:\.\d+)?|\d{1,15}(?:\.\d+)?"
_WORD = rf"(?:{'|'.join([*NUMBER_WORDS, *_SCALES])})\b"
_QUANTITY = re.compile(
    rf"""(?<![\w.,])(?:(?:US)?(?P<currency>[$€£])\s?)?
    (?:
      (?P<figures>(?:(?<![\w)])[-−])?(?:{_FIGURES})) (?:\s?(?:[–-]|to)\s?(?P<upper>{_FIGURES}))?
      (?:\s?(?P<scale>{"|".join(_SCALES)}|(?(currency)(?:{"|".join(_SHORT_SCALES)})|(?-i:M|k|bn)))\b)?
    | (?P<words>{_WORD}(?:(?:[ -]|(?:(?<=hundred)|(?<=thousand))\ and\ ){_WORD})*)
    )
    (?:[\s-]?(?P<unit>{_UNIT})(?![\w²³/]))?
    (?:(?:(?<=ft)|(?<=feet)|(?<=foot))\s(?P<inches>\d\d?)(?:\s?in(?:ch(?:es)?)?\b)?)?
    (?![\w²³]|[.,]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_FRACTION_BEFORE = re.compile(r"(?:/|\b(?:half|quarters?|thirds?)(?: of)?(?: an?)? )$", re.IGNORECASE)
_FRACTION_AFTER = re.compile(r"/\d| ?[¼½¾⅓⅔]| \d+/\d| and a (?:half|quarter|third)", re.IGNORECASE)
_AT_LEAST = re.compile(r"\b(?:more than|over|above|at least|upwards of) $", re.IGNORECASE)
_AT_MOST = re.compile(
    r"\b(?:(?:less|fewer|no more|not more) than|under|below|at most|up to) $", re.IGNORECASE
)
_LOOKED_BACK_CHARS = 20


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    dimension: str
    size: Decimal


COUNT = Unit("", "count", Decimal(1))


@dataclass(frozen=True, slots=True)
class Quantity:
    """`low` and `high` are in its dimension's base unit, and differ only for a range."""

    low: Decimal
    high: Decimal
    unit: Unit
    span: Span


def unit_named(name: str) -> Unit | None:
    units = ((dimension, *unit) for dimension, units in _UNITS.items() for unit in units.items())
    return next(
        (Unit(name, kind, Decimal(size)) for kind, forms, size in units if re.fullmatch(forms, name, re.I)),
        None,
    )


def find_quantities(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    for quantity in map(_quantity, _QUANTITY.finditer(text)):
        if found and _continues(found[-1], quantity, text):
            whole = found.pop()
            span = whole.span[0], quantity.span[1]
            quantity = Quantity(whole.low + quantity.low, whole.high + quantity.high, quantity.unit, span)
        found.append(quantity)
    return [bounded for quantity in found if (bounded := _in_context(quantity, text))]


def written(amount: Decimal, unit: Unit) -> str:
    """An amount in base units, as text in the given unit."""
    number = f"{amount / unit.size:,.2f}".rstrip("0").removesuffix(".")
    return unit.name + number if unit.name in ("$", "€", "£") else f"{number} {unit.name}".strip()


def _continues(whole: Quantity, part: Quantity, text: str) -> bool:
    """As the minutes do in "2 hours and 10 minutes"."""
    finer = whole.unit.dimension == part.unit.dimension and part.unit.size < whole.unit.size
    return (
        finer and part.high < whole.unit.size and text[whole.span[1] : part.span[0]] in (" ", ", ", " and ")
    )


def _in_context(quantity: Quantity, text: str) -> Quantity | None:
    """So "over 100" is a range with no end, and a part of "half a million" is nothing."""
    start, end = quantity.span
    before = text[max(0, start - _LOOKED_BACK_CHARS) : start]
    if _FRACTION_BEFORE.search(before) or _FRACTION_AFTER.match(text, end):
        return None
    if _AT_MOST.search(before):
        return replace(quantity, low=Decimal("-Infinity"))
    return replace(quantity, high=Decimal("Infinity")) if _AT_LEAST.search(before) else quantity


def _quantity(match: re.Match[str]) -> Quantity:
    unit = unit_named(match["unit"] or "") or COUNT
    if match["currency"]:
        unit = Unit(match["currency"], match["currency"], Decimal(1))
    if match["words"]:
        ends = [Decimal(_spelled(match["words"]))]
    else:
        scale = (_SCALES | _SHORT_SCALES).get((match["scale"] or "").lower(), 1)
        figures = filter(None, (match["figures"].replace("−", "-"), match["upper"]))
        ends = [Decimal(re.sub(r"[^\d.-]", "", number)) * scale for number in figures]
    amounts = [end * unit.size + int(match["inches"] or 0) * _INCH for end in ends]
    return Quantity(min(amounts), max(amounts), unit, match.span())


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words.lower()):
        if (scale := _SCALES.get(word, 0)) >= 1000:
            total, group = total + (group or 1) * scale, 0
        else:
            group = (group or 1) * scale if scale else group + NUMBER_WORDS.get(word, 0)
    return total + group
