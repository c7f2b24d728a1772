"""Making a document of a file's blocks, whose passages each carry what is needed to understand them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from hoptrail.core.passage import TableRow
from hoptrail.core.text import WORD, split_sentences, terms
from hoptrail.index.documents import Document, Section, bounded
from hoptrail.index.formats.blocks import DATE, Block, Heading, LeftOut, Paragraph, Row, Table, tidy
from hoptrail.index.formats.boxes import answered
from hoptrail.index.formats.cutting import Cutter
from hoptrail.index.formats.file import File

_LONGEST_NAME_WORDS, _LONGEST_CAPTION = 8, 200
_MOST_REPEATED_WORDS = 2
_OPENING_BLOCKS = 8
_DATE_LINE = re.compile(
    rf"(?:dated?:? |minutes\b.{{0,80}}?(?: on| of|[,:–—-]) )?"
    rf"((?:(?:last )?(?:published|updated|revised|issued|effective)(?: on| date)?:? )?"
    rf"(?=.*\d{{4}}){DATE.pattern})\.?",
    re.IGNORECASE,
)
_SENTENCE_OR_FIELD = re.compile(r"^[a-z]|[.!?]$|: ")
_NUMBERED_CAPTION = re.compile(r"Table [A-Z]?\d[\d.-]*[.:—–]? (?![a-z])")


def file_document(file: File, blocks: Iterable[Block], title: str = "", date: str = "") -> Document:
    """Make a file's document. Without a declared title, a heading that stands above all others is one."""
    found: list[Heading | Paragraph] = []
    left_out = Counter[str]()
    for block in blocks:
        if isinstance(block, LeftOut):
            left_out[block.kind] += block.count
        elif block.text or isinstance(block, Heading):
            found.append(block)
    title = title or _top_heading(found) or file.title
    parts = tuple(sections(_with_dated_headings(found), title, named=True))
    if not parts and any(block.text for block in found):
        parts = (Section(title),)
    return Document(
        key=file.key,
        title=title,
        sections=parts,
        source=file.name,
        aliases=(file.title,),
        context=_context(file, title),
        date=date or _stated_date(found),
        left_out=tuple((+left_out).items()),
    )


def sections(blocks: Iterable[Block], title: str, named: bool = False) -> Iterator[Section]:
    """Cut the text under each heading into passages, each with the path of headings to it.

    If `named`, a passage is about its last heading or what came before, and not simply about the title.
    """
    path: list[Heading] = []
    body: list[Paragraph] = []
    tables: dict[Table, int] = {}
    for block in [*blocks, None]:
        if isinstance(block, Paragraph) and WORD.search(block.text):
            body.append(block)
        if isinstance(block, Paragraph | LeftOut):
            continue
        names = [heading.text for heading in path if heading.text and heading.text != title]
        # A heading with nothing under it may still state a fact.
        if named and names and not body and (block is None or block.level <= path[-1].level):
            body = [Paragraph(" > ".join(names), page=path[-1].page)]
        yield from _passages(body, names, named, tables)
        if block is not None:
            path, body = [*(heading for heading in path if heading.level < block.level), block], []


def _passages(
    body: Sequence[Paragraph], names: Sequence[str], named: bool, tables: dict[Table, int]
) -> Iterator[Section]:
    heading = " > ".join(names) or None
    subject = _as_name(names[-1]) if named and names else None
    runs = [list(run) for _, run in groupby(body, key=lambda p: p.table if isinstance(p, Row) else None)]
    for at, run in enumerate(runs):
        rows = [row for row in run if isinstance(row, Row)]
        if not rows:
            for text, links, page in Cutter(follows_pronouns=named).cut(run):
                yield Section(answered(text), heading, links, page, subject, whole=True)
            continue
        table = rows[0].table
        places = (*names, _caption_beside(runs, at), table.caption)
        path = " > ".join(dict.fromkeys(filter(None, places))) or None
        number = str(tables.setdefault(table, len(tables)))
        for row in rows:
            links = tuple(dict.fromkeys(row.links))
            cells = tuple((header, answered(cell)) for header, cell in row.cells)
            for part, text in enumerate(bounded(answered(row.text))):
                place = TableRow(number, row.number, table.rows, () if part else cells)
                yield Section(text, path, links, row.page, _as_name(row.name) or subject, place, whole=True)


def _caption_beside(runs: Sequence[Sequence[Paragraph]], at: int) -> str:
    """Find the words that introduce a table, or a numbered caption under it."""
    before = runs[at - 1][-1] if at else None
    after = runs[at + 1] if at + 1 < len(runs) else ()
    if before and not isinstance(before, Row) and not before.attached:
        # After another table, a numbered caption may be that one's.
        is_earlier_table_s = at > 1 and len(runs[at - 1]) == 1 and _has_captions_below(runs)
        last = before.text[slice(*split_sentences(before.text)[-1])]
        if _NUMBERED_CAPTION.match(before.text):
            if not is_earlier_table_s:
                return _first_sentences(before.text)
        elif last.endswith(":") and len(last) <= _LONGEST_CAPTION:
            return last.rstrip(": ")
        elif _as_name(before.text) and not _SENTENCE_OR_FIELD.search(before.text):
            return before.text
    if after and _NUMBERED_CAPTION.match(after[0].text) and (len(after) > 1 or _has_captions_below(runs)):
        return _first_sentences(after[0].text)
    return ""


def _has_captions_below(runs: Sequence[Sequence[Paragraph]]) -> bool:
    """Say whether the section's last table has a numbered caption under it."""
    return not isinstance(runs[-1][0], Row) and bool(_NUMBERED_CAPTION.match(runs[-1][0].text))


def _first_sentences(text: str) -> str:
    ends = [end for _, end in split_sentences(text) if end <= _LONGEST_CAPTION]
    return text[: max(ends, default=0)].rstrip(".")


def _as_name(text: str) -> str | None:
    return text if 0 < len(text.split()) <= _LONGEST_NAME_WORDS else None


def _top_heading(blocks: Sequence[Heading | Paragraph]) -> str:
    levels = [block.level for block in blocks if isinstance(block, Heading)]
    is_top = levels and isinstance(blocks[0], Heading) and levels[0] < min(levels[1:], default=99)
    return blocks[0].text if is_top else ""


def _context(file: File, title: str) -> tuple[str, ...]:
    """List the file's folders and its name, but for what the title already says."""
    said, names = set(terms(title)), []
    for name in (*PurePosixPath(file.place).parent.parts, file.title):
        words = tidy(name.replace("_", " ")).split()
        new = [word for word in words if not said.issuperset(terms(word))]
        # "Annual report 2023 v2" adds only "v2" to its title, while "lease Orrin" reads better whole.
        names.append(" ".join(new if len(words) - len(new) > _MOST_REPEATED_WORDS or not new else words))
    return tuple(dict.fromkeys(filter(None, names)))


def _stated_date(blocks: Sequence[Heading | Paragraph]) -> str | None:
    """Find a line near the top that is only a date. A diary has many, and none is the whole document's."""
    dated = [
        (at, found[1])
        for at, block in enumerate(blocks)
        if not (isinstance(block, Row) and block.table.rows > 1)
        for line in block.text.split("\n\n")
        if len(line) < _LONGEST_CAPTION and (found := _DATE_LINE.fullmatch(line))
    ]
    dated = [(at, date) for at, date in dated if not _is_introduced(blocks, at)]
    return dated[0][1] if len(dated) == 1 and dated[0][0] < _OPENING_BLOCKS else None


def _is_introduced(blocks: Sequence[Heading | Paragraph], at: int) -> bool:
    """Say whether a block belongs to the line before it, such as "Deadline:" or "2) Next meeting"."""
    before = blocks[at - 1] if at else None
    return isinstance(before, Paragraph) and (before.attached or before.text.endswith(":"))


def _with_dated_headings(blocks: Sequence[Heading | Paragraph]) -> list[Heading | Paragraph]:
    """Where several sections each open with a date, as collected minutes do, add each to its heading."""
    dated = {
        at: replace(heading, text=f"{heading.text}, {found[1]}")
        for at, (heading, line) in enumerate(pairwise(blocks))
        if isinstance(heading, Heading) and heading.text and isinstance(line, Paragraph)
        if len(line.text) < _LONGEST_CAPTION and (found := _DATE_LINE.fullmatch(line.text))
    }
    return [dated.get(at, block) for at, block in enumerate(blocks)] if len(dated) > 1 else list(blocks)
