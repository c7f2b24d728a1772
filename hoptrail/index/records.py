"""Corpora in JSON lines."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from hoptrail.core.files import read_json_lines, shown
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section

MAX_SENTENCE_LIST_CHARS = 100_000

_ANCHOR = re.compile(r'<a href="([^"<>]*)">([^<>]*)</a>')


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: str | None = None
    text: str | tuple[str, ...]
    id: str | None = Field(None, validation_alias=AliasChoices("id", "_id"))
    url: str | None = None
    text_with_links: str | tuple[str, ...] | None = None
    links: tuple[str, ...] | None = None
    redirects: tuple[str, ...] | None = None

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


def read_records(path: Path) -> Iterator[Document]:
    for record in read_json_lines(path, Record):
        title = record.title or ""
        yield Document(
            key=record.id or title,
            title=title,
            sections=(Section(_without_anchors(record.text), links=_links(record)),),
            source=record.url or shown(path),
            aliases=record.redirects or (),
        )


def _links(record: Record) -> tuple[Link, ...]:
    marked_up = "".join(record.text_with_links or record.text)
    anchored = [Link(html.unescape(unquote(href)), anchor) for href, anchor in _ANCHOR.findall(marked_up)]
    return tuple(dict.fromkeys([*anchored, *(Link(target, "") for target in record.links or ())]))


def _without_anchors(text: str | tuple[str, ...]) -> str | tuple[str, ...]:
    if isinstance(text, str):
        return _ANCHOR.sub(r"\2", text)
    return tuple(_ANCHOR.sub(r"\2", sentence) for sentence in text)
