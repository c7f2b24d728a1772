"""Giving a span the form that its question needs: a whole date, a sentence, a list or a procedure."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import pairwise, takewhile

from hoptrail.core.answer import Reading, Value
from hoptrail.core.dates import find_dates
from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import STEP_NUMBER, terms

_LONGEST_SENTENCE_CHARS = 600
_NAME = r"(?:the )?[A-ZÀ-Þ][\w'’-]*(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]*)*"
_NAMES = re.compile(rf"{_NAME}(?:, {_NAME})*,? and {_NAME}")
_PLACE_IN_REGION = re.compile(rf"({_NAME})(?:, [^,\d]+){{1,2}}")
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


def as_procedure(reading: Reading, passage: Passage, sentence: Span) -> Reading | None:
    """Return the numbered steps, or the commands after a colon, that a sentence is in or leads into."""
    blocks = [block.span() for block in _PARAGRAPH.finditer(passage.text)]
    texts = [passage.text[start:end] for start, end in blocks]
    at = max((place for place, (start, _) in enumerate(blocks) if start <= sentence[0]), default=0)
    is_lead_in = passage.text[slice(*sentence)].endswith(":") and not STEP_NUMBER.match(texts[at])
    at = min(at + is_lead_in, len(texts) - 1)
    if steps := _steps(texts, at):
        spans = [(blocks[step[0]][0], blocks[step[-1]][1]) for step in steps]
        values = tuple(Value(passage.title, "item", passage.text[a:b], passage.id, a, b) for a, b in spans)
        items = tuple(STEP_NUMBER.sub("", value.text, count=1) for value in values)
        text, working = "\n".join(value.text for value in values), f"The list has {len(items)} steps."
        return Reading(text, "list", values=values, items=items, working=working)
    lines = _after_colon(texts, at)
    return replace(reading, text=passage.text[blocks[lines[0]][0] : blocks[lines[-1]][1]]) if lines else None


def _steps(paragraphs: Sequence[str], at: int) -> list[range]:
    """Return the paragraphs of each step of the numbered list that one paragraph is in, or directly under."""
    numbered = [place for place, text in enumerate(paragraphs) if STEP_NUMBER.match(text)]
    if at not in numbered and not (at - 1 in numbered and paragraphs[at - 1].endswith(":")):
        return []
    openings = {numbered[0], *(place for place in numbered if paragraphs[place].startswith("1)"))}
    first = max(place for place in openings if place <= at)
    starts = [first, *takewhile(lambda place: place not in openings, (p for p in numbered if p > first))]
    end = min(starts[-1] + 1 + paragraphs[starts[-1]].endswith(":"), len(paragraphs))
    return [range(start, stop) for start, stop in pairwise([*starts, end])]


def _after_colon(paragraphs: Sequence[str], at: int) -> range:
    """Return the run of commands or bare items that one paragraph is in, if a colon introduces it."""
    prose = [place for place, text in enumerate(paragraphs) if text.endswith((".", ":"))]
    lead_in = max((place for place in prose if place < at), default=None)
    if lead_in is None or not paragraphs[lead_in].endswith(":") or (at in prose and at > lead_in + 1):
        return range(0)
    return range(lead_in + 1, min((place for place in prose if place > at), default=len(paragraphs)))


def with_whole_date(reading: Reading, passages: Sequence[Passage]) -> Reading:
    """Return the day of which the span is only the year, if the passages have that year nowhere else."""
    text = reading.text or ""
    if not re.fullmatch(r"\d{3,4}", text):
        return reading
    dates = (passage.text[slice(*date.span)] for passage in passages for date in find_dates(passage.text))
    having = {date for date in dates if re.search(rf"\b{text}\b", date)}
    return replace(reading, text=having.pop()) if len(having) == 1 else reading


def locality(place: str) -> str | None:
    """Return the "Topeka" of "Topeka, Kansas"."""
    found = _PLACE_IN_REGION.fullmatch(place)
    return found[1] if found and " and " not in place else None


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
