"""Countries and nationalities under their usual names, so that "Dutch" and "Holland" are the same."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hoptrail.core.passage import Span

# These say nothing of where a thing is from.
_NOT_AFTER = r"(?<!Latin )(?<!South )(?<!North )(?<!Central )(?<!Native )"
_NOT_BEFORE = r"(?![- ](?:language|speaking|football|descent|origin|ancestry|Ocean))"


@dataclass(frozen=True, slots=True)
class Country:
    name: str
    adjective: bool
    span: Span


def find_countries(text: str) -> list[Country]:
    spellings, pattern = _table()
    return [Country(*spellings[match[0]], match.span()) for match in pattern.finditer(text)]


@cache
def _table() -> tuple[dict[str, tuple[str, bool]], re.Pattern[str]]:
    spellings: dict[str, tuple[str, bool]] = {}
    for line in Path(__file__).with_name("countries.txt").read_text("utf-8").splitlines()[1:]:
        country, places, adjectives = re.split("[:;]", line)
        for names, adjective in ((f"{country},{places}", False), (adjectives, True)):
            spellings |= {name.strip(): (country, adjective) for name in names.split(",") if name.strip()}
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return spellings, re.compile(rf"(?<!\w){_NOT_AFTER}(?:{longest_first})(?!\w){_NOT_BEFORE}")
