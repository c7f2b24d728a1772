"""The objects that a page draws: text in its styles, ruling lines, bullets and pictures."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from hoptrail.index.formats.pdf.layout import Box

_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|-medi[^u]|cmbx|cmb10|sfbx|[-.,]bd?$", re.IGNORECASE)
_THICKEST_RULE, _LARGEST_BULLET = 3.0, 7.0
_DEEPEST_FORM = 15


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    angle: int
    bold: bool
    embedded: bool
    invisible: bool
    colour: tuple[int, ...]
    layer: bytes


class Drawing:
    """Its boxes are upright, as a landscape page is often an upright one whose letters are turned."""

    def __init__(self, page: Any) -> None:
        self.styles: dict[int, Style] = {}
        """The style of each text object, by its address."""
        self.layers: defaultdict[bytes, list[Any]] = defaultdict(list)
        """The text objects of each optional layer, and under b"" those of none."""
        self._fonts: dict[int, tuple[bool, bool]] = {}
        self.is_plain = True
        """Nothing on the page could hide a word."""
        others = self._read_text(page)
        angles = Counter(style.angle for style in self.styles.values() if style.angle % 90 == 0)
        self.angle = max(angles, key=angles.__getitem__, default=-page.get_rotation() % 360)
        turn = PdfMatrix().rotate(self.angle).scale(1, -1)
        left, top, right, bottom = turn.on_rect(*page.get_bbox())
        self.upright = turn.translate(-left, -top)
        self.box = Box(0, 0, right - left, bottom - top)
        self.pictures: list[Box] = []
        self.bullets: list[Box] = []
        self._strokes: list[Box] = []
        self.shapes = len(others)
        for item, kind, outer in others:
            self._read_shape(item, kind, outer.multiply(self.upright))
        self.horizontals = _joined([s for s in self._strokes if s.width > s.height])
        self.verticals = [*map(_flipped, _joined([_flipped(s) for s in self._strokes if s.width < s.height]))]

    def placed(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Return the upright box of a rectangle in the file's coordinates."""
        x1, y1 = self.upright.on_point(left, bottom)
        x2, y2 = self.upright.on_point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def _read_text(self, page: Any) -> list[tuple[Any, int, Any]]:
        """Note the styles of the text objects, and return the other objects."""
        others = []
        items = (pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
        for item, kind, outer, layer in _flattened(items, PdfMatrix(), b"", 0):
            if kind != pdfium.FPDF_PAGEOBJ_TEXT:
                others.append((item, kind, outer))
                continue
            style = self.styles[address(item)] = self._style(item, outer, layer)
            self.layers[layer].append(item)
            self.is_plain &= not layer and style.colour[3] == 255 and min(style.colour[:3]) < 200
        return others

    def _style(self, item: Any, outer: Any, layer: bytes) -> Style:
        size, matrix = ctypes.c_float(), _matrix(item).multiply(outer)
        pdfium.FPDFTextObj_GetFontSize(item, size)
        font, mode = pdfium.FPDFTextObj_GetFont(item), pdfium.FPDFTextObj_GetTextRenderMode(item)
        if address(font) not in self._fonts:
            pdfium.FPDFFont_GetBaseFontName(font, name := ctypes.create_string_buffer(256), len(name))
            self._fonts[address(font)] = (
                bool(_BOLD.search(name.value)),
                pdfium.FPDFFont_GetIsEmbedded(font) == 1,
            )
        bold, embedded = self._fonts[address(font)]
        # This is the height across the baseline, which a slant does not change.
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        degrees = math.degrees(math.atan2(matrix.b * size.value, matrix.a * size.value))
        return Style(
            size=round(abs(size.value) * scale, 1),
            angle=round(degrees / 15) * 15 % 360,
            bold=bold or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE,
            embedded=embedded,
            invisible=mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
            colour=_colour(pdfium.FPDFPageObj_GetFillColor, item),
            layer=layer,
        )

    def _read_shape(self, item: Any, kind: int, outer: Any) -> None:
        edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(item, *edges)
        box = Box(*outer.on_rect(*(edge.value for edge in edges)))
        if kind != pdfium.FPDF_PAGEOBJ_PATH:
            self.is_plain = False
            self.pictures += [box] * (kind == pdfium.FPDF_PAGEOBJ_IMAGE)
            return
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(item, filled, stroked)
        self.is_plain &= not filled or min(box.width, box.height) <= _THICKEST_RULE
        colour = _colour(
            pdfium.FPDFPageObj_GetStrokeColor if stroked else pdfium.FPDFPageObj_GetFillColor, item
        )
        if not (filled or stroked) or not colour[3] or min(colour[:3]) == 255:
            return
        if 2 < box.width < _LARGEST_BULLET and abs(box.width - box.height) < 0.3:
            self.bullets.append(box)
            return
        for outline in _outlines(item, _matrix(item).multiply(outer)):
            sides = [_spanned(ends) for ends in pairwise(outline)] if stroked else [_spanned(outline)]
            thickest = 1 if stroked else _THICKEST_RULE
            self._strokes += [s for s in sides if min(s.width, s.height) <= thickest < max(s.width, s.height)]


def address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def _flattened(
    items: Iterator[Any], outer: Any, layer: bytes, depth: int
) -> Iterator[tuple[Any, int, Any, bytes]]:
    """Yield each object with its type, the matrix of the forms around it, and its layer."""
    for item in items:
        kind, own_layer = pdfium.FPDFPageObj_GetType(item), layer + _layer(item)
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield item, kind, outer, own_layer
        elif depth < _DEEPEST_FORM:
            count = pdfium.FPDFFormObj_CountObjects(item)
            inner = iter([pdfium.FPDFFormObj_GetObject(item, at) for at in range(count)])
            # A form may be a layer of its own, of which PDFium says nothing.
            yield from _flattened(inner, _matrix(item).multiply(outer), own_layer + b"/form", depth + 1)


def _layer(item: Any) -> bytes:
    for at in range(pdfium.FPDFPageObj_CountMarks(item)):
        mark, name, length = pdfium.FPDFPageObj_GetMark(item, at), (ctypes.c_ushort * 128)(), ctypes.c_ulong()
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        if name[:3] == [*b"OC\0"]:
            pdfium.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, ctypes.sizeof(name), length)
            return bytes(name)
    return b""


def _matrix(item: Any) -> Any:
    pdfium.FPDFPageObj_GetMatrix(item, matrix := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _colour(getter: Any, item: Any) -> tuple[int, ...]:
    channels = [ctypes.c_uint() for _ in range(4)]
    return tuple(channel.value for channel in channels) if getter(item, *channels) else (0, 0, 0, 255)


def _outlines(path: Any, matrix: Any) -> list[list[tuple[float, float]]]:
    """Return the corners of each run of straight lines in a path."""
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for at in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [outline for outline in outlines if len(outline) > 1]


def _spanned(points: Sequence[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _flipped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _joined(strokes: Sequence[Box]) -> list[Box]:
    """Join the level strokes that make one rule, and return the rules from the top down."""
    rules: list[Box] = []
    for _, level in groupby(sorted(strokes, key=lambda s: s.middle), key=lambda s: round(s.middle)):
        rule = None
        for stroke in sorted(level, key=lambda s: s.left):
            if rule and stroke.left - rule.right < _THICKEST_RULE:
                rule.right = max(rule.right, stroke.right)
            else:
                rules.append(rule := Box(stroke.left, stroke.middle, stroke.right, stroke.middle))
    return rules
