"""Reading a table's rows back from the corpus, starting from one of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hoptrail.core.passage import Passage, TableRow
from hoptrail.core.text import terms
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.formats.tables.cells import Kind, kind
from hoptrail.retriever.conditions import Cells, Column, Conditions

MOST_ROWS = 5000
"""A longer table is searched and not read through."""

_FURTHEST = 4 * MOST_ROWS
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?totals?\b.*|.* (?:sub-? ?)?totals?:?|sum|average|overall", re.IGNORECASE
)
_FIGURES = (Kind.AMOUNT, Kind.MEASURE, Kind.NOTHING)

Numbered = tuple[int, Passage]


@dataclass(frozen=True)
class StoredRow:
    parts: Sequence[Numbered]
    """Its passages, of which a wide row has several."""
    cells: Cells


@dataclass(frozen=True)
class StoredTable:
    rows: Sequence[StoredRow]
    """The rows that were read, in order and without the totals."""
    totals: Sequence[str]
    """The labels of its total rows."""
    is_whole: bool
    searched: frozenset[str]
    """Every row that has one of these terms was read, even if the table is not whole."""

    def has_all(self, conditions: Conditions) -> bool:
        """Say whether every row that meets the conditions was read."""
        return self.is_whole or any(
            all(self.searched.intersection(terms(value)) for value in wanted.values())
            for wanted in conditions.values.values()
        )


def read_table(corpus: Corpus, known: Sequence[Numbered], wanted: Sequence[str]) -> StoredTable:
    """Read the table that the `known` passages are of or, if it is long, its rows with the wanted terms."""
    start, place = known[0][0], place_of(known[0][1])
    if place.rows > MOST_ROWS:
        found, searched = _search(corpus, place.table, wanted)
        searched = searched if _is_all_searchable(corpus, start, place) else frozenset()
        rows, is_whole = joined([*known, *found]), False
    else:
        stored = [*_walk(corpus, start, -1), known[0], *_walk(corpus, start, 1)]
        # An identical row is hidden from search as a copy, and is cited by the one that is not.
        live = set(corpus.live(number for number, _ in stored))
        originals = {passage.id: number for number, passage in stored if number in live}
        ordered = sorted(entry for entry in stored if entry[1].id in originals)
        rows = joined((n if n in live else originals[p.id], p) for n, p in ordered)
        is_whole, searched = len(rows) == place.rows and len(ordered) == len(stored), frozenset()
    labels = [_total_label(row.cells, rows[0].cells) for row in rows]
    plain = [row for row, label in zip(rows, labels, strict=True) if label is None]
    return StoredTable(plain, [*filter(None, labels)], is_whole, searched)


def place_of(passage: Passage) -> TableRow:
    assert passage.row
    return passage.row


def joined(passages: Iterable[Numbered]) -> list[StoredRow]:
    """Put the passages of one table together as rows, in the table's order."""
    parts: dict[int, dict[int, Passage]] = defaultdict(dict)
    for number, passage in passages:
        parts[place_of(passage).number][number] = passage
    rows = (sorted(parts[row].items()) for row in sorted(parts))
    return [StoredRow(row, _cells(place_of(passage) for _, passage in row)) for row in rows]


def _cells(parts: Iterable[TableRow]) -> Cells:
    pairs = [*dict.fromkeys(pair for part in parts for pair in part.cells)]
    later = defaultdict[str, int](int)
    cells: list[tuple[Column, str]] = []
    for header, text in reversed(pairs):
        cells.append(((header, later[header]), text))
        later[header] += 1
    return dict(reversed(cells))


def _walk(corpus: Corpus, start: int, step: int) -> Iterator[Numbered]:
    """Yield the table's passages on one side of one of them, past the rows of any tables nested in it."""
    first = corpus.passages[start]
    table, reached = place_of(first).table, place_of(first).number
    last_row = place_of(first).rows - 1 if step > 0 else 0
    for number in range(start + step, len(corpus.passages) if step > 0 else -1, step)[:_FURTHEST]:
        passage = corpus.passages[number]
        # An edited file's deleted rows may lie next to its new ones, under the same table id.
        if passage.row and passage.row.table == table and step * (passage.row.number - reached) >= 0:
            reached = passage.row.number
            yield number, passage
        elif reached == last_row or passage.source != first.source:
            return


def _search(corpus: Corpus, table: str, wanted: Sequence[str]) -> tuple[list[Numbered], frozenset[str]]:
    """Find the table's rows that have the rarest terms, and say which terms those were."""
    numbers, searched = set[int](), set[str]()
    for frequency, rare in sorted((corpus.bm25.frequency(term), term) for term in wanted):
        if frequency and len(numbers) + frequency <= MOST_ROWS:
            numbers.update(corpus.search(Query(phrase=(rare,)), frequency))
            searched.add(rare)
    passages = ((number, corpus.passages[number]) for number in numbers)
    return [(n, p) for n, p in passages if p.row and p.row.table == table], frozenset(searched)


def _is_all_searchable(corpus: Corpus, start: int, place: TableRow) -> bool:
    """Say whether each row of a table is one passage, and none is hidden as a copy."""
    span = range(start - place.number, start - place.number + place.rows)
    if span.start < 0 or span.stop > len(corpus.passages):
        return False
    ends = [corpus.passages[number].row for number in (span[0], span[-1])]
    is_plain = [end and (end.table, end.number) for end in ends] == [
        (place.table, 0),
        (place.table, len(span) - 1),
    ]
    return is_plain and corpus.removed.isdisjoint(span)


def _total_label(cells: Cells, first: Cells) -> str | None:
    """Return the label of a total row, which is "" for bare figures under named rows, or None for another."""
    worded = [text for text in cells.values() if kind(text) not in _FIGURES]
    if not worded:
        column, text = next(iter(first.items()), (("", 0), ""))
        return "" if kind(text) is Kind.TEXT and column not in cells else None
    is_after_band = len(worded) == 2 and not next(iter(cells))[0]
    return worded[-1] if (len(worded) == 1 or is_after_band) and _TOTAL.fullmatch(worded[-1]) else None
