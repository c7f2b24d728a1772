"""Completing the answer that won: the rest of its list, and the steps that led to it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hoptrail.core.answer import Reading, SubQuestion, Value
from hoptrail.core.passage import Passage, Span
from hoptrail.core.subjects import token_f1
from hoptrail.core.text import enumerated, terms
from hoptrail.question.answer_type import AnswerType
from hoptrail.reader.candidates import AnswerCandidate
from hoptrail.reader.readings import ChainReadings, Source
from hoptrail.reader.shaping import listed_names, split_items, with_its_list

_SENTENCES_ASKED = 8
# The extractor's log-odds and probability. Chosen on model-written plural questions.
_MARGIN_WITH_ECHO, _MARGIN_WITHOUT, _LEAST_PROBABILITY = 2.0, 6.0, 0.4
_SAME_ITEM = 0.7


def finished(candidate: AnswerCandidate) -> Reading:
    reading, question = candidate.reading, candidate.chain.question
    if reading.kind in ("span", "generated") and not candidate.is_sentence:
        if question.wants_several:
            reading = _as_list(candidate)
        elif question.answer_type is AnswerType.PERSON and (listed := listed_names(reading.text or "")):
            reading = replace(reading, kind="list", items=tuple(listed))
    if Source.COMPUTED not in candidate.chain.readings:
        reading = replace(reading, values=tuple(_in_original(v, candidate.chain) for v in reading.values))
    return _with_steps(reading, candidate.chain)


def _in_original(value: Value, chain: ChainReadings) -> Value:
    """A value stands later in its passage than it does once an echo is hidden."""
    (original,) = (passage for passage in chain.trail.passages if passage.id == value.passage_id)
    start = original.text.find(value.text, value.start)
    return replace(value, start=start, end=start + len(value.text)) if start >= 0 else value


def _with_steps(reading: Reading, chain: ChainReadings) -> Reading:
    """Steps are shown only if the answer came by way of them."""
    parts, last, text = chain.decomposition, chain.passages[-1], reading.text or ""
    came_that_way = parts.steps and parts.asks_more and text in last.titled_text
    if not came_that_way or token_f1(text, parts.steps[-1].answer) > 0.5:
        return reading
    return replace(reading, steps=(*parts.steps, SubQuestion(parts.rest, text, last.id)))


def _as_list(candidate: AnswerCandidate) -> Reading:
    """Join the answer's own items with those that other sentences give."""
    reading, (passage, span) = candidate.reading, candidate.home
    text, places = reading.text or "", [passage.id for passage in candidate.chain.passages]
    own = _value(text, passage, span)
    others = (
        [item for item in _other_items(candidate) if item.text.islower() == text.islower()] if own else []
    )
    if not (own and others):
        items = split_items(text)
        return replace(reading, kind="list", items=tuple(items)) if items[1:] else reading
    values = sorted([own, *others], key=lambda value: (places.index(value.passage_id), value.start))
    items = []
    for item in (item for value in values for item in split_items(value.text)):
        if all(token_f1(item, other) < _SAME_ITEM for other in items):
            items.append(re.sub(r"^The ", "the ", item) if items else item)
    if len(items) == 1:
        return reading
    return Reading(enumerated(items), "list", values=tuple(values), items=tuple(items))


def _other_items(candidate: AnswerCandidate) -> Iterator[Value]:
    chain, question = candidate.chain, candidate.chain.decomposition.rest
    asked = set(terms(question))
    others = [(p, span) for p in chain.passages for span in p.sentences if (p, span) != candidate.home]
    others.sort(key=lambda other: -len(asked.intersection(terms(other[0].text[slice(*other[1])]))))
    for passage, span in others[:_SENTENCES_ASKED]:
        sentence = passage.text[slice(*span)]
        alone = replace(passage, text=sentence, sentences=((0, len(sentence)),))
        findings = chain.readers.extractive.find(question, [alone])
        if not findings.best or findings.spans[0].probability < _LEAST_PROBABILITY:
            continue
        # Asked which rivers feed a lake, the extractor is fairly sure of any river.
        echoed = asked.intersection(terms(sentence.replace(findings.best, " "))) - set(terms(passage.title))
        is_sure = findings.margin >= (_MARGIN_WITH_ECHO if echoed else _MARGIN_WITHOUT)
        if is_sure and not asked.issuperset(terms(findings.best)):
            listed = with_its_list(Reading(findings.best, "span"), passage, span, asked)
            yield from filter(None, [_value(listed.text or "", passage, span)])


def _value(text: str, passage: Passage, sentence: Span) -> Value | None:
    start = passage.text.find(text, *sentence)
    return Value(passage.title, "item", text, passage.id, start, start + len(text)) if start >= 0 else None
