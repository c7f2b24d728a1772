"""A corpus's records: Hoptrail's own JSON lines, BEIR's, and the rows of a Parquet file."""

import html
import re
from typing import Any
from urllib.parse import unquote

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from hoptrail.core.files import parse_line
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.file import File

MAX_SENTENCE_LIST_CHARS = 100_000

_ANCHOR = re.compile(r'<a href="([^"<>]*)">([^<>]*)</a>')


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: str | None = None
    text: str | tuple[str, ...]
    id: str | None = Field(None, validation_alias=AliasChoices("id", "_id"))
    url: str | None = Field(None, validation_alias=AliasChoices("url", AliasPath("metadata", "url")))
    text_with_links: str | tuple[str, ...] | None = None
    links: tuple[str, ...] | None = None
    redirects: tuple[str, ...] | None = None

    @classmethod
    def known_keys(cls) -> set[str]:
        return {*cls.model_fields, "_id", "metadata"}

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
        section = Section(without_anchors(self.text), links=links)
        return Document(
            self.id or title, title, (section,), self.url or file.name, self.redirects or (), self.id
        )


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
