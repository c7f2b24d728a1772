"""A page's encoding, title and date."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, tidy
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web.styles import Styles
from hoptrail.index.formats.web.writer import Writer

# A page that says it is in UTF-8 has often been saved again in something else.
_DECLARED = re.compile(rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?(?!utf)([\w-]+)""", re.I)
_DATES = 'meta[property="article:published_time"], meta[name="date" i], meta[name="dc.date" i]'
_HEAD_BYTES = 4096


def read_html(data: bytes, file: File) -> list[Document]:
    declared = _DECLARED.search(data, 0, _HEAD_BYTES)
    page = LexborHTMLParser(decoded(data, declared and declared[1].decode()))
    blocks = _blocks(page)
    # A site's name is often added to the title, and never to the heading.
    headings = [block.text for block in blocks if isinstance(block, Heading) and block.level == 1]
    titles = [*(headings if len(headings) == 1 else ()), *(tidy(n.text()) for n in page.css("head > title"))]
    dates = [(node.attributes.get("content") or "").partition("T")[0] for node in page.css(_DATES)]
    return [file_document(file, blocks, next(filter(None, titles), ""), tidy(next(iter(dates), "")))]


def html_blocks(markup: str) -> Iterator[Block]:
    return iter(_blocks(LexborHTMLParser(markup)))


def _blocks(page: LexborHTMLParser) -> list[Block]:
    return Writer(Styles(page)).read(page.body) if page.body else []
