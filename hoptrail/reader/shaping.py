"""Giving a span the shape that the question asks for: a whole date or sentence, or a list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hoptrail.core.answer import Reading, Value
from hoptrail.core.passage import Passage, Span
from hoptrail.core.subjects import resemblance
from hoptrail.core.text import terms
from hoptrail.reader.compute.dates import find_dates
from hoptrail.reader.extractive import ExtractiveReader

_LONGEST_SENTENCE_CHARS = 600
_SENTENCES_ASKED = 8
_MARGIN_WITH_ECHO, _MARGIN_WITHOUT, _LEAST_PROBABILITY = 2.0, 6.0, 0.4
_SAME_ITEM = 0.7
_NAME = r"(?:the )?[A-ZÀ-Þ][\w'’-]*(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]*)*"
_NAMES = re.compile(rf"{_NAME}(?:, {_NAME})*,? and {_NAME}")
_BETWEEN_ITEMS = re.compile(r",? and |, ")


def as_sentence(reading: Reading, question: str, passages: Sequence[Passage]) -> Reading:
    """The sentence that the span stands in, for a "how" or a "why"."""
    asked, text = set(terms(question)), reading.text or ""
    having = [p.text[slice(*span)] for p, span in _sentences(passages) if text in p.text[slice(*span)]]
    sentence = max(having, key=lambda sentence: len(asked.intersection(terms(sentence))), default=text)
    return replace(reading, text=sentence) if len(sentence) <= _LONGEST_SENTENCE_CHARS else reading


def with_whole_date(reading: Reading, passages: Sequence[Passage]) -> Reading:
    """The day of which the span is only the year, if the passages have that year nowhere else."""
    text = reading.text or ""
    if reading.kind != "span" or not re.fullmatch(r"\d{3,4}", text):
        return reading
    dates = (passage.text[slice(*date.span)] for passage in passages for date in find_dates(passage.text))
    having = {date for date in dates if re.search(rf"\b{text}\b", date)}
    return replace(reading, text=having.pop()) if len(having) == 1 else reading


def with_other_items(
    reading: Reading, question: str, passages: Sequence[Passage], reader: ExtractiveReader
) -> Reading:
    """The span with the names listed beside it, and the answers that other sentences give."""
    text = reading.text or ""
    sentences = list(_sentences(passages))
    home = next(((p, span) for p, span in sentences if text in p.text[slice(*span)]), None)
    if home is None:
        return reading
    start = home[0].text.index(text, home[1][0])
    found = [_with_its_list(home[0], (start, start + len(text)))]
    asked = set(terms(question))
    others = [(p, span) for p, span in sentences if (p, span) != home]
    others.sort(key=lambda other: -len(asked.intersection(terms(other[0].text[slice(*other[1])]))))
    items = (_item_in(passage, span, question, reader) for passage, span in others[:_SENTENCES_ASKED])
    found += [item for item in items if item and item.text.islower() == text.islower()]
    if len(found) == 1:
        return replace(reading, text=found[0].text)
    found.sort(key=lambda value: ([p.id for p in passages].index(value.passage_id), value.start))
    distinct: list[str] = []
    for name in (name for value in found for name in _BETWEEN_ITEMS.split(value.text)):
        if all(resemblance(name, other) < _SAME_ITEM for other in distinct):
            distinct.append(re.sub(r"^The ", "the ", name) if distinct else name)
    if len(distinct) == 1:
        return reading
    return Reading(f"{', '.join(distinct[:-1])} and {distinct[-1]}", "generated", values=(*found,))


def _item_in(passage: Passage, sentence: Span, question: str, reader: ExtractiveReader) -> Value | None:
    text = passage.text[slice(*sentence)]
    if not text:
        return None
    findings = reader.find(question, [replace(passage, text=text, sentences=((0, len(text)),))])
    if (
        not findings.spans
        or not (best := findings.spans[0]).span
        or set(terms(best.text)) <= set(terms(question))
    ):
        return None
    # Asked which rivers feed a lake, the reader is fairly sure of any river.
    echoed = (
        set(terms(question))
        .intersection(terms(text.replace(best.text, " ")))
        .difference(terms(passage.title))
    )
    if (
        findings.margin < (_MARGIN_WITH_ECHO if echoed else _MARGIN_WITHOUT)
        or best.probability < _LEAST_PROBABILITY
    ):
        return None
    return _with_its_list(passage, (sentence[0] + best.span[0], sentence[0] + best.span[1]))


def _sentences(passages: Sequence[Passage]) -> Iterator[tuple[Passage, Span]]:
    return ((passage, span) for passage in passages for span in passage.sentences)


def _with_its_list(passage: Passage, span: Span) -> Value:
    lists = (names.span() for names in _NAMES.finditer(passage.text, max(0, span[0] - 300), span[1] + 300))
    start, end = next((names for names in lists if names[0] <= span[0] and span[1] <= names[1]), span)
    return Value(passage.title, "item", passage.text[start:end], passage.id, start, end)
