"""Word's footnotes and endnotes, which are numbered in the order that the text cites them."""

from itertools import count
from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.office.parts import Part, integer, value

_USUAL_STYLES = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    def __init__(self, document: Part) -> None:
        settings = document.of_kind("settings").root

        def setting(path: str, default: str) -> str:
            return value(document.root, f"body/sectPr/{path}", value(settings, path, default))

        self.parts = {kind: document.of_kind(f"{kind}s") for kind in _USUAL_STYLES}
        self._unread = {
            (kind, note.get("id")): note for kind, part in self.parts.items() for note in part.root
        }
        self._styles = {kind: setting(f"{kind}Pr/numFmt", usual) for kind, usual in _USUAL_STYLES.items()}
        self._counters = {kind: count(integer(setting(f"{kind}Pr/numStart", "1"))) for kind in _USUAL_STYLES}

    def next_mark(self, kind: str) -> str:
        return numeral(next(self._counters[kind]), self._styles[kind])

    def take(self, kind: str, identifier: str | None) -> Element | None:
        """Return a note's content, the first time that it is asked for."""
        return self._unread.pop((kind, identifier), None)
