"""The things that a question sets side by side, and its wording without them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.dates import find_dates
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage, Span
from hoptrail.core.subjects import is_about_a_person, mentions, names, subject, with_marks
from hoptrail.core.text import terms

_BEFORE_OR = re.compile(r"(?:['’]s \w+| \w+| by [^,?]+)?[\s,\"”']*\bor\b(?:[\s\"“']+[^\s,?]+){0,5}?[\s\"“']+")
_LIST_GAP = re.compile(r"[\"”']?,\s*(?:the\s+(?:\w+\s+of\s+)?)?[\"“']?")
_LIST_START = re.compile(
    r"(?:^|[,:;?–—-]|\b(?:of|between|among|amongst|is|was|did|does))[\s\"“']*(?:the\s+)?$", re.I
)
_PLAIN_OPTIONS = re.compile(r"[,:;]([^:;?]+?),?\s+or\s+([^,:;?]+?)[\s?.]*$")
_OPENER = re.compile(r"(?:Between|Among|Amongst|Out) ")
# Other ways to say the same, so that the operations need know only one.
_REWORDINGS = {
    r"(?i)^(?:when|at the time) ([^,]+), ((?:how old|what age) [^?]+)": r"\2 when \1",
    r"(?i)^([^?]+) at what age\W*$": r"At what age \1",
    r" (?:vs\.?|versus) ": " or ",
    r"(?i)\b(?:been )?dead (?:for )?(?:the )?long(?:er|est)|\bdied (?:the )?long(?:er|est) ago": "died first",
    r"(?i)\blive to be\b": "die",
    "@": " ",
}


@dataclass(frozen=True, slots=True)
class Operand:
    name: str
    passages: tuple[Passage, ...]
    own: bool
    """Whether the passages are about it, and do not only mention it."""


@dataclass(frozen=True, slots=True)
class QuestionTemplate:
    text: str
    """The question, with "@0" for its first side, and so on."""
    sides: tuple[Operand, ...]


def frame(question: str, passages: Sequence[Passage]) -> QuestionTemplate:
    """With an "or" between names, the sides are its options. Otherwise they are the names."""
    for wording, usual in _REWORDINGS.items():
        question = re.sub(wording, usual, question)
    named = _named(question, passages)
    sides = _options(question, named) or _plain_options(question, passages)
    if not sides:
        titled = {span: side for span, side in named.items() if side.own}
        sides = titled if len(titled) > 1 else {span: side for span, side in named.items() if side.passages}
        # The missing passage of a second name must not pass for a question about the first alone.
        sides = sides if len(sides) > 1 else named
    text = question
    for number, (start, end) in reversed(list(enumerate(sides))):
        text = f"{text[:start]}@{number}{text[end:]}"
    return QuestionTemplate(" ".join(re.sub('["“”]', "", text).split()), (*sides.values(),))


def side_named(name: str, passages: Sequence[Passage]) -> Operand:
    wanted = set(terms(name))
    about = [p for p in passages if wanted and wanted <= set(terms(subject(p)))]
    # A person goes by a part of the name, but "Tangled" is not "Tangled Ever After".
    about = [p for p in about if is_about_a_person(p) or len(terms(subject(p))) <= 2 * len(wanted)]
    if len({passage.title for passage in about}) == 1:
        return Operand(name, (*about,), True)
    bare = re.sub(r"^the\s+", "", name, flags=re.I)
    return Operand(name, tuple(p for p in passages if any(mentions(bare, p.text))), False)


def _named(question: str, passages: Sequence[Passage]) -> dict[Span, Operand]:
    titled = [(span, p) for p in passages for name in names(p) for span in mentions(name, question)]
    dates = [date.span for date in find_dates(question)]
    lowered = question[0].lower() + question[1:] if _OPENER.match(question) else question
    runs = [span for span in name_spans(lowered) if span[0] or " " in question[slice(*span)]]
    runs = [run for run in runs if not any(_holds(date, run) for date in dates)]
    # A title that is the lesser part of a longer name is another thing's.
    titled = [
        (s, p) for s, p in titled if not any(_holds(run, s) and 2 * _size(s) < _size(run) for run in runs)
    ]
    titled.sort(key=lambda entry: -_size(entry[0]))
    found: dict[Span, Operand] = {}
    for span, passage in [*titled, *((run, None) for run in sorted(runs, key=lambda run: -_size(run)))]:
        if not any(start < span[1] and span[0] < end for start, end in found):
            start, end = with_marks(question, span)
            name = question[start:end]
            found[start, end] = (
                Operand(name, tuple(p for p in passages if p.title == passage.title), True)
                if passage
                else side_named(question[slice(*span)], passages)
            )
    return dict(sorted(found.items()))


def _options(question: str, named: dict[Span, Operand]) -> dict[Span, Operand]:
    spans = list(named)
    gaps = [question[spans[at - 1][1] : spans[at][0]] if at else "" for at in range(len(spans))]
    joined = [at for at, gap in enumerate(gaps) if _BEFORE_OR.fullmatch(gap)]
    if not joined:
        return {}
    first = joined[0] - 1
    while first and _LIST_GAP.fullmatch(gaps[first]):
        if not (_LIST_START.search(question[: spans[first - 1][0]]) or named[spans[first - 1]].own):
            break
        first -= 1
    return {span: named[span] for span in spans[first : joined[-1] + 1]}


def _plain_options(question: str, passages: Sequence[Passage]) -> dict[Span, Operand]:
    """Options without capitals: "Which is taller, the north tower or the south tower?"."""
    if not (listed := _PLAIN_OPTIONS.search(question)):
        return {}
    spans = [item.span() for item in re.compile(r"[^,\s][^,]*").finditer(question, *listed.span(1))]
    return {span: side_named(question[slice(*span)], passages) for span in [*spans, listed.span(2)]}


def _size(span: Span) -> int:
    return span[1] - span[0]


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
