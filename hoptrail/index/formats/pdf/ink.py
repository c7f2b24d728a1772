"""Which words a reader sees, found by drawing the page with its text and without.

That one test covers white on white, text under a box or a picture, clipped text and hidden layers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from hoptrail.index.formats.pdf.drawing import Drawing
from hoptrail.index.formats.pdf.layout import Box

_LONGEST_SIDE_PIXELS, _MOST_LAYERS = 2000, 8
# These are levels of grey, of 255.
_FAINTEST_INK, _LIGHTEST_SHADE = 4, 245


class Ink:
    def __init__(self, page: Any, drawing: Drawing) -> None:
        self._page, self._drawing = page, drawing
        self._scale = min(1, _LONGEST_SIDE_PIXELS / max(drawing.box.width, drawing.box.height))
        self._marks: dict[bytes, NDArray[np.bool_]] = {}
        whole = self._paper = self._picture([])
        layers = [*drawing.layers.items()]
        groups = [[layer] for layer in layers] if len(layers) <= _MOST_LAYERS else [layers]
        for group in groups:
            without = self._picture([item for _, items in group for item in items])
            marks = np.abs(whole - without) >= _FAINTEST_INK
            self._marks |= {name: marks for name, _ in group}
            self._paper = np.where(marks, without, self._paper)

    def shows(self, word: Box, layer: bytes) -> bool:
        # The edges are spared, as the ink of a neighbour may reach them.
        inset = min(1.0, word.width / 4)
        left, top, right, bottom = (
            max(0, int(edge * self._scale))
            for edge in (word.left + inset, word.top, word.right - inset, word.bottom)
        )
        return bool(self._marks[layer][top : bottom + 1, left : right + 1].any())

    def is_shaded(self, word: Box) -> bool:
        height, width = self._paper.shape
        row, column = int(word.middle * self._scale), int(word.centre * self._scale)
        return bool(self._paper[min(row, height - 1), min(column, width - 1)] < _LIGHTEST_SHADE)

    def _picture(self, without: Sequence[Any]) -> NDArray[np.int16]:
        for item in without:
            pdfium.FPDFPageObj_SetIsActive(item, False)
        rotation = (self._drawing.angle - self._page.get_rotation()) % 360
        bitmap = self._page.render(
            self._scale, rotation, grayscale=True, draw_annots=False, may_draw_forms=False
        )
        for item in without:
            pdfium.FPDFPageObj_SetIsActive(item, True)
        return np.array(bitmap.to_numpy(), np.int16).reshape(bitmap.height, bitmap.width)
