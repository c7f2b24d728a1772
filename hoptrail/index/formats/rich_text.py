"""Text in runs, some of which are struck out, raised or lowered."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from hoptrail.index.formats.scripts import subscript, superscript

_CONTEXT_RUNS = 12


class Run(NamedTuple):
    text: str
    struck: bool = False
    position: str = ""
    """It is "superscript", "subscript", "note" for a footnote's mark, or else on the line."""


def joined(runs: Iterable[Run], left_out: Counter[str]) -> str:
    """Return the text of runs on one line, and count what is struck out in `left_out`."""
    written: list[str] = []
    for (struck, position), group in groupby((run for run in runs if run.text), key=lambda run: run[1:]):
        text = "".join(run.text for run in group)
        before = "".join(written[-_CONTEXT_RUNS:])
        if struck:
            left_out["struck-out passage"] += bool(text.strip())
            text = " " * any(map(str.isspace, (text[0], text[-1])))
        elif position in ("superscript", "note") and text.strip():
            text = superscript(before, text, is_note=position == "note")
        elif position == "subscript":
            text = subscript(before, text)
        written += [text] * bool(text)
    return "".join(written)
