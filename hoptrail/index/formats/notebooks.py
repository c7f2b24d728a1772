"""Jupyter notebooks."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, Row, tidy
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.markdown import markdown_blocks
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web import html_blocks

_Json = dict[str, Any]

MAX_OUTPUT_CHARS, MAX_OUTPUT_BLOCKS = 4000, 1000
_BASE64 = re.compile(r"(?<=;base64,)[\w+/=]++|(?<![A-Za-z\d+/])[A-Za-z\d+/]{200,}+=*")
_DATA_URI = re.compile(r"data:[\w/+.-]{1,50};base64,")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_OBJECT = re.compile(r"\[?<[\w.]+(?:[ :][^\n]*)?>\]?")
_HIDING_TAG = re.compile(r"(?:hide|remove)[-_](cell|input|output|stderr|stdout)s?")
_QUARTO_OPTION = re.compile(r"^#\| *(include|echo|output): *false$", re.MULTILINE)
_QUARTO_PARTS = {"include": "cell", "echo": "input", "output": "output"}


def read_notebook(data: bytes, file: File) -> list[Document]:
    notebook = json.loads(decoded(data))
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise InputError("it is in a format older than nbformat 4; open it in Jupyter and save it again")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise InputError("it has no cells, so it is not a notebook; save it again from Jupyter")
    title = notebook.get("metadata", {}).get("title")
    cells: list[_Json] = [{}, *notebook["cells"]]
    blocks = (
        block
        for above, cell in pairwise(cells)
        for block in _cell(cell, above.get("cell_type") == "markdown")
    )
    return [file_document(file, blocks, tidy(title) if isinstance(title, str) else "")]


def _cell(cell: _Json, follows_text: bool) -> Iterator[Block]:
    source = _text(cell.get("source", ""))
    hidden = _hidden_parts(cell.get("metadata", {}), source)
    if hidden & {"cell", "input"}:
        yield LeftOut("hidden cell")
    elif cell.get("cell_type") == "markdown":
        yield from markdown_blocks(source)
    else:
        yield Paragraph(source.strip(), attached=follows_text)
    if "cell" in hidden:
        return
    # A stream is saved in as many pieces as it was flushed in.
    for stream, outputs in groupby(cell.get("outputs", []), key=lambda output: output.get("name")):
        if hidden & {"output", stream}:
            yield LeftOut("hidden output")
        elif stream:
            yield from _printed("".join(_text(output.get("text", "")) for output in outputs))
        else:
            yield from (block for output in outputs for block in _output(output))


def _hidden_parts(metadata: _Json, source: str) -> set[str]:
    """Return what Jupyter, Jupyter Book, nbconvert or Quarto is told to hide, such as "input"."""
    tags = map(_HIDING_TAG.fullmatch, metadata.get("tags", []))
    parts = {tag[1] for tag in tags if tag} | {_QUARTO_PARTS[name] for name in _QUARTO_OPTION.findall(source)}
    view = metadata.get("jupyter", {})
    if view.get("source_hidden") or metadata.get("hide_input"):
        parts.add("input")
    if view.get("outputs_hidden") or metadata.get("collapsed") or metadata.get("hide_output"):
        parts.add("output")
    return parts


def _output(output: _Json) -> Iterator[Block]:
    """Read the one form of an output that Jupyter would show."""
    if output.get("output_type") == "error":
        yield from _printed(f"{output.get('ename', '')}: {output.get('evalue', '')}")
        return
    forms = output.get("data", {})
    for media_type, read in (("text/html", _html_output), ("text/markdown", markdown_blocks)):
        blocks = list(read(_text(forms[media_type]))) if media_type in forms else []
        if any(not isinstance(block, LeftOut) and block.text for block in blocks):
            yield from _bounded(blocks)
            return
    plain = _text(forms.get("text/latex") or forms.get("text/plain", "")).strip()
    if any(media_type.startswith("image/") for media_type in forms):
        yield LeftOut("picture")
    elif any(media_type == "text/html" or media_type.startswith("application/") for media_type in forms):
        yield LeftOut("interactive output")
    elif not _OBJECT.fullmatch(plain):  # such as <Axes: xlabel='year'>
        yield from _printed(plain)


def _html_output(markup: str) -> Iterator[Block]:
    """Read HTML, in which pandas gives the names of a table's index a row to themselves."""
    page = LexborHTMLParser(markup)
    for head in page.css("table.dataframe > thead"):
        rows = head.css("tr")
        if len(rows) != 2 or len(rows[0].css("th")) != len(rows[1].css("th")):
            continue
        pairs = [
            (upper.text(), lower.text()) for upper, lower in zip(*(r.css("th") for r in rows), strict=True)
        ]
        if pairs and pairs[0][1] and not pairs[-1][1]:
            # Above the index stands the name of the columns, if they have one.
            axis = " ".join(upper for upper, lower in pairs if lower)
            for cell, (upper, lower) in zip(rows[0].css("th"), pairs, strict=True):
                cell.inner_html = html.escape(lower or f"{axis} {upper}")
            rows[1].decompose()
    for row in reversed(page.css("table.dataframe > tbody > tr")):
        if {cell.text() for cell in row.css("td")} == {"..."}:
            row.decompose()
            yield LeftOut("shortened output")
    yield from html_blocks(page.html or "")


def _bounded(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks[:MAX_OUTPUT_BLOCKS]:
        if isinstance(block, LeftOut | Row):
            yield block
        elif isinstance(block, Heading):  # it would otherwise head the cells below
            yield Paragraph(block.text)
        else:
            yield replace(block, text=block.text[:MAX_OUTPUT_CHARS])
    too_long = any(type(block) is Paragraph and len(block.text) > MAX_OUTPUT_CHARS for block in blocks)
    if too_long or len(blocks) > MAX_OUTPUT_BLOCKS:
        yield LeftOut("shortened output")


def _printed(text: str) -> Iterator[Block]:
    """Keep the start and the end of a long output, since a log ends with its result."""
    # A progress bar writes over its line after a carriage return.
    lines = (line.rstrip().rpartition("\r")[2] for line in _TERMINAL_CODE.sub("", text).split("\n"))
    text = "\n".join(lines).strip()
    if len(text) > MAX_OUTPUT_CHARS:
        half = MAX_OUTPUT_CHARS // 2
        start, end = text[:half], text[-half:]
        gap = "\n" if "\n" in start and "\n" in end else " "
        text = f"{start.rpartition(gap)[0]}\n…\n{end.partition(gap)[2]}"
        yield LeftOut("shortened output")
    if text:
        yield Paragraph(f"Output: {text}", attached=True)


def _text(lines: str | list[str]) -> str:
    return _DATA_URI.sub("data:", _BASE64.sub("", "".join(lines))).replace("\r\n", "\n")
