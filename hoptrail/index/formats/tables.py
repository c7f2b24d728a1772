"""Tables: finding the headers, and giving each row its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from hoptrail.core.passage import Link
from hoptrail.core.text import words
from hoptrail.index.formats.blocks import Paragraph, Row, tidy

_NAME_COLUMN = re.compile(r"(?:full )?name", re.IGNORECASE)
# A year often heads a column.
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[-+€£$¥]?\d[\d.,]*%?")


def table(
    cells: Iterable[Sequence[str]], links: Sequence[Link] = (), page: int | None = None
) -> Iterator[Paragraph]:
    """Lines above the headers, such as a title, are paragraphs."""
    rows = [line for line in ([tidy(cell) for cell in line] for line in cells) if any(line)]
    filled = [len(set(line) - {""}) for line in rows]
    widest = max(filled, default=0)
    top = next((at for at, count in enumerate(filled) if count > 1 and 2 * count >= widest), len(rows))
    # Two columns whose labels end in colons are a form.
    if top >= len(rows) - 1 or (widest == 2 and all(line[0].endswith(":") for line in rows[top:])):
        top = len(rows)
    by_word = defaultdict(list)
    for link in dict.fromkeys(links):
        by_word[" ".join(words(link.anchor)[-2:])].append(link)

    def linked(line: Sequence[str]) -> tuple[Link, ...]:
        said = words(" ".join(line)) if links else []
        return tuple(link for key in (*said, *map(" ".join, pairwise(said))) for link in by_word.get(key, ()))

    for above in rows[:top]:
        yield Paragraph(" ".join(dict.fromkeys(filter(None, above))), linked(above), page)
    headers, depth = _headers(rows[top : top + 3])
    for line in rows[top + depth :]:
        if line not in rows[top : top + depth]:  # printed tables repeat their headers
            yield row(zip_longest(headers, line, fillvalue=""), linked(line), page)


def row(
    headed_cells: Iterable[tuple[str, str]], links: tuple[Link, ...] = (), page: int | None = None
) -> Row:
    cells = [(header.rstrip(":"), cell) for header, cell in headed_cells if cell]
    text = "; ".join(f"{header}: {cell}" if header else cell for header, cell in cells)
    worded = [cell for _, cell in cells if re.search(r"[^\W\d]", cell)]
    name = next(iter([cell for header, cell in cells if _NAME_COLUMN.fullmatch(header)] or worded), "")
    return Row(text, links, page, name=name)


def has_amounts(line: Iterable[str]) -> bool:
    return any(map(_AMOUNT.fullmatch, line))


def _headers(rows: Sequence[list[str]]) -> tuple[list[str], int]:
    """The headers, and how many rows they take: none in a table that starts with its data."""
    if not rows or sum(map(bool, map(_AMOUNT.fullmatch, rows[0]))) == 1:
        return [], 0
    first, second, *others = rows
    # A header that spans columns is repeated in each, or leaves the later ones empty.
    spanning = any(
        left and right in ("", left) and below
        for (left, right), below in zip(pairwise(first), second[1:], strict=False)
    )
    if not (spanning and others and has_amounts(others[0])) or has_amounts(second):
        return first, 1
    groups = [next(filter(None, reversed(first[: at + 1])), "") for at in range(len(first))]
    return [
        " ".join(dict.fromkeys(filter(None, pair))) for pair in zip_longest(groups, second, fillvalue="")
    ], 2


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


def read_table(grid: Iterable[Sequence[Cell]], caption: str = "") -> Iterator[Paragraph]:
    return table([[c.text for c in line] for line in grid])


def read_sheet(grid: Iterable[Sequence[Cell]]) -> Iterator[Paragraph]:
    return table([[c.text for c in line] for line in grid])
