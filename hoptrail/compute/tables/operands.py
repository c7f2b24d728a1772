"""Finding a calculation's operands among a table's figures, and rating how well they fit the question."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from hoptrail.compute.tables.lines import (
    Line,
    Selection,
    best_selection,
    by_phrases,
    by_years,
    label_terms,
    years_in,
)
from hoptrail.core.memo import cached_property
from hoptrail.question.wording import has

LISTING = r",? (?:and|or|than|versus|vs) |, "
"""What stands between the members of a series."""

_FILLER = label_terms(
    """amount value number company year fiscal financial period ended end between respective respectively
    table compared over out among made up total both FY all altogether overall"""
)
_MOST_SPLITS = 12
# Chosen on training questions about annual reports.
_LEAST_EXPLAINED, _LEAST_NAMED = 0.6, 0.5


@dataclass(frozen=True)
class Operands:
    text: str
    lines: Sequence[Line]

    @cached_property
    def asked(self) -> frozenset[str]:
        return label_terms(self.text)

    @cached_property
    def years(self) -> list[int]:
        return years_in(self.text)

    @property
    def year_range(self) -> list[int]:
        """The years, with those between them in "2017 to 2019"."""
        if len(self.years) != 2 or not has(r"\d ?(?:[-–]|to|through) ?(?:\w+ )?\d", self.text):
            return self.years
        first, last = self.years
        step = 1 if first < last else -1
        return list(range(first, last + step, step))

    @cached_property
    def nearest(self) -> Selection | None:
        """The one cell that the question comes nearest to naming, if it names most of that cell's row."""
        rows = (line for line in self.lines if line.is_row)
        cells = (Selection(line, [cell]) for line in rows for cell in line.members)
        dated = (c for c in cells if not self.years[1:] or c.line.label.year or c.labels[0].year)
        best = best_selection(dated, self.asked)
        return best if best and self.share_named(best) >= _LEAST_NAMED else None

    def over_years(self, years: Sequence[int]) -> Selection | None:
        """Choose a line's cells for the years or, if none is given, for all that it has."""
        lines = [line for line in self.lines if line.years[1:] and (years or line.is_whole)]
        return best_selection((by_years(line, years or line.years, self.asked) for line in lines), self.asked)

    def between(self, connector: str) -> Selection | None:
        """Choose a line's cells for the phrases that a connector joins."""
        splits = list(self._splits(connector))
        selections = (by_phrases(line, phrases, self.asked) for line in self.lines for phrases in splits)
        return best_selection(selections, self.asked)

    def whole_line(self) -> Selection | None:
        """Choose the row or column whose label accounts for all of the question, without its totals."""
        wholes = (
            Selection(line, [cell for cell, label in line.members.items() if "total" not in label.essential])
            for line in self.lines
            if line.is_whole and line.label.terms & self.asked
        )
        best = best_selection((whole for whole in wholes if whole.cells[1:]), self.asked)
        return best if best and not self._unexplained(best, best.line.label.terms) else None

    def share_named(self, selection: Selection) -> float:
        rows = [selection.line.label] if selection.line.is_row else selection.labels
        return min(label.share_named(self.asked) for label in rows)

    def confidence(self, selection: Selection) -> float:
        """Rate how well the question and the cells' labels account for each other. Zero means too little."""
        left, named = self._unexplained(selection, selection.terms), self.share_named(selection)
        content = {word for word in self.asked - _FILLER if not word.isdigit()}
        explained = 1 - len(left & content) / max(len(content), 1)
        # A word that names another row or column is an operand that was missed.
        others = (line.label for line in self.lines if line.label.essential & left)
        is_missed = any(label.essential <= self.asked for label in others)
        lacks_year = any(str(year) in left for year in self.years)
        if explained < _LEAST_EXPLAINED or named < _LEAST_NAMED or is_missed or lacks_year:
            return 0.0
        return explained * (1 + named) / 2 * selection.clarity

    def _unexplained(self, selection: Selection, known: Set[str]) -> frozenset[str]:
        return self.asked - known - _FILLER - label_terms(selection.cells[0].passage.heading)

    def _splits(self, connector: str) -> Iterator[list[frozenset[str]]]:
        joints = list(re.finditer(connector, self.text))[:_MOST_SPLITS]
        for joint in joints:
            yield [label_terms(self.text[: joint.start()]), label_terms(self.text[joint.end() :])]
        if connector == LISTING and joints[1:]:
            yield [label_terms(phrase) for phrase in re.split(connector, self.text)]
