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
    label_head,
    merged,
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
    above, header, body = _divided(lines)
    as_form = not header and is_form(body)
    # A form's only title names all of it, however much it looks like the headings of its parts.
    if sum(map(is_title, above)) > as_form and _opens_a_band(above[-1], body):
        above, body = above[:-1], [above[-1], *body]
    titles = [line for line in above if body and _is_caption(line)]
    stated = [line for line in titles if filled(line)[0].header]
    titles = (stated if stated or caption else titles)[-_MOST_TITLES:]
    caption = " > ".join(filter(None, (caption, *(filled(line)[0].text for line in titles))))
    yield from _plainly([line for line in above if line not in titles], caption)
    if not header:
        yield from form_rows(body, caption) if as_form else body_rows(body, [""] * len(lines[0]), caption)
        return
    starts = list(_new_headers(body))
    for start, end in pairwise([-1, *starts, len(body)]):
        yield from _headed(header if start < 0 else [body[start]], body[start + 1 : end], caption)


def _divided(lines: Sequence[Line]) -> tuple[Sequence[Line], Sequence[Line], Sequence[Line]]:
    """Divide the lines into those above the header, the header, if there is one, and the body."""
    titles, found = len(list(takewhile(is_title, lines))), find_header(lines)
    if is_form(lines[found.start if found else titles :]):
        found = range(titles, titles)
    elif not found:
        found = range(titles, titles + _is_transposed(lines[titles:]))
    header = lines[found.start : found.stop]
    repeated = [texts(line) for line in header]  # printed tables have them on every page
    return lines[: found.start], header, [line for line in lines[found.stop :] if texts(line) not in repeated]


def _opens_a_band(line: Line, body: Sequence[Line]) -> bool:
    """Say whether a line above the header is the first of the table's bands, and so not its title."""

    def style(lone: Line) -> tuple[bool, bool]:
        return lone[0].stands_out, lone[0] in merged(lone)

    later = [other for other in body[:-1] if len(filled(other)) == 1 and other[0].text]
    is_marked = is_title(line) and bool(line[0].text) and any(style(line))
    return is_marked and bool(later) and later[0] is not body[0] and style(later[0]) == style(line)


def _headed(header: Sequence[Line], body: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    if all(len(filled(line)) == 1 for line in body):  # it heads nothing, as in a title block or a blank form
        yield from _plainly([*header, *body], caption)
        return
    names = column_names(header, body)
    over_periods = all(YEAR.search(name) for name in names[1:3])
    # The corner of a table of figures often speaks of them all: "(in millions)", "Years ended 31 March".
    if names[0].startswith("(") or (over_periods and names[0] and not is_label(names[0])):
        caption, names[0] = " > ".join(filter(None, (caption, names[0].rstrip(",")))), ""
    elif _is_transposed([header[-1], *body[:SAMPLED_LINES]]) or (over_periods and _is_period(names[0])):
        names[0] = ""
    yield from body_rows(body, names, caption)


def _is_period(name: str) -> bool:
    return label_head(name) in ("year", "period")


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
    states_fact = (": " in text and not filled(line)[0].stands_out) or text.endswith(".")
    return is_title(line) and len(text) <= _LONGEST_TITLE and not states_fact


def _plainly(lines: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    """Read lines that are no rows, each as a form's fields or as plain text."""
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
