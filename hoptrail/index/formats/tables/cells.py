"""A table's cells, and what their text looks like."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path

from hoptrail.core.passage import Link
from hoptrail.core.text import words
from hoptrail.index.formats.blocks import DATE, tidy


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A merged cell is one object, which stands in each place that it covers."""

    text: str = ""
    links: tuple[Link, ...] = ()
    header: bool = False
    """The format says that it is a header."""
    emphasised: bool = False
    """It is bold or shaded, as headers often are."""
    page: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", tidy(self.text))

    @property
    def stands_out(self) -> bool:
        return self.header or self.emphasised


Line = Sequence[Cell]
"""A row of a grid, with a cell for each column."""

EMPTY = Cell()
SAMPLED_LINES = 30


class Kind(Enum):
    NOTHING = auto()
    TEXT = auto()
    YEAR = auto()
    DATE = auto()
    AMOUNT = auto()
    MEASURE = auto()
    CODE = auto()


_NUMBER = (
    r"[-+−~<>≈(\s]*(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} |kr\.? ?)?[-−(\s]*\.?\d[\d.,'’ ]*(?:[Ee][-+]?\d+)?[)\s]*"
)
_KINDS = {
    Kind.NOTHING: re.compile(r"[\W_]*|n/?a|n\.a\.|nil|none|null|nan|tb[acd]|unknown", re.IGNORECASE),
    Kind.YEAR: re.compile(r"(?:FY ?)?(?:1[6-9]|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?"),
    Kind.DATE: re.compile(rf"(?:{DATE.pattern})(?:[ T,].{{4,20}})?|\d\d?:\d\d.{{0,18}}", re.IGNORECASE),
    Kind.AMOUNT: re.compile(rf"{_NUMBER}[%$€£¥]?\)?"),
    Kind.MEASURE: re.compile(rf"{_NUMBER}[^\W\d][\w/°.]*"),
    Kind.CODE: re.compile(r"\S+@\S+|\w+://\S+|\+?[\d(][\d ().:/-]+\d|[A-Z#]{0,5}[-_ ]?\d{2,}[\w-]*"),
}
_NOTE_MARK = re.compile(r"(?<=\w) ?(?:\[\w{1,3}\]|[*†‡]+)$|(?<=\d{4}) ?\(\d\)$")
_LONGEST_FIGURE, _LONGEST_LABEL_WORDS = 80, 4
_LABELS = frozenset(Path(__file__).with_name("labels.txt").read_text("utf-8").split())
_PREPOSITIONS = frozenset(["of", "per", "by", "in", "on", "at", "to", "for", "from", "with"])
_CALENDAR = re.compile(
    r"(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?",
    re.IGNORECASE,
)
_PROPER_NAME = re.compile(r"(?:[A-Z][^\W\dA-Z]+[ -]){1,2}[A-Z][^\W\dA-Z]+")
_LABEL_TAIL = re.compile(r"\(.*?\)|\[.*?\]| \d$")
_FIELD_NAME = re.compile(r"[a-z]+(?:_[a-z]+)+|[a-z]{2,}(?:[A-Z][a-z]+)+|[#%№]|[^:]*:")


@lru_cache(4096)
def kind(text: str) -> Kind:
    if len(text) > _LONGEST_FIGURE:
        return Kind.TEXT
    bare = _NOTE_MARK.sub("", text)
    return next((found for found, pattern in _KINDS.items() if pattern.fullmatch(bare)), Kind.TEXT)


def is_figure(cell: Cell) -> bool:
    return kind(cell.text) not in (Kind.NOTHING, Kind.TEXT)


def is_proper_name(text: str) -> bool:
    return bool(_PROPER_NAME.fullmatch(text))


def is_day_or_month(text: str) -> bool:
    """Say whether the text is one such as "Monday", which is a label in a row but a value in a column."""
    return bool(_CALENDAR.fullmatch(text))


def column_kind(cells: Iterable[Cell]) -> Kind:
    """Return the kind that nearly all of the cells have, or text if they are mixed."""
    kinds = Counter(kind(cell.text) for cell in cells)
    del kinds[Kind.NOTHING]
    if 2 * kinds[Kind.AMOUNT] >= kinds[Kind.YEAR] > 0:  # some amounts look like years
        kinds[Kind.AMOUNT] += kinds.pop(Kind.YEAR, 0)
    commonest, count = next(iter(kinds.most_common(1)), (Kind.NOTHING, 0))
    return commonest if count >= 0.75 * kinds.total() else Kind.TEXT


def is_label(text: str) -> bool:
    """Say whether the text names a property, as "Start date", "Price (£)" and "unit_cost" do."""
    return bool(label_head(text))


@lru_cache(4096)
def label_head(text: str) -> str:
    """Return the word that makes a text a label, such as "date" for "Date of birth", or "" if none does."""
    if len(text) > _LONGEST_FIGURE:
        return ""
    said = words(_LABEL_TAIL.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
    end = next((at for at, word in enumerate(said) if at and word in _PREPOSITIONS), len(said))
    head = said[end - 1] if 0 < end <= _LONGEST_LABEL_WORDS >= len(said) - end else ""
    singulars = (head, head.removesuffix("s"), head.removesuffix("es"), re.sub("ies$", "y", head))
    is_participle = end == len(said) - 1 and head.endswith("ed")  # "Exported by"
    listed = next((word for word in singulars if word in _LABELS), "")
    return listed or (text if is_participle or _FIELD_NAME.fullmatch(text) else "")


def share_of_labels(cells: Iterable[Cell]) -> float:
    texts = [cell.text for cell in cells if cell.text]
    return sum(map(is_label, texts)) / len(texts) if texts else 0.0


def filled(line: Line) -> list[Cell]:
    """Return the cells that have text, a merged one once."""
    return [cell for cell, _ in groupby(line) if cell.text]


def merged(line: Line) -> set[Cell]:
    """Return the cells that have text and cover several columns."""
    return {cell for cell, following in pairwise(line) if cell is following and cell.text}


def texts(line: Line) -> list[str]:
    return [cell.text for cell in line]


def rectangle(grid: Iterable[Line]) -> list[Line]:
    """Give all lines the same length, and drop the columns that are empty."""
    lines = list(grid)
    used = sorted({at for line in lines for at, cell in enumerate(line) if cell.text})
    return [[line[at] if at < len(line) else EMPTY for at in used] for line in lines]
