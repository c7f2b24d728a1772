"""The styles of an .xlsx file's cells, as far as they decide what a reader sees."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.lines import SCRIPTS, STRUCK, Run, Script
from hoptrail.index.formats.office.parts import integer, is_on, value
from hoptrail.index.formats.spreadsheets.number_formats import built_in_format, sets_colour

_WHITE = {("theme", "0"), ("indexed", "9"), ("indexed", "65"), ("rgb", "FFFFFFFF"), ("rgb", "00FFFFFF")}


class Font(NamedTuple):
    script: Script = Script.NONE
    bold: bool = False
    struck: bool = False
    white: bool = False

    def run(self, text: str) -> Run:
        return Run(text, self.script, unseen=STRUCK if self.struck else "")


class Style(NamedTuple):
    code: str = "General"
    font: Font = Font()
    filled: bool = False
    centred_across: bool = False
    on_white: bool = True
    """Whether text in a white font would be lost on it."""


def cell_styles(root: Element) -> dict[str, Style]:
    """Return each style by the number that its cells give."""
    codes = {integer(f.get("numFmtId")): f.get("formatCode") for f in root.iterfind("numFmts/numFmt")}
    fonts = dict(enumerate(map(read_font, root.iterfind("fonts//font"))))
    fills = dict(enumerate(root.iterfind("fills//fill")))
    styles = {}
    for number, style in enumerate(root.iterfind("cellXfs//xf")):
        code_id, font_id, fill_id = (integer(style.get(name)) for name in ("numFmtId", "fontId", "fillId"))
        code, fill = codes.get(code_id) or built_in_format(code_id), fills.get(fill_id, Element("fill"))
        solid = fill.find("patternFill[@patternType='solid']/fgColor")
        has_fill = any(
            kind.tag != "patternFill" or kind.get("patternType", "none") != "none" for kind in fill
        )
        styles[str(number)] = Style(
            code=code,
            font=fonts.get(font_id, Font()),
            filled=solid is not None and not _is_white(solid),
            centred_across=style.find("alignment[@horizontal='centerContinuous']") is not None,
            on_white=(not has_fill or _is_white(solid)) and not sets_colour(code),
        )
    return styles


def read_font(font: Element) -> Font:
    script = SCRIPTS.get(value(font, "vertAlign"), Script.NONE)
    return Font(script, is_on(value(font, "b")), is_on(value(font, "strike")), _is_white(font.find("color")))


def striking_formats(root: Element) -> set[str]:
    """Return the numbers of the conditional formats that strike text out."""
    formats = enumerate(root.iterfind("dxfs//dxf"))
    return {str(number) for number, changes in formats if is_on(value(changes, "font/strike"))}


def _is_white(colour: Element | None) -> bool:
    return colour is not None and float(colour.get("tint", 0)) >= 0 and not _WHITE.isdisjoint(colour.items())
