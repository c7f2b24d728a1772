"""Giving a span the form that its question needs: a whole date, a sentence, a list or a procedure."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import takewhile

from hoptrail.core.answer import Reading, Value
from hoptrail.core.dates import find_dates
from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import STEP_NUMBER, terms

_LONGEST_SENTENCE_CHARS = 600
_NAME = r"(?:the )?[A-ZÀ-Þ][\w'’-]*(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]*)*"
_NAMES = re.compile(rf"{_NAME}(?:, {_NAME})*,? and {_NAME}")
_BETWEEN_ITEMS = re.compile(r",? and |[,;] ")
_PARAGRAPH = re.compile(r"[^\n](?:(?!\n\n).)*", re.DOTALL)


def home_of(answer: str, asked: Set[str], passages: Sequence[Passage]) -> tuple[Passage, Span]:
    """Find the sentence that has the answer and most of the question. A later passage wins a tie."""
    verbatim = re.compile(rf"(?<!\w){re.escape(answer)}(?!\w)")
    said = set(terms(answer))

    def fit(place: tuple[Passage, Span]) -> tuple[bool, int, int]:
        sentence = place[0].text[slice(*place[1])]
        held = set(terms(sentence))
        return bool(verbatim.search(sentence)), len(said & held), len(held.intersection(asked))

    return max(((passage, span) for passage in reversed(passages) for span in passage.sentences), key=fit)


def as_sentence(reading: Reading, passage: Passage, span: Span) -> Reading:
    sentence = passage.text[slice(*span)]
    is_whole = (reading.text or "") in sentence and len(sentence) <= _LONGEST_SENTENCE_CHARS
    return replace(reading, text=sentence) if is_whole else reading


def as_procedure(reading: Reading, passage: Passage, span: Span) -> Reading | None:
    """Return the numbered steps, or the command after a colon, that a sentence is in or leads into."""
    blocks = [block.span() for block in _PARAGRAPH.finditer(passage.text)]
    texts = [passage.text[start:end] for start, end in blocks]
    at = max(place for place, (start, _) in enumerate(blocks) if start <= span[0])
    at += texts[at].endswith(":") and at + 1 < len(texts) and not STEP_NUMBER.match(texts[at])
    numbered = [place for place, text in enumerate(texts) if STEP_NUMBER.match(text)]
    if at not in numbered:
        follows_colon = at > 0 and texts[at - 1].endswith(":")
        return replace(reading, text=texts[at]) if follows_colon else None
    first = max(
        (place for place in numbered if place <= at and texts[place].startswith("1)")), default=numbered[0]
    )
    later = takewhile(lambda place: not texts[place].startswith("1)"), (p for p in numbered if p > first))
    starts = [first, *later]
    last = starts[-1] + (texts[starts[-1]].endswith(":") and starts[-1] + 1 < len(texts))
    spans = [(blocks[a][0], blocks[b - 1][1]) for a, b in zip(starts, [*starts[1:], last + 1], strict=True)]
    steps = tuple(Value(passage.title, "step", passage.text[a:b], passage.id, a, b) for a, b in spans)
    items = tuple(STEP_NUMBER.sub("", step.text, count=1) for step in steps)
    return Reading("\n".join(step.text for step in steps), "list", values=steps, items=items)


def with_whole_date(reading: Reading, passages: Sequence[Passage]) -> Reading:
    """Return the day of which the span is only the year, if the passages have that year nowhere else."""
    text = reading.text or ""
    if not re.fullmatch(r"\d{3,4}", text):
        return reading
    dates = (passage.text[slice(*date.span)] for passage in passages for date in find_dates(passage.text))
    having = {date for date in dates if re.search(rf"\b{text}\b", date)}
    return replace(reading, text=having.pop()) if len(having) == 1 else reading


def with_its_list(reading: Reading, passage: Passage, span: Span, asked: Set[str]) -> Reading:
    """Return the names that the span is listed with, unless the question singles it out from one of them."""
    text = reading.text or ""
    listed = next((names for names in _NAMES.findall(passage.text, *span) if text in names), text)
    if any(set(terms(item)) <= asked for item in split_items(listed)):
        return reading
    return replace(reading, text=listed)


def split_items(text: str) -> list[str]:
    """Split "A, B and C". Without the "and", a comma may be that of "Topeka, Kansas"."""
    items = _BETWEEN_ITEMS.split(text)
    return items if " and " in text or len(items) > 2 else [text]


def listed_names(text: str) -> list[str]:
    """Return the names of a text that is nothing but a list of them."""
    return split_items(text) if _NAMES.fullmatch(text) else []
