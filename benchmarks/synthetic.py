"""Corpora of any size: copies of real texts, each with its own spelling of every rare word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from hoptrail.core.files import read_json_lines
from hoptrail.index.formats.records import Record

# A copy has its ending in place of the slot. Both are three letters, so they are cut and linked alike.
SLOT = "qxq"
ENDINGS = ["", *map("".join, product("aouiy", "bdfgkmnprtvz", "aoi"))]

# A word in this few of the texts is respelled, so the vocabulary grows as a real one does.
_RARE_UP_TO = 2
_WORD = re.compile(r"[A-Za-z]{3,}")


def records_in(*files: Path) -> list[Record]:
    return [record for file in files for record in read_json_lines(file, Record)]


def templates(records: Sequence[Record]) -> Iterator[tuple[str, str]]:
    """Yield titles and texts with slots. Every title has one, so that its copies are distinct."""
    counts = Counter(word for r in records for word in set(_WORD.findall(f"{r.title} {r.text}")))

    def slotted(text: str) -> str:
        return _WORD.sub(lambda word: word[0] + SLOT * (counts[word[0]] <= _RARE_UP_TO), text)

    for record in records:
        title, text = slotted(record.title or ""), slotted("".join(record.text))
        if SLOT not in title and (rarest := min(_WORD.findall(title), key=counts.__getitem__, default="")):
            title, text = (part.replace(rarest, rarest + SLOT) for part in (title, text))
        yield title + SLOT * (SLOT not in title), text
