"""The runs of a paragraph, and the footnotes and shapes that are anchored in it."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from zipfile import ZipFile

from hoptrail.index.formats.blocks import LeftOut, tidy
from hoptrail.index.formats.office.lines import PAGE_NUMBER, Run, Script
from hoptrail.index.formats.opendocument.forms import control_texts, fieldmark_text
from hoptrail.index.formats.opendocument.names import attribute, children
from hoptrail.index.formats.opendocument.styles import Look, Styles, run, unseen
from hoptrail.index.formats.packages import Element, local_name, parse_xml

_NOT_TEXT = ("", "ruby-text", "script", "number", "event-listeners")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_OBJECT = LeftOut("embedded object")


class InlineReader:
    def __init__(self, archive: ZipFile, body: Element, styles: Styles, left_out: Counter[str]) -> None:
        self._archive, self._styles, self._left_out = archive, styles, left_out
        self._controls = control_texts(body)
        self._deletions = {
            attribute(region, "text:id") or attribute(region, "xml:id")
            for region in body.iterfind("{*}tracked-changes/{*}changed-region")
            if region.find("{*}deletion") is not None
        }
        self._open_deletions: set[str] = set()
        self._objects: dict[str, str | LeftOut] = {}
        self.asides: list[Element] = []
        """The footnotes and shapes that have been passed, for the caller to read later."""
        left_out["tracked deletion"] += len(self._deletions)

    def runs(self, paragraph: Element, look: Look) -> list[Run]:
        if any(map(is_withheld, paragraph.iter("{*}hidden-paragraph"))):
            look = {**look, "display": "none"}
        return list(self._runs(paragraph, look))

    def control(self, shape: Element) -> str:
        return self._controls.get(attribute(shape, "draw:control"), "")

    def embedded(self, element: Element) -> str | LeftOut:
        """Return an embedded formula as it was typed. Any other object is left out."""
        name = f"{attribute(element, 'xlink:href').removeprefix('./').rstrip('/')}/content.xml"
        if name not in self._objects and name in self._archive.NameToInfo:
            root = parse_xml(self._archive.read(name))
            if local_name(root) == "math":
                self._objects[name] = root.findtext(".//{*}annotation") or LeftOut("equation")
            else:
                self._objects[name] = _OBJECT if root.find("{*}body/{*}chart") is None else LeftOut("chart")
        return self._objects.get(name, _OBJECT)

    def _runs(self, parent: Element, look: Look) -> Iterator[Run]:
        yield from self._text(parent.text, look)
        for child in parent:
            if local_name(child) not in _NOT_TEXT:
                own = self._styles.of("text", attribute(child, "text:style-name"))
                yield from self._element(child, {**look, **own})
            yield from self._text(child.tail, look)

    def _text(self, text: str | None, look: Look) -> list[Run]:
        # Line ends in the XML are only spaces.
        return [run(text.replace("\n", " "), look)] if text and not self._open_deletions else []

    def _element(self, element: Element, look: Look) -> Iterator[Run]:
        is_seen = not unseen(look) and not self._open_deletions
        match kind := local_name(element):
            case "change-start":
                self._open_deletions |= {attribute(element, "text:change-id")} & self._deletions
            case "change-end":
                self._open_deletions.discard(attribute(element, "text:change-id"))
            case "annotation":
                self._left_out["comment"] += 1
            case "s" | "tab" | "line-break":
                yield run(_SPACES[kind], look)
            case "page-number" | "page-count":
                yield from self._text(PAGE_NUMBER, look)
            case "control" | "fieldmark":
                shown = self.control(element) if kind == "control" else fieldmark_text(element)
                yield from self._text(f" {shown} ", look)
            case "note" if is_seen:
                self.asides.append(element)
                yield Run(element.findtext("{*}note-citation") or "", Script.NOTE_MARK)
            case _ if kind == "note" or ":drawing:" in element.tag:
                yield from self._shape(element) if is_seen else ()
            case "a":
                yield from self._runs(element, {**look, "href": attribute(element, "xlink:href")})
            case "date" if attribute(element, "text:date-value") and _is_in_figures(element.text):
                day = date.fromisoformat(attribute(element, "text:date-value")[:10])
                yield from self._text(f"{day.day} {day:%B %Y}", look)
            case _ if is_withheld(element):
                yield from self._runs(element, {**look, "display": "none"})
            case _:
                yield from self._runs(element, look)

    def _shape(self, shape: Element) -> Iterator[Run]:
        formula = next(map(self.embedded, children(shape, "object")), None)
        if isinstance(formula, str):
            yield Run(tidy(formula))
        else:
            self.asides.append(shape)


def is_withheld(element: Element) -> bool:
    """Say whether a field or a section is hidden, always or by its condition."""
    return attribute(element, "text:display") == "none" or attribute(element, "text:is-hidden") == "true"


def _is_in_figures(text: str | None) -> bool:
    return bool(re.fullmatch(r"\d+[-./]\d+[-./]\d+", text or ""))
