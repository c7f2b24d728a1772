"""Finding one value of one thing in its passages. Where the reader is not sure of it, there is none."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from hoptrail.compute.countries import find_countries
from hoptrail.core.answer import SubQuestion, Value
from hoptrail.core.dates import Date, find_dates, find_periods, life_dates
from hoptrail.core.passage import Passage, Span
from hoptrail.core.quantities import Quantity, find_quantities
from hoptrail.core.subjects import is_about_a_person, mentions, names, subject, token_f1
from hoptrail.core.text import ASIDE, bare_title, terms
from hoptrail.question.operands import Operand
from hoptrail.question.wording import BEGINNING, BIRTH, DEATH, ORIGIN, RELEASE, Unsure
from hoptrail.reader.extractive import ExtractedSpan, ExtractiveReader

# The extractor doubts a question that words things differently from the text, so some doubt is allowed.
_LEAST_MARGIN, _LEAST_PROBABILITY = -2.0, 0.1
_WHEN = {
    BIRTH: ["When was {} born?"],
    DEATH: ["When did {} die?"],
    RELEASE: ["When was {} released?", "When was {} created?"],
    ORIGIN: ["When was {} founded?", "When was {} built?", "When did {} happen?"],
}
_ASIDE = re.compile(ASIDE)
_VERB = re.compile(r"\s(?:is|was|are|were)\s")
_DATED_WORK = re.compile(r"\s(?:is|was) (?:an?|the) (?:[\w-]+ ){0,2}?(\d{4})\s")
_BOUND = re.compile(r"\b(?:before|after|by|later than) $")
_OF_ANOTHER = re.compile(
    r"(?:\b(?:[Hh]is|[Hh]er|[Tt]heir|whose)|['’]s) (?!death|birth)"
    r"[^.;]{0,40}\b(?:died|was born)\b[^.;]{0,30}$"
)
_FIRST_LINE_CHARS = 500


class Placed(Protocol):
    @property
    def span(self) -> Span: ...


Parsed = TypeVar("Parsed", bound=Placed)


@dataclass
class Lookup:
    """Keeps each value and bridge that it finds, to be shown with the answer."""

    reader: ExtractiveReader
    passages: Sequence[Passage]
    values: list[Value] = field(default_factory=list)
    steps: list[SubQuestion] = field(default_factory=list)
    margin: float = 10.0
    """The reader's least sure answer."""

    def related(self, side: Operand, role: str) -> Operand:
        """The side's director, author or wife, who must have a passage in the chain."""
        question = f"Who is the {role} of {bare_title(side.name)}?"
        others = [passage for passage in self.passages if passage not in side.passages]
        for found in self._ask(question, side.passages, least_margin=-6) if others else ():
            likeness = {other: _likeness(found.text, other) for other in others}
            if likeness[best := max(others, key=likeness.__getitem__)] >= 0.5:
                self.steps.append(SubQuestion(question, subject(best), found.passage.id))
                return Operand(subject(best), tuple(p for p in others if p.title == best.title), True)
        raise Unsure

    def is_person(self, side: Operand) -> bool:
        born = rf"{re.escape(bare_title(side.name))}[^.]{{0,40}}\bborn\b"
        return any(
            _life_date(side, p, BIRTH) or re.search(born, p.text, re.I) or (side.own and is_about_a_person(p))
            for p in side.passages
        )

    def date(self, side: Operand, event: str) -> Date:
        """`event` is a known one, or the question's own words for what the side did."""
        if event == ORIGIN and self.is_person(side):
            raise Unsure  # the one who "came first" may have won a race
        if event == BEGINNING:
            event = BIRTH if self.is_person(side) else ORIGIN
        for passage in side.passages:
            if date := _life_date(side, passage, event) or _work_date(side, passage, event):
                return self._noted(side, event, passage, date)
        auxiliary = "was" if re.fullmatch("[a-z]+ed|built|sold|held|written", event) else "did"
        for question in _WHEN.get(event) or [f"When {auxiliary} {{}} {event}?"]:
            asked = question.replace("{}", bare_title(side.name))
            for passage, date in self._parsed(asked, side.passages, find_dates):
                if _can_be_of(side, event, passage, date):
                    return self._noted(side, event, passage, date)
        raise Unsure

    def date_of(self, happening: str, question: str) -> Date:
        """When something happened, in whichever passage tells of it."""
        for passage, date in self._parsed(question, self.passages, find_dates):
            return self._noted(Operand(happening, (passage,), False), "date", passage, date)
        raise Unsure

    def period(self, side: Operand, event: str) -> tuple[Date, Date]:
        name = bare_title(side.name)
        for found in self._ask(f"When did {name} {event}?", side.passages):
            for start, end in find_periods(found.passage.text):
                if _overlap(found.span, (start.span[0], end.span[1])):
                    self._note(side, "from", found.passage, start.span)
                    return start, self._noted(side, "to", found.passage, end)
        if event:
            raise Unsure
        return self.date(side, "begin"), self.date(side, "end")

    def quantity(
        self, side: Operand, attribute: str, question: str, fits: Callable[[Quantity, str], bool]
    ) -> Quantity:
        """`fits` is given a quantity and its text, to tell it from other numbers that the reader may pick."""
        for passage, quantity in self._parsed(question, side.passages, find_quantities):
            if fits(quantity, passage.text):
                return self._noted(side, attribute, passage, quantity)
        raise Unsure

    def countries(self, side: Operand, event: str) -> set[str]:
        """Where the side is from, as its first sentence says, or where the event took place."""
        for passage in side.passages if side.own and not event else ():
            first = _ASIDE.sub(lambda aside: " " * len(aside[0]), passage.text[:_FIRST_LINE_CHARS])
            start = verb.start() if (verb := _VERB.search(first)) else 0
            end = next((end for _, end in passage.sentences if end > start), start)
            found = [country for country in find_countries(first) if start <= country.span[0] < end]
            # "An Irish actor in American films" is Irish, and an address ends in its country.
            leading = [
                c
                for c in found
                if c.adjective and not re.search(r"\b(?:in|of|for|who|by)\b", first[start : c.span[0]])
            ]
            if chosen := leading or [c for c in found if not c.adjective][-1:]:
                return {self._noted(side, "country", passage, country).name for country in chosen}
        name = bare_title(side.name)
        question = f"In which country was {name} {event}?" if event else f"Which country is {name} from?"
        for passage, country in self._parsed(
            question, side.passages, lambda text: find_countries(text)[::-1]
        ):
            return {self._noted(side, "country", passage, country).name}
        raise Unsure

    def phrase(self, side: Operand, attribute: str, question: str) -> str:
        for found in self._ask(question, side.passages, least_margin=0):
            if found.span:
                self._note(side, attribute, found.passage, found.span)
                return found.text
        raise Unsure

    def _ask(
        self, question: str, passages: Sequence[Passage], least_margin: float = _LEAST_MARGIN
    ) -> list[ExtractedSpan]:
        if not passages or (findings := self.reader.find(question, passages)).margin < least_margin:
            return []
        self.margin = min(self.margin, findings.margin)
        return [found for found in findings.spans if found.probability >= _LEAST_PROBABILITY]

    def _parsed(
        self, question: str, passages: Sequence[Passage], parse: Callable[[str], Iterable[Parsed]]
    ) -> Iterable[tuple[Passage, Parsed]]:
        """The whole values that the reader's spans touch."""
        for found in self._ask(question, passages):
            yield from ((found.passage, v) for v in parse(found.passage.text) if _overlap(found.span, v.span))

    def _noted(self, side: Operand, attribute: str, passage: Passage, value: Parsed) -> Parsed:
        self._note(side, attribute, passage, value.span)
        return value

    def _note(self, side: Operand, attribute: str, passage: Passage, span: Span) -> None:
        value = Value(side.name, attribute, passage.text[slice(*span)], passage.id, *span)
        # One place cannot give two things their values: the reader has mixed them up.
        if any(
            (v.passage_id, v.start) == (passage.id, span[0]) and v.subject != side.name for v in self.values
        ):
            raise Unsure
        if value not in self.values:
            self.values.append(value)


def _overlap(one: Span | None, other: Span) -> bool:
    return one is not None and one[0] < other[1] and other[0] < one[1]


def _likeness(name: str, passage: Passage) -> float:
    opening = set(terms(passage.text[:120]))
    within = (len(wanted := set(terms(name))) > 1 and wanted <= opening) or any(
        mentions(subject(passage), name)
    )
    return max(0.6 * within, *(token_f1(name, other) for other in names(passage)), 0.0)


def _can_be_of(side: Operand, event: str, passage: Passage, date: Date) -> bool:
    """Asked for a date that a passage lacks, a reader is apt to give one of another event or person."""
    before = passage.text[max(0, date.span[0] - _FIRST_LINE_CHARS) : date.span[0]]
    if _BOUND.search(before) or (event in (BIRTH, DEATH) and _OF_ANOTHER.search(before)):
        return False
    return all(date != _life_date(side, passage, other) for other in {BIRTH, DEATH} - {event})


def _life_date(side: Operand, passage: Passage, event: str) -> Date | None:
    """From the aside after the name, which encyclopedias give a person's dates in."""
    if event not in (BIRTH, DEATH):
        return None
    text = passage.text
    if side.own and passage is side.passages[0]:
        verb = _VERB.search(_ASIDE.sub(lambda aside: " " * len(aside[0]), text[:_FIRST_LINE_CHARS]))
        asides = list(_ASIDE.finditer(text, 0, verb.start() if verb else passage.sentences[0][1]))
    else:
        asides = [aside for _, end in mentions(side.name, text) if (aside := _ASIDE.match(text, end + 1))]
    return next(filter(None, (life_dates(text, aside.span())[event == DEATH] for aside in asides)), None)


def _work_date(side: Operand, passage: Passage, event: str) -> Date | None:
    """As in "Rashomon is a 1950 film"."""
    if not side.own or event not in (RELEASE, ORIGIN):
        return None
    dated = _DATED_WORK.search(passage.text, *passage.sentences[0])
    return next((date for date in find_dates(passage.text) if dated and date.span == dated.span(1)), None)
