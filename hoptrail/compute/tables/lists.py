"""Answers over a list in running text: its items, their number, or its steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from hoptrail.compute.tables.calculations import Computation, computed, listed
from hoptrail.compute.tables.cells import Cell
from hoptrail.core.passage import Passage
from hoptrail.core.quantities import unit_named
from hoptrail.core.text import STEP_NUMBER, terms
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.question.wording import Unsure, has

_ITEM_END = re.compile(r"[,;](?: and| or)?$")
# The text does not mark where a list of whole sentences ends.
_CONFIDENCE_OF_SENTENCES = 0.6


def compute_over_list(
    question: AnalyzedQuestion, parts: Sequence[Passage], complete: bool
) -> Computation | None:
    """Raise `Unsure` if all of a list's items are asked for and some may be missing."""
    counted, is_whole_list = (
        has(r"\b(?:how many|number of) (\w+)", question.text),
        has(r"^list\b", question.text),
    )
    wants_items = (
        question.wants_several or question.is_how_to or has(r"^(?:what|which|who|name)\b", question.text)
    )
    paragraphs = list(_paragraphs(parts))
    lead_in, items = _items(question, paragraphs)
    if (
        len(items) < 2
        or not (counted or is_whole_list or wants_items)
        or has(r"\w{3}est\b|\bmost\b", question.text)
    ):
        return None
    if counted and (
        unit_named(counted[1]) or set(terms(counted[1])).isdisjoint(terms(f"{lead_in} step item"))
    ):
        return None
    if not complete:
        if is_whole_list and has(r"\ball\b", question.text):
            raise Unsure
        return None
    is_numbered = bool(STEP_NUMBER.match(items[0].text))
    firsts = [item for item in items if not is_numbered or STEP_NUMBER.match(item.text)]
    names = [_ITEM_END.sub("", STEP_NUMBER.sub("", item.text, count=1)) for item in firsts]
    working = f"The list has {len(names)} {'steps' if is_numbered and question.is_how_to else 'items'}."
    result = computed(str(len(names)), firsts, working, names) if counted else listed(names, items, working)
    are_sentences = items[0].text.endswith(".")
    if not counted and (are_sentences or question.is_how_to):
        result = replace(result, reading=replace(result.reading, text="\n".join(item.text for item in items)))
    return result.with_confidence(_CONFIDENCE_OF_SENTENCES if are_sentences and not is_numbered else 1.0)


def _paragraphs(parts: Sequence[Passage]) -> Iterator[Cell]:
    """Yield the paragraphs, without the lead-in that each later passage repeats."""
    earlier: set[str] = set()
    for passage in parts:
        start = 0
        for text in passage.text.split("\n\n"):
            if start or text not in earlier:
                yield Cell(passage, passage.section or passage.title, "item", text, start)
            earlier.add(text)
            start += len(text) + 2


def _items(question: AnalyzedQuestion, paragraphs: Sequence[Cell]) -> tuple[str, Sequence[Cell]]:
    """Return what introduces the list that is asked about, and its paragraphs."""
    if not paragraphs:
        return "", []
    lead_ins = [
        at for at, p in enumerate(paragraphs[:-2]) if p.text.endswith(":") and not STEP_NUMBER.match(p.text)
    ]
    ones = [at - 1 for at, p in enumerate(paragraphs) if p.text.startswith("1) ")]
    at = max(
        lead_ins or ones, key=lambda at: len(question.terms & set(terms(paragraphs[at].text))), default=-1
    )
    lead_in = f"{paragraphs[0].passage.heading} {paragraphs[at].text if at >= 0 else ''}"
    first, *rest = paragraphs[at + 1 :]
    if STEP_NUMBER.match(first.text):
        steps = [first, *takewhile(lambda p: not p.text.startswith("1) "), rest)]
        last = max(place for place, step in enumerate(steps) if STEP_NUMBER.match(step.text))
        return lead_in, steps[: last + 1 + steps[last].text.endswith(":")]
    items = [first, *takewhile(lambda p: not p.text.endswith(":"), rest)]
    if first.text.endswith("."):
        return lead_in, items
    # Prose follows the last bare item, unless that one leads on to another with a comma.
    last = max(place for place, item in enumerate(items) if not item.text.endswith("."))
    return lead_in, items[: last + 1 + bool(_ITEM_END.search(items[last].text))]
