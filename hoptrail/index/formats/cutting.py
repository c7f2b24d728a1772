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
_LONGEST_LEAD_IN = 400
_PRONOUN = re.compile(r"(?:It|Its|They|Their|He|His|She|Her)\b")


@dataclass
class Cutter:
    """It remembers the last paragraph that stood alone, from one page to the next."""

    follows_pronouns: bool
    _lead: str = ""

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
            refers_back = self.follows_pronouns and bool(_PRONOUN.match(piece.text))
            depends = refers_back or piece.attached or (bool(pack) and pack[-1].text.endswith(":"))
            fits = depends and size + len(piece.text) <= _JOINED_CHARS
            if size >= FRAGMENT_CHARS and not is_short and not fits:
                yield pack
                pack, size = [], 0
            if not pack and depends and (lead_in := self._lead_in(first=refers_back and not piece.attached)):
                pack.append(Paragraph(lead_in))
            pack.append(piece)
            size += len(piece.text) + 2
            if not (refers_back or piece.attached) or (piece.text.endswith(":") and not piece.attached):
                self._lead = piece.text
        if pack:
            yield pack

    def _lead_in(self, first: bool) -> str:
        """A paragraph's first sentence names its subject, and its last introduces a list."""
        spans = split_sentences(self._lead)
        sentence = self._lead[slice(*spans[0 if first else -1])] if spans else ""
        return sentence if len(sentence) <= _LONGEST_LEAD_IN else ""


def _pieces(paragraph: Paragraph) -> list[Paragraph]:
    texts = list(bounded(paragraph.text))
    if len(texts) == 1:
        return [paragraph]
    shares = zip(texts, dealt(paragraph.links, texts), strict=True)
    return [replace(paragraph, text=text, links=links) for text, links in shares]
