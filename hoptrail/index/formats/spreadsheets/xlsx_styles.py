"""The styles of an .xlsx file's cells, as far as they decide what a reader sees."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.lines import SCRIPTS, STRUCK, Run, Script
from hoptrail.index.formats.office.parts import integer, is_on, value
from hoptrail.index.formats.spreadsheets.number_formats import built_in_format

_WHITE = {("theme", "0"), ("indexed", "9"), ("indexed", "65"), ("rgb", "FFFFFFFF"), ("rgb", "00FFFFFF")}


class Font(NamedTuple):
    script: Script = Script.NONE
    bold: bool = False
    struck: bool = False

    def run(self, text: str) -> Run:
        return Run(text, self.script, unseen=STRUCK if self.struck else "")


class Style(NamedTuple):
    code: str = "General"
    font: Font = Font()
    filled: bool = False
    centred_across: bool = False


def cell_styles(root: Element) -> dict[str, Style]:
    """Return each style by the number that its cells give."""
    codes = {integer(f.get("numFmtId")): f.get("formatCode") for f in root.iterfind("numFmts/numFmt")}
    fonts = dict(enumerate(map(read_font, root.iterfind("fonts//font"))))
    fills = dict(enumerate(map(_is_filled, root.iterfind("fills//fill"))))
    styles = {}
    for number, style in enumerate(root.iterfind("cellXfs//xf")):
        code, font, fill = (integer(style.get(name)) for name in ("numFmtId", "fontId", "fillId"))
        styles[str(number)] = Style(
            code=codes.get(code) or built_in_format(code),
            font=fonts.get(font, Font()),
            filled=fills.get(fill, False),
            centred_across=style.find("alignment[@horizontal='centerContinuous']") is not None,
        )
    return styles


def read_font(font: Element) -> Font:
    script = SCRIPTS.get(value(font, "vertAlign"), Script.NONE)
    return Font(script, is_on(value(font, "b")), is_on(value(font, "strike")))


def _is_filled(fill: Element) -> bool:
    colour = fill.find("patternFill[@patternType='solid']/fgColor")
    return colour is not None and (float(colour.get("tint", 0)) < 0 or _WHITE.isdisjoint(colour.items()))
