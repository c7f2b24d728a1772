"""What an abstention says was found, and what it says is missing."""

from collections.abc import Sequence

from hoptrail.core.answer import SubQuestion
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage
from hoptrail.core.phrasing import as_inverted
from hoptrail.core.subjects import held_terms, mentions, names
from hoptrail.core.text import WORD, term, terms

_MOST_LISTED = 3


def found_so_far(question: str, passages: Sequence[Passage], steps: Sequence[SubQuestion]) -> list[Passage]:
    """The passages that answered a step, or else those that the question names."""
    stepped = [passage for passage in passages if any(step.passage_id == passage.id for step in steps)]
    return stepped or [p for p in passages if any(any(mentions(name, question)) for name in names(p))][:2]


def missing(question: str, passages: Sequence[Passage], open_question: str | None) -> str:
    """A name that was not found, or else the step that is left, or else the words that were not."""
    held = held_terms(passages)
    asked = f"{inverted.lead} {inverted.claim}" if (inverted := as_inverted(question)) else question
    # The first word has a capital anyway.
    named = [asked[start:end] for start, end in name_spans(asked) if start or " " in asked[:end]]
    absent = [name for name in named if len(name) > 1 and held.isdisjoint(terms(name)) and terms(name)]
    if absent := [name for name in absent if not any(name != other and name in other for other in absent)]:
        return f"No passage that was found mentions {_listed(absent)}."
    if open_question:
        return f"No passage that was found answers “{open_question}”"
    unmet = [f"“{word}”" for word in WORD.findall(asked) if term(word) and term(word) not in held]
    if passages and unmet:
        return f"No passage that was found gives the answer or mentions {_listed(unmet)}."
    return "No passage that was found gives the answer."


def _listed(items: Sequence[str]) -> str:
    *others, last = list(dict.fromkeys(items))[:_MOST_LISTED]
    return f"{', '.join(others)} or {last}" if others else last
