"""Questions in other forms: a sentence with a blank, and a question with choices."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hoptrail.core.answer import NO_READING
from hoptrail.core.text import BLANK, STOP_WORDS, WORD, fold, term, words
from hoptrail.core.trail import Trail
from hoptrail.reader.protocol import Answerer, Verdict

_TOKEN = re.compile(rf"(?<!\w)-?\d+(?:[.,]\d+)*(?!\w)|{WORD.pattern}")
_SAME_AS = {term("true"): "yes", term("false"): "no"}
_NEGATIONS = frozenset(["no", "not", "non", "never"])
# The choices that the passages state come first, so those past this are the least likely.
_LISTED_CHARS = 1500


def blank_as_question(question: str) -> str:
    """So "Rusalka was composed by ___." asks "Rusalka was composed by what?"."""
    if not BLANK.search(question):
        return question
    return BLANK.sub("What" if BLANK.match(question) else "what", question).rstrip(" .?") + "?"


def fitted_to_blank(verdict: Verdict, question: str) -> Verdict:
    """For "the ___ River", "the Vltava River" is "Vltava"."""
    blank, text = BLANK.search(question), verdict.reading.text
    if not blank or not text or not words(text) or verdict.reading.kind != "span":
        return verdict
    before, after = words(question[: blank.start()]), words(question[blank.end() :])
    said, spans = words(text), [word.span() for word in WORD.finditer(text)]
    lead = max(n for n in range(len(said)) if not n or said[:n] == before[-n:])
    tail = max(n for n in range(len(said) - lead) if not n or said[-n:] == after[:n])
    start, end = spans[lead][0] if lead else 0, spans[-tail - 1][1] if tail else len(text)
    return replace(verdict, reading=replace(verdict.reading, text=text[start:end]))


def choose(answerer: Answerer, question: str, trail: Trail, choices: Sequence[str], abstain: bool) -> Verdict:
    """The choice that the free answer names. Failing that, the reader is shown the choices."""
    free = answerer.answer(question, trail, abstain)
    if choice := _named(free.reading.text or "", choices):
        return replace(free, reading=replace(free.reading, text=choice, kind="choice"))
    if not trail.passages or (abstain and free.reading.text is None):
        return free
    stated = [choice for choice in choices if _is_stated(choice, trail)]
    # Shown choices, a reader picks one whatever the passages say.
    offered = stated if abstain else [*stated, *(choice for choice in choices if choice not in stated)]
    listed = "".join(f"\n- {' '.join(choice.split())}" for choice in offered)[:_LISTED_CHARS]
    guided = answerer.reader.read(f"{question}\nOPTIONS:{listed}", trail.passages) if offered else NO_READING
    if not (choice := _named(guided.text or "", offered)) and abstain:
        return Verdict(NO_READING, None if free.confidence is None else 0.0)
    return Verdict(replace(NO_READING, text=choice or offered[0], kind="choice"), None)


def _named(answer: str, choices: Sequence[str]) -> str | None:
    """The one choice that is the answer, or else the one that holds it or is held by it."""
    said = _tokens(answer)
    if same := [choice for choice in choices if _tokens(choice) == said]:
        return answer if answer in same else same[0]
    alike = {
        c: tokens for c in choices if (tokens := _tokens(c)) and tokens & _NEGATIONS == said & _NEGATIONS
    }
    held = [choice for choice, tokens in alike.items() if tokens <= said]
    # Of "York" and "New York", "New York City" names the second; "York and Leeds" names neither alone.
    widest = [choice for choice in held if not any(alike[choice] < alike[other] for other in held)]
    holding = [choice for choice, tokens in alike.items() if said and said <= tokens]
    return found[0] if len(found := widest or holding) == 1 else None


def _tokens(text: str) -> frozenset[str]:
    """Numbers whole, and words by their stems. A stop word may tell "World War I" from "World War II"."""
    found = (token.replace(",", "") for token in _TOKEN.findall(text))
    stems = (token if token[-1].isdigit() else term(token) or fold(token) for token in found)
    return frozenset(_SAME_AS.get(stem, stem) for stem in stems) - {"the"}


def _is_stated(choice: str, trail: Trail) -> bool:
    """Whether the passages have most of its words."""
    held = frozenset().union(*(_tokens(passage.titled_text) for passage in trail.passages))
    said = _tokens(choice) - STOP_WORDS or _tokens(choice)
    return said <= {"yes", "no"} or 2 * len(said & held) > len(said)
