"""Choosing the cells that a question names. They lie along one line: a row or a column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from hoptrail.compute.tables.cells import Cell, Row
from hoptrail.core.text import ASIDE, YEAR, terms
from hoptrail.question.attributes import terms_for_column

# Scores count the question's words. Chosen on training questions about annual reports.
_CLEAR_MARGIN, _TIE = 0.5, 0.05
_FISCAL_YEAR = re.compile(r"\b(?:FY? ?(?:20)?|20\d\d/(?:20)?)(\d\d)\b")
_DERIVED = re.compile(r"\b(?:change|difference|variance)\b", re.IGNORECASE)
_NOTE = re.compile(r"\(\d\)|(?<=[a-z]{3})\d\b")
_CALENDAR = re.compile(
    r"\b(?:(?:\d\d? )?(?:January|February|March|April|May|June|July|August|September|October|November"
    r"|December)(?: \d\d?\b)?|fiscal|years?|ended|ending(?= [A-Z\d]))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Label:
    """A row's name or a column's header."""

    text: str
    essential: frozenset[str]
    """The terms that a question would use to name it."""
    terms: frozenset[str]
    """Those and the terms of its asides, its band and its row's other text."""
    year: int | None

    def share_named(self, asked: Set[str]) -> float:
        return len(self.essential & asked) / len(self.essential) if self.essential else 1.0

    def fit(self, asked: Set[str]) -> float:
        return len(self.terms & asked) + self.closeness(asked)

    def closeness(self, asked: Set[str]) -> float:
        """Of labels that have the same words of the question, prefer the one with the fewest others."""
        return self.share_named(asked) - 0.1 * min(len(self.essential - asked), 5)


@dataclass(frozen=True)
class Line:
    label: Label
    members: dict[Cell, Label]
    is_row: bool
    is_whole: bool

    @property
    def years(self) -> list[int]:
        return sorted({label.year for label in self.members.values() if label.year})


@dataclass(frozen=True)
class Selection:
    line: Line
    cells: Sequence[Cell]
    margin: float = _CLEAR_MARGIN
    """By how much the cells beat the runners-up."""

    @property
    def labels(self) -> list[Label]:
        return [self.line.members[cell] for cell in self.cells]

    @property
    def terms(self) -> frozenset[str]:
        return self.line.label.terms.union(*(label.terms for label in self.labels))

    @property
    def clarity(self) -> float:
        """A number from 0, for a tie with other cells, to 1."""
        return 0.0 if self.margin < _TIE else min(1.0, 0.5 + 0.5 * self.margin / _CLEAR_MARGIN)

    def score(self, asked: Set[str]) -> float:
        members = fmean(label.closeness(asked) for label in self.labels)
        return len(self.terms & asked) + self.line.label.closeness(asked) + members


def label_terms(text: str) -> frozenset[str]:
    """Return a text's terms, with one spelling for fiscal years and one for percentages."""
    plain = _FISCAL_YEAR.sub(r"20\1", _NOTE.sub("", text))
    return frozenset(terms(re.sub(r"%|\b[Pp]er ?cent\b", " percentage ", plain)))


def years_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, YEAR.findall(_FISCAL_YEAR.sub(r"20\1", text)))))


def table_lines(rows: Sequence[Row]) -> list[Line]:
    """Return the rows and the columns of the figures, for each table that the rows are from."""
    lines: list[Line] = []
    columns: dict[tuple[str, int, str], dict[Cell, Label]] = defaultdict(dict)
    for row in rows:
        figures = [cell for cell in row.cells if cell.header and cell.amount and cell is not row.name]
        others = " ".join(cell.text for cell in row.cells if cell not in figures)
        label = _label(row.name.text if row.name else "Total", others)
        lines.append(Line(label, {cell: _header(cell.header) for cell in figures}, True, True))
        for cell in figures:
            columns[row.table, row.table_rows, cell.header][cell] = label
    for (table, size, header), members in columns.items():
        lines.append(Line(_header(header), members, False, sum(row.table == table for row in rows) == size))
    return [line for line in lines if line.members]


def by_years(line: Line, years: Sequence[int], asked: Set[str]) -> Selection | None:
    """Choose the line's cell for each year."""
    rivals = [{cell: label for cell, label in line.members.items() if label.year == year} for year in years]
    return _chosen(line, [{cell: label.fit(asked) for cell, label in each.items()} for each in rivals])


def by_phrases(line: Line, phrases: Sequence[Set[str]], asked: Set[str]) -> Selection | None:
    """Choose the line's cell for each phrase. The other phrases may hold words that they share."""
    common = frozenset.intersection(*(label.terms for label in line.members.values()))
    fits = [
        {
            cell: label.fit(phrase) + 0.2 * len(label.terms & asked)
            for cell, label in line.members.items()
            if (label.essential - common) & phrase
        }
        for phrase in phrases
    ]
    return _chosen(line, fits)


def best_selection(selections: Iterable[Selection | None], asked: Set[str]) -> Selection | None:
    ranked = sorted(filter(None, selections), key=lambda selection: -selection.score(asked))
    if not ranked:
        return None
    best, figures = ranked[0], sorted(cell.text for cell in ranked[0].cells)
    rival = next((other for other in ranked if sorted(cell.text for cell in other.cells) != figures), None)
    margin = best.score(asked) - rival.score(asked) if rival else best.margin
    return Selection(best.line, best.cells, min(best.margin, margin))


def _chosen(line: Line, fits: Sequence[dict[Cell, float]]) -> Selection | None:
    if not all(fits):
        return None
    cells = [max(fit, key=fit.__getitem__) for fit in fits]
    margins = [
        fit[cell] - score
        for cell, fit in zip(cells, fits, strict=True)
        for other, score in fit.items()
        if other.text != cell.text
    ]
    return Selection(line, cells, min([_CLEAR_MARGIN, *margins])) if len(set(cells)) == len(fits) else None


@lru_cache(1024)
def _header(text: str) -> Label:
    label = _label(text, "")
    year = None if _DERIVED.search(text) else label.year
    return replace(label, terms=label.terms | terms_for_column(text), year=year)


def _label(text: str, context: str) -> Label:
    years = years_in(text) or years_in(context)
    essential = label_terms(_CALENDAR.sub(" ", re.sub(ASIDE, " ", text)))
    every = label_terms(f"{text} {context}")
    return Label(text, essential, every, years[0] if len(years) == 1 else None)
