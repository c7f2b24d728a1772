"""Wikipedia as WikiExtractor writes it, and as the dumps of HotpotQA and BeerQA add sentences to that."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter

from hoptrail.core.errors import InputError
from hoptrail.core.files import parse_line
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.file import File
from hoptrail.index.formats.records import anchors

# A bare tag such as "<T>" may be the article's own text, so only MediaWiki's are known by name.
_MARKUP = re.compile(
    r"""<[a-z]+\s+[\w-]+=["'\w][^<>]*+>|</[a-z]+>|<[a-z]+\s*/>"""
    r"|<(?:br|ref|nowiki|poem|onlyinclude|includeonly|noinclude)>|__[A-Z]{3,}__|BULLET::::-?"
)
_TAGGED = re.compile(r'\s*<doc id="(.*?)" url="(.*?)" title="(.*)">\r?\n((?s:.*))</doc>\s*')
_SECTION_MARK = "Section::::"

Text = str | tuple[str, ...]


class _Extract(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    url: str | None = None
    title: str
    text: str | tuple[str, ...] | tuple[tuple[str, ...], ...]
    text_with_links: tuple[str, ...] | None = None
    offsets: Any = None
    """Only BeerQA's articles have this field, and nothing else tells them from HotpotQA's abstracts."""


_EXTRACT = TypeAdapter(_Extract)


def read_extract(line: bytes, file: File) -> Document:
    return _document(parse_line(line, _EXTRACT), file)


def read_tagged_extract(record: bytes, file: File) -> Document:
    """WikiExtractor's default output, which only looks like XML."""
    if not (found := _TAGGED.fullmatch(record.decode())):
        raise InputError("a <doc> is not closed, or lacks its id, url or title")
    return _document(_Extract(id=found[1], url=found[2], title=found[3], text=found[4]), file)


def _document(extract: _Extract, file: File) -> Document:
    title = html.unescape(extract.title)
    if extract.text_with_links is not None and extract.offsets is None:
        # An abstract is one passage, because supporting facts count its sentences.
        sentences = tuple(sentence for sentence in extract.text if isinstance(sentence, str))
        sections: Iterable[Section] = [Section(sentences, links=_links(extract.text_with_links))]
    else:
        sections = _sections(_paragraphs(extract), title)
    return Document(extract.id or title, title, (*sections,), extract.url or file.name, id=extract.id)


def _paragraphs(extract: _Extract) -> Iterable[Text]:
    """Return an article's paragraphs, with their anchors still in them."""
    if isinstance(extract.text, str):
        return html.unescape(extract.text).split("\n")
    sentences = [sentence for sentence in extract.text if isinstance(sentence, str)]
    if not sentences:
        return (tuple(map(html.unescape, paragraph)) for paragraph in extract.text)
    pairs = zip_longest(sentences, extract.text_with_links or (), fillvalue="")
    # A sentence that is blank in `text` is nothing but markup in `text_with_links`.
    return _cut_at_newlines([linked if linked and plain.strip() else plain for plain, linked in pairs])


def _cut_at_newlines(sentences: Sequence[str]) -> Iterator[Text]:
    """Group BeerQA's one list of sentences, which has a newline wherever a paragraph ends."""
    paragraph: list[str] = []
    for sentence in sentences:
        for place, part in enumerate(html.unescape(sentence).split("\n")):
            if place:
                yield tuple(paragraph)
                paragraph = []
            if _MARKUP.sub("", part).strip():
                paragraph.append(part)
    yield tuple(paragraph)


def _sections(paragraphs: Iterable[Text], title: str) -> Iterator[Section]:
    heading = None
    for marked_up in paragraphs:
        text = _without_markup(marked_up)
        plain = "".join(text).strip()
        if plain.startswith(_SECTION_MARK):
            heading = plain.removeprefix(_SECTION_MARK).removesuffix(".")
        elif plain and plain != title:
            yield Section(text, heading, _links(marked_up))


def _without_markup(text: Text) -> Text:
    """Remove each tag by itself, since an anchor may open in one sentence and close in the next."""
    if isinstance(text, tuple):
        return tuple(_MARKUP.sub(_replacement, sentence) for sentence in text)
    return _MARKUP.sub(_replacement, text)


def _replacement(markup: re.Match[str]) -> str:
    return " " if markup[0].startswith("<br") else ""


def _links(text: Text) -> tuple[Link, ...]:
    return tuple(dict.fromkeys(anchors(text)))
