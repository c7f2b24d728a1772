"""The words of English Wikipedia's templates that stand in running text. A dump does not expand them."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from hoptrail.index.formats.wikitext.gaps import PRONUNCIATION, UNKNOWN

_NUMBER = re.compile(r"[-+−]?\.?\d[\d,./+e]*")
_RANGE_WORDS = {"-": "–", "–": "–", "x": "×", "×": "×", "+/-": "±", "±": "±"} | {
    word + hyphenated: word for word in ("to", "and", "or", "by") for hyphenated in ("", "(-)")
}
_UNITS = {"C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft", "oilbbl": "barrels"}
_SCALES = {"3": "thousand", "6": "million", "9": "billion", "12": "trillion"}
_SYMBOLS = {
    **dict.fromkeys(("snd", "snds", "spnd", "spaced ndash", "spaced en dash", "dash"), " – "),
    **dict.fromkeys(("mdash", "mdashb", "em dash"), "—"),
    **dict.fromkeys(("ndash", "en dash"), "–"),
    **dict.fromkeys(("nbsp", "thinsp", "spaces", "space", "sp"), " "),
    **dict.fromkeys(("·", "•", "dot", "middot", "bull"), " · "),
    **{"'": "'", "'s": "'s", "' \"": "'\"", "\" '": "\"'", '-"': '"', "=": "=", "!": "|", "eqm": "⇌"},
    **{"break": "<br>", "br": "<br>", "pb": "<p>", "increase": "(increase) ", "decrease": "(decrease) "},
}
_ANGLE_SIGNS = "°\N{PRIME}\N{DOUBLE PRIME} "
_ACCIDENTALS = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}


@dataclass(frozen=True, slots=True)
class Arguments:
    """A template's name and its arguments as HTML. Those without a name go by their number, from "1"."""

    name: str
    given: dict[str, str]

    def first(self, *names: str) -> str:
        """Return the first of these arguments that is filled."""
        return next(filter(None, map(self.given.get, names)), "")

    @property
    def numbered(self) -> list[str]:
        """The filled arguments that have no name."""
        return [value for name, value in self.given.items() if name.isdigit() and value]


Expansion = Callable[[Arguments], str]


def _joined(*parts: str, by: str = " ") -> str:
    return by.join(filter(None, parts))


def _aside(*parts: str, by: str = ", ") -> str:
    return f"({_joined(*parts, by=by)})" if any(parts) else ""


def _date(given: Arguments) -> str:
    year, month, day = given.first("1", "year"), given.first("2", "month"), given.first("3", "day")
    if iso := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", year):
        year, month, day = iso.groups("")
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        month = calendar.month_name[int(month)]
    # After a date in words comes a format, or another date to count from.
    if not (year.isdigit() and month.isalpha() and month not in ("dmy", "mdy", "ymd", "iso")):
        return year
    return _joined(day.lstrip("0") if day.isdigit() else "", month, year)


def _old_style_date(given: Arguments) -> str:
    day, *rest = given.numbered or [""]
    if len(rest) < 2:
        return _joined(day, *(f"[O.S. {old}]" for old in rest))
    year, *old = rest
    return f"{day}{' ' if day[:1].isdigit() else ', '}{year} [O.S. {' '.join(old)}]"


def _as_of(given: Arguments) -> str:
    lead = "Since" if given.first("since") else "As of"
    lead = "" if given.first("bare") else lead.lower() if given.first("lc") else lead
    return given.first("alt") or _joined(lead, given.first("pre"), _date(given), given.first("post"))


def _span_of_years(lead: str) -> Expansion:
    return lambda given: _joined(lead, " – ".join(given.numbered[:2]))


def _marriage(given: Arguments) -> str:
    start, end = given.first("2"), given.first("3")
    return _joined(given.first("1"), _aside(start and f"married {start}", end and f"until {end}"))


def _unit(code: str) -> str:
    scaled = re.fullmatch(r"e(3|6|9|12)(\D.*)", code)
    scale, code = (_SCALES[scaled[1]], scaled[2]) if scaled else ("", code)
    code = re.sub(r"[A-Za-z]+", lambda part: _UNITS.get(part[0], part[0]), code) if "°" not in code else code
    code = re.sub(r"(?<=m)[23]\b", lambda power: "²" if power[0] == "2" else "³", code)
    return _joined(scale, code.replace("PD/", "per "))


def _measure(given: Arguments) -> str:
    """Write the value, range or "5 ft 11 in" that the author gave, without its conversion."""
    values = given.numbered
    words: list[str] = []
    for number, following in zip(values[::2], values[1::2], strict=False):
        if words and not _NUMBER.fullmatch(number):
            break
        words += [re.sub(r"(?<=\d)\+", " ", number), _RANGE_WORDS.get(following) or _unit(following)]
    return " ".join(words)


def _value(given: Arguments) -> str:
    number, errors, power = given.first("1"), given.numbered[1:], given.first("e")
    if len(errors) == 1 and _NUMBER.fullmatch(errors[0]):
        errors = [f"± {errors[0]}"]
    unit = _joined(given.first("u", "ul"), given.first("up", "upl"), by="/")
    return given.first("p") + _joined(number, *errors, power and f"× 10^{power}", unit) + given.first("s")


def _fraction(given: Arguments) -> str:
    parts = [f"({part})" if " " in part else part for part in given.numbered[:3]]
    if len(parts) == 1:
        parts.insert(0, "1")
    return _joined(*parts[:-2], "/".join(parts[-2:]))


def _by_unit(given: Arguments) -> str:
    units = ("m", "cm", "ft", "in", "kg", "st", "lb")
    return " ".join(f"{given.first(unit)} {unit}" for unit in units if given.first(unit))


def _coordinates(given: Arguments) -> str:
    if given.first("display") in ("title", "t"):
        return ""
    values = list(takewhile(lambda value: ":" not in value, given.numbered))
    halves = values[: len(values) // 2], values[len(values) // 2 :]
    return ", ".join(
        "".join(
            part if part.isalpha() else part + sign for part, sign in zip(half, _ANGLE_SIGNS, strict=False)
        )
        for half in halves
    )


def _japanese(given: Arguments) -> str:
    name, *others = given.numbered or [""]
    return _joined(name, _aside(*others))


def _interlanguage_link(given: Arguments) -> str:
    """The title comes first, or after the language's code in the template's older form."""
    is_older = re.fullmatch("[a-z]{2,3}", given.first("1"))
    return given.first("lt", "2" if is_older else "1")


def _quotation(given: Arguments) -> str:
    speaker = given.first("author", "sign", "2")
    return f"<p>{_joined(given.first('text', 'quote', '1'), speaker, by=' — ')}<p>"


def _cell(given: Arguments) -> str:
    return given.first("1") or given.name.capitalize()


def _last(given: Arguments) -> str:
    return "".join(given.numbered[-1:]) or given.first("text")


_EXPANSIONS: dict[str, Expansion] = {
    r"(?:birth|death) year(?: and age)?": lambda given: given.first("1", "year"),
    r"(?:birth|death|start|end|film|release)[ -]?date.*|date|dts|dob|bda|dda|date table sorting": _date,
    r"old ?style ?date(?:dy|ny)?": _old_style_date,
    r"as ?of": _as_of,
    r"circa|c\.|ca\.?": _span_of_years("c."),
    r"floruit|fl\.?": _span_of_years("fl."),
    r"reign|r\.": _span_of_years("r."),
    r"bce?|ce": lambda given: _joined(given.first("1"), given.name.upper()),
    r"marriage": _marriage,
    r"convert|cvt": _measure,
    r"val": _value,
    r"e|x10\^": lambda given: f" × 10^{given.first('1')}",
    r"10\^": lambda given: f"10^{given.first('1')}",
    r"s?frac|fraction": _fraction,
    r"height|weight": _by_unit,
    r"coord": _coordinates,
    r"(?:us|a|au|ca|nz|hk)\$|usd|gbp|eur|inr|jpy|cny": lambda given: (
        given.name.upper() + " " * given.name.isalpha() + given.first("1")
    ),
    r"currency": lambda given: _joined(given.first("1", "amount"), given.first("2", "code")),
    r"bartable": lambda given: given.first("1") + given.first("2"),
    r"sup|sub": lambda given: f"<{given.name}>{given.first('1')}</{given.name}>",
    r"chem2?|linktext": lambda given: "".join(given.numbered),
    r"(?:simple)?nuclide2?": lambda given: "-".join(given.numbered[:2]),
    r"music": lambda given: _ACCIDENTALS.get(given.first("1"), ""),
    r"angbr|vr": lambda given: f"⟨{given.first('1')}⟩",
    r"uss|usns|hms|hmas|hmcs|sms|ss|rms|mv": lambda given: _joined(given.name.upper(), given.first("1")),
    r"ship|sortname|bibleref|bibleverse": lambda given: _joined(given.first("1"), given.first("2")),
    r"isbn|issn|oclc|us patent|(?:pct|epc)(?: \d+)? (?:rule|article)": lambda given: _joined(
        given.name, given.first("1")
    ),
    r"harvtxt": lambda given: _joined(" & ".join(given.numbered[:-1]), _aside(*given.numbered[-1:])),
    r"based on": lambda given: _joined(given.first("1"), ", ".join(given.numbered[1:]), by=" by "),
    r"nihongo": _japanese,
    r"zh": lambda given: _joined(given.first("c", "s", "t", "1"), given.first("p"), by=", "),
    r"ill|interlanguage link(?: multi)?": _interlanguage_link,
    r"flag(?:u|country)?": lambda given: given.first("name", "1"),
    r"lang-[\w-]+|ubl|hlist|v?unblist|(?:unbulleted|bulleted|ordered|collapsible) list": lambda given: (
        ", ".join(given.numbered)
    ),
    r"langx": lambda given: ", ".join(given.numbered[1:]),
    r"(?:rtl-)?lang|transl(?:iteration)?|script|native name|sort|longitem|resize|columns-list": _last,
    r"no(?:wrap|br|bold|italics?)|small(?:er|caps)?|big|larger?|midsize|sc|em|strong|center|m?var|math|code"
    r"|abbr|tooltip|vanchor|ipa|ipa ?s?link|nq|script/\w+|sic|url|(?:plain|flat) ?list|formatnum|nts"
    r"|format ?price|sigfig|(?:rail|track) ?gauge": lambda given: given.first("1"),
    r"(?:b|c|block)?quote|quotation": _quotation,
    r"yes|no|won|nom|n/a|partial|pending": _cell,
    r"ipac?-[\w-]+|respell|audio(?:-\w+)?|pronunciation|pron-en": lambda given: PRONUNCIATION,
    r"inflation|age(?: in .+)?|current(?:year|month|day)\w*|pop density|data .+|#expr": lambda given: UNKNOWN,
}


@lru_cache(maxsize=4096)
def expansion(name: str) -> Expansion | None:
    """Return what writes the template's words, or None for a citation, a notice, a picture and the like."""
    lowered = name.lower()
    if lowered in _SYMBOLS:
        return lambda given: _SYMBOLS[lowered]
    for pattern, expand in _EXPANSIONS.items():
        if re.fullmatch(pattern, lowered):
            return expand
    # A flag with its country's name goes by the country's code, as {{FRA}} does.
    return (lambda given: name) if re.fullmatch("[A-Z]{3}|UK", name) else None
