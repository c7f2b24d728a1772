"""Synthetic Wikipedia dumps, in the archive layouts of HotpotQA's abstracts and of BeerQA's articles."""

import bz2
import html
import io
import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from urllib.parse import quote

from synthetic import ENDINGS, SLOT, records_in, templates

from hoptrail.core.names import name_spans
from hoptrail.core.tasks import TaskMap
from hoptrail.core.text import split_sentences

# A real abstract is about two sentences long.
_ABSTRACT_SENTENCES = 2
_ABSTRACTS_PER_SHARD, _ARTICLES_PER_SHARD, _SHARDS_PER_FOLDER = 340, 30, 100
_TOKEN = re.compile(r"<[^>]+>|\w+|[^\w\s]")

Page = tuple[str, Sequence[str]]
"""A title and its sentences, each with the white space before it."""


@dataclass(frozen=True)
class Shard:
    layout: Callable[[Page], dict[str, Any]]
    pages: Sequence[tuple[str, Page]]
    """Each with its id."""
    endings: Sequence[str]

    def copies(self) -> list[bytes]:
        records = (
            {"id": id, "url": f"https://example.org/wiki?curid={id}"} | self.layout(page)
            for id, page in self.pages
        )
        lines = "".join(json.dumps(record) + "\n" for record in records)
        return [bz2.compress(lines.replace(SLOT, ending).encode()) for ending in self.endings]


def hotpotqa_shards(data: Path, count: int) -> Iterator[Shard]:
    """Yield the dev paragraphs, and copies of the haystack's openings up to `count` abstracts."""
    dev = [(r.title or "", r.text) for r in records_in(data / "hotpotqa" / "dev-corpus.jsonl.gz")]
    haystack = templates(records_in(*sorted((data / "haystack").iterdir())))
    openings = [(title, _sentences(text)[:_ABSTRACT_SENTENCES]) for title, text in haystack]
    yield from _shards(_abstract, dev, openings, count, _ABSTRACTS_PER_SHARD)


def beerqa_shards(data: Path, count: int) -> Iterator[Shard]:
    """Yield the dev paragraphs joined by title, and copies of whole articles up to `count` articles."""
    paragraphs = defaultdict(list)
    for record in records_in(data / "mixed-hops" / "dev-corpus.jsonl.gz"):
        paragraphs[record.title or ""].append("".join(record.text))
    dev = [(title, _sentences("\n\n".join(texts))) for title, texts in paragraphs.items()]
    whole = templates(records_in(data / "samples" / "long-articles.jsonl.gz"))
    articles = [(title, _sentences(text)) for title, text in whole]
    yield from _shards(_article, dev, articles, count, _ARTICLES_PER_SHARD)


def write_archive(path: Path, shards: Iterable[Shard], run: TaskMap) -> None:
    names = product(map("".join, product(ascii_uppercase, repeat=2)), range(_SHARDS_PER_FOLDER))
    with tarfile.open(path, "w:bz2") as archive:
        for copies in run(Shard.copies, shards):
            for packed in copies:
                folder, number = next(names)
                member = tarfile.TarInfo(
                    f"{path.name.removesuffix('.tar.bz2')}/{folder}/wiki_{number:02}.bz2"
                )
                member.size = len(packed)
                archive.addfile(member, io.BytesIO(packed))


def _shards(
    layout: Callable[[Page], dict[str, Any]],
    dev: Sequence[Page],
    copied: Sequence[Page],
    count: int,
    size: int,
) -> Iterator[Shard]:
    endings = ENDINGS[: max(1, round((count - len(dev)) / len(copied)))]
    for pages, first_id, slot, used in (dev, 0, "", [""]), (copied, len(dev), SLOT, endings):
        numbered = [(f"{number}{slot}", page) for number, page in enumerate(pages, first_id)]
        for start in range(0, len(numbered), size):
            yield Shard(layout, numbered[start : start + size], used)


def _abstract(page: Page) -> dict[str, Any]:
    return {"title": page[0]} | _text_fields(page[1], "charoffset")


def _article(page: Page) -> dict[str, Any]:
    title, (first, *others) = html.escape(page[0]), page[1]
    return {"title": title} | _text_fields([title, f"\n\n{first}", *others], "offsets")


def _text_fields(sentences: Sequence[str], offsets: str) -> dict[str, Any]:
    linked = list(map(_with_links, sentences))
    return {
        "text": sentences,
        offsets: _token_offsets(sentences),
        "text_with_links": linked,
        f"{offsets}_with_links": _token_offsets(linked),
    }


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *(end for _, end in split_sentences(text))])]


def _with_links(sentence: str) -> str:
    """Link each name to the page of that title, whether or not there is one."""
    parts, done = [], 0
    for start, end in sorted(name_spans(sentence), key=lambda span: (span[0], -span[1])):
        if start >= done:
            name = sentence[start:end]
            parts += [sentence[done:start], f'<a href="{quote(name)}">{name}</a>']
            done = end
    return "".join(parts) + sentence[done:]


def _token_offsets(sentences: Sequence[str]) -> list[list[tuple[int, int]]]:
    """Nothing reads them, but they are most of what a build must unpack."""
    starts = accumulate(map(len, sentences), initial=0)
    return [
        [(start + token.start(), start + token.end()) for token in _TOKEN.finditer(sentence)]
        for start, sentence in zip(starts, sentences, strict=False)
    ]
