"""The conditions that a question puts on a table's rows: the values of cells that it names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from hoptrail.core.text import YEAR, fold, term, terms
from hoptrail.index.formats.tables.cells import Kind, kind

Column = tuple[str, int]
"""A header and 0 or, for a cell without a header, "" and its place from the last such cell."""
Cells = Mapping[Column, str]
Key = tuple[str, ...]

_TOKEN = re.compile(r"(?:(?<!\S)-(?=\d))?[^\W_]+(?:[.,]\d+)*(?:[+#]+|(?<=\b[A-Z])-(?!\w))?|[<>≤≥≠]")
_NOT_EQUALITY = re.compile(
    r"\b(?:not|no|non|never|neither|nor|without|except|excluding|but|other|outside|apart|besides|than"
    r"|over|under|above|below|before|after|since|until|between|at (?:least|most)|up to"
    r"|from \S*\d\S* (?:to|on)"
    r"|or (?:more|less|fewer|later|earlier|higher|lower|older|younger))\b|n['’]t\b|[<>≤≥≠]",
    re.IGNORECASE,
)
_LINKING = frozenset(["is", "are", "was", "were", "the", "by", "as", "in"])
_YES, _NO = frozenset(["yes", "y", "true"]), frozenset(["no", "n", "false"])
_LONGEST_VALUE_WORDS = 12


@dataclass(frozen=True)
class Conditions:
    values: Mapping[Column, Mapping[Key, str]]
    """A row must have one of the values in each of these columns."""
    other_words: Sequence[str]
    """The question's words that are neither a value nor a stop word."""
    are_exact: bool
    """Whether the question asks for just these values, with no comparison, negation or other reading."""

    def admit(self, row: Cells) -> bool:
        return all(_has_any(row.get(column, ""), wanted) for column, wanted in self.values.items())

    def nearly_admit(self, row: Cells) -> bool:
        """Say whether a row has the values, if only as parts of others, as "Senior Manager" has "Manager"."""
        return all(
            any(_is_part(key, _key(row.get(column, ""))) for key in wanted)
            or _has_any(row.get(column, ""), wanted)
            for column, wanted in self.values.items()
        )

    def pairs(self) -> tuple[tuple[str, str], ...]:
        return tuple(
            (header, text) for (header, _), wanted in self.values.items() for text in wanted.values()
        )


def find_conditions(text: str, rows: Iterable[Cells]) -> Conditions:
    tokens = list(_TOKEN.finditer(text))
    said = [token[0] for token in tokens]
    cells = _distinct_cells(rows)
    mentions = list(_mentions(said, cells))
    in_values = {at for span, _, _ in mentions for at in span}
    # A value that follows "not" or "over" is left unapplied, so that the rows that are asked for stay.
    plain = {token.start() for at, token in enumerate(tokens) if at not in in_values}
    cues = [
        cue.start() for cue in _NOT_EQUALITY.finditer(text) if cue.start() in plain or not cue[0].isalpha()
    ]
    values: dict[Column, dict[Key, str]] = defaultdict(dict)
    are_exact, applied = not cues, list[tuple[range, Column]]()
    for span, key, places in mentions:
        if cues and tokens[span.start].start() >= cues[0]:
            break
        beside = [column for column in places if _is_beside(column[0], span, said)]
        column = (beside or [*places])[0]
        are_exact &= len(beside or places) == 1
        values[column][key] = places[column]
        applied.append((span, column))
    # Alternatives in two columns, or pairs of values, are not an "and" of columns.
    are_exact &= sum(len(wanted) > 1 for wanted in values.values()) < 2 and not any(
        one != other and "or" in map(fold, said[first.stop : second.start])
        for (first, one), (second, other) in pairwise(applied)
    )
    for column, flag in _flags(text, cells) if not cues else ():
        values.setdefault(column, flag)
    others = [word for at, word in enumerate(said) if at not in in_values and _is_content(word, text)]
    return Conditions(dict(values), others, are_exact)


def _distinct_cells(rows: Iterable[Cells]) -> dict[Column, set[str]]:
    cells = defaultdict(set)
    for row in rows:
        for column, cell in row.items():
            cells[column].add(cell)
    return cells


def _mentions(
    said: Sequence[str], cells: Mapping[Column, set[str]]
) -> Iterator[tuple[range, Key, dict[Column, str]]]:
    """Yield the longest runs of words that are values, with the columns that have each and its spelling."""
    keys = tuple(map(_singular, said))
    held: dict[Key, dict[Column, str]] = defaultdict(dict)
    for column, texts in cells.items():
        for key, value in (item for cell in sorted(texts) for item in _values(cell).items()):
            held[key].setdefault(column, value)
    start = 0
    while start < len(said):
        ends = range(min(len(said), start + _LONGEST_VALUE_WORDS), start, -1)
        span = next((range(start, end) for end in ends if keys[start:end] in held), range(0))
        key, words = keys[span.start : span.stop], said[span.start : span.stop]
        # "IT", "A" and "No" are values only in capitals or beside their header.
        is_plain = not any(term(word) and fold(word) not in _NO for word in words)
        is_marked = (start > 0 and all(map(str.isupper, words))) or any(
            _is_beside(header, span, said) and words != ["a"] for header, _ in held.get(key, ())
        )
        if span and (is_marked or not is_plain):
            yield span, key, held[key]
            start = span.stop
        else:
            start += 1


def _flags(text: str, cells: Mapping[Column, set[str]]) -> Iterator[tuple[Column, dict[Key, str]]]:
    """Yield the columns of yes and no that the question names, since "Who is remote?" asks for a yes."""
    asked = set(terms(text))
    for column, texts in cells.items():
        header = set(terms(column[0]))
        if header and header <= asked and all(cell.lower() in _YES | _NO for cell in texts):
            yield (
                column,
                {_key(cell): cell for cell in sorted(texts) if cell.lower() in _YES} or {("yes",): "yes"},
            )


def _is_beside(header: str, span: range, said: Sequence[str]) -> bool:
    """Say whether a word of the header is next to a value: "the Finance team", "whose manager is Nora"."""
    before = [word for word in said[: span.start] if fold(word) not in _LINKING][-1:]
    after = [word for word in said[span.stop : span.stop + 1] if term(word)]
    return not set(_key(header)).isdisjoint(map(_singular, before)) or any(
        _singular(word) in _key(header) for word in after
    )


def _is_content(word: str, text: str) -> bool:
    is_name = len(word) > 1 and word.isupper() and not text.isupper()
    return bool(term(word)) or is_name or fold(word) in ("my", "her", "his")


def _has_any(cell: str, wanted: Mapping[Key, str]) -> bool:
    return not wanted.keys().isdisjoint(_values(cell))


def _is_part(key: Key, whole: Key) -> bool:
    return any(whole[at : at + len(key)] == key for at in range(len(whole)))


@lru_cache(4096)
def _values(cell: str) -> dict[Key, str]:
    """Return what a cell can be asked for by: its text, each item that it lists, and a date's year."""
    is_date = bool(YEAR.search(cell)) and kind(cell) is Kind.DATE
    parts = YEAR.findall(cell) if is_date else re.split(r"[,;] | / ", cell)
    return {_key(value): value for value in dict.fromkeys([*parts, cell])}


def _key(text: str) -> Key:
    return tuple(map(_singular, _TOKEN.findall(text)))


def _singular(token: str) -> str:
    """Fold case and plurals alone. Stemming would confuse "Engineer" with "Engineering"."""
    if not token.isalpha():
        return token.casefold().replace(",", "")
    folded = fold(token)
    return (
        folded
        if len(folded) < 4
        else folded[:-3] + "y"
        if folded.endswith("ies")
        else folded.removesuffix("s")
    )
