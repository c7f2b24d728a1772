"""Telling a sender's own words from the earlier messages that they quote.

A body is first reduced to blocks, each with its quote level: how many ">" or blockquotes it stands in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser

from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph
from hoptrail.index.formats.notes import text_blocks
from hoptrail.index.formats.web import html_blocks
from hoptrail.index.formats.web.grids import is_layout

# Mail programs write these words in their user's language.
_FROM = r"\*?(?:From|Von|De|Van|Da|Od|Från|Fra) ?:\*?"
_SUBJECT = re.compile(r"\b(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Temat|Ämne|Emne) ?:")
_WROTE = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|pisze)\b")
_ON = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den|W dniu) .*\d")
_SENDER = re.compile(rf"{_FROM} ?(.{{1,200}}?);? \*?[^\W\d]{{1,12}}(?: le| el)? ?:")
_DIVIDER = re.compile(
    r"-{2,20} ?(?:Original|Forwarded) message ?-{2,20}|Begin forwarded message:", re.IGNORECASE
)
_ADDRESS = re.compile(r"[<\[(] ?(?:mailto:)?([^\s<>\[\]()@]+@[^\s<>\[\]()]+) ?[>\])]")
_UP_TO_TIME = re.compile(r".*(?<![^\W\d])\b\d[\d:./-]*(?: ?[AaPp]\.?[Mm]\b\.?)?(?: [A-Z]{2,3}T| UTC)?[, ]")
_MARKS = re.compile(r"(?:> ?)*+")
_OPEN, _CLOSE = "quote\ue000opens", "quote\ue000closes"
_LONGEST_ATTRIBUTION, _LONGEST_HEADER, _HEADER_LINES = 300, 5000, 8


def unflowed(data: bytes, delete_space: bool) -> bytes:
    """Join the lines of format=flowed text, where a line that ends in a space goes on (RFC 3676)."""
    parts: list[bytes] = []
    open_level = None
    for line in data.splitlines():
        level = len(line) - len(line.lstrip(b">"))
        text = line[level:].removeprefix(b" ")
        flows = text.endswith(b" ") and text != b"-- "
        if level != open_level:
            parts.append(b"\n" + b">" * level + b" ")
        parts.append(text[:-1] if flows and delete_space else text)
        open_level = level if flows else None
    return b"".join(parts)


def text_levels(text: str) -> Iterator[tuple[int, Block]]:
    for level, group in groupby(map(_unquoted, text.split("\n")), key=lambda pair: pair[0]):
        lines = "\n".join(line for _, line in group).strip().split("\n")
        # What a mail program wrote is kept from running into the sentence above it.
        for at, line in enumerate(lines):
            if _DIVIDER.match(line) or re.match(_FROM, line):
                lines[at] = f"\n{line}"
        wrapped = len(lines) > 1 and _ON.match(lines[-2]) and not _ON.match(lines[-1])
        start = len(lines) - (2 if wrapped else 1)
        if _is_attribution(" ".join(lines[start:])):
            lines[start:] = ["", " ".join(lines[start:])]
        yield from ((level, block) for block in text_blocks("\n".join(lines)))


def _unquoted(line: str) -> tuple[int, str]:
    text = _MARKS.sub("", line, count=1)
    return line.count(">", 0, len(line) - len(text)), text


def html_levels(markup: str) -> Iterator[tuple[int, Block]]:
    page = LexborHTMLParser(markup)
    tables = (table for table in page.css("table") if not is_layout(table))
    in_cells = {quote.mem_id for table in tables for quote in table.css("blockquote")}
    for quote in page.css("blockquote"):
        # Gmail indents the sender's own text with a blockquote that has no border.
        style = (quote.attributes.get("style") or "").replace(" ", "")
        is_indent = "border:none" in style and "border-left" not in style and "type" not in quote.attributes
        if not is_indent and quote.mem_id not in in_cells:
            quote.insert_before(_OPEN)
            quote.insert_after(_CLOSE)
    # In a paragraph of its own, a mark never runs into the text beside it.
    marked = (page.html or "").replace(_OPEN, f"<p>{_OPEN}</p>").replace(_CLOSE, f"<p>{_CLOSE}</p>")
    level = 0
    for block in html_blocks(marked):
        if isinstance(block, LeftOut):
            yield level, block
            continue
        text = block.text.replace(_OPEN, "").replace(_CLOSE, "").strip()
        level = max(0, level + block.text.count(_OPEN) - block.text.count(_CLOSE))
        marks, text = _unquoted(text) if type(block) is Paragraph else (0, text)
        yield level + marks, replace(block, text=text)


def attributed(levels: Sequence[tuple[int, Block]], sender: str) -> Iterator[Block]:
    """Put each run of blocks under a heading that says whose words they are. The sender's comes first."""
    yield from (block for _, block in levels if isinstance(block, LeftOut))
    blocks = [(level, block) for level, block in levels if not isinstance(block, LeftOut) and block.text]
    current = f"From {sender}"
    headings = {0: current}
    for at, (level, block) in enumerate(blocks):
        following = blocks[at + 1][0] if at + 1 < len(blocks) else level
        author = _author(block.text, following > level, [b.text for _, b in blocks[at : at + _HEADER_LINES]])
        if author is not None:
            # Without quote marks, all the rest of this level is the earlier message.
            level = level if re.match(_FROM, block.text) else max(level, following)
            headings[level] = f"Earlier message{f' from {author}' if author else ''}, quoted by {sender}"
            headings.pop(level + 1, None)
        if _DIVIDER.fullmatch(block.text):
            continue
        heading = headings.get(level, f"Text quoted by {sender}")
        if heading != current:
            current = heading
            yield Heading(1, heading)
        yield replace(block, level=block.level + 1) if isinstance(block, Heading) else block


def _author(text: str, quote_follows: bool, ahead: Sequence[str]) -> str | None:
    """Return whose message `text` introduces: "" if it does not say, and None if it introduces none."""
    if re.match(_FROM, text):
        # Without a subject, "From: Oslo" and "To: Rome" are no mail headers.
        headers = " ".join(" ".join(line[:_LONGEST_HEADER] for line in ahead).split())
        sender = _SENDER.match(headers)
        return _name(sender[1]) if sender and _SUBJECT.search(headers) else None
    if _DIVIDER.match(text):
        rest = _DIVIDER.sub("", text, count=1).strip()
        return _author(rest, False, [rest, *ahead[1:]]) or ""
    if _is_attribution(text) and (quote_follows or (_ON.match(text) and re.search(r"\d:\d\d", text))):
        address = _ADDRESS.search(text)
        rest = _WROTE.sub("", _ADDRESS.sub("", text)).rstrip(": ")
        return _name(_UP_TO_TIME.sub("", f"{rest} ", count=1)) or (address[1] if address else "")
    return None


def _is_attribution(text: str) -> bool:
    if len(text) > _LONGEST_ATTRIBUTION or not text.endswith(":"):
        return False
    return bool(_WROTE.search(text) or (_ADDRESS.search(text) and re.search(r"\d:\d\d", text)))


def _name(text: str) -> str:
    address = _ADDRESS.search(text)
    name = text[: address.start()] if address else text
    return name.strip(" ,\"'*") or (address[1] if address else "")
