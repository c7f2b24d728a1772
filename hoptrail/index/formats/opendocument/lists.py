"""The numbers of list items and of headings, which a file leaves to its reader to count."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hoptrail.index.formats.office.numerals import SAMPLE_STYLES, numeral
from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Styles
from hoptrail.index.formats.packages import Element, local_name

_NUMERALS = SAMPLE_STYLES | {"01": "decimalZero"}
_LETTERS = 26


@dataclass
class Numbering:
    """The count so far at each level of one list."""

    counts: dict[int, int] = field(default_factory=dict)

    def advance(self, style: Element | None, level: int, start: int | None = None) -> str:
        """Count one more item, and return its label. A bullet has none."""
        levels = {} if style is None else {count(s, "text:level"): s for s in style.iterchildren("{*}*")}
        first = count(levels[level], "text:start-value") if level in levels else 1
        number = self.counts.get(level, first - 1) + 1 if start is None else start
        # A level that was skipped counts as begun.
        begun = {above: count(stated, "text:start-value") for above, stated in levels.items()} | self.counts
        self.counts = {above: n for above, n in begun.items() if above < level} | {level: number}
        if level not in levels or local_name(levels[level]).endswith(("bullet", "image")):
            return ""
        own = levels[level]
        shown = [above for above in sorted(levels) if 0 <= level - above < count(own, "text:display-levels")]
        numerals = [
            _numeral(self.counts[above], levels[above])
            for above in shown
            if attribute(levels[above], "style:num-format")
        ]
        return attribute(own, "style:num-prefix") + ".".join(numerals) + attribute(own, "style:num-suffix")


class Lists:
    """The numberings of a document, which a later list may carry on."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._outline = Numbering()
        self._by_id: dict[str, Numbering] = {}
        self._by_style: dict[str, Numbering] = {}

    def heading_label(self, heading: Element) -> str:
        if attribute(heading, "text:is-list-header") == "true":
            return ""
        look = self._styles.of("paragraph", attribute(heading, "text:style-name"))
        if look.get("list-style") == "":  # its style turns numbering off
            return ""
        restarts = attribute(heading, "text:restart-numbering") == "true"
        start = count(heading, "text:start-value") if restarts else None
        return self._outline.advance(
            self._styles.element("outline-style", ""), count(heading, "text:outline-level"), start
        )

    def items(self, element: Element) -> Iterator[tuple[Element, str]]:
        """Yield each paragraph of a list and of the lists within it, with its label."""
        name = attribute(element, "text:style-name")
        if not name and (first := element.find(".//{*}p")) is not None:
            name = self._styles.of("paragraph", attribute(first, "text:style-name")).get("list-style", "")
        earlier = (
            self._by_style.get(name) if attribute(element, "text:continue-numbering") == "true" else None
        )
        numbering = self._by_id.get(attribute(element, "text:continue-list")) or earlier or Numbering()
        self._by_style[name] = numbering
        if attribute(element, "xml:id"):
            self._by_id[attribute(element, "xml:id")] = numbering
        return self._items(element, self._styles.element("list-style", name), numbering, level=1)

    def _items(
        self, element: Element, style: Element | None, numbering: Numbering, level: int
    ) -> Iterator[tuple[Element, str]]:
        for item in children(element, "list-item", "list-header"):
            for at, child in enumerate(children(item, "p", "h", "list")):
                if local_name(child) == "list":
                    own = self._styles.element("list-style", attribute(child, "text:style-name"))
                    yield from self._items(child, style if own is None else own, numbering, level + 1)
                elif at or local_name(item) == "list-header":
                    yield child, ""
                else:
                    start = count(item, "text:start-value") if attribute(item, "text:start-value") else None
                    yield child, numbering.advance(style, level, start)


def _numeral(number: int, level: Element) -> str:
    style = _NUMERALS.get(attribute(level, "style:num-format").partition(",")[0], "decimal")
    if style.endswith("Letter") and number > _LETTERS and attribute(level, "style:num-letter-sync") != "true":
        rounds, letter = divmod(number - 1, _LETTERS)  # after "aa" comes "ab"
        return _numeral(rounds, level) + numeral(letter + 1, style)
    return numeral(number, style)
