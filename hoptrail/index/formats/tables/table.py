"""One table: the titles and forms above it, its header and its body."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile

from hoptrail.core.text import YEAR
from hoptrail.index.formats.blocks import Paragraph
from hoptrail.index.formats.tables.body import body_rows
from hoptrail.index.formats.tables.cells import (
    SAMPLED_LINES,
    Kind,
    Line,
    column_kind,
    filled,
    is_figure,
    is_label,
    kind,
    rectangle,
    share_of_labels,
    texts,
)
from hoptrail.index.formats.tables.forms import form_rows, is_field, is_form
from hoptrail.index.formats.tables.headers import column_names, find_header, is_header, is_stated

_LONGEST_TITLE, _MOST_TITLES = 120, 3


def read_table(grid: Iterable[Line], caption: str = "") -> Iterator[Paragraph]:
    """Turn a table into rows that each carry their headers, or plain cells where those are uncertain."""
    lines = rectangle(line for line in grid if any(texts(line)))
    if lines and len(lines[0]) == 1:
        yield from _one_column(lines, caption)
    elif lines:
        yield from _read(lines, caption)


def is_title(line: Line) -> bool:
    return len(set(texts(line)) - {""}) == 1


def _read(lines: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    header = find_header(lines)
    above = header.start or (0 if header else len(list(takewhile(is_title, lines))))
    if is_form(lines[above:]):
        above = len(list(takewhile(is_title, lines)))
        header = range(0)
    elif not header and _is_transposed(lines[above:]):
        header = range(above, above + 1)
    titles = [line for line in lines[:above] if _is_caption(line) and above < len(lines)]
    stated = [line for line in titles if filled(line)[0].header]
    titles = (stated if stated or caption else titles)[-_MOST_TITLES:]
    caption = " > ".join(filter(None, (caption, *(filled(line)[0].text for line in titles))))
    yield from _preamble([line for line in lines[:above] if line not in titles], caption)
    if not header:
        rest = lines[above:]
        yield from (
            form_rows(rest, caption) if is_form(rest) else body_rows(rest, [""] * len(lines[0]), caption)
        )
        return
    headers = lines[header.start : header.stop]
    repeated = [texts(line) for line in headers]  # printed tables have them on every page
    body = [line for line in lines[header.stop :] if texts(line) not in repeated]
    for start, end in pairwise([0, *_new_headers(body), len(body)]):
        yield from _headed(
            body[start : start + 1] if start else headers, body[start + bool(start) : end], caption
        )


def _headed(header: Sequence[Line], body: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    names = column_names(header, body)
    over_periods = all(YEAR.search(name) for name in names[1:3])
    # The corner of a table of figures often speaks of them all: "(in millions)", "Years ended 31 March".
    if names[0].startswith("(") or (over_periods and names[0] and not is_label(names[0])):
        caption, names[0] = " > ".join(filter(None, (caption, names[0].rstrip(",")))), ""
    elif _is_transposed([header[-1], *body[:SAMPLED_LINES]]):
        names[0] = ""
    yield from body_rows(body, names, caption) if body else _preamble(header, caption)


def _new_headers(body: Sequence[Line]) -> Iterator[int]:
    """Find the headers of further tables that follow with no gap."""
    for at in range(1, len(body) - 1):
        line = body[at]
        cells = filled(line)
        if len(cells) < 2 or any(map(is_figure, cells)):
            continue
        between_figures = any(map(is_figure, body[at - 1])) and any(map(is_figure, body[at + 1]))
        is_marked = is_stated(line) or (between_figures and share_of_labels(cells) == 1)
        if is_marked and is_header(line, body[at + 1 : at + 1 + SAMPLED_LINES // 10]):
            yield at


def _is_transposed(lines: Sequence[Line]) -> bool:
    """Say whether each column is a record that the first line names, with the labels down the side."""
    if len(lines) < 3 or len(lines[0]) < 3 or not is_label(lines[0][0].text):
        return False
    first, *others = lines[:SAMPLED_LINES]
    are_names = all(kind(cell.text) is Kind.TEXT and not is_label(cell.text) for cell in first[1:])
    mixed = any(column_kind(line[1:]) is Kind.TEXT and any(map(is_figure, line[1:])) for line in others)
    has_figures = any(all(map(is_figure, line[1:])) for line in others)
    return are_names and has_figures and not mixed and share_of_labels(line[0] for line in others) > 0.6


def _is_caption(line: Line) -> bool:
    text = filled(line)[0].text
    return is_title(line) and len(text) <= _LONGEST_TITLE and ": " not in text and not text.endswith(".")


def _preamble(lines: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    """Read the lines above a header, each as a form's fields or as plain text."""
    fields = [line for line in lines if is_field(filled(line))]
    for cells in (filled(line) for line in lines if not is_field(filled(line))):
        links = tuple(link for cell in cells for link in cell.links)
        yield Paragraph("; ".join(dict.fromkeys(texts(cells))), links, cells[0].page)
    yield from form_rows(fields, caption) if fields else ()


def _one_column(lines: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    first, *others = (line[0] for line in lines)
    is_marked = first.header or (is_label(first.text) and share_of_labels(others[:SAMPLED_LINES]) < 0.5)
    if others and is_marked and len(first.text.split()) <= 3:
        yield from body_rows(lines[1:], [first.text.rstrip(":")], caption)
    else:
        yield Paragraph(caption, page=first.page)
        yield from (Paragraph(cell.text, cell.links, cell.page) for cell in dict.fromkeys([first, *others]))
