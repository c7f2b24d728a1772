"""Documents, and how they are cut into passages."""

import hashlib
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from hoptrail.core.passage import Link, Passage, Span, TableRow
from hoptrail.core.text import WORD, split_sentences, trimmed

# A paragraph up to this size is kept whole, as its author and any benchmark's labels have it.
WHOLE_PARAGRAPH_CHARS = 4000
# Longer ones are cut to about this size, and a text up to this size is not cut at all.
PASSAGE_CHARS = 1000
# A heading or a list item says too little alone, and is joined to what follows it.
FRAGMENT_CHARS = 200

_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True, slots=True)
class Section:
    """Running text, or a tuple of sentences that is one passage and is never split again."""

    text: str | tuple[str, ...]
    heading: str | None = None
    links: tuple[Link, ...] = ()
    page: int | None = None
    subject: str | None = None
    row: TableRow | None = None
    whole: bool = False
    """Whether the text has been cut to size already."""


@dataclass(frozen=True, slots=True)
class Redirect:
    """Another name for the document whose title is `target`."""

    name: str
    target: str


@dataclass(frozen=True, slots=True)
class Document:
    """`key` tells documents apart, and stays the same when one is edited or its folder is moved."""

    key: str
    title: str
    sections: tuple[Section, ...]
    source: str | None = None
    aliases: tuple[str, ...] = ()
    id: str | None = None
    context: tuple[str, ...] = ()
    date: str | None = None
    left_out: tuple[tuple[str, int], ...] = ()
    """Each kind of thing that was not read, such as "chart", and how many there are."""

    @classmethod
    def of(cls, title: str, text: str | Sequence[str]) -> "Document":
        return cls(title, title, (Section(text if isinstance(text, str) else tuple(text)),))

    @property
    def size(self) -> int:
        texts = (section.text for section in self.sections)
        return sum(len(text) if isinstance(text, str) else sum(map(len, text)) for text in texts)

    def passages(self) -> Iterator[Passage]:
        for section in self.sections:
            place = [self.key, section.heading] if section.heading else [self.key]
            for text, sentences in _cut(section):
                if WORD.search(text):
                    yield Passage(
                        id=_id(*place, text),
                        title=self.title,
                        text=text,
                        sentences=sentences,
                        source=self.source,
                        section=section.heading,
                        page=section.page,
                        aliases=(*self.aliases, section.subject) if section.subject else self.aliases,
                        links=tuple(link for link in section.links if link.anchor in text),
                        context=self.context,
                        date=self.date,
                        subject=section.subject,
                        row=section.row and replace(section.row, table=_id(self.key, section.row.table)),
                    )


def _id(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


def _cut(section: Section) -> Iterator[tuple[str, tuple[Span, ...]]]:
    if isinstance(section.text, tuple):
        yield _joined(section.text)
        return
    text = section.text.strip()
    for piece in [text] if section.whole or len(text) <= PASSAGE_CHARS else _paragraphs(text):
        yield piece, split_sentences(piece)


def _joined(sentences: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """Blank sentences keep their place, because benchmarks cite sentences by number."""
    text, spans = "", []
    for sentence in sentences:
        if text and sentence and not (text[-1].isspace() or sentence[0].isspace()):
            text += " "
        text += sentence
        spans.append(trimmed(text, len(text) - len(sentence), len(text)))
    return text, tuple(spans)


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in _packed(map(str.strip, _BLANK_LINE.split(text)), "\n\n", FRAGMENT_CHARS):
        yield from bounded(paragraph)


def bounded(paragraph: str) -> Iterator[str]:
    """Cut a paragraph at its sentences, if it is too long to be kept whole."""
    if len(paragraph) <= WHOLE_PARAGRAPH_CHARS:
        yield paragraph
    else:
        yield from _packed(_bounded_sentences(paragraph), " ", PASSAGE_CHARS)


def _bounded_sentences(paragraph: str) -> Iterator[str]:
    for start, end in split_sentences(paragraph):
        sentence = paragraph[start:end]
        yield from [sentence] if len(sentence) <= PASSAGE_CHARS else textwrap.wrap(sentence, PASSAGE_CHARS)


def _packed(pieces: Iterable[str], separator: str, at_least: int) -> Iterator[str]:
    pack = ""
    for piece in pieces:
        pack = f"{pack}{separator}{piece}" if pack else piece
        if len(pack) >= at_least:
            yield pack
            pack = ""
    if pack:
        yield pack
