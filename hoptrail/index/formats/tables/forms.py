"""Forms, where each label stands to the left of its value."""

from collections.abc import Iterator, Sequence

from hoptrail.index.formats.blocks import Paragraph, Table
from hoptrail.index.formats.tables.cells import (
    SAMPLED_LINES,
    Cell,
    Kind,
    Line,
    column_kind,
    filled,
    is_day_or_month,
    is_label,
    is_proper_name,
    kind,
    label_head,
    merged,
)
from hoptrail.index.formats.tables.rows import Field, rows


def is_field(cells: Sequence[Cell]) -> bool:
    """Say whether the filled cells of one line are labels and values in turn."""
    pairs = list(zip(cells[::2], cells[1::2], strict=False))
    return len(cells) % 2 == 0 and all(_is_marked(*pair) or _reads_as_field(*pair) for pair in pairs)


def is_form(lines: Sequence[Line]) -> bool:
    """Say whether the labels of a table are in its first column, and not in its first row."""
    wide = [cells for cells in map(filled, lines[:SAMPLED_LINES]) if len(cells) > 1]
    if not wide:
        return False
    if 4 * sum(len(cells) > 2 for cells in wide) > len(wide):
        return all(map(is_field, wide))
    if 2 * sum(_is_marked(*cells[:2]) for cells in wide) > len(wide) and _is_marked(*wide[0][:2]):
        return True
    (label, value, *_), others = wide[0], wide[1:]
    if not others:
        return _reads_as_field(label, value)
    if _holds_datum(value) and _are_unrelated([cells[1] for cells in others]):
        return all(kind(cells[0].text) is Kind.TEXT and len(cells) == 2 for cells in wide)
    labels = [cells[0].text for cells in others if not is_day_or_month(cells[0].text)]
    # "Kestrel Room" and "Curlew Room" are two rooms, and not two labels.
    share = len(set(map(label_head, labels)) - {"", label_head(label.text)}) / len(others)
    heads_figures = column_kind(cells[1] for cells in others) not in (Kind.TEXT, Kind.NOTHING)
    if is_label(value.text) or kind(value.text) is Kind.YEAR:
        return share > 0.6 and not (value.stands_out or heads_figures)
    if value.emphasised and heads_figures:
        return False
    return share >= (0.5 if is_label(label.text) and not value.stands_out else 0.7)


def form_rows(lines: Sequence[Line], caption: str) -> Iterator[Paragraph]:
    """Make one record of the fields under each of a form's headings."""
    groups: list[tuple[str, list[Field]]] = [("", [])]
    for line in lines:
        cells, fields = filled(line), groups[-1][1]
        if len(cells) == 1 and cells[0].stands_out and merged(line):
            groups.append((cells[0].text, []))
        elif len(cells) == 1 and fields and not line[0].text:  # a value that goes on
            fields.append(Field(fields[-1].header, cells[0]))
        elif len(cells) == 2 or is_field(cells):
            pairs = zip(cells[::2], cells[1::2], strict=True)
            fields += [Field(label.text.rstrip(": "), value) for label, value in pairs]
        else:
            fields += [Field("", Cell("; ".join(cell.text for cell in cells), page=cells[0].page))]
    for heading, fields in groups:
        table = Table(" > ".join(filter(None, (caption, heading))), rows=1)
        yield from rows(fields, table, 0, separator="\n\n") if fields else [Paragraph(heading)]


def _holds_datum(cell: Cell) -> bool:
    """Say whether a cell is a name or an amount, and so is unlikely to head a column."""
    return (is_proper_name(cell.text) and not is_label(cell.text)) or kind(cell.text) is Kind.AMOUNT


def _are_unrelated(values: Sequence[Cell]) -> bool:
    """Say whether values are of so many kinds that no one header could name them."""
    kinds = {kind(cell.text) for cell in values} - {Kind.NOTHING}
    return len(kinds) > 1 and column_kind(values) is Kind.TEXT


def _is_marked(label: Cell, value: Cell) -> bool:
    by_style = (label.header and not value.header) or (label.stands_out and not value.stands_out)
    return by_style or (label.text.endswith(":") and not value.text.endswith(":"))


def _reads_as_field(label: Cell, value: Cell) -> bool:
    return is_label(label.text) and (kind(value.text) is Kind.MEASURE or not is_label(value.text))
