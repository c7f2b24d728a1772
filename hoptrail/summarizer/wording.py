"""Joining the hops' facts into sentences that end in the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hoptrail.core.subjects import is_about_a_person, mentions, spells_out, subject
from hoptrail.core.text import bare_title, words
from hoptrail.summarizer.check import Claim
from hoptrail.summarizer.extractive import uncited
from hoptrail.summarizer.outline import Outline

_REPEATED_WORDS = 10
_THING = re.compile(r"(?:^|[.!?] )(?:It|Its)\b")


@dataclass(frozen=True, slots=True)
class Quote:
    """A hop's evidence in its own words, already cited."""

    text: str


Clause = Claim | Quote


def arranged(clauses: Sequence[Clause], outline: Outline) -> list[Clause]:
    """The fact that ends in the answer comes last."""
    answer = "" if outline.concluded else outline.answer or ""
    giving = [clause for clause in clauses if any(mentions(answer, _ending(clause)))][-1:]
    ordered = [*(clause for clause in clauses if clause not in giving), *giving]
    claims = [clause for clause in clauses if isinstance(clause, Claim)]
    return [_told_apart(clause, claims) if isinstance(clause, Claim) else clause for clause in ordered]


def _told_apart(claim: Claim, others: Sequence[Claim]) -> Claim:
    title = claim.point.passage.title
    shared = any(_are_namesakes(claim, other) for other in others)
    if shared and _name(claim.fact.subject) == _name(bare_title(title)):
        return replace(claim, fact=replace(claim.fact, subject=title))
    return claim


def worded(clauses: Sequence[Clause], outline: Outline) -> str:
    """Without the last full stop."""
    text = _capitalised(_whole(clauses[0]))
    subordinate = False
    for before, clause in pairwise(clauses):
        joint, subordinate = _joint(before, clause, subordinate, outline.concluded and len(clauses) == 2)
        text += joint
    return text


def concluded(text: str, last: Clause, outline: Outline) -> str:
    answer = re.sub(r"(?<=[\w)])\.$", "", outline.answer or "")
    # A long answer is not said twice.
    ending = text if len(answer.split()) > _REPEATED_WORDS else _ending(last)
    if not outline.concluded and spells_out(answer, ending):
        return f"{text}."
    return f"{text}: {answer}." if answer in ("yes", "no") else f"{text}, so {uncited(answer)}."


def _ending(clause: Clause) -> str:
    return clause.fact.object if isinstance(clause, Claim) else clause.text


def _joint(before: Clause, clause: Clause, subordinate: bool, paired: bool) -> tuple[str, bool]:
    """How a clause goes on from the one before, and whether it then hangs on an earlier one."""
    if isinstance(before, Claim) and isinstance(clause, Claim):
        name = _name(clause.fact.subject)
        rest = uncited(f"{clause.fact.relation} {clause.fact.object} ") + _marks(clause)
        if name == _name(before.fact.subject):
            return f" and {rest}", subordinate
        pronoun = _relative_pronoun(clause)
        if pronoun and not subordinate and _ends_in(before.fact.object, name):
            return f", {pronoun} {rest}", True
        if paired:
            return f" and {_whole(clause)}", True
    return f". {_capitalised(_whole(clause))}", False


def _are_namesakes(one: Claim, other: Claim) -> bool:
    """As "Rex (film)" and "Rex (novel)" are."""
    titles = {one.point.passage.title, other.point.passage.title}
    return len(titles) == 2 and len(set(map(bare_title, titles))) == 1


def _name(text: str) -> list[str]:
    return words(re.sub(r"^[Tt]he ", "", text))


def _ends_in(text: str, name: list[str]) -> bool:
    """After "Ann and Bo" or "a son of Bo", "who" could be taken for another."""
    said = words(text)
    return said[-len(name) :] == name and not {"and", "or", "of", "by"} & set(said[: -len(name)])


def _relative_pronoun(claim: Claim) -> str | None:
    """None unless the passage makes clear whether its subject is a person."""
    passage = claim.point.passage
    if _name(claim.fact.subject) != _name(subject(passage)):
        return None
    if is_about_a_person(passage) == bool(_THING.search(passage.text)):
        return None
    return "who" if is_about_a_person(passage) else "which"


def _whole(clause: Clause) -> str:
    return f"{uncited(clause.fact.text)} {_marks(clause)}" if isinstance(clause, Claim) else clause.text


def _marks(claim: Claim) -> str:
    return "".join(f"[{number}]" for number in claim.cited)


def _capitalised(text: str) -> str:
    """A name such as "iPhone" keeps its spelling."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
