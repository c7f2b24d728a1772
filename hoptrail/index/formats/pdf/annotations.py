"""What lies over a page: form fields, typed-in text, comments and strike-outs."""

import ctypes
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pypdfium2.raw as pdfium

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED, tidy
from hoptrail.index.formats.pdf.drawing import Drawing
from hoptrail.index.formats.pdf.layout import Box, Text, usual_size

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_UNREAD = {pdfium.FPDF_ANNOT_STAMP: "stamp", pdfium.FPDF_ANNOT_FILEATTACHMENT: "attachment"}
# These are multiples of the size of the text.
_FARTHEST_ABOVE, _FARTHEST_RIGHT = 2.5, 2.5
_MOST_FIELDS = 1000


class Annotations:
    def __init__(self, page: Any, drawing: Drawing) -> None:
        self.strikes: list[Box] = []
        self.left_out: Counter[str] = Counter()
        self._entries: list[tuple[Box, str, str]] = []
        """The place, the value and the description of each field and each piece of typed-in text."""
        self._form, self._drawing = page.formenv, drawing
        for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, at)
            if not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                self._read(annotation)
            pdfium.FPDFPage_CloseAnnot(annotation)

    def among(self, printed: Iterable[Text]) -> list[Text]:
        """Return the page's words with each value beside its label."""
        words = list(printed)
        if not self._entries:
            return words
        size = usual_size(words) or 10
        before, after = defaultdict(list), defaultdict(list)
        alone: list[Text] = []
        for box, value, description in sorted(self._entries[:_MOST_FIELDS], key=_reading_order):
            label, is_before = _label(box, words, size, is_box=value in (CHECKED, UNCHECKED))
            if label and _is_level(label, box):
                label.role = "label"
                if is_before:
                    before[label].append(replace(label, left=box.left, right=label.left, text=value))
                    label.space = " "
                else:
                    after[label].append(_value(value, max(box.left, label.right), box.right, label))
            elif label and not (description or label.role or self._is_in_column(box, size)):
                label.role = "label"
                after[label].append(_value(value, label.right, label.right + 1, label))
            elif value:
                text = f"{description.rstrip(':')}: {value}" if description else value
                alone.append(Text(box.left, box.top, box.right, box.top + size, text, size, role="value"))
        self.left_out["form field"] += len(self._entries[_MOST_FIELDS:])
        return [w for word in words for w in (*before.get(word, ()), word, *after.get(word, ()))] + alone

    def _is_in_column(self, box: Box, size: float) -> bool:
        """Tell whether another field stands right over or under a field, as in a table."""
        others = (other for other, _, _ in self._entries[:_MOST_FIELDS] if other is not box)
        gaps = (max(o.top - box.bottom, box.top - o.bottom) for o in others if o.shares_column(box))
        return any(abs(gap) < size / 2 for gap in gaps)

    def _read(self, annotation: Any) -> None:
        pdfium.FPDFAnnot_GetRect(annotation, rect := pdfium.FS_RECTF())
        box = self._drawing.placed(rect.left, rect.bottom, rect.right, rect.top)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        contents = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            description = _string(pdfium.FPDFAnnot_GetFormFieldAlternateName, self._form, annotation)
            self._entries.append((box, self._value(annotation), description))
        elif kind == pdfium.FPDF_ANNOT_FREETEXT and contents:
            self._entries.append((box, contents, ""))
        elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            self.strikes += self._marked_lines(annotation) or [box]
        elif kind in _UNREAD:
            self.left_out[_UNREAD[kind]] += 1
        elif contents and kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            self.left_out["comment"] += 1

    def _marked_lines(self, annotation: Any) -> list[Box]:
        lines = []
        for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, quad := pdfium.FS_QUADPOINTSF())
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            lines.append(self._drawing.placed(min(xs), min(ys), max(xs), max(ys)))
        return lines

    def _value(self, widget: Any) -> str:
        field = self._form, widget
        kind = pdfium.FPDFAnnot_GetFormFieldType(*field)
        if kind in _BOXES:
            return CHECKED if pdfium.FPDFAnnot_IsChecked(*field) else UNCHECKED
        value = _string(pdfium.FPDFAnnot_GetFormFieldValue, *field)
        if kind in _CHOICES:
            options = range(pdfium.FPDFAnnot_GetOptionCount(*field))
            chosen = [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(*field, at)]
            return ", ".join(_string(pdfium.FPDFAnnot_GetOptionLabel, *field, at) for at in chosen) or value
        if kind == pdfium.FPDF_FORMFIELD_TEXTFIELD:
            return "" if pdfium.FPDFAnnot_GetFormFieldFlags(*field) & _PASSWORD else value
        # A field that the file's form does not list still shows its value.
        return _string(pdfium.FPDFAnnot_GetStringValue, widget, b"V") if kind < 0 else ""


def _reading_order(entry: tuple[Box, str, str]) -> tuple[int, float]:
    return round(entry[0].middle / 5), entry[0].left


def _is_level(word: Text, box: Box) -> bool:
    return box.top - word.size / 4 < word.middle < box.bottom + word.size / 4


def _label(box: Box, words: Sequence[Text], size: float, is_box: bool) -> tuple[Text | None, bool]:
    """Return the word that a field stands beside, under or over, and whether the field comes before it."""
    level = [word for word in words if _is_level(word, box)]
    left = max((word for word in level if word.centre < box.left), key=lambda word: word.right, default=None)
    right = min((word for word in level if word.centre > box.right), key=lambda word: word.left, default=None)
    # A check box goes with the word after it, unless the one before is nearer and asks nothing.
    if is_box and right:
        gap = right.left - box.right
        is_nearer = not left or left.text.endswith((":", "?")) or gap <= box.left - left.right
        if is_nearer and gap < _FARTHEST_RIGHT * size:
            return right, True
    if left:
        return left, False

    def distance(word: Text) -> int:
        return round(max(box.top - word.bottom, word.top - box.bottom))

    near = [
        word for word in words if word.shares_column(box) and -size < distance(word) < _FARTHEST_ABOVE * size
    ]
    # A label is more often over its field than under it.
    return min(
        near, key=lambda w: (distance(w) + size / 4 * (w.top > box.top), -w.right), default=None
    ), False


def _value(text: str, left: float, right: float, label: Text) -> Text:
    return Text(left, label.top, right, label.bottom, text, label.size, role="value")


def _string(getter: Any, *arguments: Any) -> str:
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return tidy(bytes(buffer).decode("utf-16-le", "replace"))
