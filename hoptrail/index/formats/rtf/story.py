"""The paragraphs and tables of one story: the body, a note, a page header or a text box."""

from collections import Counter
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement

from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.office.equations import linear
from hoptrail.index.formats.office.fields import field_result, is_contents
from hoptrail.index.formats.office.grids import Item, text_lines
from hoptrail.index.formats.office.lines import (
    HIDDEN,
    LEAST_LIFT,
    PAGE_NUMBER,
    STRUCK,
    Run,
    Script,
    lines,
    note,
)
from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.office.symbols import bullet, is_symbol_font
from hoptrail.index.formats.rtf.groups import Group, Word
from hoptrail.index.formats.rtf.header import Format, Header
from hoptrail.index.formats.rtf.tables import ROW_WORDS, Nest, RowLayout

_CHARACTER_WORDS = {"b", "f", "fs", "v", "strike", "striked", "deleted", "mvf", "up"}
_PARAGRAPH_WORDS = {"s", "outlinelevel", "intbl", "itap"}
_SCRIPTS = {"super": Script.RAISED, "sub": Script.LOWERED, "nosupersub": Script.NONE}
_CHARACTERS = {
    "tab": "\t", "line": "\n", "page": "\n", "column": "\n", "~": " ", "_": "-", "emdash": "—", "endash": "–",
    "emspace": " ", "enspace": " ", "qmspace": " ", "bullet": "•", "lquote": "‘", "rquote": "’",
    "ldblquote": "“", "rdblquote": "”", "chpgn": PAGE_NUMBER,
}  # fmt: skip
_UNSHOWN = {
    "fonttbl", "colortbl", "stylesheet", "info", "nonshppict", "nonesttables", "xe", "tc", "tcn", "pn",
    "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "listtable", "listoverridetable", "NeXTGraphic",
}  # fmt: skip
_REPORTED = {"pict": "picture", "shppict": "picture", "object": "embedded object", "annotation": "comment"}
# Those of first and left-hand pages are shown only under a setting.
_MARGINS = {
    f"{margin}{pages}": setting
    for margin in ("header", "footer")
    for pages, setting in {"": "", "r": "", "f": "titlepg", "l": "facingp"}.items()
}
_NOTE_STYLES = {
    "alc": "lowerLetter",
    "auc": "upperLetter",
    "rlc": "lowerRoman",
    "ruc": "upperRoman",
    "chi": "chicago",
}
_UNSET = 25
"""The result of a form field that still has its default."""


@dataclass(slots=True)
class Shared:
    """What the stories of one document have in common."""

    header: Header
    margins: list[Item] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)


class Story:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._header = shared, shared.header
        self._nest, self._layout = Nest(shared.header.shades), RowLayout()
        self._runs: list[Run] = []
        self._asides: list[Item] = []
        self._label: str | None = None

    def read(self, group: Group, state: Format) -> list[Item]:
        self._end_paragraph(self._walk(group, state))
        return self._nest.at(0)

    def _walk(self, group: Group, inherited: Format) -> Format:
        state = dict(inherited)
        for item in group.items:
            if isinstance(item, Word):
                self._word(item, state)
            elif isinstance(item, Group):
                self._group(item, state)
            else:
                self._add(self._header.text(item, state), state)
        return state

    def _word(self, word: Word, state: Format) -> None:
        name = word.name
        if name in _CHARACTER_WORDS or name in _PARAGRAPH_WORDS:
            state[name] = word.number
        elif name in _SCRIPTS:
            state["script"] = (_SCRIPTS[name] if word.number else Script.NONE).value
        elif name in ("plain", "pard"):
            for reset in _PARAGRAPH_WORDS if name == "pard" else (*_CHARACTER_WORDS, "script"):
                state.pop(reset, None)
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name], state)
        elif name in ("par", "sect") and not _is_deleted(state):
            self._end_paragraph(state)
        elif name in ROW_WORDS:
            self._layout.take(word)
        elif name in ("cell", "nestcell"):
            depth = 1 if name == "cell" else max(state.get("itap", 0), 2)
            self._end_paragraph(state | {"itap": depth})
            self._nest.end_cell()
        elif name in ("row", "nestrow"):
            self._nest.end_row(self._layout)

    def _group(self, group: Group, state: Format) -> None:
        name, is_seen = group.name, not (state.get("v") or _is_deleted(state))
        if name in _REPORTED:
            self._asides += [LeftOut(_REPORTED[name])] * is_seen
        elif name in ("listtext", "pntext"):
            self._label = self._list_label(group, state)
        elif name == "field":
            self._field(group, state)
        elif name == "footnote":
            self._note(group, state)
        elif name == "mmath":
            self._add(linear(self._equation(group, Element("oMathPara"))), state)
        elif name in ("shp", "shpgrp", "do"):
            for shape in group.find("shptxt", "dptxbxtext", "pict", "shprslt") if is_seen else ():
                if shape.name == "pict":
                    self._asides.append(LeftOut("picture"))
                elif shape.name != "shprslt":  # the same shape again, for older readers
                    self._asides += Story(self._shared).read(shape, {})
        elif name in _MARGINS:
            if not _MARGINS[name] or _MARGINS[name] in self._header.settings:
                self._shared.margins += Story(self._shared).read(group, {})
        elif name == "nesttableprops":
            outer, self._layout = self._layout, RowLayout()
            self._walk(group, state)
            self._layout = outer
        elif name == "upr":  # the same text twice, of which the second is in Unicode
            self._walk(next(group.find("ud"), group), state)
        elif not (group.optional or name in _UNSHOWN):
            self._walk(group, state)

    def _add(self, text: str, state: Format) -> None:
        if not _is_deleted(state):
            script = Script(state.get("script", Script.NONE.value))
            if script is Script.NONE and state.get("up", 0) >= LEAST_LIFT:
                script = Script.LIFTED
            self._runs.append(
                Run(text, script, bool(state.get("b")), state.get("fs", 24), unseen=_unseen(state))
            )

    def _end_paragraph(self, state: Format) -> None:
        content = self._nest.at(state.get("itap") or state.get("intbl", 0))
        content += [*lines(self._runs, self._label, *self._header.role_and_level(state)), *self._asides]
        self._runs, self._asides, self._label = [], [], None

    def _list_label(self, group: Group, state: Format) -> str:
        """Return the number that the file saved with a list item. A bullet gives a check box or nothing."""
        font, text = self._header.font(state | group.words()), self._header.plain_text(group).strip()
        is_bullet = is_symbol_font(font) or text == "o" or not any(map(str.isalnum, text))
        return bullet(text, font) if is_bullet else text

    def _field(self, group: Group, state: Format) -> None:
        instruction = next(group.find("fldinst"), Group())
        code = self._header.plain_text(instruction)
        if is_contents(code):
            return
        if chosen := "".join(map(self._form_value, group.find("formfield"))):
            self._add(chosen, state)
            return
        if code.split()[:1] == ["FORMCHECKBOX"]:  # saved without its state
            self._asides.append(LeftOut("form field"))
        runs, start = self._runs, len(self._runs)
        for result in group.find("fldrslt"):
            self._walk(result, state)
        if not (_unseen(state) or _is_deleted(state)):
            runs[start:] = field_result(code, runs[start:])

    def _form_value(self, form: Group) -> str:
        """Return the state of a check box or a drop-down list, which is not in its field's result."""
        words = {name: number for part in (form, *form.groups()) for name, number in part.words().items()}
        result = words.get("ffdefres", 0) if words.get("ffres", _UNSET) == _UNSET else words["ffres"]
        if words.get("fftype") == 1:
            return " ☒ " if result else " ☐ "
        return dict(enumerate(map(self._header.plain_text, form.find("ffl")))).get(result, "")

    def _note(self, group: Group, state: Format) -> None:
        if _is_deleted(state):
            return
        content = text_lines(Story(self._shared).read(group, {}))
        if not _is_numbered(group) and self._runs and self._runs[-1].script is Script.RAISED:
            mark = self._runs.pop().text.strip()
        else:
            kind, settings = "aftn" if "ftnalt" in group.words() else "ftn", self._header.settings
            style = next((style for key, style in _NOTE_STYLES.items() if f"{kind}n{key}" in settings), "")
            mark = numeral(settings.get(f"{kind}start", 1) + self._shared.notes[kind], style)
            self._shared.notes[kind] += 1
        if not _unseen(state):
            self._runs.append(Run(mark, Script.NOTE_MARK))
            self._asides.append(note(mark, content))

    def _equation(self, group: Group, parent: Element) -> Element:
        """Rebuild an equation's XML. RTF names each of its elements with an "m" in front."""
        for item in group.items:
            if isinstance(item, bytes | str):
                SubElement(parent, "t").text = self._header.text(item, {})
            elif isinstance(item, Group) and item.name.startswith("m") and item.name != "mmathPict":
                child = self._equation(item, SubElement(parent, item.name[1:]))
                if parent.tag.endswith("Pr"):  # a property, whose text is its value
                    child.set("val", linear(child).strip())
                    child[:] = []
            elif isinstance(item, Group) and not item.optional and item.name != "mmathPict":
                self._equation(item, parent)
        return parent


def _is_numbered(footnote: Group) -> bool:
    return "chftn" in footnote.words() or any(map(_is_numbered, footnote.groups()))


def _is_deleted(state: Format) -> bool:
    return bool(state.get("deleted") or state.get("mvf"))


def _unseen(state: Format) -> str:
    return HIDDEN if state.get("v") else STRUCK if state.get("strike") or state.get("striked") else ""
