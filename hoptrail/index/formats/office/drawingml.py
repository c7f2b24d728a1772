"""DrawingML's shapes and their text, which slides, sheets, charts and SmartArt store alike."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.office.equations import linear
from hoptrail.index.formats.office.lines import PAGE_NUMBER, STRUCK, Line, Run, Script, lines
from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.office.parts import Part, integer, is_on, outermost
from hoptrail.index.formats.office.symbols import bullet, in_font

_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def shapes(group: Element, hidden: bool = False) -> Iterator[tuple[Element, bool]]:
    """Yield each shape in reading order, and whether it or a group around it is hidden."""
    for shape in outermost(group, "sp", "grpSp", "graphicFrame", "pic"):
        is_hidden = hidden or any(is_on(names.get("hidden")) for names in shape.iterfind("*/cNvPr"))
        if shape.tag == "grpSp":
            yield from shapes(shape, is_hidden)
        else:
            yield shape, is_hidden


def shape_lines(shape: Element, part: Part, list_styles: Sequence[Element] = ()) -> Iterator[Line | LeftOut]:
    """Read the paragraphs of a shape, a cell or a title. `list_styles` are those that it inherits."""
    counters: dict[int, tuple[dict[str, str], int]] = {}
    for paragraph in outermost(shape, "p"):
        runs = [_run(piece, part) for piece in outermost(paragraph, "r", "fld", "br", "oMath")]
        if not any(run.text.strip() for run in runs):
            continue
        own = paragraph.findall("pPr")
        depth = min(integer(own[0].get("lvl")), 8) if own else 0
        levels = [
            *own,
            *(level for style in list_styles for level in style if level.tag == f"lvl{depth + 1}pPr"),
        ]
        marker = next(
            (child for level in levels for child in level if child.tag in _BULLETS), Element("buNone")
        )
        # A count goes on past deeper items, and starts again after any other paragraph.
        scheme, number = counters.get(depth, ({}, 0))
        number = number + 1 if scheme == marker.attrib else integer(marker.get("startAt"), 1)
        counters = {at: state for at, state in counters.items() if at < depth} | {
            depth: (marker.attrib, number)
        }
        font = next((f.get("typeface", "") for level in levels for f in level.findall("buFont")), "")
        yield from lines(runs, _label(marker, number, font))


def _label(marker: Element, number: int, font: str) -> str | None:
    if marker.tag != "buAutoNum":
        return None if marker.tag == "buNone" else bullet(marker.get("char", ""), font)
    scheme = marker.get("type", "")
    pattern = next((form for ending, form in _PUNCTUATION.items() if scheme.endswith(ending)), "{}")
    return pattern.format(numeral(number, _NUMERALS.get(scheme[:7], "decimal")))


def _run(piece: Element, part: Part) -> Run:
    if piece.tag in ("br", "oMath"):
        return Run("\n" if piece.tag == "br" else linear(piece))
    if piece.get("type") == "slidenum":
        return Run(PAGE_NUMBER)
    settings = next(piece.iterfind("rPr"), Element("rPr"))
    fonts = {child.tag: child.get("typeface", "") for child in settings}
    text = in_font(piece.findtext("t", ""), fonts.get("latin", ""))
    # The symbol font applies only to characters of the private use area.
    text = re.sub("[\uf020-\uf0ff]", lambda code: in_font(code[0], fonts.get("sym", "")), text)
    lift = integer(settings.get("baseline", "").rstrip("%"))
    return Run(
        text,
        Script.RAISED if lift > 0 else Script.LOWERED if lift < 0 else Script.NONE,
        bold=is_on(settings.get("b")),
        href=next((part.href(link.get("r:id")) for link in settings.findall("hlinkClick")), ""),
        unseen="" if settings.get("strike", "noStrike") == "noStrike" else STRUCK,
    )
