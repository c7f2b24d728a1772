"""Does an answer need its passages, survive a distraction, and follow the corpus when that changes?"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from hoptrail.core.dates import find_dates
from hoptrail.core.names import name_spans
from hoptrail.core.subjects import mentions
from hoptrail.core.text import WORD, fold, term, words
from hoptrail.eval.answers import RIGHT_ABOVE, best_overlap
from hoptrail.eval.examples import Example, Paragraph
from hoptrail.eval.intervals import summary
from hoptrail.eval.probes.probe import Outcomes, Probe, Variants
from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import asking_at

# Model-written, to sound like names and belong to nobody in particular.
_INVENTED = re.findall(
    r"\w+",
    """Aldermoor Brenwick Calloran Dunmarrow Elverton Farrowby Galdwin Harlowen Iverdale Jorvane Kestrand
    Lormont Marwyck Norvell Ostrane Pelmont Quenby Rastin Selvane Torwald Ulverne Vantry Welmore Yarnell""",
)
_QUESTION_WORD = re.compile(r"\b(?:what|which|who|whom|whose|when|where|how (?:many|much|long|old))\b", re.I)
_AS_GIVEN, _SWAPPED = "as given", "answer swapped"


def _derive(example: Example, seed: int) -> Variants:
    if not example.gold or not {*example.gold} <= {*example.context}:
        return {}
    invented = random.Random(f"{seed} {example.id}").sample(_INVENTED, len(_INVENTED))
    variants = {
        _AS_GIVEN: example,
        "question alone": replace(example, context=(Paragraph("", example.question),)),
        "a gold passage withheld": _withheld(example),
        "a distracting sentence": _distracted(example, invented),
        _SWAPPED: _swapped(example, invented),
    }
    return {name: replace(v, id=f"{example.id}#{name}") for name, v in variants.items() if v}


def _withheld(example: Example) -> Example | None:
    """One that does not state the answer, if there is one: a right answer is then a shortcut."""
    withheld = min(example.gold, key=lambda gold: gold in example.answer_paragraphs)
    context = tuple(paragraph for paragraph in example.context if paragraph != withheld)
    return replace(example, context=context) if len(example.gold) > 1 else None


def _distracted(example: Example, invented: Sequence[str]) -> Example | None:
    """The question as a statement about other names with a false answer, after the answer's paragraph."""
    question, fake = example.question, "1873" if re.search(r"\d", example.answers[0]) else invented[0]
    names = [w for s in name_spans(question) if s[0] for w in WORD.findall(question[slice(*s)]) if term(w)]
    if not (names and (asking := _QUESTION_WORD.match(question, asking_at(question)))):
        return None
    sentence = (
        _renaming(names, invented[1:])(question[: asking.start()] + fake + question[asking.end() :]).rstrip(
            " ?"
        )
        + "."
    )
    target = example.answer_paragraphs[-1]
    longer = f"{target.text} {sentence}" if isinstance(target.text, str) else (*target.text, sentence)
    return replace(
        example, context=tuple(replace(p, text=longer) if p == target else p for p in example.context)
    )


def _swapped(example: Example, invented: Sequence[str]) -> Example | None:
    """Each word of the answer that is only ever a name changes wherever it stands, so a surname does too."""
    answer, text = example.answers[0], " ".join(f"{p.title} {p.joined}" for p in example.context)
    ordinary = {fold(word) for word in WORD.findall(text) if word.islower()}.union(words(example.question))
    names = [
        w for w in WORD.findall(answer) if w[0].isupper() and w[1:] and fold(w) not in ordinary and term(w)
    ]
    # An option keeps the name that the question gives it, whatever becomes of its other names.
    if analyze(example.question).is_side_by_side or find_dates(answer):
        return None
    if not names or not any(any(mentions(answer, gold.joined)) for gold in example.gold):
        return None
    rename = _renaming(names, invented)
    context = tuple(
        Paragraph(rename(p.title), rename(p.text) if isinstance(p.text, str) else (*map(rename, p.text),))
        for p in example.context
    )
    return replace(example, answers=(rename(answer),), context=context, gold=())


def _renaming(names: Iterable[str], invented: Sequence[str]) -> Callable[[str], str]:
    new = dict(zip(dict.fromkeys(map(fold, names)), invented, strict=False))
    return lambda text: WORD.sub(lambda word: new.get(fold(word[0]), word[0]), text)


def _score(outcomes: Sequence[Outcomes], seed: int) -> dict[str, Any]:
    """Each variant beside the same questions as they were given."""
    rows = defaultdict(list)
    for outcome in outcomes:
        overlaps = {name: best_overlap(a.answer or "", e.answers) for name, (e, a) in outcome.items()}
        for name, overlap in overlaps.items():
            rows[name].append({"em": overlap.exact, "f1": overlap.f1, "f1 as given": overlaps[_AS_GIVEN].f1})
        if _SWAPPED in outcome and overlaps[_AS_GIVEN].f1 > RIGHT_ABOVE:
            renamed = not set(_INVENTED).isdisjoint(WORD.findall(outcome[_SWAPPED][1].answer or ""))
            rows["right, then swapped"].append({"follows": renamed and overlaps[_SWAPPED].f1 > RIGHT_ABOVE})
    return {name: summary(some, seed) for name, some in sorted(rows.items(), key=lambda row: -len(row[1]))}


SHORTCUTS = Probe("shortcuts", "questions with their gold paragraphs", _derive, _score)
