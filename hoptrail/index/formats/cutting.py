"""Cutting a section's paragraphs into passages, without parting any from what it refers to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from hoptrail.core.passage import Link
from hoptrail.core.text import split_sentences
from hoptrail.index.documents import FRAGMENT_CHARS, PASSAGE_CHARS, bounded
from hoptrail.index.formats.blocks import Paragraph, dealt

# A paragraph stays with the one that it depends on up to this size. Beyond it, one sentence is repeated.
_JOINED_CHARS = 1500
LONGEST_LEAD_IN = 400
PRONOUN = re.compile(r"(?:It|Its|They|Their|He|His|She|Her)\b")
_DEMONSTRATIVE = re.compile(r"(?:This|These|That|Those)\b")


@dataclass
class Cutter:
    """It remembers the last paragraph that stood alone, from one page to the next."""

    follows_pronouns: bool
    _lead: str = ""
    _previous: str = ""

    def cut(self, paragraphs: Sequence[Paragraph]) -> Iterator[tuple[str, tuple[Link, ...], int | None]]:
        """Yield each passage's text, links and page."""
        for page, group in groupby(paragraphs, key=lambda paragraph: paragraph.page):
            pieces = [piece for paragraph in group for piece in _pieces(paragraph)]
            for pack in self._packs(pieces):
                links = tuple(dict.fromkeys(link for piece in pack for link in piece.links))
                yield "\n\n".join(piece.text for piece in pack), links, page

    def _packs(self, pieces: Sequence[Paragraph]) -> Iterator[list[Paragraph]]:
        is_short = sum(len(piece.text) + 2 for piece in pieces) - 2 <= PASSAGE_CHARS
        pack: list[Paragraph] = []
        size = 0
        for piece in pieces:
            refers_back = self.follows_pronouns and bool(PRONOUN.match(piece.text))
            points_back = self.follows_pronouns and bool(_DEMONSTRATIVE.match(piece.text))
            is_announced = bool(pack) and pack[-1].text.endswith(":")
            depends = refers_back or points_back or piece.attached or is_announced
            fits = depends and size + len(piece.text) <= _JOINED_CHARS
            if size >= FRAGMENT_CHARS and not is_short and not fits:
                yield pack
                pack, size = [], 0
            if not pack and depends:
                pack += self._lead_in(piece)
            pack.append(piece)
            size += len(piece.text) + 2
            self._previous = piece.text
            if not piece.attached and (not refers_back or piece.text.endswith(":")):
                self._lead = piece.text
        if pack:
            yield pack

    def _lead_in(self, piece: Paragraph) -> list[Paragraph]:
        """Find the sentence that names the subject of "It", introduces a list, or is meant by "This"."""
        is_prose = not piece.attached
        text = self._previous if is_prose and _DEMONSTRATIVE.match(piece.text) else self._lead
        spans = split_sentences(text)
        at = 0 if is_prose and PRONOUN.match(piece.text) else -1
        sentence = text[slice(*spans[at])] if spans else ""
        return [Paragraph(sentence)] if 0 < len(sentence) <= LONGEST_LEAD_IN else []


def _pieces(paragraph: Paragraph) -> list[Paragraph]:
    texts = list(bounded(paragraph.text))
    if len(texts) == 1:
        return [paragraph]
    shares = zip(texts, dealt(paragraph.links, texts), strict=True)
    return [replace(paragraph, text=text, links=links) for text, links in shares]
