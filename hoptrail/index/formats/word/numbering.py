"""The numbers of list items and headings, which Word works out each time that it shows a document."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.office.parts import integer, is_on, value
from hoptrail.index.formats.office.symbols import bullet
from hoptrail.index.formats.word.styles import Properties, Styles

_LEVELS = range(9)
_LONGEST_PATTERN = 100


class Numbering:
    """The lists of one document. Lists that share a definition share their counters."""

    def __init__(self, root: Element, styles: Styles) -> None:
        definitions = {entry.get("abstractNumId", ""): entry for entry in root.findall("abstractNum")}
        lists = {entry.get("numId", ""): entry for entry in root.findall("num")}
        self._lists: dict[str, tuple[str, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)
        for key, entry in lists.items():
            name = value(entry, "abstractNumId")
            if name in definitions and (style := value(definitions[name], "numStyleLink")):
                name = value(lists.get(styles.named(style).get("numId", ""), entry), "abstractNumId")
            levels = [*definitions.get(name, entry).findall("lvl"), *entry.findall("lvlOverride/lvl")]
            by_depth = {integer(level.get("ilvl")): level for level in levels}
            self._lists[key] = name, {depth: by_depth[depth] for depth in _LEVELS if depth in by_depth}
            for override in entry.findall("lvlOverride"):
                if start := value(override, "startOverride"):
                    self._restarts[key, integer(override.get("ilvl"))] = integer(start)

    def next_label(self, paragraph: Properties) -> str | None:
        """Count a paragraph, and return its label: empty for a bullet, and `None` outside a list."""
        key = paragraph.get("numId", "")
        name, levels = self._lists.get(key, ("", {}))
        linked = (
            depth for depth, level in levels.items() if value(level, "pStyle", "-") == paragraph["pStyle"]
        )
        depth = integer(paragraph["ilvl"]) if "ilvl" in paragraph else next(linked, 0)
        if depth not in levels:
            return None
        counters = self._counters[name]
        following = counters[depth] + 1 if depth in counters else _start(levels[depth])
        counters[depth] = self._restarts.pop((key, depth), following)
        for other, level in levels.items():
            if other < depth:
                counters.setdefault(other, _start(level))
            elif other > depth and depth < integer(value(level, "lvlRestart"), other):
                counters.pop(other, None)
        return _label(levels, depth, counters)


def _start(level: Element) -> int:
    return integer(value(level, "start"))


def _label(levels: dict[int, Element], depth: int, counters: dict[int, int]) -> str:
    """Fill in a level's pattern, in which "%1" stands for the count at the first level."""
    level = levels[depth]
    pattern = value(level, "lvlText")[:_LONGEST_PATTERN]
    if value(level, "numFmt") == "bullet":
        fonts = level.find("rPr/rFonts")
        return bullet(pattern, "" if fonts is None else fonts.get("ascii", ""))

    def count(placeholder: re.Match[str]) -> str:
        at = int(placeholder[1]) - 1
        if at not in counters or at not in levels:
            return ""
        style = value(levels[at], ".//numFmt")
        is_legal = is_on(value(level, "isLgl")) and style != "decimalZero"
        return numeral(counters[at], "decimal" if is_legal else style)

    return re.sub(r"%(\d)", count, pattern)
