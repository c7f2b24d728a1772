"""OpenDocument's data styles, written as number format codes so that every spreadsheet reads alike."""

from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Styles
from hoptrail.index.formats.packages import Element, local_name

_FIELDS = {"day": "d", "month": "m", "year": "yy", "hours": "h", "minutes": "m", "seconds": "s"}
_FIXED = {"day-of-week": "dddd", "am-pm": "AM/PM", "text-content": "@"}
_CALENDAR_ONLY_AS_SAVED = ("quarter", "week-of-year", "era")
_MOST_DIGITS = 30


def format_code(styles: Styles, name: str) -> str | None:
    """Return a data style's code, or None if there is no such style or no code can say the same."""
    style = styles.element("data", name)
    if style is None or any(True for _ in children(style, *_CALENDAR_ONLY_AS_SAVED)):
        return None
    sections = []
    for mapping in children(style, "map"):
        other = styles.element("data", attribute(mapping, "style:apply-style-name"))
        condition = attribute(mapping, "style:condition").removeprefix("value()").replace("!=", "<>")
        if other is not None:
            sections.append(f"[{condition}]{_section(other)}")
    if local_name(style) == "text-style" and sections:
        # Only a fourth section is known to be for text, even when it is empty.
        sections += ["General"] * (3 - len(sections))
    return ";".join([*sections, _section(style)])


def _section(style: Element) -> str:
    codes = []
    counts_on = attribute(style, "number:truncate-on-overflow") == "false"
    for part in style.iterchildren("{*}*"):
        kind = local_name(part)
        if kind in _FIELDS:
            field = _FIELDS[kind] * (2 if attribute(part, "number:style") == "long" else 1)
            if kind == "month" and attribute(part, "number:textual") == "true":
                field = "mmmm"
            decimals = _digits(part, "decimal-places")
            codes.append((f"[{field}]" if counts_on else field) + "." * bool(decimals) + "0" * decimals)
            counts_on = False
        elif kind in ("text", "currency-symbol"):
            literal = _quoted(part.text)
            codes.append(
                literal.replace("%", '"%"', 1) if local_name(style) == "percentage-style" else literal
            )
        elif kind == "number":
            codes.append(_number(part))
        elif kind == "scientific-number":
            whole = "0".rjust(_digits(part, "exponent-interval"), "#")
            codes.append(f"{whole}{_decimals(part)}E+{'0' * _digits(part, 'min-exponent-digits', 2)}")
        elif kind == "fraction":
            whole = "# " if attribute(part, "number:min-integer-digits") else ""
            largest = len(attribute(part, "number:max-denominator-value"))
            below = "?" * (largest or _digits(part, "min-denominator-digits", 1))
            codes.append(f"{whole}?/{attribute(part, 'number:denominator-value', below)}")
        else:
            codes.append(_FIXED.get(kind, ""))
    return "".join(codes) or '""'


def _number(part: Element) -> str:
    if not attribute(part, "number:decimal-places"):
        return "General"
    embedded = {_digits(text, "position"): _quoted(text.text) for text in children(part, "embedded-text")}
    least = _digits(part, "min-integer-digits")
    places = reversed(range(max(least, max(embedded, default=0) + 1)))
    whole = "".join(("0" if place < least else "#") + embedded.get(place, "") for place in places)
    grouping = "#," if attribute(part, "number:grouping") == "true" else ""
    thousands = attribute(part, "number:display-factor").partition(".")[0].count("000")
    return f"{grouping}{whole}{_decimals(part)}{',' * thousands}"


def _decimals(part: Element) -> str:
    most = _digits(part, "decimal-places")
    return "." * bool(most) + ("0" * _digits(part, "min-decimal-places", most)).ljust(most, "#")


def _digits(part: Element, name: str, default: int = 0) -> int:
    return min(count(part, f"number:{name}", default), _MOST_DIGITS)


def _quoted(text: str | None) -> str:
    return '"{}"'.format((text or "").replace('"', '"\\""'))
