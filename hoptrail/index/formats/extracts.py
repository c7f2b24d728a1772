"""Wikipedia as WikiExtractor writes it, and as the dumps of HotpotQA and BeerQA add sentences to that."""

import html
import re
from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict, TypeAdapter

from hoptrail.core.errors import InputError
from hoptrail.core.files import parse_line
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.file import File
from hoptrail.index.formats.records import anchors, without_anchors

_ESCAPED_ANCHOR = re.compile(r'&lt;a href="([^"]*)"&gt;(.*?)&lt;/a&gt;')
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


_EXTRACT = TypeAdapter(_Extract)


def read_extract(line: bytes, file: File) -> Document:
    return _document(parse_line(line, _EXTRACT), file)


def read_tagged_extract(record: bytes, file: File) -> Document:
    """WikiExtractor's default output, which only looks like XML."""
    if not (found := _TAGGED.fullmatch(record.decode())):
        raise InputError("a <doc> is not closed, or lacks its id, url or title")
    return _document(_Extract(id=found[1], url=found[2], title=found[3], text=found[4]), file)


def _document(extract: _Extract, file: File) -> Document:
    title, text = html.unescape(extract.title), extract.text
    if extract.text_with_links is not None:
        # An abstract is one passage, because supporting facts count its sentences.
        sentences = tuple(sentence for sentence in text if isinstance(sentence, str))
        sections: Iterable[Section] = [Section(sentences, links=_distinct(anchors(extract.text_with_links)))]
    else:
        sections = _sections(_paragraphs(text), title)
    return Document(extract.id or title, title, (*sections,), extract.url or file.name, id=extract.id)


def _paragraphs(text: str | tuple[Text, ...]) -> list[Text]:
    if isinstance(text, str):
        return list(html.unescape(_ESCAPED_ANCHOR.sub(r'<a href="\1">\2</a>', text)).split("\n"))
    if not all(isinstance(sentence, str) for sentence in text):
        return list(text)
    # BeerQA has one list of sentences, with a newline wherever a paragraph ends.
    paragraphs: list[list[str]] = [[]]
    for sentence in map(str, text):
        for place, part in enumerate(sentence.split("\n")):
            paragraphs += [[]] if place else []
            paragraphs[-1] += [part] if part.strip() else []
    return [tuple(paragraph) for paragraph in paragraphs]


def _sections(paragraphs: Iterable[Text], title: str) -> Iterable[Section]:
    heading = None
    for marked_up in paragraphs:
        text = without_anchors(marked_up)
        plain = "".join(text).strip()
        if plain.startswith(_SECTION_MARK):
            heading = plain.removeprefix(_SECTION_MARK).removesuffix(".")
        elif plain and html.unescape(plain) != title:
            yield Section(text, heading, _distinct(anchors(marked_up)))


def _distinct(links: list[Link]) -> tuple[Link, ...]:
    return tuple(dict.fromkeys(links))
