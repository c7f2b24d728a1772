"""HieraDate's questions (Ho et al. 2022), derived from comparisons that come with dated triples.

The labels come from the triples by way of dateutil, and never from the reader's own handling of dates.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from dateutil.parser import parse
from dateutil.relativedelta import relativedelta

from hoptrail.core.subjects import mentions, token_f1
from hoptrail.core.text import bare_title
from hoptrail.eval.examples import Example
from hoptrail.eval.formats import hieradate
from hoptrail.eval.formats.format import Prediction
from hoptrail.eval.formats.hieradate import ARITHMETIC, COMPARISON, EXTRACTION, FLIPPED, MAIN, HieraDate
from hoptrail.eval.intervals import summary
from hoptrail.eval.probes.probe import Outcomes, Probe, Variants

_BIRTH, _DEATH = "date of birth", "date of death"
_WHEN = {
    _BIRTH: ("When was {} born?", "What is the date of birth of {}?", "What's the birth date of {}?"),
    _DEATH: ("When did {} die?", "What is the date of death of {}?", "What's the death date of {}?"),
    "publication date": ("When was {} released?", "What is the release date of {}?"),
    "inception": ("When was {} established?", "What is the founding date of {}?"),
}
_OPPOSITES = {
    "first": "later",
    "earlier": "later",
    "later": "first",
    "more recently": "earlier",
    "older": "younger",
    "younger": "older",
    "longer": "shorter",
}
_COMPARING = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b")

Asked = tuple[str, str, tuple[str, ...]]
"""A group, a question and its answers."""


def _derive(example: Example, seed: int) -> Variants:
    dated: dict[str, dict[str, str]] = defaultdict(dict)
    for subject, relation, value in example.triples:
        dated[subject][relation] = value
    comparing = _COMPARING.findall(example.question)
    if len(dated) != 2 or len(comparing) != 1 or not all(r in _WHEN for _, r, _ in example.triples):
        return {}
    chance = random.Random(f"{seed} {example.id}")
    try:
        reasoning = list(_reasoning(dated, chance))
    except (ValueError, OverflowError):  # a date that dateutil cannot read, or a tie
        return {}
    loser = min(dated, key=lambda subject: token_f1(subject, example.answers[0]))
    flipped = _COMPARING.sub(_OPPOSITES[comparing[0]], example.question)
    asked: list[Asked] = [
        (MAIN, example.question, example.answers),
        (FLIPPED, flipped, _spellings(loser, example)),
        *((EXTRACTION, chance.choice(_WHEN[r]).format(s), (value,)) for s, r, value in example.triples),
        *reasoning,
    ]
    names = [MAIN, FLIPPED, *(f"{group}_{number}" for number, (group, *_) in enumerate(asked[2:], 1))]
    return {
        name: Example(f"{example.id}#{name}", question, answers, example.context, (), group=group)
        for name, (group, question, answers) in zip(names, asked, strict=True)
    }


def _reasoning(dated: dict[str, dict[str, str]], chance: random.Random) -> Iterator[Asked]:
    if all(dates.keys() == {_BIRTH, _DEATH} for dates in dated.values()):
        lives = [relativedelta(_day(dates[_DEATH]), _day(dates[_BIRTH])) for dates in dated.values()]
        ages = [(life.years, life.months, life.days) for life in lives]
        texts = [hieradate.age_text(dict(zip(hieradate.AGE_UNITS, age, strict=True))) for age in ages]
        for name, text in zip(dated, texts, strict=True):
            yield ARITHMETIC, f"How old was {name} when they died?", (text,)
        word = chance.choice(["older", "younger"])
        question = f"Is a {texts[0]}-old person {word} than a {texts[1]}-old person?"
        yield COMPARISON, question, _yes_if((ages[0] > ages[1]) == (word == "older"))
        return
    (one,), (other,) = (dates.values() for dates in dated.values())
    if _day(one) == _day(other):
        raise ValueError("a tie")
    yield COMPARISON, f"Does {one} come before {other}?", _yes_if(_day(one) < _day(other))
    yield COMPARISON, f"Does {one} come after {other}?", _yes_if(_day(one) > _day(other))


def _day(text: str) -> datetime:
    """As in HieraDate, a missing month or day is the first."""
    if not re.search(r"\d{4}", text):
        raise ValueError("dateutil would guess the century")
    day: datetime = parse(text, default=datetime(1, 1, 1))
    return day


def _yes_if(so: bool) -> tuple[str]:
    return ("yes" if so else "no",)


def _spellings(subject: str, example: Example) -> tuple[str, ...]:
    """The triple's name for it, and the question's."""
    title = max((gold.title for gold in example.gold), key=lambda t: token_f1(t, subject), default=subject)
    names = (title, bare_title(title))
    return subject, *(
        example.question[slice(*at)] for name in names for at in mentions(name, example.question)
    )


def _score(outcomes: Sequence[Outcomes], seed: int) -> dict[str, Any]:
    rows, format = defaultdict(list), HieraDate()
    for outcome in outcomes:
        right = {}
        for name, (example, answer) in outcome.items():
            overlap = format.overlap(example, Prediction(hieradate.as_text(hieradate.given(example, answer))))
            right[name] = overlap.exact
            for row in [example.group, *["reasoning"] * (example.group in (ARITHMETIC, COMPARISON))]:
                rows[row].append({"em": overlap.exact, "f1": overlap.f1})
        rows["main and flipped"].append({"em": right[MAIN] and right[FLIPPED]})
    order = (MAIN, EXTRACTION, "reasoning", ARITHMETIC, COMPARISON, FLIPPED, "main and flipped")
    return {row: summary(rows[row], seed) for row in order if row in rows}


DATES = Probe("dates", "comparisons with dated triples, as 2WikiMultihopQA has", _derive, _score)
