"""A corpus's records: Hoptrail's own JSON lines, BEIR's, and the rows of a Parquet file."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from hoptrail.core.files import parse_line
from hoptrail.core.passage import Link
from hoptrail.index.documents import WHOLE_PARAGRAPH_CHARS, Document, Section
from hoptrail.index.formats.blocks import Heading, Paragraph
from hoptrail.index.formats.file import File
from hoptrail.index.formats.objects import value_blocks

MAX_SENTENCE_LIST_CHARS = 100_000

_LONGEST_HEADING, _LONGEST_LIST = 200, 16
_ANCHOR = re.compile(r'<a href="([^"<>]*)">([^<>]*)</a>')


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow")

    title: str | None = None
    text: str | tuple[str, ...]
    id: str | None = Field(None, validation_alias=AliasChoices("id", "_id"))
    url: str | None = None
    metadata: Any = None
    text_with_links: str | tuple[str, ...] | None = None
    links: tuple[str, ...] | None = None
    redirects: tuple[str, ...] | None = None

    @classmethod
    def known_keys(cls) -> set[str]:
        return {*cls.model_fields, "_id"}

    @field_validator("text", mode="before")
    @classmethod
    def _is_text_or_sentences(cls, text: Any) -> Any:
        if isinstance(text, str):
            return text
        if not isinstance(text, list) or not all(isinstance(sentence, str) for sentence in text):
            raise ValueError("must be a string or a list of sentences")
        if sum(map(len, text)) > MAX_SENTENCE_LIST_CHARS:
            raise ValueError(
                f"a list of sentences is one passage of at most {MAX_SENTENCE_LIST_CHARS:,} characters; "
                "give a longer text as a string"
            )
        return tuple(text)

    def document(self, file: File) -> Document:
        title, listed = self.title or "", (Link(target, "") for target in self.links or ())
        links = tuple(dict.fromkeys([*anchors(self.text_with_links or self.text), *listed]))
        others = dict(self.model_extra or {})
        metadata = dict(self.metadata) if isinstance(self.metadata, dict) else {"metadata": self.metadata}
        url = self.url or metadata.pop("url", None)
        sections: tuple[Section, ...] = (Section(without_anchors(self.text), links=links),)
        if others or any(metadata.values()):
            sections = _with_fields(sections[0], metadata | others)
        source = url if url and isinstance(url, str) else file.name
        return Document(self.id or title, title, sections, source, self.redirects or (), self.id)


_RECORD = TypeAdapter(Record)


def read_record(line: bytes, file: File) -> Document:
    return parse_line(line, _RECORD).document(file)


def anchors(text: str | tuple[str, ...]) -> list[Link]:
    found = _ANCHOR.findall(text if isinstance(text, str) else "".join(text))
    return [Link(html.unescape(unquote(href)), anchor) for href, anchor in found]


def without_anchors(text: str | tuple[str, ...]) -> str | tuple[str, ...]:
    if isinstance(text, str):
        return _ANCHOR.sub(r"\2", text)
    return tuple(_ANCHOR.sub(r"\2", sentence) for sentence in text)


def _with_fields(section: Section, others: dict[str, Any]) -> tuple[Section, ...]:
    """Add a record's other fields: after a short text, and else as a heading or as passages of their own."""
    stated = {key: value for key, value in others.items() if key != "_id" and not _is_array(value)}
    text = "\n\n".join(_field_lines(stated))
    if not text:
        return (section,)
    if isinstance(section.text, str) and len(section.text) + len(text) <= WHOLE_PARAGRAPH_CHARS / 2:
        return (replace(section, text=f"{section.text.strip()}\n\n{text}", whole=True),)
    return (replace(section, heading=text),) if len(text) <= _LONGEST_HEADING else (section, Section(text))


def _field_lines(fields: dict[str, Any]) -> Iterator[str]:
    """Write fields as lines, each after the keys that lead to it."""
    path = ""
    for block in value_blocks(fields):
        if isinstance(block, Heading):
            path = block.text
        elif isinstance(block, Paragraph):
            yield f"{path} > {block.text}" if path else block.text


def _is_array(value: Any) -> bool:
    """Say whether a value is an embedding, offsets or the like, which state nothing to a reader."""
    while isinstance(value, list) and value and isinstance(value[0], list):
        value = [number for inner in value if isinstance(inner, list) for number in inner]
    return isinstance(value, list) and len(value) > _LONGEST_LIST and isinstance(value[0], int | float)
