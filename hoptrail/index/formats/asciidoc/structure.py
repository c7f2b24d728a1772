"""AsciiDoc's header, sections, lists and blocks, as HTML."""

import html
import re

from hoptrail.core.errors import InputError
from hoptrail.index.formats.asciidoc.inline import RESERVED, STRUCK, Inline
from hoptrail.index.formats.asciidoc.options import (
    ANCHOR,
    COMMENT,
    OPTIONS,
    Options,
    take_entry,
    take_options,
)
from hoptrail.index.formats.asciidoc.source import Lines, Source
from hoptrail.index.formats.asciidoc.tables import table_html
from hoptrail.index.formats.blocks import CHECKED, UNCHECKED

MAX_DEPTH = 40
_HEADING = re.compile(r"(={1,6}|#{1,6}) ++(\S.*)")
_UNDERLINES = "=-~^+"
_DELIMITER = re.compile(r"--|([-.=*_+/])\1{3,}+|[|,:!]={3,}|```[^`]*")
_BLOCK_MACRO = re.compile(r"(\w+)::([^\s\[][^\[]*+)?\[(.*)\]")
_ITEM = re.compile(r"\s*+(-|\*{1,5}|•|\.{1,5}|\d{1,9}\.|[a-zA-Z]\.|<(?:\d{1,3}|\.)>)\s++(.*)")
_TERM = re.compile(r"\s*+(?!//)(\S.{0,300}?)(:{2,4}|;;)(?:\s++(.*))?")
_REVISION = re.compile(r"(?:[^\d{]{0,10}([^,]*),|v(\d[^:]*)(?=:|$))?\s*([^:]*)(?::\s*(.*))?")
_ADMONITIONS = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")
_NUMBERINGS = {"arabic": "1", "loweralpha": "a", "lowerroman": "i", "upperalpha": "A", "upperroman": "I"}
_CHECK_BOXES = {"[x] ": CHECKED, "[*] ": CHECKED, "[ ] ": UNCHECKED}
_VERBATIM = ("source", "listing", "literal", "stem", "latexmath", "asciimath")


class Translator:
    def __init__(self, text: str) -> None:
        self.source = Source(RESERVED.sub("", text))
        self._inline = Inline(self.source)
        self._depth = 0

    def html(self) -> str:
        return self._inline.resolved(self._blocks(self.source.lines) + self._notes())

    def _blocks(self, lines: Lines) -> str:
        parts = []
        while lines:
            parts.append(self._block(lines))
        return "".join(parts)

    def _block(self, lines: Lines, markers: tuple[str, ...] = ()) -> str:
        """Translate the next block. `markers` are those of the lists that it stands in."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"its blocks are nested more than {MAX_DEPTH} deep; flatten them")
        options = take_options(lines, self.source)
        is_unshown = options["style"] == "comment" or STRUCK.search(options["role"])
        notes = len(self._inline.notes)
        markup = self._content(lines, options, markers) if lines else ""
        self._depth -= 1
        if is_unshown:
            del self._inline.notes[notes:]
            return ""
        if options["style"] in _ADMONITIONS:
            markup = _labelled(options["style"].capitalize(), markup)
        elif options["style"] in ("quote", "verse") and options.get("2"):
            cited = ", ".join(filter(None, (options["2"], options.get("3"))))
            markup += f"<ul><li>— {self._inline.html(cited)}</li></ul>"
        if "title" not in options:
            return markup
        title = self._inline.html(options["title"])
        self._inline.name(options["id"], options.get("reftext", title))
        if markup.startswith("<table>"):
            return f"<table><caption>{title}</caption>{markup.removeprefix('<table>')}"
        return _labelled(title, markup)

    def _content(self, lines: Lines, options: Options, markers: tuple[str, ...]) -> str:
        line = lines.peek()
        if _DELIMITER.fullmatch(line):
            lines.take()
            return self._delimited(line, lines.take_until("```" if line[0] == "`" else line), options)
        if heading := _heading(lines, allow_underline=self._depth == 1):
            return self._section(*heading, lines, options)
        if line in ("'''", "<<<", "---", "***", "+"):
            lines.take()
            return ""
        if macro := _BLOCK_MACRO.fullmatch(line):
            lines.take()
            if macro[1] == "image":
                return f"<p>{self._inline.html(f'image:picture[{macro[3]}]')}</p>"
            self.source.left_out["embedded object"] += macro[1] != "toc"
            return ""
        if _item(line) and options["style"] not in _VERBATIM:
            return self._list(lines, options, markers)
        text = [lines.take(), *self._wrapped(lines, in_list=bool(markers))]
        if options["style"] in _VERBATIM or line[0].isspace():
            return self._verbatim(text, options)
        label, _, rest = line.partition(": ")
        if label in _ADMONITIONS:
            options["style"], text[0] = label, rest
        return f"<p>{self._prose(text)}</p>"

    def _wrapped(self, lines: Lines, in_list: bool) -> list[str]:
        """Take the rest of a paragraph."""
        taken = []
        while (line := lines.peek()) and not (_DELIMITER.fullmatch(line) or OPTIONS.fullmatch(line)):
            if ANCHOR.fullmatch(line) or (in_list and (line == "+" or _item(line))):
                break
            taken.append(lines.take())
        return taken

    def _prose(self, lines: list[str]) -> str:
        return self._inline.html("\n".join(line for line in lines if not COMMENT.fullmatch(line)))

    def _verbatim(self, lines: list[str], options: Options) -> str:
        text = "\n".join(lines)
        text = self.source.expanded(text) if "attributes" in options.get("subs", "") else text
        return f"<pre>{html.escape(text)}</pre>"

    def _section(self, level: int, text: str, lines: Lines, options: Options) -> str:
        notes, title = self._notes(), self._inline.html(text)
        automatic_id = "_" + re.sub(r"\W+", "_", text.lower()).strip("_")
        self._inline.name(options["id"] or automatic_id, options.get("reftext", title))
        is_title = level == 1 and "doctitle" not in self.source.attributes
        self.source.attributes.setdefault("doctitle", text)
        return f"{notes}<h{level}>{title}</h{level}>{self._header(lines) if is_title else ''}"

    def _header(self, lines: Lines) -> str:
        """Read the author and revision lines, which stand right below the document's title."""
        attributes = self.source.attributes
        stated: list[str] = []
        while lines.peek() and len(stated) < 2 and not _HEADING.fullmatch(lines.peek()):
            if not take_entry(lines, self.source):
                stated.append(lines.take())
        while take_entry(lines, self.source):
            pass
        # A sentence there is a first paragraph that lacks its blank line.
        if stated and stated[0].endswith((".", ":")) and len(stated[0].split()) > 3:
            return f"<p>{self._prose([*stated, *self._wrapped(lines, in_list=False)])}</p>"
        if stated:
            attributes.setdefault("author", stated[0].partition("<")[0].strip())
        if stated[1:] and (revision := _REVISION.fullmatch(self.source.expanded(stated[1]))):
            values = (revision[1] or revision[2], revision[3], revision[4])
            attributes |= {
                k: v for k, v in zip(("revnumber", "revdate", "revremark"), values, strict=True) if v
            }
        fields = {"Author": stated[0] if stated else attributes.get("author")}
        fields |= {"Version": attributes.get("revnumber"), "Date": attributes.get("revdate")}
        fields |= {"Remark": attributes.get("revremark")}
        return "".join(
            f"<p>{name}: {self._inline.html(value)}</p>" for name, value in fields.items() if value
        )

    def _notes(self) -> str:
        """Footnotes end the section that they belong to."""
        notes, self._inline.notes = self._inline.notes, []
        return "".join(notes)

    def _delimited(self, delimiter: str, lines: list[str], options: Options) -> str:
        if options["style"] == "comment":
            return ""
        if delimiter[0] in "|,:!":
            return f"<table>{table_html(delimiter, lines, options, self._cell, self.source.spend)}</table>"
        if options["style"] in _VERBATIM or (delimiter[0] in "-.`" and delimiter != "--"):
            return self._verbatim(lines, options)
        return "\n".join(["<div>", *lines, "</div>"]) if delimiter[0] == "+" else self._blocks(Lines(lines))

    def _cell(self, text: str, style: str) -> str:
        if style == "a":
            return self._blocks(Lines(text.split("\n")))
        markup = html.escape(text) if style == "l" else self._inline.html(text)
        return f"<b>{markup}</b>" if style == "s" else markup

    def _list(self, lines: Lines, options: Options, outer: tuple[str, ...]) -> str:
        first = _item(lines.peek())
        assert first
        marker, written, _ = first
        markers, items = (*outer, marker), []
        while (item := _item(lines.peek())) and item[0] == marker:
            lines.take()
            is_term = marker[0] in ":;"
            if is_term and not item[2]:
                lines.skip_blanks()
            text = [item[2], *self._wrapped(lines, in_list=True)]
            if text[0][:4] in _CHECK_BOXES:
                text[0] = _CHECK_BOXES[text[0][:4]] + text[0][3:]
            markup = f"{self._inline.html(item[1])}: {self._prose(text)}" if is_term else self._prose(text)
            items.append(f"<li>{markup}{self._continuation(lines, markers)}</li>")
        if marker[-1] not in ".>":
            return f"<ul>{''.join(items)}</ul>"
        by_depth = list(_NUMBERINGS.values())[len(marker) - 1] if marker[0] == "." else marker[0]
        kind = _NUMBERINGS.get(options["style"], "1" if marker == "<>" else by_depth)
        number = written.strip("<.>")
        start = options.get("start", str(ord(number.lower()) - ord("a") + 1) if number.isalpha() else number)
        order = " reversed" if "reversed" in options["options"] else ""
        return f'<ol type="{kind}" start="{html.escape(start)}"{order}>{"".join(items)}</ol>'

    def _continuation(self, lines: Lines, markers: tuple[str, ...]) -> str:
        """Translate the blocks and inner lists that belong to an item."""
        parts = []
        while lines:
            is_joined = lines.peek() == "+" or OPTIONS.fullmatch(lines.peek())
            if lines.peek() == "+":
                lines.take()
            lines.skip_blanks()
            item = _item(lines.peek())
            if item[0] in markers if item else not (is_joined or lines.peek() == "+"):
                break
            parts.append(self._block(lines, markers))
        return "".join(parts)


def _item(line: str) -> tuple[str, str, str] | None:
    """Return the kind of a list item's marker, its number or term as written, and its text."""
    if item := _ITEM.fullmatch(line):
        marker = "<>" if item[1][0] == "<" else re.sub(r"\d+", "1", item[1])
        return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", marker)), item[1], item[2]
    term = _TERM.fullmatch(line)
    return (term[2], term[1], term[3] or "") if term else None


def _heading(lines: Lines, allow_underline: bool) -> tuple[int, str] | None:
    """Take a heading, if one is next, and return its level and text."""
    line = lines.peek()
    if marked := _HEADING.fullmatch(line):
        lines.take()
        return len(marked[1]), marked[2].removesuffix(f" {marked[1]}")
    under = lines.peek(1)
    is_rule = len(set(under)) == 1 and under[0] in _UNDERLINES and len(under) > 1
    if allow_underline and is_rule and abs(len(under) - len(line)) <= 1 and line[0].isalnum():
        lines.take()
        return _UNDERLINES.index(lines.take()[0]) + 1, line
    return None


def _labelled(label: str, markup: str) -> str:
    if markup.startswith("<p>"):
        return f"<p>{label.rstrip(':.')}: {markup.removeprefix('<p>')}"
    return f"<p>{label}</p>{markup}"
