"""The numbers that a browser puts before the items of a list."""

from dataclasses import dataclass
from typing import Self

from selectolax.lexbor import LexborNode

from hoptrail.index.formats.office.numerals import SAMPLE_STYLES, numeral


@dataclass
class Numbering:
    style: str | None
    """As in `<ol type>`, or None for bullets."""
    number: int = 1
    step: int = 1

    @classmethod
    def of(cls, node: LexborNode) -> Self:
        if node.tag != "ol":
            return cls(None)
        attributes = node.attributes
        is_reversed = "reversed" in attributes
        first = sum(child.tag == "li" for child in node.iter()) if is_reversed else 1
        return cls(
            attributes.get("type") or "1", _number(attributes.get("start"), first), -1 if is_reversed else 1
        )

    def next(self, value: str | None) -> str:
        """Return the next item's label. It ends in a bracket, since a full stop would end a sentence."""
        if self.style is None:
            return ""
        number = _number(value, self.number)
        self.number = number + self.step
        return f"{numeral(number, SAMPLE_STYLES.get(self.style, 'decimal'))}) "


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
