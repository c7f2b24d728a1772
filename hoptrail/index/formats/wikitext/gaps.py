"""Mending the punctuation round a template that is left out. Its marks are characters that XML forbids."""

import re

SEAM = "\x01"
"""Marks where a template begins or ends."""
PRONUNCIATION = "\x02"
"""Stands for a pronunciation, which is left out along with its label."""
UNKNOWN = "\x03"
"""Stands for a figure that Wikipedia makes when it shows the page, such as a price today, or a formula."""

_BRACKETS = re.compile(r"([ \xa0]?)\(((?:[^()\n]|\([^()\n]*+\))*+)\)")
_CLAUSE = re.compile(r"((?:&\w+;|\([^()]*+\)|,(?=\d)|[^;,])*+)([;,]?)")
_CELL_OR_BLOCK = re.compile(r"</?(?:t[dhr]|p|div)\b")
_TAG = re.compile(r"<[^<>]*+>")
_LABEL = re.compile(r"[a-z /]*|[\w ]*(?::|pronunciation)[ /]*(?:or|and)?|[A-Z]{2,3}")
_BEFORE_PUNCTUATION = re.compile(rf"(?<![ ,])[ ,]++{SEAM}[{SEAM}{PRONUNCIATION} ]++(?=[,;]|\.(?!\w))")
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){SEAM}++(?=\d)")
_SILENT = dict.fromkeys(map(ord, SEAM + PRONUNCIATION))


def mended(markup: str) -> str:
    """Remove the marks, with the brackets, labels and separators that are left with nothing to hold."""
    markup = _BEFORE_PUNCTUATION.sub("", _BRACKETS.sub(_mended_brackets, markup))
    return without_seams(markup).translate(_SILENT).replace(UNKNOWN, "[…]")


def without_seams(markup: str) -> str:
    """Join templates to their surroundings, so that "2{{frac|1|2}}" is "2 1/2" and never "21/2"."""
    return _BETWEEN_DIGITS.sub(" ", markup).replace(SEAM, "")


def _mended_brackets(brackets: re.Match[str]) -> str:
    space, inside = brackets.groups()
    if SEAM not in inside or _CELL_OR_BLOCK.search(inside):
        return brackets[0]
    kept = ""
    for clause, separator in _CLAUSE.findall(_BRACKETS.sub(_mended_brackets, inside)):
        if _says_something(clause):
            kept += clause.rstrip(f" {SEAM}{PRONUNCIATION}") + separator
        elif separator == ";" and kept:
            kept = kept[:-1] + separator
    kept = without_seams(kept).translate(_SILENT).strip(" \xa0,").removesuffix(";")
    return f"{space}({kept})" if kept else ""


def _says_something(clause: str) -> bool:
    words = _TAG.sub("", clause).translate(_SILENT).replace("\xa0", " ").strip()
    is_label = PRONUNCIATION in clause and _LABEL.fullmatch(words)
    return bool(words) and not is_label and UNKNOWN not in clause
