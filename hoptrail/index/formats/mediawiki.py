"""MediaWiki's XML dumps."""

import json
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document, Redirect
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import sections
from hoptrail.index.formats.web import html_blocks
from hoptrail.index.formats.wikitext.markup import as_html

# A formula is matched only to be kept, since two apostrophes in it are primes and not italics.
_UNPRINTED = re.compile(
    r"<!--.*?-->|<ref\b[^>]*/>|<(ref|gallery|timeline|imagemap)\b.*?</\1>|__[A-Z]+__|'{2,}"
    r"|(?P<formula><math\b.*?</math>)",
    re.DOTALL,
)
_APPENDICES = re.compile(
    r"references|notes|see also|external links|further reading|bibliography|sources", re.I
)
_UNSTATED_FIELD = re.compile(r"image|caption|alt$|logo|map|size|signature|flag|width|colou?r|style|^\d+$")


def pages(stream: BufferedIOBase) -> Iterator[bytes]:
    """Each article or redirect as a line of JSON, in its last revision."""
    events = ElementTree.iterparse(stream, ("start", "end"))
    _, root = next(events)
    if root.tag.rpartition("}")[2] != "mediawiki":
        raise InputError("it is not a MediaWiki dump, the only XML that can be indexed")
    site = text = ""
    for event, element in events:
        tag = element.tag.rpartition("}")[2] if event == "end" else ""
        if tag == "base":
            site = (element.text or "").rpartition("/")[0]
        elif tag == "revision":
            text = element.findtext("{*}text") or ""
            element.clear()
        elif tag == "page":
            redirect = element.find("{*}redirect")
            if element.findtext("{*}ns", "0") == "0":
                target = None if redirect is None else redirect.get("title", "")
                fields = [element.findtext("{*}id"), element.findtext("{*}title", ""), site, target, text]
                yield json.dumps(fields).encode() + b"\n"
            root.clear()


def read_page(line: bytes, file: File) -> Document | Redirect:
    id, title, site, target, text = json.loads(line)
    if target is not None:
        return Redirect(title, target)
    source = f"{site}/{quote(title.replace(' ', '_'))}" if site else file.name
    return Document(id or title, title, (*sections(_blocks(text), title),), source, id=id)


def _blocks(wikitext: str) -> Iterator[Block]:
    import mwparserfromhell

    code = mwparserfromhell.parse(_UNPRINTED.sub(r"\g<formula>", wikitext), skip_style_tags=True)
    skipped_level = None
    # As HTML, its tables and links are read like those of any page.
    for block in html_blocks(re.sub(r"\n\s*\n", "<p>", as_html(code))):
        if isinstance(block, Heading) and (skipped_level is None or block.level <= skipped_level):
            skipped_level = block.level if _APPENDICES.fullmatch(block.text) else None
        if skipped_level is None:
            yield block
    for box in code.ifilter_templates(recursive=False):
        if box.name.strip().lower().startswith("infobox"):
            yield Heading(1, "Infobox")
            yield from _fields(box)


def _fields(box: Any) -> Iterator[Paragraph]:
    for field in box.params:
        name = tidy(str(field.name).replace("_", " "))
        if not _UNSTATED_FIELD.search(name):
            lines = html_blocks(as_html(field.value).replace("<br>", "<p>"))
            parts = [line for line in lines if isinstance(line, Paragraph) and line.text]
            if parts:
                yield Paragraph(
                    f"{name}: {', '.join(p.text.rstrip(',') for p in parts)}",
                    sum((p.links for p in parts), ()),
                )
