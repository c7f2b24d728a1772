"""Questions in other forms: a sentence with a blank, and a question with choices."""

from collections.abc import Sequence
from dataclasses import replace

from hoptrail.core.answer import NO_READING
from hoptrail.core.text import BLANK, WORD, terms, words
from hoptrail.core.trail import Trail
from hoptrail.reader.protocol import Answerer, Verdict

_SAME_AS = {"yes": "true", "no": "false"}


def blank_as_question(question: str) -> str:
    """So "Rusalka was composed by ___." asks "Rusalka was composed by what?"."""
    if not BLANK.search(question):
        return question
    return BLANK.sub("What" if BLANK.match(question) else "what", question).rstrip(" .?") + "?"


def fitted_to_blank(verdict: Verdict, question: str) -> Verdict:
    """For "the ___ River", "the Vltava River" is "Vltava"."""
    blank, text = BLANK.search(question), verdict.reading.text
    if not blank or not text or verdict.reading.kind != "span":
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
    if not (offered := stated if abstain else choices):
        return Verdict(NO_READING, None if free.confidence is None else 0.0)
    listed = "".join(f"\n- {' '.join(choice.split())}" for choice in choices)
    guided = answerer.reader.read(f"{question}\nOPTIONS:{listed}", trail.passages)
    if not (choice := _named(guided.text or "", offered)) and abstain:
        return Verdict(NO_READING, None if free.confidence is None else 0.0)
    return Verdict(replace(NO_READING, text=choice or (stated or choices)[0], kind="choice"), None)


def _named(answer: str, choices: Sequence[str]) -> str | None:
    """The one choice that is the answer, or else the one that holds it or is held by it."""
    said = " ".join(words(answer))
    if same := [choice for choice in choices if " ".join(words(choice)) in (said, _SAME_AS.get(said))]:
        return next((choice for choice in same if choice == answer), same[0])
    ours = set(terms(answer))
    held = {c: len(theirs) for c in choices if (theirs := set(terms(c))) and theirs <= ours}
    # Of "York" and "New York", "New York City" names the second; "York and Leeds" names neither alone.
    widest = [c for c in held if not any(set(terms(c)) < set(terms(other)) for other in held)]
    holding = [choice for choice in choices if ours and ours <= set(terms(choice))]
    return found[0] if len(found := widest or holding) == 1 else None


def _is_stated(choice: str, trail: Trail) -> bool:
    held = {term for passage in trail.passages for term in terms(passage.titled_text)}
    return words(choice) in (["yes"], ["no"], ["true"], ["false"]) or bool(held.intersection(terms(choice)))
